/** Asks for a simulation. Several values for a rule, or several strategies, make a comparison. */
/** @import { JsonObject } from "/web/contract.js" */
import { button } from "/web/kit/button.js";
import { field } from "/web/kit/dialog.js";
import { el } from "/web/kit/dom.js";
import { invalid, send } from "../api.js";
import { catalog, tableChoices } from "../catalog.js";
import { form, select, submitButton, textInput } from "../parts/forms.js";
import { note, row } from "../parts/layout.js";
import { go } from "../parts/links.js";

const MAX_CHART_BYTES = 128 * 1024;
// A point needs an exponent after it, since 1.000 is a thousand to some people and one to others.
const WHOLE_NUMBER = /^(\d+|\d{1,3}([,_ ]\d{3})+|\d+(\.\d+)?e\+?\d{1,2})$/i;

export function simulationForm() {
  const table = select(tableChoices());
  const known = el("datalist", { id: "strategies" });
  const strategy = textInput({ list: known.id, placeholder: "The game's default" });
  const rounds = textInput({ placeholder: "The game's default" });
  const seed = textInput({ placeholder: "At random" });
  const chart = el("input", { type: "file", accept: ".csv,.tsv,.txt,text/csv" });
  const rules = el("div", { class: "fields rule-fields" });

  function showTable() {
    const chosen = catalog.tables.find(({ id }) => id === table.value);
    const names = new Set([chosen?.rtp_strategy, ...Object.keys(chosen?.rtp_by_strategy ?? {})]);
    known.replaceChildren(...[...names].filter(Boolean).map((value) => el("option", { value })));
    rules.replaceChildren(
      ...Object.entries(chosen?.rules ?? {}).map(([name, value]) => {
        const placeholder = typeof value === "string" ? value : JSON.stringify(value);
        return field(name, textInput({ name, placeholder }));
      }),
    );
  }

  async function submit() {
    const file = chart.files?.[0];
    const typed = [...rules.querySelectorAll("input")].map(({ name, value }) => [
      name,
      values(value),
    ]);
    const strategies = [
      ...values(strategy.value),
      ...(file ? [{ csv: await readChart(file) }] : []),
    ];
    const job = await send("POST", "/simulations", {
      table: table.value,
      rounds: wholeNumber("Rounds", rounds.value),
      seed: wholeNumber("Seed", seed.value),
      ...fixedAndSwept(Object.fromEntries(typed), strategies),
    });
    go("simulations", { id: job.id });
  }

  table.addEventListener("change", showTable);
  showTable();
  const basics = { Table: table, Strategy: strategy, Rounds: rounds, Seed: seed };
  return form(
    submit,
    el(
      "div",
      { class: "fields" },
      ...Object.entries(basics).map((named) => field(...named)),
      known,
    ),
    el(
      "details",
      {},
      el("summary", {}, "Change the rules, or play by a chart"),
      el(
        "div",
        { class: "stack" },
        note(
          "Several values with commas between them are compared, and so are several strategies.",
        ),
        rules,
        field("Strategy chart (CSV)", chart),
      ),
    ),
    row(
      submitButton("Start"),
      button({ label: "Clear", kind: "quiet", onPress: () => go("simulations") }),
    ),
  );
}

/**
 * @param {Record<string, unknown[]>} typedRules
 * @param {unknown[]} strategies
 */
function fixedAndSwept(typedRules, strategies) {
  /** @type {JsonObject} */
  const rules = {};
  /** @type {JsonObject} */
  const sweep = strategies.length > 1 ? { strategy: strategies } : {};
  for (const [name, given] of Object.entries(typedRules)) {
    if (given.length === 1) rules[name] = given[0];
    if (given.length > 1) sweep[name] = given;
  }
  return { rules, sweep, strategy: strategies.length === 1 ? strategies[0] : undefined };
}

/**
 * Values as JSON gives them, except that text needs no quotes.
 * @param {string} text
 * @returns {unknown[]}
 */
function values(text) {
  try {
    return JSON.parse(`[${text}]`);
  } catch {
    // The server says what is wrong with a broken list or table, if it gets the whole of it.
    if (/[[{]/.test(text)) return [text];
    const words = text
      .split(",")
      .map((word) => word.trim())
      .filter(Boolean);
    return words.map((word) =>
      /^(true|false|-?(0|[1-9]\d*)(\.\d+)?)$/i.test(word) ? JSON.parse(word.toLowerCase()) : word,
    );
  }
}

/**
 * @param {string} name
 * @param {string} typed
 */
function wholeNumber(name, typed) {
  const text = typed.trim();
  if (!text) return null;
  const number = Number(text.replace(/[,_ ]/g, ""));
  if (WHOLE_NUMBER.test(text) && Number.isSafeInteger(number)) return number;
  throw invalid(`${name}: write a whole number such as 1000000 or 1e6, not “${text}”.`);
}

/** Spreadsheets save UTF-8 or UTF-16. @param {File} file */
async function readChart(file) {
  if (file.size > MAX_CHART_BYTES)
    throw invalid(`${file.name} is larger than the limit of ${MAX_CHART_BYTES / 1024} KiB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw invalid(`${file.name} is not UTF-8 text. Save it as “CSV UTF-8”.`);
  }
}
