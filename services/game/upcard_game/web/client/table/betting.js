/** The stake, the chips that build it, and the deal button. */
/** @import { Limits, Money } from "/web/contract.js" */
import { button, offerFocus, setEnabled } from "/web/kit/button.js";
import { chipsFor } from "/web/kit/chips.js";
import { el } from "/web/kit/dom.js";

/**
 * @typedef {object} BettingSetup
 * @property {Limits} limits
 * @property {Money} money
 * @property {number} stake
 * @property {boolean} isOpen
 * @property {() => void} onDeal
 * @property {(stake: number) => void} onStake
 * @property {(() => void) | null} onReset Null unless the player has demo chips.
 */

export class Betting {
  /** @type {number | null} */
  #balance = null;
  #figure = el("strong", { id: "stake" });
  #hint = el("small", { class: "hint", "aria-live": "polite" });
  #setup;
  #chips;
  #deal;
  #reset;

  /** @param {BettingSetup} setup */
  constructor(setup) {
    const { limits, money } = (this.#setup = setup);
    const [isFree, isFixed] = [limits.max === 0, limits.min === limits.max];
    this.stake = Math.min(Math.max(setup.stake, limits.min), limits.max);
    this.#chips = isFixed
      ? []
      : chipsFor(limits, money).map((chip, place) => this.#chip(chip, place));
    this.#deal = button({
      label: isFree ? "Start" : "Deal",
      kind: "primary large",
      onPress: setup.onDeal,
    });
    this.#reset = button({
      label: "Reset to 1,000 chips",
      kind: "primary large",
      onPress: () => setup.onReset?.(),
    });
    const clear = button({
      label: "Clear",
      key: "C",
      kind: "quiet small",
      onPress: () => this.setStake(0),
    });
    const amount = el(
      "span",
      { "aria-live": "polite", "aria-atomic": "true" },
      el("small", {}, "Stake"),
      this.#figure,
    );
    const chips = this.#chips.map(({ control }) => control);
    this.element = el(
      "div",
      { class: "betting", hidden: true },
      !isFixed && el("div", { class: "rack", role: "group", "aria-label": "Chips" }, ...chips),
      !isFree && el("div", { class: "stake" }, amount, !isFixed && clear),
      this.#deal,
      this.#reset,
      this.#hint,
    );
  }

  /** @param {number} stake */
  setStake(stake) {
    this.stake = stake;
    this.#draw();
    this.#setup.onStake(stake);
  }

  /**
   * @param {boolean} isShown
   * @param {number | null} balance
   */
  update(isShown, balance) {
    this.#balance = balance;
    this.element.hidden = !isShown;
    this.#draw();
    if (isShown) offerFocus(this.#deal.hidden ? this.#reset : this.#deal);
  }

  /**
   * @param {{value: number, colour: number}} chip
   * @param {number} place
   */
  #chip({ value, colour }, place) {
    const { money } = this.#setup;
    const label = (value / money.unit).toLocaleString("en", {
      notation: value >= 1000 * money.unit ? "compact" : "standard",
    });
    const onPress = () => this.setStake(this.stake + value);
    const control = button({ label, key: String(place + 1), kind: "chip", onPress });
    control.dataset.colour = String(colour);
    control.setAttribute("aria-label", `Add ${label}`);
    return { value, control };
  }

  #draw() {
    const { limits, money, onReset, isOpen } = this.#setup;
    const balance = this.#balance ?? Infinity;
    const obstacle = this.#obstacle(balance);
    this.#figure.textContent = money(this.stake);
    if (this.#hint.textContent !== obstacle) this.#hint.textContent = obstacle;
    for (const { value, control } of this.#chips) {
      setEnabled(control, this.stake + value <= Math.min(limits.max, balance));
    }
    setEnabled(this.#deal, !obstacle);
    this.#deal.hidden = isOpen && balance < limits.min && onReset !== null;
    this.#reset.hidden = !this.#deal.hidden;
  }

  /** @param {number} balance */
  #obstacle(balance) {
    const { limits, money, isOpen } = this.#setup;
    if (!isOpen) return "This table is closed.";
    if (balance < limits.min)
      return `Your balance is below the minimum stake of ${money(limits.min)}.`;
    if (this.stake < limits.min) return `The minimum stake is ${money(limits.min)}.`;
    return this.stake > balance ? "This stake is more than your balance." : "";
  }
}
