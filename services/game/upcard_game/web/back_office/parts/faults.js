/** Tells what went wrong, and what went right. */
import { Problem } from "/web/kit/request.js";
import { el } from "/web/kit/dom.js";

const ANNOUNCEMENT_MS = 8000;
let announcementTimer = 0;

/** A fault in this page's own code is shown too, and also goes to the console. @param {unknown} error */
export function causeOf(error) {
  if (error instanceof Problem) return error;
  reportError(error);
  return new Problem({ code: "page_fault", detail: `This page failed: ${error}` });
}

/**
 * @param {unknown} error
 * @param {HTMLElement} [remedy]
 */
export function faultNote(error, remedy) {
  const { message, code } = causeOf(error);
  const words = el("span", {}, message, " ", el("code", {}, code));
  return el("div", { class: "fault", role: "alert" }, words, remedy);
}

/** Says, for a while, that something has been done. @param {string} text */
export function announce(text) {
  document.getElementById("outcome")?.replaceChildren(text);
  clearTimeout(announcementTimer);
  if (text) announcementTimer = setTimeout(() => announce(""), ANNOUNCEMENT_MS);
}
