// Runs before the client. It hurries every wait, and films the screen at each change, so that a
// test can look at moments that are over before it could ask. `ms` adds up the waits as the client
// asked for them, so pacing is checked without a stopwatch.
(() => {
  const HURRY = 50;
  const wait = window.setTimeout;
  let ms = 0;
  window.setTimeout = (callback, delay = 0) =>
    wait(() => {
      ms += delay;
      callback();
    }, delay / HURRY);

  // Presses are as far apart as the hurry makes them, unless a test sets their time.
  Object.defineProperty(Event.prototype, "timeStamp", {
    get: () => window.pressMs ?? HURRY * performance.now(),
  });

  // A screen refreshes itself when a test says that its time has come, and not in between.
  const repeat = window.setInterval;
  const slowTimers = [];
  window.setInterval = (callback, delay) =>
    delay < 10_000 ? repeat(callback, delay) : -slowTimers.push(callback);
  window.clearInterval = (id) => (id < 0 ? delete slowTimers[-id - 1] : clearTimeout(id));
  window.passTenSeconds = () => Promise.all(slowTimers.map((callback) => callback()));

  const text = (selector, within = document) => within.querySelector(selector)?.textContent ?? "";
  const hand = (element) => ({
    cards: [...element.querySelectorAll(".card")].map((card) => card.dataset.card ?? "??").join(" "),
    total: text(".bj-total", element),
    mark: element.querySelector("[data-mark]")?.dataset.mark ?? null,
  });

  window.film = [];
  new MutationObserver(() => {
    const [dealer, ...hands] = [...document.querySelectorAll(".bj-hand")].map(hand);
    window.film.push({
      ms,
      message: text("#message"),
      detail: text("#detail"),
      balance: text("#balance"),
      celebrates: document.querySelector(".bj-celebration") !== null,
      dealer,
      hands,
    });
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["data-card"] });
})();
