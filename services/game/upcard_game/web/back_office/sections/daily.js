/** Turnover, win and rake by day. */
/** @import { Visit } from "../main.js" */
/** @import { Column } from "../parts/listing.js" */
/** @import { Day, Measure, Page } from "../replies.js" */
import { field } from "/web/kit/dialog.js";
import { el } from "/web/kit/dom.js";
import { download, read } from "../api.js";
import { currencyChoices, tableChoices, tableTitle } from "../catalog.js";
import { digits, whole } from "../parts/amounts.js";
import { actionButton, filters, periodFields, select } from "../parts/forms.js";
import { badge, heading, note, panel, row } from "../parts/layout.js";
import { listing } from "../parts/listing.js";
import { live } from "../parts/live.js";
import { period } from "../parts/times.js";

/** @type {[string, Measure][]} */
const MEASURES = [
  ["Turnover", "turnover"],
  ["Paid", "paid"],
  ["House win", "win"],
  ["Rake", "rake"],
];

/** @type {Column<Day>[]} */
const SUMS = [
  ["Currency", ({ currency }) => currency],
  ["Rounds", ({ rounds }) => whole(rounds), "number"],
  ...MEASURES.map(
    ([title, measure]) =>
      /** @type {Column<Day>} */ ([title, (day) => digits(day[measure], day.currency), "number"]),
  ),
];

/** @type {Column<Day>[]} */
const DAYS = [
  ["Day (UTC)", ({ day }) => day],
  ["Table", ({ table, forced }) => row(tableTitle(table), forced && badge("Forced deals"))],
  ...SUMS,
];

/** @param {Visit} visit */
export function drawDaily({ query, signal }) {
  const asked = () => ({ ...period(query), table: query.table, currency: query.currency });
  const fault = el("div", { class: "slot" });
  const save = () => download("daily.csv", "/reports/daily", { ...asked(), format: "csv" });
  return [
    heading(
      "Daily totals",
      "Turnover is all that was staked. House win is turnover less payouts and rake.",
      actionButton("Export CSV", save, fault),
    ),
    fault,
    filters(
      "daily",
      ...periodFields(query),
      field("Table", select([["", "All"], ...tableChoices()], query.table, "table")),
      field("Currency", select([["", "All"], ...currencyChoices()], query.currency, "currency")),
    ),
    live(
      signal,
      () => read("/reports/daily", asked()),
      (/** @type {Page<Day>} */ { items }) => drawDays(items, query.from),
    ).element,
  ];
}

/**
 * @param {Day[]} days
 * @param {string} [firstDay]
 */
function drawDays(days, firstDay) {
  const since = firstDay ? `since ${firstDay}` : "within the last 90 days";
  if (days.length === 0) return [note(`No settled round ${since} matches.`)];
  return [
    panel(`In all, ${since}`, [], listing("Totals", SUMS, totals(days))),
    panel("By day", [note("The CSV gives amounts in minor units.")], listing("Days", DAYS, days)),
  ];
}

/** @param {Day[]} days */
function totals(days) {
  /** @type {Map<string, Day>} */
  const sums = new Map();
  for (const day of days) {
    const sum = sums.get(day.currency);
    if (sum) {
      sum.rounds += day.rounds;
      for (const [, measure] of MEASURES) sum[measure] += day[measure];
    } else sums.set(day.currency, { ...day });
  }
  return [...sums.values()];
}
