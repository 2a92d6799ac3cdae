/** Searches history for finished rounds. */
/** @import { Visit } from "../main.js" */
import { field } from "/web/kit/dialog.js";
import { el } from "/web/kit/dom.js";
import { download, read } from "../api.js";
import { tableChoices } from "../catalog.js";
import { actionButton, filters, periodFields, select, textInput } from "../parts/forms.js";
import { heading, note, panel } from "../parts/layout.js";
import { pagedListing } from "../parts/listing.js";
import { period } from "../parts/times.js";
import { ROUND } from "./round-columns.js";
import { drawRound } from "./round.js";

/** @param {Visit} visit */
export function drawRounds({ query, signal }) {
  if (query.id) return drawRound(query.id, signal);
  const asked = () => ({ ...period(query), table: query.table, player_id: query.player });
  const fault = el("div", { class: "slot" });
  const save = () => download("rounds.csv", "/history/rounds", { ...asked(), format: "csv" });
  const found = pagedListing(signal, {
    name: "Rounds",
    read: (page) => read("/history/rounds", { ...asked(), ...page }),
    columns: Object.values(ROUND).filter((column) => column !== ROUND.started),
    whenEmpty: "No finished round matches.",
  });
  return [
    heading(
      "Rounds",
      "Finished rounds, the latest first. Open one to replay it.",
      actionButton("Export CSV", save, fault),
    ),
    fault,
    filters(
      "rounds",
      ...periodFields(query),
      field("Table", select([["", "All"], ...tableChoices()], query.table, "table")),
      field("Player id", textInput({ name: "player", value: query.player })),
    ),
    panel("Found", [note("The CSV holds every page, with amounts in minor units.")], found.element),
  ];
}
