/** @import { Config, Money } from "../contract.js" */

export const PLAY_CURRENCY = "CHIP";

/**
 * Writes minor units for people. Play chips are always written briefly.
 * @param {Config} config
 * @param {string} currency
 * @returns {Money}
 */
export function createMoney(config, currency) {
  const decimals = config.currencies[currency]?.decimals ?? 0;
  const unit = 10 ** decimals;

  /** @param {boolean} isBrief */
  function writer(isBrief) {
    /** @param {number} minorUnits */
    function write(minorUnits) {
      const fraction = Math.abs(minorUnits) % unit;
      const whole = ((Math.abs(minorUnits) - fraction) / unit).toLocaleString("en");
      const showsFraction = decimals > 0 && (fraction > 0 || !isBrief);
      const digits = showsFraction ? `${whole}.${String(fraction).padStart(decimals, "0")}` : whole;
      const text = isBrief ? digits.replace(/(\.\d{2,}?)0+$/, "$1") : `${digits}\u00a0${currency}`;
      return `${minorUnits < 0 ? "−" : ""}${text}`;
    }

    /** @param {number} minorUnits */
    const signed = (minorUnits) => `${minorUnits > 0 ? "+" : ""}${write(minorUnits)}`;
    return Object.assign(write, { signed });
  }

  return Object.assign(writer(currency === PLAY_CURRENCY), { brief: writer(true), currency, unit });
}
