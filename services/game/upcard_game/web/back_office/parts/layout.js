/** @import { Child } from "/web/kit/dom.js" */
import { el } from "/web/kit/dom.js";

/** @typedef {"plain" | "good" | "warning" | "bad"} Mood */

/**
 * @param {string} title
 * @param {string} lead
 * @param {...Child} tools
 */
export function heading(title, lead, ...tools) {
  const words = el("div", {}, el("h1", { tabindex: -1 }, title), note(lead));
  return el("div", { class: "heading" }, words, row(...tools));
}

/**
 * @param {string} title
 * @param {Child[]} tools
 * @param {...Child} content
 */
export function panel(title, tools, ...content) {
  const head = el("div", { class: "heading" }, el("h2", {}, title), row(...tools));
  return el("section", { class: "panel" }, head, ...content);
}

/** @param {...Child} content */
export const row = (...content) => el("div", { class: "row" }, ...content);

/** @param {...Child} content */
export const note = (...content) => el("p", { class: "muted" }, ...content);

/** @param {...Child} content */
export const warning = (...content) =>
  el("div", { class: "fault warning", role: "status" }, ...content);

/**
 * @param {string} text
 * @param {Mood} [mood]
 */
export const badge = (text, mood = "plain") =>
  el("span", { class: "state", "data-mood": mood }, text);

/**
 * A cell's main words, over its lesser ones.
 * @param {Child} main
 * @param {Child} lesser
 */
export const twoLines = (main, lesser) =>
  el("span", { class: "two-lines" }, main, " ", lesser && el("small", {}, lesser));

/** Names and values, leaving out those with no value. @param {Record<string, Child>} named */
export function details(named) {
  const pairs = Object.entries(named)
    .filter(([, value]) => value)
    .map(([name, value]) => el("div", {}, el("dt", {}, name), el("dd", {}, value)));
  return el("dl", { class: "details" }, ...pairs);
}
