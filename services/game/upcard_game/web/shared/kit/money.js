/** @import { Config, Money } from "../contract.js" */

export const PLAY_CURRENCY = "CHIP";

/**
 * Writes minor units for people. Whole amounts of chips drop their decimals.
 * @param {Config} config
 * @param {string} currency
 * @returns {Money}
 */
export function createMoney(config, currency) {
  const decimals = config.currencies[currency]?.decimals ?? 0;
  const unit = 10 ** decimals;
  const isPlay = currency === PLAY_CURRENCY;

  /** @param {number} minorUnits */
  function money(minorUnits) {
    const fraction = Math.abs(minorUnits) % unit;
    const whole = ((Math.abs(minorUnits) - fraction) / unit).toLocaleString("en");
    const showsFraction = decimals > 0 && (fraction > 0 || !isPlay);
    const digits = showsFraction ? `${whole}.${String(fraction).padStart(decimals, "0")}` : whole;
    return `${minorUnits < 0 ? "−" : ""}${digits}${isPlay ? "" : `\u00a0${currency}`}`;
  }

  /** @param {number} minorUnits */
  const signed = (minorUnits) => `${minorUnits > 0 ? "+" : ""}${money(minorUnits)}`;
  return Object.assign(money, { signed, currency, unit });
}
