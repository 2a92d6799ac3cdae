/** The sections, and the key that each needs. The routes check the key again. */
/** @import { Child } from "/web/kit/dom.js" */
/** @import { Visit } from "./main.js" */
/** @import { KeyHolder } from "./replies.js" */
import { drawAudit } from "./sections/audit.js";
import { drawDaily } from "./sections/daily.js";
import { drawPlayers } from "./sections/players.js";
import { drawReconciliation } from "./sections/reconciliation.js";
import { drawRounds } from "./sections/rounds.js";
import { drawRtp } from "./sections/rtp.js";
import { drawSimulations } from "./sections/simulations.js";
import { drawTables } from "./sections/tables.js";
import { drawUnsettled } from "./sections/unsettled.js";

/** @type {{name: string, title: string, draw(visit: Visit): Child[], forAnalysts?: true}[]} */
const SECTIONS = [
  { name: "rtp", title: "Live RTP", draw: drawRtp, forAnalysts: true },
  { name: "daily", title: "Daily totals", draw: drawDaily, forAnalysts: true },
  { name: "players", title: "Players", draw: drawPlayers },
  { name: "rounds", title: "Rounds", draw: drawRounds },
  { name: "unsettled", title: "Unsettled rounds", draw: drawUnsettled },
  { name: "reconciliation", title: "Reconciliation", draw: drawReconciliation },
  { name: "tables", title: "Tables", draw: drawTables },
  { name: "audit", title: "Audit trail", draw: drawAudit },
  { name: "simulations", title: "Simulations", draw: drawSimulations, forAnalysts: true },
];

/** @param {KeyHolder} holder */
export function sectionsFor({ role }) {
  return SECTIONS.filter(({ forAnalysts }) => role === "operator" || forAnalysts);
}
