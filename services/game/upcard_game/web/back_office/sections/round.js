/** One round: its money, its replay and its seeds. */
/** @import { OwnedRound, Page, TimedStep } from "../replies.js" */
import { button } from "/web/kit/button.js";
import { el } from "/web/kit/dom.js";
import { rulesList } from "/web/table/facts.js";
import { loadModule } from "/web/table/plugin.js";
import { read, segment, send } from "../api.js";
import { tableTitle } from "../catalog.js";
import { amount, whole } from "../parts/amounts.js";
import { askReason } from "../parts/forms.js";
import { details, heading, note, panel } from "../parts/layout.js";
import { playerLink } from "../parts/links.js";
import { live } from "../parts/live.js";
import { time } from "../parts/times.js";
import { replay, tableOf } from "./replay.js";
import { roundState } from "./round-columns.js";

const PAGE_STEPS = 500;

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function drawRound(id, signal) {
  async function readAll() {
    /** @type {OwnedRound} */
    const round = await read(`/rounds/${segment(id)}`);
    const [steps, module] = await Promise.all([readSteps(id), loadModule(tableOf(round))]);
    return { round, steps, module };
  }

  /** @type {ReturnType<typeof live>} */
  const shown = live(signal, readAll, ({ round, steps, module }) => [
    panel(
      tableTitle(round.table),
      [roundState(round), voidButton(round, shown.refresh)],
      summary(round),
    ),
    panel(
      "Replay",
      [note("As the player saw it.")],
      steps.length > 0 ? replay(round, steps, module, signal) : note("No card was dealt."),
    ),
    el(
      "div",
      { class: "cards" },
      panel("Rules of this round", [], rulesList(module, round.rules)),
      panel("Seeds", [], seeds(round)),
    ),
  ]);
  return [heading("Round", id), shown.element];
}

/**
 * @param {OwnedRound} round
 * @param {() => unknown} then
 */
export function voidButton(round, then) {
  if (round.status !== "open" && round.status !== "pending") return null;
  const { id, player_id, table, staked, currency } = round;
  const onPress = () =>
    askReason({
      title: "Void this round",
      effect: `It ends with no result, and ${player_id} gets back what was staked at ${tableTitle(table)}: ${amount(staked, currency)} so far. This cannot be undone.`,
      verb: "Void the round",
      isGrave: true,
      async act(why) {
        const { status } = await send("POST", `/rounds/${id}/void`, why);
        return status === "void" ? "The round is void." : "The round is being voided.";
      },
      then,
    });
  const made = button({ label: "Void", kind: "small", onPress });
  made.ariaLabel = `Void round ${id}`;
  return made;
}

/** @param {string} id */
async function readSteps(id) {
  /** @type {TimedStep[]} */
  const steps = [];
  let cursor = null;
  do {
    /** @type {Page<TimedStep>} */
    const page = await read(`/rounds/${segment(id)}/replay`, { cursor, limit: PAGE_STEPS });
    steps.push(...page.items);
    cursor = page.next;
  } while (cursor);
  return steps;
}

/** @param {OwnedRound} round */
function summary(round) {
  const { currency, payout, rake, score, deadline_at } = round;
  return details({
    Player: playerLink(round.player_id),
    "Started (UTC)": time(round.created_at),
    "Times out (UTC)": round.status === "open" && deadline_at && time(deadline_at),
    "Opening stake": amount(round.stake, currency),
    Staked: amount(round.staked, currency),
    Payout: payout !== null && amount(payout, currency),
    Rake: rake > 0 && amount(rake, currency),
    Score: score !== null && whole(score),
  });
}

/** @param {OwnedRound} round */
function seeds({ fairness }) {
  /** @type {(seed: string | null, otherwise: string) => HTMLElement | string} */
  const shown = (seed, otherwise) => (seed ? el("code", {}, seed) : otherwise);
  return details({
    Commitment: shown(fairness.commitment, ""),
    "Server seed": shown(fairness.server_seed, "Secret, since it can still deal cards."),
    "Client seed": shown(fairness.client_seed, "None was given."),
  });
}
