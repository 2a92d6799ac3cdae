/**
 * @param {number} fraction
 * @param {number} [decimals]
 */
export function percent(fraction, decimals = 2) {
  return `${(fraction * 100).toLocaleString("en", { minimumFractionDigits: decimals, maximumFractionDigits: decimals })}%`;
}

/**
 * "1 hand", "2 hands".
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** "cash_out" as "Cash out". @param {string} name */
export function humanize(name) {
  const words = name.replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}
