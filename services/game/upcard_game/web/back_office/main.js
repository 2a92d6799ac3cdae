/** Opens the back office with a key, and chooses the section from the address: `#/NAME?QUERY`. */
/** @import { KeyHolder } from "./replies.js" */
import { closeDialogs } from "/web/kit/dialog.js";
import { el } from "/web/kit/dom.js";
import { hasKey, keyEvents, read, useKey } from "./api.js";
import { loadCatalog } from "./catalog.js";
import { buildFrame } from "./frame.js";
import { announce, causeOf } from "./parts/faults.js";
import { heading } from "./parts/layout.js";
import { sectionsFor } from "./sections.js";
import { signInScreen } from "./sign-in.js";

/**
 * One stay in one section.
 * @typedef {object} Visit
 * @property {Record<string, string>} query
 * @property {AbortSignal} signal Aborted when the reader goes elsewhere.
 */

const REFUSED = "That is not this platform's operator key or analyst key.";
const screen = /** @type {HTMLElement} */ (document.getElementById("screen"));

/** @type {{holder: KeyHolder, frame: ReturnType<typeof buildFrame>} | null} */
let opened = null;
let stay = new AbortController();

async function open() {
  try {
    /** @type {[KeyHolder, void]} */
    const [holder] = await Promise.all([read("/me"), loadCatalog()]);
    opened = { holder, frame: buildFrame(holder, () => lock()) };
    screen.replaceChildren(opened.frame.element);
    route();
  } catch (error) {
    const { code, message } = causeOf(error);
    lock(code === "unauthenticated" || code === "forbidden" ? REFUSED : message);
  }
}

/** @param {string} [why] */
function lock(why) {
  opened = null;
  leave();
  useKey(null);
  document.title = "Upcard back office";
  screen.replaceChildren(signInScreen(why, open));
  screen.querySelector("input")?.focus();
}

function leave() {
  stay.abort();
  stay = new AbortController();
  closeDialogs();
  announce("");
}

function route() {
  if (!opened) return;
  leave();
  const [, name, search] = /^#?\/?([^?]*)(.*)$/.exec(location.hash) ?? [];
  const sections = sectionsFor(opened.holder);
  const section = name ? sections.find((each) => each.name === name) : sections[0];
  const query = Object.fromEntries(new URLSearchParams(search));
  const parts = section?.draw({ query, signal: stay.signal }) ?? [
    heading("Nothing here", `The ${opened.holder.role} key opens no such section.`),
  ];
  opened.frame.show(section?.name, el("div", { class: "stack" }, ...parts));
}

addEventListener("hashchange", route);
keyEvents.addEventListener("refused", () => {
  if (opened) lock("The platform no longer accepts that key. It may have been rotated.");
});
if (hasKey()) void open();
else lock();
