/**
 * JSON in the browser's storage, which may be full, hold anything, or be blocked, as it often is in
 * another site's frame. What it will not take goes into the page's entry in the tab's history,
 * which outlasts a reload.
 */

/** @typedef {"localStorage" | "sessionStorage"} Shelf */

/** @type {Record<string, unknown>} */
const unstored = { ...history.state };

// Each address has an entry of its own.
addEventListener("hashchange", keepUnstored);

/**
 * @param {string} name
 * @param {Shelf} [shelf]
 * @returns {any} Null if nothing readable is there.
 */
export function loadStored(name, shelf = "localStorage") {
  if (name in unstored) return unstored[name];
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
    if (!(name in unstored)) return;
    delete unstored[name];
  } catch {
    unstored[name] = value;
  }
  keepUnstored();
}

/**
 * Calls `listener` when another tab stores something else under this name.
 * @param {string} name
 * @param {() => void} listener
 * @param {AbortSignal} [signal]
 */
export function watchStored(name, listener, signal) {
  addEventListener("storage", ({ key }) => key === `upcard.${name}` && listener(), { signal });
}

function keepUnstored() {
  if (Object.keys(unstored).length === 0 && !history.state) return;
  try {
    history.replaceState(unstored, "");
  } catch {
    // Browsers ration these calls. The next one carries this value too.
  }
}
