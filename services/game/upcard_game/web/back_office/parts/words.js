import { MONEY_NAME } from "/web/table/arguments.js";
import { amount } from "./amounts.js";

/**
 * "to player, card 8S".
 * @param {Record<string, unknown>} named
 * @param {string} [currency] That of any amounts among them.
 * @returns {string}
 */
export function pairs(named, currency) {
  /** @type {(name: string, value: unknown) => string} */
  function text(name, value) {
    if (Array.isArray(value)) return `[${value.map((each) => text(name, each)).join(" ")}]`;
    if (value && typeof value === "object") return `(${pairs({ ...value }, currency)})`;
    const isMoney = currency && Number.isInteger(value) && MONEY_NAME.test(name);
    return isMoney ? amount(Number(value), currency) : String(value);
  }
  return Object.entries(named)
    .map(([name, value]) => `${name} ${text(name, value)}`)
    .join(", ");
}
