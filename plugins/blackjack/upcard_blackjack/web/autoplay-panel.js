/** @import { Host } from "/web/contract.js" */
import { el, field, loadStored, openDialog, percent, store } from "/web/kit.js";

/**
 * @typedef {object} Plan
 * @property {number} rounds
 * @property {number} stickOn
 * @property {number | null} winLimit In minor units.
 * @property {number | null} lossLimit
 * @property {string} afterWin A key of `STAKE_STEPS`.
 * @property {string} afterLoss
 */

/** @type {Record<string, {label: string, next(stake: number, first: number): number}>} */
export const STAKE_STEPS = {
  keep: { label: "Keep stake", next: (stake) => stake },
  reset: { label: "Back to first", next: (_, first) => first },
  raise: { label: "Add first stake", next: (stake, first) => stake + first },
  lower: { label: "Less first stake", next: (stake, first) => stake - first },
  double: { label: "Double it", next: (stake) => 2 * stake },
  halve: { label: "Halve it", next: (stake) => Math.floor(stake / 2) },
};

const STICK_TOTALS = [14, 15, 16, 17, 18, 19, 20];
const MOST_ROUNDS = 1000;
const FIRST_SETTINGS = {
  rounds: "10",
  stickOn: "17",
  winLimit: "",
  lossLimit: "",
  afterWin: "keep",
  afterLoss: "keep",
};

/**
 * @param {Host} host
 * @param {(plan: Plan) => void} start
 */
export function openAutoplayPanel(host, start) {
  const controls = createControls(host);
  const returns = el("p", { id: "autoplay-return", class: "bj-return", role: "status" });
  const tellReturn = () => returns.replaceChildren(...returnWords(host, controls.stickOn.value));
  const obstacle = obstacleTo(host);
  const form = el(
    "form",
    { class: "form" },
    el(
      "div",
      { class: "bj-plan" },
      field("Rounds", controls.rounds),
      field("Stick on", controls.stickOn),
      field("Stop once won", controls.winLimit),
      field("Stop once lost", controls.lossLimit),
      host.profile.stake_steps && field("After a win", controls.afterWin),
      host.profile.stake_steps && field("After a loss", controls.afterLoss),
    ),
    returns,
    obstacle
      ? el("p", { class: "muted" }, obstacle)
      : el(
          "button",
          { class: "button primary" },
          `Start at a stake of ${host.money(host.stake())}`,
        ),
  );
  controls.stickOn.addEventListener("change", tellReturn);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (obstacle) return;
    const settings = Object.fromEntries(
      Object.entries(controls).map(([name, { value }]) => [name, value]),
    );
    store("autoplay", settings);
    dialog.close();
    const steps = host.profile.stake_steps ? {} : { afterWin: "keep", afterLoss: "keep" };
    start(readPlan(Object.assign(settings, steps), host.money.unit));
  });
  tellReturn();
  const dialog = openDialog("Autoplay", form);
}

/** @param {Host} host */
function createControls({ money }) {
  const least = (1 / money.unit).toFixed(Math.log10(money.unit));
  const limit = () =>
    el("input", { type: "number", min: least, step: least, placeholder: "No limit" });
  const steps = () =>
    el(
      "select",
      {},
      ...Object.entries(STAKE_STEPS).map(([value, { label }]) => el("option", { value }, label)),
    );
  const controls = {
    rounds: el("input", { type: "number", min: 1, max: MOST_ROUNDS, required: true }),
    stickOn: el("select", {}, ...STICK_TOTALS.map((total) => el("option", {}, String(total)))),
    winLimit: limit(),
    lossLimit: limit(),
    afterWin: steps(),
    afterLoss: steps(),
  };
  const saved = loadStored("autoplay");
  for (const [name, first] of Object.entries(FIRST_SETTINGS)) {
    const control = controls[/** @type {keyof typeof controls} */ (name)];
    control.value = saved?.[name] ?? first;
    control.value ||= first;
  }
  return controls;
}

/**
 * @param {Record<string, string>} settings
 * @param {number} unit
 * @returns {Plan}
 */
function readPlan({ rounds, stickOn, winLimit, lossLimit, afterWin, afterLoss }, unit) {
  /** @param {string} typed */
  const amount = (typed) => (typed === "" ? null : Math.round(Number(typed) * unit));
  return {
    rounds: Number(rounds),
    stickOn: Number(stickOn),
    winLimit: amount(winLimit),
    lossLimit: amount(lossLimit),
    afterWin,
    afterLoss,
  };
}

/** @param {Host} host */
function obstacleTo(host) {
  if (!host.isIdle()) return "Finish this round first.";
  if (host.stake() < host.limits.min)
    return `First set a stake of at least ${host.money(host.limits.min)}.`;
  return host.stake() > (host.balance() ?? Infinity) ? "Your stake is more than your balance." : "";
}

/**
 * @param {Host} host
 * @param {string} stickOn
 */
function returnWords({ table, spots }, stickOn) {
  const rtp = table.rtp_by_strategy[`stick-on:${stickOn}`];
  if (rtp === undefined)
    return [`Autoplay draws until it has ${stickOn}, and makes no other move.`];
  const where = table.rules.shuffle === "every_round" ? "" : " from a fresh deck";
  const sideBets = spots.some(({ needs }) => needs) ? " Side bets stay as they are." : "";
  const best = table.rtp === null ? "" : ` Best play returns ${percent(table.rtp, 1)}.`;
  return [
    `Sticking on ${stickOn} returns `,
    el("strong", {}, percent(rtp, 1)),
    `${where}. It never doubles, splits or insures.${best}${sideBets}`,
  ];
}
