/** Money as staff read and type it: in major units, with all of the currency's decimals. */
import { createMoney } from "/web/kit/money.js";
import { invalid } from "../api.js";
import { catalog } from "../catalog.js";

const MAX_MINOR_UNITS = 10n ** 15n;
const AMOUNT = /^(\d+|[1-9]\d{0,2}(?:,\d{3})+)?(?:\.(\d+))?$/;

/**
 * Digits alone, so that a column lines up.
 * @param {number} minorUnits
 * @param {string} currency
 */
export function digits(minorUnits, currency) {
  // A currency with no name keeps its decimals, which a player's chips do not.
  const currencies = { "": catalog.config.currencies[currency] };
  const text = createMoney({ ...catalog.config, currencies }, "")(minorUnits).trim();
  if (!currencies[""]) return `${text} minor units`;
  // A total may be larger than a script holds exactly.
  return Number.isSafeInteger(minorUnits) ? text : `≈${text}`;
}

/** @type {typeof digits} */
export const signedDigits = (minorUnits, currency) =>
  `${minorUnits > 0 ? "+" : ""}${digits(minorUnits, currency)}`;

/** @type {typeof digits} */
export const amount = (minorUnits, currency) => `${digits(minorUnits, currency)} ${currency}`;

/** @param {number} number */
export const whole = (number) => number.toLocaleString("en");

/**
 * Works on the digits, so that nothing is ever rounded.
 * @param {string} typed
 * @param {string} currency
 * @returns {number} Minor units.
 */
export function parseAmount(typed, currency) {
  const { decimals } = catalog.config.currencies[currency];
  const text = typed.trim();
  const [matched, major = "", fraction = ""] = AMOUNT.exec(text) ?? [];
  const example = decimals > 0 ? `1250.${"5".padEnd(decimals, "0")}` : "1250";
  if (!matched) throw invalid(`“${text}” is not an amount. Write it like ${example}.`);
  if (decimals >= 3 && /^\d+,\d{3}$/.test(text))
    throw invalid(
      `The comma in “${text}” could mark thousands or decimals. Write it like ${example}.`,
    );
  if (fraction.length > decimals)
    throw invalid(`${currency} has ${decimals} decimals, and “${text}” has ${fraction.length}.`);
  const minorUnits = BigInt(major.replaceAll(",", "") + fraction.padEnd(decimals, "0"));
  if (minorUnits > MAX_MINOR_UNITS)
    throw invalid(`The largest amount is ${amount(Number(MAX_MINOR_UNITS), currency)}.`);
  return Number(minorUnits);
}
