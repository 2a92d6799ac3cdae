/** "to player, card 8S". @param {Record<string, unknown>} named */
export function pairs(named) {
  return Object.entries(named)
    .map(([name, value]) => `${name} ${typeof value === "string" ? value : JSON.stringify(value)}`)
    .join(", ");
}
