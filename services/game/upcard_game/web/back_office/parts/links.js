/** @import { Query } from "../api.js" */
import { el } from "/web/kit/dom.js";
import { withQuery } from "../api.js";
import { may } from "../catalog.js";

// A round's id begins with the time, to the microsecond, and is found by any beginning.
const ID_CHARACTERS_SHOWN = 14;

/**
 * @param {string} section
 * @param {Query} [query]
 */
export const address = (section, query) => withQuery(`#/${section}`, query);

export function here() {
  const [, name, search] = /^#?\/?([^?]*)(.*)$/.exec(location.hash) ?? [];
  return { name, query: Object.fromEntries(new URLSearchParams(search)) };
}

/** Puts what is on show into the address, for Back to return to. @param {Query} changes */
export function remember(changes) {
  const { name, query } = here();
  history.replaceState(history.state, "", address(name, { ...query, ...changes }));
}

/**
 * Going to the address that is on show reads it again.
 * @param {string} section
 * @param {Query} [query]
 */
export function go(section, query) {
  const target = address(section, query);
  if (location.hash === target) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = target;
}

/**
 * @param {string} label
 * @param {string} section
 * @param {Query} [query]
 */
export function buttonLink(label, section, query) {
  return el("a", { class: "button small", href: address(section, query) }, label);
}

/** `bdi` stops an id in a right-to-left script from reordering its neighbours. @param {string} id */
export function playerLink(id) {
  const href = may("support", "finance") && address("players", { id });
  return el(href ? "a" : "span", { class: "player", href }, el("bdi", {}, id));
}

/** @param {string} id */
export function roundLink(id) {
  const href = may("support") && address("rounds", { id });
  const shown = `${id.slice(0, ID_CHARACTERS_SHOWN)}…`;
  return el(href ? "a" : "span", { class: "id", href, title: id }, shown);
}
