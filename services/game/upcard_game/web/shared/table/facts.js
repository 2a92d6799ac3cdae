/** What the lobby and the info panel say of a table. */
/** @import { JsonObject, Money, Table, TableModule } from "../contract.js" */
import { el } from "../kit/dom.js";
import { humanize, percent } from "../kit/words.js";

/**
 * @param {Table} table
 * @param {string} currency
 */
export function isOpenIn(table, currency) {
  return table.open && table.open_in.includes(currency);
}

/**
 * @param {Table} table
 * @param {Money} money
 * @param {number | null} [bestScore]
 */
export function tableFacts(table, money, bestScore) {
  const isFree = table.stakes[money.currency]?.max === 0;
  const rtp = table.rtp === null ? "Unknown" : percent(table.rtp);
  return el(
    "div",
    { class: "facts" },
    figures({
      Stakes: stakeRange(table, money),
      ...(!isFree && { "Return (RTP)": rtp }),
      ...(typeof bestScore === "number" && { "Best score": bestScore.toLocaleString("en") }),
    }),
    !isFree && el("small", { class: "muted" }, rtpSource(table)),
  );
}

/** @param {Record<string, string>} named */
export function figures(named) {
  const items = Object.entries(named).map(([name, value]) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, value)),
  );
  return el("dl", { class: "figures" }, ...items);
}

/**
 * @param {TableModule} module
 * @param {JsonObject} rules
 */
export function rulesList(module, rules) {
  const sentences =
    module.describeRules?.(rules) ??
    Object.entries(rules).map(([name, value]) => `${humanize(name)}: ${ruleValue(value)}`);
  return el("ul", { class: "rules" }, ...sentences.map((sentence) => el("li", {}, sentence)));
}

/** @param {unknown} value */
function ruleValue(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/**
 * @param {Table} table
 * @param {Money} money
 */
function stakeRange(table, money) {
  const limits = table.stakes[money.currency];
  if (!limits) return `In ${Object.keys(table.stakes).join(", ")}`;
  if (limits.max === 0) return "Free";
  return limits.min === limits.max
    ? money(limits.min)
    : `${money(limits.min)} to ${money(limits.max)}`;
}

/** @param {Table} table */
function rtpSource({ rtp, rtp_method, rtp_strategy, rtp_note }) {
  if (rtp === null) return rtp_note ?? "No return has been computed for this table.";
  const method = rtp_method === "exact" ? "Computed exactly" : "Simulated";
  const strategy = rtp_strategy ? `, with the strategy “${rtp_strategy}”` : "";
  return `${method}${strategy}. ${rtp_note ?? ""}`.trim();
}
