/** Runs the table. Picking never waits: a hand counts on screen while its claim is on its way. */
/** @import { Frame, Host, JsonObject, Refusal, Round } from "/web/contract.js" */
/** @import { View } from "./view.js" */
import { button, el, offerFocus, setEnabled } from "/web/kit.js";
import { Board } from "./board.js";
import { Clock } from "./clock.js";
import { handKey, pick, pointsFor } from "./picking.js";
import { HandList, Scoreboard } from "./scoreboard.js";
import { levelWords, phaseWords, pickWords, resultWords } from "./words.js";

// Long enough that a double click on Next does not throw a grid away.
const AFTER_DEAL_MS = 500;

export class Game {
  /** @type {View | null} */
  #view = null;
  /** @type {number[]} */
  #picked = [];
  /** @type {Set<number[]>} Claims that have not been answered yet. */
  #claims = new Set();
  /** @type {JsonObject | undefined} The event that ended the grid before, if Next cut it short. */
  #skipped;
  /** From pressing a button until the server's answer is on the table. */
  #isFrozen = false;
  #isCommanding = false;
  #board = new Board(
    (cell, isDrag) => this.#pick(cell, isDrag),
    () => this.#clearSelection(),
  );
  #hands = new HandList();
  #pause = button({
    label: "Pause",
    icon: "pause",
    key: "P",
    onPress: () => this.#command("pause"),
  });
  #resume = button({
    label: "Resume",
    icon: "play",
    key: "P",
    kind: "primary",
    onPress: () => this.#command("resume"),
  });
  #end = button({ label: "End grid", onPress: () => this.#command("end") });
  #next = button({
    label: "Next",
    icon: "forward",
    key: "N",
    onPress: () => this.#command("next"),
  });
  #buttons = el("div", { class: "g21-moves" }, this.#pause, this.#resume, this.#end, this.#next);
  #host;
  #clock;
  #scoreboard;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#clock = new Clock(host.signal, () => this.#command("end"));
    this.#scoreboard = new Scoreboard(this.#clock.element);
    host.felt.append(
      el(
        "div",
        { class: "g21" },
        this.#scoreboard.element,
        this.#board.element,
        this.#hands.element,
      ),
    );
    if (!host.replaying) host.moves.append(this.#buttons);
  }

  idle() {
    const rules = this.#host.rules();
    const [gridMs, best] = [1000 * rules.first_level_seconds, this.#host.bestScore()];
    this.#view = null;
    this.#board.lay(null);
    this.#clock.set(gridMs, gridMs, false);
    this.#scoreboard.show({
      level: 1,
      grid: `1/${rules.grids_per_level}`,
      hands: "—",
      score: 0,
      best,
      points: 0,
      goal: rules.points_to_clear,
    });
    this.#hands.show("Hands found", [], []);
    this.#drawControls();
    this.#host.say("Find the 21s", "The clock starts with the deal.");
  }

  /** @param {Frame<View>} frame */
  show({ view, events }) {
    const isReplayed = this.#host.replaying;
    this.#view = view;
    this.#isFrozen = false;
    this.#skipped = events.find(({ type }) => type === "grid_ended");
    this.#board.lay(view.grid);
    this.#board.select((this.#picked = []));
    this.#clock.set(view.remaining_ms, view.grid_ms, view.phase === "playing" && !isReplayed);
    this.#draw();
    const level = events.find(({ type }) => type === "level_ended");
    const claimed = isReplayed && events.find(({ type }) => type === "hand_claimed");
    if (claimed) this.#board.trace(claimed.cells);
    if (claimed)
      this.#host.say(...pickWords({ outcome: "hand", cells: claimed.cells, total: 21 }, view));
    else
      this.#host.say(
        ...(level ? levelWords(level.result, view.points_to_clear) : phaseWords(view)),
      );
  }

  /** @param {Frame<View>} frame */
  async animate(frame) {
    const happened = frame.events.map(({ type }) => type);
    if (happened.includes("hand_claimed") && !this.#host.replaying) {
      // The player is already picking the next hand, and the clock is running true.
      this.#view = frame.view;
      return this.#draw();
    }
    this.show(frame);
    if (frame.view.phase === "playing" && !this.#host.replaying) this.#board.takeFocus();
    if (happened.includes("grid_dealt")) await this.#host.pace.pause(AFTER_DEAL_MS);
  }

  /** @param {Round<View> | null} round */
  offer(round) {
    if (round?.view.phase === "playing") this.#board.takeFocus();
  }

  /**
   * @param {string} action
   * @param {Refusal} refusal
   */
  refused(action, { message }) {
    this.#host.say(action === "claim" ? "Not counted" : "Not played", message, "loss");
  }

  /** @param {Round<View>} round */
  conclude(round) {
    this.#draw();
    this.#host.say(...resultWords(round, this.#host.money));
    return this.#host.pace.pause(AFTER_DEAL_MS);
  }

  get #canPick() {
    return (
      this.#view?.phase === "playing" &&
      !this.#host.replaying &&
      !this.#isFrozen &&
      !this.#clock.hasRunOut
    );
  }

  /**
   * @param {number} cell
   * @param {boolean} isDrag
   */
  #pick(cell, isDrag) {
    const view = this.#view;
    if (!view || !this.#canPick) return;
    // Dragging back along the way takes the last card back.
    const isRetreat = isDrag && cell === this.#picked.at(-2);
    const made = pick(view, this.#picked, isRetreat ? this.#picked[this.#picked.length - 1] : cell);
    const isSpent = ["hand", "over", "short"].includes(made.outcome);
    const isRepeat =
      made.outcome === "hand" &&
      this.#found(view).some((hand) => handKey(hand) === handKey(made.cells));
    const scores = made.outcome === "hand" && !isRepeat;
    this.#board.select((this.#picked = isSpent ? [] : made.cells));
    if (isSpent) this.#board.endDrag();
    if (isSpent) this.#board.flash(made.cells, scores ? "good" : "bad");
    else if (["apart", "full"].includes(made.outcome)) this.#board.flash([cell], "bad");
    if (isRepeat) this.#host.say("Already found", "A hand scores only once.");
    else this.#host.say(...pickWords(made, view));
    if (scores) void this.#claim(made.cells);
  }

  #clearSelection() {
    if (!this.#view || !this.#canPick) return;
    this.#board.select((this.#picked = []));
    this.#host.say(...phaseWords(this.#view));
  }

  /** @param {number[]} cells */
  async #claim(cells) {
    this.#claims.add(cells);
    this.#draw();
    await this.#host.move("claim", { cells });
    this.#claims.delete(cells);
    this.#draw();
  }

  /** @param {string} action */
  async #command(action) {
    if (this.#isCommanding) return;
    this.#isCommanding = this.#isFrozen = true;
    this.#drawControls();
    const round = await this.#host.move(action);
    // A refused `end` would otherwise be sent again at every tick. Next still works.
    if (!round && action === "end" && this.#view && this.#clock.hasRunOut) {
      this.#view = { ...this.#view, phase: "ended" };
      this.#clock.set(0, this.#view.grid_ms, false);
    }
    this.#isCommanding = this.#isFrozen = false;
    this.#drawControls();
  }

  /** The hands that the server has counted, then those that it is about to. @param {View} view */
  #found(view) {
    const counted = new Set(view.found.map(handKey));
    return [...view.found, ...[...this.#claims].filter((cells) => !counted.has(handKey(cells)))];
  }

  #draw() {
    const view = this.#view;
    if (!view) return;
    const awaited = this.#found(view).slice(view.found.length);
    const awaitedPoints = awaited.reduce((sum, cells) => sum + pointsFor(cells), 0);
    this.#scoreboard.show({
      level: view.level,
      grid: `${view.grid_number}/${this.#host.rules().grids_per_level}`,
      hands: `${view.hands_found + awaited.length}/${view.hands_total}`,
      score: view.score + awaitedPoints,
      best: this.#host.bestScore(),
      points: view.level_points + awaitedPoints,
      goal: view.points_to_clear,
    });
    this.#drawHands(view);
    this.#drawControls();
  }

  /** @param {View} view */
  #drawHands(view) {
    const found = this.#found(view).reverse();
    const grid = view.grid ?? [];
    if (view.missed) {
      this.#hands.show(`Missed: ${view.missed.length}`, view.missed, grid, (cells) =>
        this.#board.trace(cells),
      );
    } else if (this.#skipped && found.length === 0) {
      const { missed, grid: lastGrid } = this.#skipped;
      this.#hands.show(`Missed on the last grid: ${missed.length}`, missed, lastGrid);
    } else {
      this.#hands.show("Hands found", view.grid ? found : [], grid);
    }
  }

  #drawControls() {
    const phase = this.#view?.phase ?? "over";
    this.#board.allow(this.#canPick);
    this.#buttons.hidden = phase === "over";
    this.#pause.hidden = phase === "paused" || !this.#host.rules().pause;
    this.#resume.hidden = phase !== "paused";
    this.#next.classList.toggle("primary", phase === "ended");
    for (const each of [this.#pause, this.#end])
      setEnabled(each, phase === "playing" && !this.#isCommanding);
    setEnabled(this.#resume, !this.#isCommanding);
    setEnabled(this.#next, phase !== "paused" && !this.#isCommanding);
    if (phase === "paused") offerFocus(this.#resume);
    if (phase === "ended") offerFocus(this.#next);
  }
}
