/** Who did what, when and why. */
/** @import { Visit } from "../main.js" */
/** @import { Column } from "../parts/listing.js" */
/** @import { AuditEntry } from "../replies.js" */
import { field } from "/web/kit/dialog.js";
import { humanize } from "/web/kit/words.js";
import { read } from "../api.js";
import { tableTitle } from "../catalog.js";
import { amount } from "../parts/amounts.js";
import { filters, textInput } from "../parts/forms.js";
import { heading, panel, twoLines } from "../parts/layout.js";
import { playerLink, roundLink } from "../parts/links.js";
import { pagedListing } from "../parts/listing.js";
import { time, timeText } from "../parts/times.js";

const MONEY = ["amount", "daily_stake", "daily_loss"];
// The action and the subject say these already.
const IMPLIED = ["player_id", "currency", "kind", "excluded"];
const ON_PLAYERS = ["exclude", "readmit", "set_limits", "request_deposit", "request_withdrawal"];

/** @type {Column<AuditEntry>[]} */
const COLUMNS = [
  ["Time (UTC)", ({ at }) => time(at)],
  ["Who", ({ by, actor }) => twoLines(by ?? actor, by && actor), "prose"],
  ["Action", (entry) => twoLines(humanize(entry.action), particulars(entry)), "prose"],
  ["Subject", subject],
  ["Reason", ({ reason }) => reason, "prose"],
];

/** @param {Visit} visit */
export function drawAudit({ query, signal }) {
  const entries = pagedListing(signal, {
    name: "Audit trail",
    read: (page) => read("/audit", { subject: query.subject, ...page }),
    columns: COLUMNS,
    whenEmpty: "No entries.",
  });
  const subjectInput = textInput({ name: "subject", value: query.subject });
  return [
    heading("Audit trail", "Every use of a control, with its reason. No entry can be changed."),
    filters("audit", field("Id of a player, round or table", subjectInput)),
    panel("Entries", [], entries.element),
  ];
}

/** @param {AuditEntry} entry */
function subject({ action, subject: id }) {
  if (ON_PLAYERS.includes(action)) return playerLink(id);
  if (action === "void") return roundLink(id);
  return id === "*" ? "All play" : tableTitle(id);
}

/** @param {AuditEntry} entry */
function particulars({ details }) {
  /** @type {(name: string, value: any) => string} */
  function words(name, value) {
    if (name === "until") return value === null ? "readmitted" : `${timeText(value)} UTC`;
    if (MONEY.includes(name)) return value === null ? "lifted" : amount(value, details.currency);
    return String(value);
  }
  return Object.entries(details.excluded === false ? {} : details)
    .filter(([name]) => !IMPLIED.includes(name))
    .map(([name, value]) => `${humanize(name)} ${words(name, value)}`)
    .join(" · ");
}
