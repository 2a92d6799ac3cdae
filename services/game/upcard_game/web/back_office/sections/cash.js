/** Deposits and withdrawals. */
import { asProblem } from "/web/kit/request.js";
import { button } from "/web/kit/button.js";
import { field } from "/web/kit/dialog.js";
import { el } from "/web/kit/dom.js";
import { invalid, send } from "../api.js";
import { currencyChoices } from "../catalog.js";
import { amount, parseAmount } from "../parts/amounts.js";
import { askReason, select, textInput } from "../parts/forms.js";

/** @typedef {{id: string, currency(): string | undefined}} Player */

const WORDS = {
  deposit: { verb: "Deposit", done: "Deposited", effect: "Adds to the balance of" },
  withdrawal: { verb: "Withdraw", done: "Withdrew", effect: "Takes from the balance of" },
};
const UNSURE = "The money may have moved. Sending this form again cannot move it twice.";
const ALREADY = "The wallet did get the earlier request, with other figures. See the statement.";

/** An amount in major units, and its currency. @param {string | undefined} usualCurrency */
export function amountFields(usualCurrency) {
  const typed = textInput({ required: true, inputmode: "decimal" });
  const currency = select(currencyChoices(), usualCurrency);
  return {
    element: el("div", { class: "fields" }, field("Amount", typed), field("Currency", currency)),
    read: () => ({ currency: currency.value, amount: parseAmount(typed.value, currency.value) }),
  };
}

/**
 * @param {"deposit" | "withdrawal"} kind
 * @param {Player} player
 * @param {() => unknown} then
 */
export function cashButton(kind, player, then) {
  const { verb, done, effect } = WORDS[kind];

  function onPress() {
    const typed = amountFields(player.currency());
    let id = newReference();

    /** @param {object} why */
    async function act(why) {
      const money = typed.read();
      if (money.amount === 0) throw invalid("The amount must be more than nothing.");
      const body = { id, kind, player_id: player.id, ...money, ...why };
      try {
        const { balance } = await send("POST", "/transactions", body);
        return `${done} ${amount(money.amount, money.currency)}. The balance is ${amount(balance, money.currency)}.`;
      } catch (error) {
        const problem = asProblem(error);
        // The wallet would give this id the same refusal for ever. After any other fault the id is
        // kept, because the first request may have gone through.
        if (["insufficient_funds", "balance_too_high"].includes(problem.code)) id = newReference();
        if (problem.retryable) problem.message += ` ${UNSURE}`;
        if (problem.code === "idempotency_conflict") problem.message = ALREADY;
        throw problem;
      }
    }

    askReason({
      title: verb,
      effect: `${effect} ${player.id}.`,
      verb,
      fields: [typed.element],
      act,
      then,
    });
  }

  return button({ label: verb, kind: "small", onPress });
}

// `crypto.randomUUID` is missing on plain HTTP.
function newReference() {
  const [random] = crypto.getRandomValues(new BigUint64Array(1));
  return `office-${random.toString(16).padStart(16, "0")}`;
}
