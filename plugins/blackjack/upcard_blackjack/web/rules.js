/** A table's rules in words. A round's rules leave out those that it does not use. */
/** @import { JsonObject } from "/web/contract.js" */
import { count, RANKS } from "/web/kit.js";
import { describeSideBets } from "./side-bets.js";

export const FIRST_BOX = "box1";

/** @type {Record<string, string>} */
const SPLIT_ACES = {
  play: "Split aces play on like any other hand.",
  one_card: "Split aces get one card each.",
  resplit: "Split aces get one card each, but another ace may be split again.",
};

/** @type {Record<string, string>} */
const LATE_BLACKJACK = {
  peek_ace: "The dealer checks for blackjack under an ace only. One found later",
  none: "The dealer has no second card until you have played. A dealer's blackjack",
};

/** What a card counts, with an ace as 1. @param {string} card */
export const pips = ([rank]) => Math.min(RANKS.indexOf(rank) + 1, 10);

/** @param {JsonObject} rules */
export function describeRules(rules) {
  const late = LATE_BLACKJACK[rules.hole_card];
  const against = rules.surrender_against_ace === false ? ", except against an ace" : "";
  return [
    `${count(rules.decks, "deck")}, ${shuffling(rules)}.`,
    rules.boxes > 1 && `Bet on any of ${rules.boxes} boxes. Each plays its own hand.`,
    `Blackjack pays ${rules.blackjack_pays}. Any other win pays 1:1.`,
    `${dealerRule(rules)}.`,
    late && `${late} takes doubles and splits too.`,
    doubling(rules),
    ...splitting(rules),
    rules.surrender && `Surrender as your first decision, for half your stake back${against}.`,
    rules.insurance && "Insurance under an ace costs half the stake and pays 2:1.",
    rules.charlie > 0 && `${rules.charlie} cards without a bust win 1:1, except against blackjack.`,
    rules.rake_percent > 0 &&
      `The house takes ${rules.rake_percent}% of each winning hand's profit.`,
    ...describeSideBets(rules),
  ].filter(Boolean);
}

/** @param {JsonObject} rules */
function shuffling({ shuffle, penetration_percent = 75 }) {
  if (shuffle === "every_round") return "shuffled before every round";
  const until = shuffle === "cut_card" ? `${penetration_percent}% is dealt` : "the cards run low";
  return `kept from round to round until ${until}`;
}

/** @param {JsonObject} rules */
export function dealerRule({ dealer_stands_on, dealer_hits_soft_17 }) {
  const hitsSoft17 = dealer_hits_soft_17 && dealer_stands_on <= 17;
  return `Dealer stands on ${dealer_stands_on}${hitsSoft17 ? " but hits soft 17" : ""}`;
}

/** @param {JsonObject} rules */
function doubling({ double, double_after_split, max_hands }) {
  if (double === "none") return "No doubling.";
  const hands =
    double === "any" ? "any two cards" : `a hard ${double.replace("-", " to ")} in two cards`;
  const afterSplit = double_after_split ? ", after a split too" : ", but not after a split";
  return `Double on ${hands}${max_hands > 1 ? afterSplit : ""}.`;
}

/** @param {JsonObject} rules */
function splitting({ max_hands, split_by, split_aces, boxes }) {
  if (max_hands === 1) return ["No splitting."];
  return [
    `Split two cards of the same ${split_by}, up to ${max_hands} hands${boxes > 1 ? " in a box" : ""}.`,
    SPLIT_ACES[split_aces],
  ];
}
