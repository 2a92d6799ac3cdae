/** The figures beside the grid, and the list of hands found or missed. */
import { el } from "/web/kit.js";
import { pointsFor } from "./picking.js";
import { rove } from "./roving.js";

/**
 * @typedef {object} Standing
 * @property {number} level
 * @property {string} grid
 * @property {string} hands
 * @property {number} score
 * @property {number | null} best
 * @property {number} points
 * @property {number} goal
 */

export class Scoreboard {
  #figures = el("dl", { class: "g21-figures" });
  #bar = el("progress", { "aria-label": "Points on this level" });
  #points = el("span", { id: "level-points" });

  /** @param {HTMLElement} clock */
  constructor(clock) {
    const progress = el("div", { class: "g21-progress" }, this.#bar, this.#points);
    this.element = el("div", { class: "g21-scoreboard" }, clock, this.#figures, progress);
  }

  /** @param {Standing} standing */
  show({ level, grid, hands, score, best, points, goal }) {
    const named = { Level: level, Grid: grid, Hands: hands, Score: score, Best: best ?? "—" };
    const items = Object.entries(named).map(([name, value]) =>
      el(
        "div",
        {},
        el("dt", {}, name),
        el("dd", { "data-figure": name.toLowerCase() }, value.toLocaleString("en")),
      ),
    );
    this.#figures.replaceChildren(...items);
    this.#bar.max = goal;
    this.#bar.value = points;
    this.#bar.classList.toggle("reached", points >= goal);
    this.#points.textContent = `${points} / ${goal}`;
  }
}

export class HandList {
  #title = el("h2");
  #list = el("div", { class: "g21-list" });
  element = el("div", { class: "g21-hands" }, this.#title, this.#list);
  #shown = "";

  constructor() {
    rove(this.#list, 1);
  }

  /**
   * @param {string} title
   * @param {number[][]} hands
   * @param {string[]} grid
   * @param {(cells: number[]) => void} [trace] Points a hand out on the board.
   */
  show(title, hands, grid, trace) {
    const shown = JSON.stringify([title, hands, grid]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const tokens = hands.map((cells, place) => {
      const ranks = cells.map((cell) => grid[cell][0].replace("T", "10")).join("·");
      const token = el(
        "button",
        { type: "button", tabindex: place ? -1 : 0 },
        ranks,
        el("small", {}, ` +${pointsFor(cells)}`),
      );
      for (const name of ["pointerenter", "focus", "click"])
        token.addEventListener(name, () => trace?.(cells));
      token.addEventListener("blur", () => trace?.([]));
      token.addEventListener("pointerleave", () => token === document.activeElement || trace?.([]));
      return token;
    });
    this.#title.textContent = title;
    this.#list.replaceChildren(...tokens);
    this.#list.scrollTo(0, 0);
  }
}
