/** JSON in the browser's storage, which may be full, switched off, or hold anything. */

/** @typedef {"localStorage" | "sessionStorage"} Shelf */

/**
 * @param {string} name
 * @param {Shelf} [shelf]
 * @returns {any} Null if nothing readable is there.
 */
export function loadStored(name, shelf = "localStorage") {
  try {
    return JSON.parse(window[shelf].getItem(`upcard.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 * @param {Shelf} [shelf]
 */
export function store(name, value, shelf = "localStorage") {
  try {
    window[shelf].setItem(`upcard.${name}`, JSON.stringify(value));
  } catch {
    // Play goes on, and the value lasts until the page is closed.
  }
}
