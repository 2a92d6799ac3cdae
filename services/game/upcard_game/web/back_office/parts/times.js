/** Every time is shown and typed in UTC, as the reports' days are. */
/** @import { Query } from "../api.js" */
import { el } from "/web/kit/dom.js";
import { invalid } from "../api.js";

const DAY_MS = 86_400_000;

/** @param {string | number} instant */
export const timeText = (instant) => new Date(instant).toISOString().slice(0, 19).replace("T", " ");

/** @param {string} instant */
export const time = (instant) => el("time", { datetime: instant }, timeText(instant));

/** The day that an exclusive end takes in last. @param {string} end */
export const lastDay = (end) => timeText(Date.parse(end) - 1).slice(0, 10);

/**
 * People count the last day in. The API's `to` is the moment after it.
 * @param {Record<string, string>} days
 * @returns {Query}
 */
export function period({ from, to }) {
  if (!to) return { from };
  if (Number.isNaN(Date.parse(to))) throw invalid(`“${to}” is not a day, such as 2030-01-31.`);
  if (from > to) throw invalid("The first day comes after the last day.");
  return { from, to: new Date(Date.parse(to) + DAY_MS).toISOString() };
}
