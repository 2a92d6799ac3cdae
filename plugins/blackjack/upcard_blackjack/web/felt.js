/** What lies on the felt. A change takes effect at once, and the style sheet makes it glide. */
/** @import { Host } from "/web/contract.js" */
/** @import { View } from "./view.js" */
import { Card, el } from "/web/kit.js";
import { celebrate, flyChips } from "./effects.js";
import { HandView, put } from "./hand.js";
import { layDealer, layPlayer, measure } from "./layout.js";
import { dealerRule } from "./rules.js";

const CARDS_IN_STACK = 4;
const STACK_STEP = 2;

export class Felt {
  dealer = new HandView("dealer");
  /** @type {HandView[]} */
  hands = [];
  /** @type {number | null} */
  #active = null;
  #stack = Array.from({ length: CARDS_IN_STACK }, () => new Card().element);
  #print = el("p", { class: "bj-print" });
  #insurance = el("span", { class: "bj-insurance" });
  #play = el("div");
  #host;
  #onTap;
  #element;

  /**
   * @param {Host} host
   * @param {(action: string) => void} onTap
   */
  constructor(host, onTap) {
    this.#host = host;
    this.#onTap = onTap;
    const deck = el("div", { class: "bj-deck", "aria-hidden": "true" }, ...this.#stack);
    this.#element = el("div", { class: "bj" }, this.#print, deck, this.#insurance, this.#play);
    host.felt.append(this.#element);
    const watcher = new ResizeObserver(() => this.#atOnce(() => this.#arrange()));
    watcher.observe(host.felt);
    host.signal.addEventListener("abort", () => watcher.disconnect());
  }

  /** Leaves the deck and one betting spot. */
  clear() {
    const rules = this.#host.rules();
    const pays = el("strong", {}, `Blackjack pays ${rules.blackjack_pays.replace(":", " to ")}`);
    this.#print.replaceChildren(pays, dealerRule(rules));
    this.dealer = new HandView("dealer");
    this.dealer.box.addEventListener("click", () => this.#onTap("stand"));
    this.#play.replaceChildren(this.dealer.element);
    this.hands = [];
    this.#active = null;
    this.#addHand(0);
    this.setOpeningStake(this.#host.stake());
    this.setInsurance(0);
    this.#atOnce(() => this.#arrange());
  }

  /** @param {View} view */
  show({ dealer, hands, active, insurance }) {
    this.#atOnce(() => {
      this.clear();
      for (const code of dealer.cards) this.dealer.add(new Card(code, "mirrored"));
      this.dealer.setTotal(dealer.total);
      if (dealer.total > 21) this.dealer.mark("cross");
      hands.forEach(({ cards, total, stake, outcome }, place) => {
        const hand = this.hands[place] ?? this.#addHand(place);
        for (const code of cards) hand.add(new Card(code));
        hand.setTotal(total);
        hand.setStake(stake, this.#host.money);
        if (outcome === "bust") hand.mark("cross");
      });
      this.setInsurance(insurance?.stake ?? 0);
      this.setActive(active);
    });
  }

  /** Sends a card from the top of the deck, face down. @param {HandView} hand */
  deal(hand) {
    const card = new Card(null, hand === this.dealer ? "mirrored" : "usual");
    put(card.element, this.#room().deck);
    hand.add(card);
    this.#arrange();
    return card;
  }

  /**
   * Lifts a hand's second card out to a new hand on its right.
   * @param {number} place
   * @param {number} total Of either card alone.
   */
  split(place, total) {
    const [left, right] = [this.hands[place], this.#addHand(place + 1)];
    right.startAt(left);
    for (const card of left.cards.splice(1)) right.add(card);
    left.setTotal(total);
    right.setTotal(total);
    this.#active = null;
    this.#arrange();
  }

  /** @param {number | null} active */
  setActive(active) {
    this.#active = active;
    this.#arrange();
  }

  /** @param {number} stake */
  setOpeningStake(stake) {
    this.hands[0].setStake(stake, this.#host.money);
  }

  /**
   * Chips come from the player's pile to make a hand's stake up to this.
   * @param {number} place
   * @param {number} stake
   */
  bet(place, stake) {
    this.hands[place].setStake(stake, this.#host.money);
    flyChips(this.hands[place].chips, this.#host.pile, "from");
  }

  /** @param {number} stake */
  setInsurance(stake) {
    this.#insurance.textContent = stake > 0 ? `Insurance ${this.#host.money(stake)}` : "";
  }

  /** Writes under each hand what it won or lost. @param {View} view */
  showResults({ hands }) {
    hands.forEach(({ stake, payout }, place) => {
      const net = (payout ?? 0) - stake;
      const tone = net > 0 ? "win" : "loss";
      if (net === 0) this.hands[place].setCaption("Push");
      else this.hands[place].setCaption(this.#host.money.signed(net), tone);
    });
  }

  /** Chips go to the player's pile, or to the house. @param {View} view */
  payOut({ hands }) {
    hands.forEach(({ payout }, place) => {
      flyChips(this.hands[place].chips, payout ? this.#host.pile : this.#stack[0], "to");
    });
  }

  celebrate() {
    celebrate(this.#play);
  }

  /** The cards that lie face up. */
  seen() {
    return [this.dealer, ...this.hands].flatMap((hand) =>
      hand.cards.flatMap((card) => card.code ?? []),
    );
  }

  /** @param {number} place */
  #addHand(place) {
    const hand = new HandView("player");
    hand.box.addEventListener(
      "click",
      () => this.hands[this.#active ?? -1] === hand && this.#onTap("hit"),
    );
    (this.hands[place - 1] ?? this.dealer).element.after(hand.element);
    this.hands.splice(place, 0, hand);
    return hand;
  }

  #room() {
    // Measuring also makes the browser take note of where a new card starts, so that it flies.
    return measure(this.#element.getBoundingClientRect(), {
      width: innerWidth,
      height: innerHeight,
    });
  }

  #arrange() {
    const room = this.#room();
    const isChoosing = this.hands.length > 1 && this.#active !== null;
    this.#stack.forEach((card, height) => {
      const below = (CARDS_IN_STACK - 1 - height) * STACK_STEP;
      put(card, { ...room.deck, x: room.deck.x - below, y: room.deck.y + below });
    });
    this.#print.hidden = !room.isRoomy && this.hands.some((hand) => hand.cards.length > 0);
    this.#print.style.top = `${room.printY}px`;
    this.dealer.element.setAttribute("aria-label", "Dealer's hand");
    this.dealer.place(layDealer(room, this.dealer.cards.length));
    const layouts = layPlayer(
      room,
      this.hands.map((hand) => hand.cards.length),
      this.#active,
    );
    this.hands.forEach((hand, place) => {
      const isActive = place === this.#active;
      hand.element.setAttribute(
        "aria-label",
        this.hands.length > 1 ? `Your hand ${place + 1}` : "Your hand",
      );
      hand.element.setAttribute("aria-current", String(isActive));
      hand.element.classList.toggle("marked", isChoosing && isActive);
      hand.element.classList.toggle("waiting", isChoosing && !isActive);
      hand.place(layouts[place]);
    });
  }

  /** @param {() => void} change */
  #atOnce(change) {
    const wasStill = this.#element.classList.contains("still");
    this.#element.classList.add("still");
    change();
    this.#room();
    this.#element.classList.toggle("still", wasStill);
  }
}
