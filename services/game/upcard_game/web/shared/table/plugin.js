/** Loads the table that a game ships. */
/** @import { Table, TableModule } from "../contract.js" */
import { el } from "../kit/dom.js";
import * as plain from "./plain.js";

/** @type {Map<string, Promise<unknown>>} */
const styleSheets = new Map();

/**
 * A game with no script, or with one that does not load, is played on the plain table.
 * @param {Table} table
 * @returns {Promise<TableModule>}
 */
export async function loadModule(table) {
  if (!table.script) return plain;
  try {
    /** @type {TableModule} */
    const module = await import(table.script);
    if (module.styles) await loadStyles(String(module.styles));
    return module;
  } catch (error) {
    reportError(error);
    return plain;
  }
}

/** @param {string} href */
function loadStyles(href) {
  if (!styleSheets.has(href)) {
    const link = document.head.appendChild(el("link", { rel: "stylesheet", href }));
    const loaded = new Promise((resolve, reject) => {
      link.addEventListener("load", resolve);
      link.addEventListener("error", () => reject(new Error(`${href} did not load`)));
    });
    styleSheets.set(href, loaded);
  }
  return styleSheets.get(href);
}
