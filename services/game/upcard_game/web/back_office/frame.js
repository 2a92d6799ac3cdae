/** What stays on the screen in every section: the search, the menu and whose key this is. */
/** @import { KeyHolder } from "./replies.js" */
import { button } from "/web/kit/button.js";
import { el } from "/web/kit/dom.js";
import { humanize } from "/web/kit/words.js";
import { read } from "./api.js";
import { causeOf } from "./parts/faults.js";
import { form, textInput } from "./parts/forms.js";
import { address, go } from "./parts/links.js";
import { sectionsFor } from "./sections.js";

const ROUND_ID = /^[0-9a-f]{32}$/i;

export function brand() {
  const mark = el("img", { src: "/web/icon.svg", alt: "", width: 30, height: 30 });
  return el("span", { class: "brand" }, mark, "Upcard ", el("small", {}, "Back office"));
}

/**
 * @param {KeyHolder} holder
 * @param {() => void} signOut
 */
export function buildFrame(holder, signOut) {
  const sections = sectionsFor(holder);
  const links = sections.map(({ name, title }) => el("a", { href: address(name) }, title));
  const main = el("main");
  const bar = el(
    "header",
    { class: "sidebar" },
    brand(),
    holder.role === "operator" && search(),
    el("nav", { "aria-label": "Sections" }, ...links),
    el(
      "div",
      { class: "holder" },
      el("span", {}, `${humanize(holder.role)} key`, el("small", {}, holder.fingerprint)),
      button({ label: "Sign out", kind: "small quiet", onPress: signOut }),
    ),
  );

  /**
   * @param {string | undefined} name
   * @param {HTMLElement} content
   */
  function show(name, content) {
    links.forEach(
      (link, place) => (link.ariaCurrent = sections[place].name === name ? "page" : null),
    );
    main.replaceChildren(content);
    const title = main.querySelector("h1");
    document.title = `${title?.textContent} · Upcard back office`;
    title?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  return { element: el("div", { class: "office" }, bar, main), show };
}

function search() {
  const label = "Find a player or round";
  const typed = textInput({ required: true, "aria-label": label, placeholder: label });
  const made = form(async () => {
    const id = typed.value.trim();
    if (await isRound(id)) go("rounds", { id: id.toLowerCase() });
    else go("players", { id });
    typed.value = "";
  }, typed);
  made.role = "search";
  return made;
}

/** An operator may give players ids of the same shape as a round's. @param {string} id */
async function isRound(id) {
  try {
    return ROUND_ID.test(id) && Boolean(await read(`/rounds/${id.toLowerCase()}`));
  } catch (error) {
    if (causeOf(error).code === "not_found") return false;
    throw error;
  }
}
