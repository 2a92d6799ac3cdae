/** Rounds that still hold a player's money. */
/** @import { Visit } from "../main.js" */
/** @import { Column } from "../parts/listing.js" */
/** @import { OwnedRound } from "../replies.js" */
import { read } from "../api.js";
import { heading, note, panel } from "../parts/layout.js";
import { pagedListing } from "../parts/listing.js";
import { time } from "../parts/times.js";
import { ROUND } from "./round-columns.js";
import { voidButton } from "./round.js";

const REFRESH_MS = 5000;
const KINDS = [
  ["settling", "Payout owed", "Decided, and sent to the wallet until it confirms."],
  ["pending", "Stake not confirmed", "Waiting for the wallet to take or return a stake."],
  ["open", "In play", "Waiting for the player. Played out when it times out."],
];

/** @param {Visit} visit */
export function drawUnsettled({ signal }) {
  const lead = "The platform finishes these by itself. Void a round only if it is stuck.";
  const panels = KINDS.map(([status, title, meaning]) => {
    /** @type {Column<OwnedRound>} */
    const last =
      status === "settling"
        ? ROUND.payout
        : ["Controls", (round) => voidButton(round, found.refresh), "buttons"];
    /** @type {Column<OwnedRound>[]} */
    const times = [["Last move (UTC)", ({ moved_at }) => time(moved_at)]];
    if (status === "open")
      times.push(["Times out (UTC)", ({ deadline_at }) => deadline_at && time(deadline_at)]);
    const found = pagedListing(signal, {
      name: title,
      read: (page) => read("/rounds", { status, ...page }),
      columns: [ROUND.id, ROUND.player, ROUND.table, ...times, ROUND.staked, last],
      whenEmpty: "None.",
      againAfterMs: () => REFRESH_MS,
    });
    return panel(title, [note(meaning)], found.element);
  });
  return [heading("Unsettled rounds", lead), ...panels];
}
