/** @import { Query } from "../api.js" */
import { el } from "/web/kit/dom.js";
import { withQuery } from "../api.js";

// A round's id begins with the time, so it is the end that tells two apart.
const ID_CHARACTERS_SHOWN = 8;

/**
 * @param {string} section
 * @param {Query} [query]
 */
export const address = (section, query) => withQuery(`#/${section}`, query);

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
  return el("a", { class: "player", href: address("players", { id }) }, el("bdi", {}, id));
}

/** @param {string} id */
export function roundLink(id) {
  const attributes = { class: "id", href: address("rounds", { id }), title: id };
  return el("a", attributes, `…${id.slice(-ID_CHARACTERS_SHOWN)}`);
}
