/** What the table says. */
/** @import { Money, Refusal, Round, Tone } from "/web/contract.js" */
/** @import { View } from "./view.js" */

/**
 * @param {View} view
 * @param {boolean} isInsuring
 */
export function turnWords({ hands, active, dealer, insurance }, isInsuring) {
  const details = [
    `dealer shows ${dealer.total}`,
    hands.length > 1 && `hand ${(active ?? 0) + 1} of ${hands.length}`,
    isInsuring && "insurance?",
    insurance && "insurance lost",
  ];
  return {
    text: `you have ${hands[active ?? 0].total}`,
    detail: details.filter(Boolean).join(" · "),
  };
}

/**
 * @param {string} action
 * @param {Refusal} refusal
 */
export function refusalWords(action, { code, message }) {
  if (code !== "insufficient_funds") return message;
  return action === "split" ? "Insufficient balance to split" : "Insufficient balance";
}

/**
 * @param {Round<View>} round
 * @param {Money} money
 * @returns {{text: string, detail: string, tone: Tone}}
 */
export function resultWords(round, money) {
  const { view, rake } = round;
  const net = (round.payout ?? 0) - round.staked;
  const details = [
    net > 0 && `Net win ${money(net)}`,
    net < 0 && view.hands.length > 1 && `Net loss ${money(-net)}`,
    view.insurance?.payout && `Insurance paid ${money(view.insurance.payout)}`,
    rake > 0 && `Rake ${money(rake)}`,
  ];
  const tone = net > 0 ? "win" : net < 0 ? "loss" : "plain";
  return { text: headline(round, money), detail: details.filter(Boolean).join(" · "), tone };
}

/**
 * @param {Round<View>} round
 * @param {Money} money
 */
function headline({ view, staked, payout }, money) {
  if (!payout) return view.hands.length > 1 ? "All hands lost" : "Dealer wins";
  if (view.hands[0].outcome === "blackjack") return `Blackjack! ${money(payout)}`;
  if (payout === staked) return "Push — bet returned";
  return `${payout > staked ? "You win" : "Back"} ${money(payout)}`;
}
