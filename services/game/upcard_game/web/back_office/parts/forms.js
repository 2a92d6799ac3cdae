/** Forms and buttons that wait for the server, and show why it refused. */
/** @import { Attributes, Child } from "/web/kit/dom.js" */
import { button, setEnabled } from "/web/kit/button.js";
import { field, openDialog } from "/web/kit/dialog.js";
import { el } from "/web/kit/dom.js";
import { loadStored, store } from "/web/kit/storage.js";
import { invalid } from "../api.js";
import { announce, faultNote } from "./faults.js";
import { note } from "./layout.js";
import { go } from "./links.js";

/** @param {Attributes} [attributes] */
export function textInput(attributes) {
  return el("input", { type: "text", autocomplete: "off", spellcheck: "false", ...attributes });
}

/**
 * A choice that is not on offer, such as a retired table in an old link, is added.
 * @param {[string, string][]} choices Values and their labels.
 * @param {string} [chosen]
 * @param {string} [name]
 */
export function select(choices, chosen, name) {
  const isMissing = chosen && !choices.some(([value]) => value === chosen);
  const options = [...choices, ...(isMissing ? [[chosen, chosen]] : [])].map(([value, label]) =>
    el("option", { value, selected: value === chosen }, label),
  );
  return el("select", { name }, ...options);
}

/**
 * @param {string} label
 * @param {string} [kind]
 */
export const submitButton = (label, kind = "primary") =>
  el("button", { class: `button ${kind}` }, label);

/**
 * @param {() => unknown} submit
 * @param {...Child} content
 */
export function form(submit, ...content) {
  const fault = el("div", { class: "slot" });
  const made = el("form", { class: "form" }, ...content, fault);
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    void attempt(submit, event.submitter ?? made, fault);
  });
  return made;
}

/**
 * @param {string} label
 * @param {() => unknown} act
 * @param {HTMLElement} fault Where a refusal is shown.
 * @param {string} [kind]
 */
export function actionButton(label, act, fault, kind = "small") {
  const made = button({ label, kind, onPress: () => attempt(act, made, fault) });
  return made;
}

/**
 * A second press does nothing while the first is being answered.
 * @param {() => unknown} act
 * @param {HTMLElement} control
 * @param {HTMLElement} fault
 */
async function attempt(act, control, fault) {
  if (control.ariaDisabled === "true") return;
  setEnabled(control, false);
  fault.replaceChildren();
  try {
    await act();
  } catch (error) {
    fault.replaceChildren(faultNote(error));
    fault.scrollIntoView({ block: "nearest" });
  }
  setEnabled(control, true);
}

/**
 * Filters live in the address, so that a search can be bookmarked and gone back to.
 * @param {string} section
 * @param {...Child} fields Their controls' names are the query's.
 */
export function filters(section, ...fields) {
  const made = form(
    () => {
      const typed = [...new FormData(made)].map(([name, value]) => [name, String(value).trim()]);
      go(section, Object.fromEntries(typed));
    },
    el("div", { class: "fields" }, ...fields, submitButton("Show", "")),
  );
  return made;
}

/** @param {Record<string, string>} query */
export function periodFields({ from, to }) {
  const day = { type: "date", max: "9998-12-31" };
  return [
    field("First day", el("input", { ...day, name: "from", value: from })),
    field("Last day", el("input", { ...day, name: "to", value: to })),
  ];
}

/**
 * Every control passes through here, since the audit trail takes nothing without a reason.
 * @param {object} control
 * @param {string} control.title
 * @param {string} control.effect What will happen, in a sentence or two.
 * @param {string} control.verb
 * @param {boolean} [control.isGrave]
 * @param {Child[]} [control.fields]
 * @param {(why: {reason: string, by?: string}) => Promise<string>} control.act Says what it did.
 * @param {() => unknown} control.then
 */
export function askReason({ title, effect, verb, isGrave, fields = [], act, then }) {
  const reason = textInput({ required: true, maxlength: 500, spellcheck: "true" });
  const by = textInput({ maxlength: 100, value: loadStored("staff-name", "sessionStorage") });

  async function submit() {
    if (!reason.value.trim()) throw invalid("Give a reason. It goes into the audit trail.");
    store("staff-name", by.value.trim(), "sessionStorage");
    try {
      announce(await act({ reason: reason.value.trim(), by: by.value.trim() || undefined }));
    } catch (error) {
      // Closing the dialog does not call the request back, so its failure must still be seen.
      if (dialog.signal.aborted) openDialog(title, faultNote(error));
      throw error;
    }
    dialog.close();
    then();
  }

  const made = form(
    submit,
    ...fields,
    field("Reason", reason, "Kept for good in the audit trail."),
    field("Your name (optional)", by),
    el(
      "div",
      { class: "row end" },
      button({ label: "Cancel", kind: "quiet", onPress: () => dialog.close() }),
      submitButton(verb, isGrave ? "danger" : "primary"),
    ),
  );
  const dialog = openDialog(title, note(effect), made);
  made.querySelector("input")?.focus();
}
