/** One hand on the felt: its cards, its total, its mark and, for the player's, its betting spot. */
/** @import { Money } from "/web/contract.js" */
/** @import { Card } from "/web/kit.js" */
/** @import { HandLayout, Place, Point } from "./layout.js" */
import { chipStack, el, icon } from "/web/kit.js";
import { CARD_ASPECT } from "./layout.js";

/**
 * @param {HTMLElement} element
 * @param {Point | Place} place
 */
export function put(element, place) {
  element.style.translate = `${place.x}px ${place.y}px`;
  if ("width" in place) element.style.setProperty("--card-width", `${place.width}px`);
}

export class HandView {
  /** @type {Card[]} */
  cards = [];
  chips = el("div", { class: "bj-chips" });
  /** Covers the cards, to take a tap and to hold the mark. */
  box = el("div", { class: "bj-box" });
  #total = el("span", { class: "bj-total" });
  #badge = el("div", { class: "bj-badge" }, this.#total);
  #amount = el("span", { class: "bj-amount" });
  #spot = el("div", { class: "bj-spot" }, this.chips, this.#amount);

  /** @param {"dealer" | "player"} owner */
  constructor(owner) {
    const parts = [this.#badge, this.box, owner === "player" && this.#spot];
    this.element = el("div", { class: "bj-hand", role: "group", "data-owner": owner }, ...parts);
  }

  /** @param {Card} card */
  add(card) {
    this.cards.push(card);
    this.box.before(card.element);
  }

  /** A new hand glides out from the one that it was split from. @param {HandView} other */
  startAt(other) {
    this.#badge.style.translate = other.#badge.style.translate;
    this.#spot.style.translate = other.#spot.style.translate;
  }

  /** @param {number | null} total */
  setTotal(total) {
    this.#total.textContent = total === null ? "" : String(total);
  }

  /**
   * @param {number} stake
   * @param {Money} money
   */
  setStake(stake, money) {
    this.chips.replaceChildren(chipStack(stake, money));
    this.setCaption(stake > 0 ? money(stake) : "");
  }

  /**
   * @param {string} words
   * @param {string} [tone]
   */
  setCaption(words, tone = "plain") {
    this.#amount.textContent = words;
    this.#amount.dataset.tone = tone;
  }

  /** @param {"cross" | "tick" | null} kind */
  mark(kind) {
    const name = kind === "cross" ? "bust" : "wins";
    const attributes = { class: "bj-mark", role: "img", "aria-label": name, "data-mark": kind };
    this.box.replaceChildren(kind ? el("span", attributes, icon(kind)) : "");
  }

  /** @param {HandLayout} layout */
  place({ cards, badge, spot }) {
    cards.forEach((place, at) => put(this.cards[at].element, place));
    put(this.#badge, badge);
    if (spot) put(this.#spot, spot);
    this.box.hidden = cards.length === 0;
    if (this.box.hidden) return;
    const [x, y] = [Math.min(...cards.map((card) => card.x)), cards[0].y];
    const { width } = cards[0];
    put(this.box, { x, y, width });
    this.box.style.width = `${Math.max(...cards.map((card) => card.x)) + width - x}px`;
    this.box.style.height = `${Math.max(...cards.map((card) => card.y)) + CARD_ASPECT * width - y}px`;
  }
}
