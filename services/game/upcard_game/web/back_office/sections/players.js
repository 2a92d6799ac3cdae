/** One player's money, protection and rounds. */
/** @import { Visit } from "../main.js" */
/** @import { Column } from "../parts/listing.js" */
/** @import { Entry, Page, RoundSummary } from "../replies.js" */
import { field } from "/web/kit/dialog.js";
import { el } from "/web/kit/dom.js";
import { humanize } from "/web/kit/words.js";
import { figures } from "/web/table/facts.js";
import { read, segment } from "../api.js";
import { currencyChoices } from "../catalog.js";
import { digits, signedDigits } from "../parts/amounts.js";
import { filters, select, textInput } from "../parts/forms.js";
import { heading, note, panel } from "../parts/layout.js";
import { buttonLink, roundLink } from "../parts/links.js";
import { listing, pagedListing } from "../parts/listing.js";
import { live } from "../parts/live.js";
import { time } from "../parts/times.js";
import { cashButton } from "./cash.js";
import { protectionPanels } from "./protection.js";
import { ROUND } from "./round-columns.js";

const ROUNDS_SCANNED = 200;
const LATEST_SHOWN = 12;

/** @type {Column<Entry>[]} */
const STATEMENT = [
  ["Time (UTC)", ({ created_at }) => time(created_at)],
  ["Kind", ({ kind }) => humanize(kind)],
  [
    "Round or reference",
    (entry) => (entry.round_id ? roundLink(entry.round_id) : reference(entry)),
  ],
  ["Currency", ({ currency }) => currency],
  ["Amount", ({ amount, currency }) => signedDigits(amount, currency), "number"],
  ["Balance", ({ balance, currency }) => digits(balance, currency), "number"],
];

/** @param {Entry} entry */
const reference = ({ transaction_id }) => el("code", {}, transaction_id);

/** @param {Visit} visit */
export function drawPlayers({ query, signal }) {
  if (query.id) return drawPlayer(query.id, signal);
  const latest = live(
    signal,
    () => read("/history/rounds", { limit: ROUNDS_SCANNED }),
    (/** @type {Page<RoundSummary>} */ { items }) => {
      const firsts = items.filter(
        (round) => items.find((each) => each.player_id === round.player_id) === round,
      );
      const columns = [ROUND.player, ROUND.table, ROUND.finished, ROUND.id];
      return [listing("Players", columns, firsts.slice(0, LATEST_SHOWN), "Nobody has played yet.")];
    },
  );
  return [
    heading("Players", "A player's statement, deposits and withdrawals, limits and exclusion."),
    filters("players", field("Player id", textInput({ name: "id", required: true }))),
    panel("Latest to play", [], latest.element),
  ];
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
function drawPlayer(id, signal) {
  /** @type {string | undefined} */
  let usualCurrency;
  const balances = live(
    signal,
    () => read(`/players/${segment(id)}/balances`),
    (/** @type {Page<{currency: string, balance: number}>} */ { items }) => {
      usualCurrency = items.at(0)?.currency;
      const named = items.map(({ currency, balance }) => [currency, digits(balance, currency)]);
      const unknown = "The wallet has no account under this id. A deposit would open one.";
      return [items.length > 0 ? figures(Object.fromEntries(named)) : note(unknown)];
    },
  );
  const statement = statementOf(id, signal);
  const player = { id, currency: () => usualCurrency };
  const moved = () => Promise.all([balances.refresh(), statement.refresh()]);
  const cashiers = [cashButton("deposit", player, moved), cashButton("withdrawal", player, moved)];
  const [exclusion, limits] = protectionPanels(player, signal);
  const rounds = live(
    signal,
    () => read("/rounds", { player_id: id, limit: 5 }),
    (/** @type {Page<RoundSummary>} */ { items }) => {
      const columns = [
        ROUND.id,
        ROUND.started,
        ROUND.table,
        ROUND.state,
        ROUND.staked,
        ROUND.payout,
      ];
      return [listing("Latest rounds", columns, items, "None.")];
    },
  );
  return [
    heading(id, "Player", buttonLink("Their audit trail", "audit", { subject: id })),
    el("div", { class: "cards" }, panel("Balance", cashiers, balances.element), exclusion),
    limits,
    panel(
      "Latest rounds",
      [buttonLink("All their rounds", "rounds", { player: id })],
      rounds.element,
    ),
    statement.element,
  ];
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 */
function statementOf(id, signal) {
  const currency = select([["", "All currencies"], ...currencyChoices()]);
  const entries = el("div");
  currency.ariaLabel = "Statement currency";

  // It starts again from the first page, where a new entry is.
  function refresh() {
    const listed = pagedListing(signal, {
      name: "Statement",
      read: (page) =>
        read(`/players/${segment(id)}/entries`, { currency: currency.value, ...page }),
      columns: STATEMENT,
      whenEmpty: "No entries.",
    });
    entries.replaceChildren(listed.element);
  }

  currency.addEventListener("change", refresh);
  refresh();
  return { element: panel("Statement", [currency], entries), refresh };
}
