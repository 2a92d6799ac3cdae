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
