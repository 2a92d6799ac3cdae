/** Keeps the second tap of a double tap from whatever the first one put under the finger. */

const DOUBLE_TAP_MS = 500;

let lastPressMs = -Infinity;
let deafUntilMs = -Infinity;

/** For whatever changes the controls in answer to a press: a move, a dialog, another screen. */
export function ignoreSecondPress() {
  deafUntilMs = lastPressMs + DOUBLE_TAP_MS;
}

/** Keys and shortcuts press by clicking, so they are guarded too. */
export function guardPresses() {
  addEventListener("pointerdown", guard, true);
  addEventListener("click", guard, true);
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  });
}

/** @param {Event} event */
function guard(event) {
  const isRapid = event.target instanceof Element && event.target.closest("[data-rapid]");
  if (event.timeStamp < deafUntilMs && !isRapid) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click" || event.target instanceof HTMLDialogElement) {
    // A dialog's backdrop closes it as the finger comes down. All else waits for the click.
    lastPressMs = event.timeStamp;
  }
}
