/** A table's rules in words. */
/** @import { JsonObject } from "/web/contract.js" */
import { count } from "/web/kit.js";

/** @param {JsonObject} rules */
export function describeRules(rules) {
  const shuffle =
    rules.shuffle === "when_low"
      ? "kept from round to round until the cards run low"
      : "shuffled before every round";
  return [
    `${count(rules.decks, "deck")}, ${shuffle}.`,
    `Blackjack pays ${rules.blackjack_pays}. Any other win pays 1:1.`,
    `${dealerRule(rules)}.`,
    doubling(rules),
    ...splitting(rules),
    ...(rules.surrender ? ["Surrender as your first decision, for half your stake back."] : []),
    ...(rules.insurance ? ["Insurance under an ace costs half the stake and pays 2:1."] : []),
    ...(rules.rake_percent > 0
      ? [`The house takes ${rules.rake_percent}% of each winning hand's profit.`]
      : []),
  ];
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
function splitting({ max_hands, split_by, split_aces }) {
  if (max_hands === 1) return ["No splitting."];
  return [
    `Split two cards of the same ${split_by}, up to ${max_hands} hands.`,
    split_aces === "one_card"
      ? "Split aces get one card each."
      : "Split aces play on like any other hand.",
  ];
}
