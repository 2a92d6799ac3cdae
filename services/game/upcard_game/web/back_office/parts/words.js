/** "to player, card 8S". @param {Record<string, unknown>} named */
export function pairs(named) {
  return Object.entries(named)
    .map(([name, value]) => `${name} ${valueText(value)}`)
    .join(", ");
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function valueText(value) {
  if (Array.isArray(value)) return `[${value.map(valueText).join(" ")}]`;
  return typeof value === "string" ? value : JSON.stringify(value);
}
