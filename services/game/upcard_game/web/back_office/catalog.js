/** The platform's currencies and tables, read once when the back office opens. */
/** @import { Config, Table } from "/web/contract.js" */
import { request } from "/web/kit/request.js";

export const catalog = {
  /** @type {Config} */
  config: { currencies: {}, demo: false, dev: false },
  /** @type {Table[]} */
  tables: [],
};

export async function loadCatalog() {
  [catalog.config, catalog.tables] = await Promise.all([
    request("GET", "/v1/config"),
    readTables(),
  ]);
}

/** @returns {Promise<Table[]>} */
export async function readTables() {
  return (await request("GET", "/v1/tables")).items;
}

/** History outlives a table, which then has only its id. @param {string} id */
export function tableTitle(id) {
  return catalog.tables.find((table) => table.id === id)?.title ?? id;
}

/** @returns {[string, string][]} */
export const tableChoices = () => catalog.tables.map(({ id, title }) => [id, title]);

/** @returns {[string, string][]} */
export const currencyChoices = () =>
  Object.keys(catalog.config.currencies).map((code) => [code, code]);
