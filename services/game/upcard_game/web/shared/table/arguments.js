/** A form for an action's arguments, made from their JSON schema. The server has the last word. */
/** @import { JsonObject } from "../contract.js" */
import { field } from "../kit/dialog.js";
import { el } from "../kit/dom.js";
import { humanize } from "../kit/words.js";

/** @typedef {{control: HTMLInputElement | HTMLSelectElement, read(): unknown}} Entry */

/**
 * @param {JsonObject} schema
 * @param {HTMLButtonElement} submitter
 * @param {(args: JsonObject) => unknown} send
 */
export function argumentsForm(schema, submitter, send) {
  const entries = Object.entries(schema.properties ?? {}).map(([name, property]) => ({
    name,
    ...entryFor(property, schema.required?.includes(name) ?? false),
  }));
  const fields = entries.map(({ name, control }) => field(humanize(name), control));
  const form = el("form", { class: "with-button" }, ...fields, submitter);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (submitter.ariaDisabled === "true") return;
    const given = entries.filter(({ control }) => control.value !== "");
    send(Object.fromEntries(given.map(({ name, read }) => [name, read()])));
  });
  return form;
}

/**
 * @param {JsonObject} property
 * @param {boolean} required
 * @returns {Entry}
 */
function entryFor(property, required) {
  const type = typeOf(property);
  if (property.enum) return choice(property.enum, required);
  if (type === "boolean") return choice([true, false], required);
  if (type === "integer" || type === "number") {
    const range = {
      min: property.minimum,
      max: property.maximum,
      step: type === "integer" ? 1 : "any",
    };
    const control = el("input", { type: "number", required, ...range });
    return { control, read: () => control.valueAsNumber };
  }
  const isList = type === "array" && !["array", "object"].includes(typeOf(property.items ?? {}));
  const placeholder = isList ? "With spaces between" : type !== "string" && "JSON";
  const control = el("input", { type: "text", required, placeholder, autocomplete: "off" });
  const readList = () =>
    (control.value.match(/[^\s,;]+/g) ?? []).map((item) => parse(item, property.items ?? {}));
  return { control, read: isList ? readList : () => parse(control.value, property) };
}

/**
 * @param {unknown[]} values
 * @param {boolean} required
 * @returns {Entry}
 */
function choice(values, required) {
  const listed = values.map((value, place) =>
    el("option", { value: place }, humanize(String(value))),
  );
  const control = el("select", {}, !required && el("option", { value: "" }, "—"), ...listed);
  return { control, read: () => values[Number(control.value)] };
}

/**
 * What does not parse is sent as typed, so that the server can say what is wrong with it.
 * @param {string} text
 * @param {JsonObject} property
 */
function parse(text, property) {
  try {
    return typeOf(property) === "string" ? text : JSON.parse(text);
  } catch {
    return text;
  }
}

/** A value that may be null has a list of types. @param {JsonObject} property */
function typeOf(property) {
  return [property.type].flat().find((type) => type !== "null");
}
