/** @import { Visit } from "../main.js" */
import { forgetLink } from "../api/account.js";
import { Problem } from "/web/kit/request.js";
import { button } from "/web/kit/button.js";
import { el } from "/web/kit/dom.js";

/**
 * The screen for what a player cannot play past.
 * @param {unknown} error
 * @param {Visit["display"]} display
 */
export function showTrouble(error, display) {
  const isSignedOut = error instanceof Problem && error.code === "unauthenticated";
  const title = isSignedOut ? "You are signed out" : "This page cannot be shown";
  const cause = error instanceof Problem ? error.message : "Something went wrong in the page.";
  const advice =
    "Open a new link from your operator to play. Your balance and any open round are kept.";
  const leave = button({
    label: "Go to the lobby",
    kind: "primary",
    onPress() {
      if (isSignedOut) forgetLink();
      history.pushState(null, "", "#/");
      location.reload();
    },
  });
  const words = el("p", { role: "alert" }, isSignedOut ? advice : cause);
  display(title, el("main", { class: "notice" }, el("h1", {}, title), words, leave));
}
