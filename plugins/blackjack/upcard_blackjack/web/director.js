/** Plays a step's events on the felt, in order and in time. */
/** @import { Frame, Host, JsonObject } from "/web/contract.js" */
/** @import { Felt } from "./felt.js" */
/** @import { View } from "./view.js" */

const CARDS_IN_A_DEAL = 4;
const DEAL_MS = 300;
const FLIP_MS = 300;
const DEALER_DRAW_MS = 550;
const BUST_MS = 300;
const SPLIT_MS = 400;
const CHIPS_MS = 400;
const NATURAL_PAUSE_MS = 700;
const TICKS_MS = 1000;

export class Director {
  #host;
  #felt;
  #pace;

  /**
   * @param {Host} host
   * @param {Felt} felt
   */
  constructor(host, felt) {
    this.#host = host;
    this.#felt = felt;
    this.#pace = host.pace;
  }

  /** @param {Frame<View>} frame */
  async play({ step, events, view }) {
    const rest = [...events];
    if (step === 1) await this.#open(rest, view);
    for (const event of rest) await this.#playEvent(event, view);
    this.#felt.setActive(view.active);
    if (view.active === null) await this.#markWinners(view);
  }

  /**
   * Takes the first four cards out of `events` and deals them.
   * @param {JsonObject[]} events
   * @param {View} view
   */
  async #open(events, view) {
    const felt = this.#felt;
    const dealt = events.filter(({ type }) => type === "card_dealt").slice(0, CARDS_IN_A_DEAL);
    events.splice(0, events.indexOf(dealt[CARDS_IN_A_DEAL - 1]) + 1);
    felt.clear();
    felt.setOpeningStake(view.hands[0].stake);
    this.#host.say("Dealing…");
    const cards = [];
    for (const event of dealt) {
      cards.push(felt.deal(this.#handOf(event)));
      await this.#pace.motion(DEAL_MS);
    }
    cards[0].turn(dealt[0].card);
    cards[2].turn(dealt[2].card);
    await this.#pace.motion(FLIP_MS);
    felt.hands[0].setTotal(dealt[2].total);
    cards[1].turn(dealt[1].card);
    await this.#pace.motion(FLIP_MS);
    felt.dealer.setTotal(dealt[1].total);
  }

  /**
   * @param {JsonObject} event
   * @param {View} view
   */
  async #playEvent(event, view) {
    switch (event.type) {
      case "card_dealt":
        return this.#draw(event);
      case "hole_revealed":
        return this.#reveal(event, view);
      case "split":
        return this.#split(event);
      case "doubled":
        this.#felt.bet(event.hand, event.stake);
        return this.#pace.motion(CHIPS_MS);
      case "insured":
        this.#felt.setInsurance(event.stake);
        return this.#pace.motion(CHIPS_MS);
      case "bust":
        await this.#pace.motion(BUST_MS);
        this.#handOf(event).mark("cross");
        return this.#pace.motion(BUST_MS);
      case "hand_active":
        this.#felt.setActive(event.hand);
        return this.#pace.motion(DEAL_MS);
      case "reshuffled":
        this.#host.say("Shuffling…", "The deck has run out.");
        return this.#pace.pause(NATURAL_PAUSE_MS);
    }
  }

  /** A total changes only once its card is face up. @param {JsonObject} event */
  async #draw(event) {
    const hand = this.#handOf(event);
    const card = this.#felt.deal(hand);
    await this.#pace.motion(DEAL_MS);
    card.turn(event.card);
    await this.#pace.motion(event.to === "dealer" ? DEALER_DRAW_MS - DEAL_MS : FLIP_MS);
    hand.setTotal(event.total);
  }

  /**
   * @param {JsonObject} event
   * @param {View} view
   */
  async #reveal(event, { hands }) {
    const { dealer } = this.#felt;
    this.#felt.setActive(null);
    this.#host.say("Dealer's turn");
    dealer.cards[1].turn(event.card);
    await this.#pace.motion(FLIP_MS);
    dealer.setTotal(event.total);
    const isNatural = event.total === 21 || hands[0].outcome === "blackjack";
    await (isNatural
      ? this.#pace.pause(NATURAL_PAUSE_MS)
      : this.#pace.motion(DEALER_DRAW_MS - FLIP_MS));
  }

  /** @param {JsonObject} event */
  async #split(event) {
    this.#host.say("Splitting…");
    this.#felt.split(event.hand, event.total);
    await this.#pace.motion(SPLIT_MS);
    this.#felt.bet(event.hand + 1, event.stake);
    await this.#pace.motion(CHIPS_MS);
  }

  /** @param {View} view */
  async #markWinners({ hands, dealer }) {
    const felt = this.#felt;
    const outcomes = hands.map(({ outcome }) => outcome);
    if (hands.length === 1 && (outcomes[0] === "bust" || dealer.total > 21)) return;
    const winners = felt.hands.filter(
      (_, place) => outcomes[place] === "win" || outcomes[place] === "blackjack",
    );
    if (winners.length === 0 && outcomes.some((outcome) => outcome !== "push"))
      winners.push(felt.dealer);
    if (winners.length === 0) return;
    for (const hand of winners) hand.mark("tick");
    await this.#pace.pause(TICKS_MS);
    for (const hand of winners) hand.mark(null);
  }

  /** @param {JsonObject} event */
  #handOf(event) {
    return event.to === "dealer" ? this.#felt.dealer : this.#felt.hands[event.hand];
  }
}
