/** @import { TableModule } from "/web/contract.js" */
import { button } from "/web/kit/button.js";
import { openDialog } from "/web/kit/dialog.js";
import { el } from "/web/kit/dom.js";

const QUITTING =
  "The round is played out by the game's own rules, at no further cost, and pays whatever it then comes to. Your stake is not refunded.";

export function tellInProgress() {
  const carryOn = button({ label: "Continue", kind: "primary", onPress: () => dialog.close() });
  const dialog = openDialog(
    "Game in progress",
    el("p", {}, "You have a round open at this table. It is laid out just as it stands."),
    el("div", { class: "row end" }, carryOn),
  );
  carryOn.focus();
}

/**
 * @param {TableModule} module
 * @param {() => unknown} quit
 */
export function confirmQuit(module, quit) {
  const stay = button({ label: "Keep playing", onPress: () => dialog.close() });
  const leave = button({
    label: "Quit the round",
    kind: "danger",
    onPress() {
      dialog.close();
      quit();
    },
  });
  const words = el("p", {}, module.quitting ?? QUITTING);
  const dialog = openDialog(
    "Quit this round?",
    words,
    el("div", { class: "row end" }, stay, leave),
  );
  stay.focus();
}
