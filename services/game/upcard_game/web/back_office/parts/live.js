/** A part of a section that is read from the server, and fails by itself if its service is down. */
/** @import { Child } from "/web/kit/dom.js" */
import { button } from "/web/kit/button.js";
import { el } from "/web/kit/dom.js";
import { sleep } from "/web/kit/pace.js";
import { faultNote } from "./faults.js";
import { note } from "./layout.js";

const FOCUSABLE = "a, button, [tabindex]";

/**
 * @template Data
 * @param {AbortSignal} signal
 * @param {() => Promise<Data>} read
 * @param {(data: Data) => Child[]} draw
 * @param {(data: Data) => number | false} [againAfterMs] When to read it again, if ever.
 */
export function live(signal, read, draw, againAfterMs) {
  const fault = el("div", { class: "slot" });
  const content = el("div", { class: "stack slot" }, note("Loading…"));
  const element = el("div", { class: "stack", tabindex: -1, "aria-busy": "true" }, fault, content);
  let [drawn, turn, timer] = ["", 0, 0];
  /** @type {number | false | undefined} */
  let waitMs;

  async function refresh() {
    clearTimeout(timer);
    const thisTurn = ++turn;
    const isWanted = () => thisTurn === turn && !signal.aborted;
    try {
      const data = await read();
      // A click is lost if its target is redrawn between the press and the release.
      while (content.matches(":active")) await sleep(50);
      if (isWanted()) keepingFocus(element, () => show(data));
    } catch (error) {
      if (isWanted()) keepingFocus(element, () => fail(error));
    }
    if (!isWanted()) return;
    element.ariaBusy = null;
    if (waitMs) timer = setTimeout(poll, waitMs);
  }

  /** @param {Data} data */
  function show(data) {
    fault.replaceChildren();
    waitMs = againAfterMs?.(data);
    if (JSON.stringify(data) === drawn) return;
    content.replaceChildren(...draw(data).flatMap((child) => child || []));
    drawn = JSON.stringify(data);
  }

  /** Old figures go, since they would pass for current ones. @param {unknown} error */
  function fail(error) {
    const told = faultNote(error, button({ label: "Try again", kind: "small", onPress: refresh }));
    if (told.textContent !== fault.textContent) fault.replaceChildren(told);
    content.replaceChildren();
    drawn = "";
  }

  // A dialog gives the focus back to the button that opened it, which must still be there.
  function poll() {
    if (signal.aborted) return;
    if (document.hidden || document.querySelector("dialog[open]")) timer = setTimeout(poll, 500);
    else void refresh();
  }

  void refresh();
  return { element, refresh };
}

/**
 * @param {HTMLElement} element
 * @param {() => void} redraw
 */
function keepingFocus(element, redraw) {
  const focused = document.activeElement;
  const hadFocus = element.contains(focused);
  redraw();
  if (!focused || !hadFocus || focused === document.activeElement) return;
  const controls = /** @type {HTMLElement[]} */ ([...element.querySelectorAll(FOCUSABLE)]);
  const successor = controls.find((control) => identity(control) === identity(focused));
  (successor ?? element).focus({ preventScroll: true });
}

/** A button whose label changes is given a name. @param {Element} control */
function identity(control) {
  return (
    control.getAttribute("name") ??
    control.getAttribute("href") ??
    control.ariaLabel ??
    control.textContent
  );
}
