/** The developer menu's deals. Cards go to the player, the dealer, the player, the dealer. */
import { DECK, RANKS, SUITS } from "/web/kit.js";

const TENS = "TJQK";

export const forcedDeals = [
  { label: "Force two aces", deck: () => pairDeal("A") },
  { label: "Force a random pair", deck: () => pairDeal(pick(RANKS)) },
];

/** A pair, against a dealer who has no natural. @param {string} rank */
function pairDeal(rank) {
  const firstSuit = pick(SUITS);
  const pair = [rank + firstSuit, rank + pick(SUITS.filter((suit) => suit !== firstSuit))];
  const rest = DECK.filter((card) => !pair.includes(card));
  const upCard = pick(rest);
  const holeCard = pick(rest.filter((card) => card !== upCard && !isNatural(upCard, card)));
  return [pair[0], upCard, pair[1], holeCard];
}

/** @param {...string} cards */
function isNatural(...cards) {
  return cards.some(([rank]) => rank === "A") && cards.some(([rank]) => TENS.includes(rank));
}

/** @param {string[]} choices */
function pick(choices) {
  return choices[Math.floor(Math.random() * choices.length)];
}
