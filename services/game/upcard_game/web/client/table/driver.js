/** Takes rounds through the API and hands each step to the table. It knows no game. */
/** @import { JsonObject, Player, Round, TableView } from "/web/contract.js" */
/** @import { Visit } from "../main.js" */
/** @import { Balance } from "./balance.js" */
/** @import { Stage } from "/web/table/stage.js" */
import { call } from "../api/account.js";
import { asProblem, Problem } from "/web/kit/request.js";
import { pollWhile, roundPath, startRound } from "../api/rounds.js";

// Another tab, or the table's time limit, has moved the round on.
const OUT_OF_DATE = ["stale_step", "round_in_progress"];

/**
 * @typedef {object} DriverSetup
 * @property {Visit} visit
 * @property {string} tableId
 * @property {Balance} balance
 * @property {Stage["say"]} say
 * @property {() => TableView} view
 * @property {() => void} onChange Called when `isIdle`, `round` or the balance may have changed.
 * @property {(round: Round) => void} onResult Called once the cards have shown the result.
 */

export class Driver {
  /** @type {Round | null} The round in play. */
  round = null;
  #jobs = 0;
  #jobsEver = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #setup;
  #signal;

  /** @param {DriverSetup} setup */
  constructor(setup) {
    this.#setup = setup;
    this.#signal = setup.visit.signal;
  }

  get isIdle() {
    return this.#jobs === 0 && this.round === null;
  }

  /**
   * @param {number} stake
   * @param {string[]} [deck] Cards to force, in development.
   */
  async deal(stake, deck) {
    if (!this.isIdle) return null;
    const order = { table: this.#setup.tableId, stake, deck };
    return this.#enqueue("start", async () => this.#play(await startRound(order, this.#signal)));
  }

  /**
   * @param {string} action
   * @param {JsonObject} [args]
   */
  move(action, args) {
    return this.#send(action, "actions", (round) => ({ step: round.step, action, args }));
  }

  quit() {
    return this.#send("quit", "quit", () => undefined);
  }

  /** Lays out a round that is already under way. @param {string} id */
  resume(id) {
    return this.#enqueue("resume", () => this.#load(id));
  }

  /** Picks up a deposit, or a wallet that has come back, without getting ahead of the cards. */
  async refreshBalance() {
    if (this.#jobs > 0) return;
    const jobsBefore = this.#jobsEver;
    const player = await call("GET", "/v1/me").catch((error) => void asProblem(error));
    if (!player || this.#jobsEver !== jobsBefore || player.balance === this.#setup.balance.amount)
      return;
    this.#setup.balance.set(player.balance);
    if (this.round) this.#setup.view().offer(this.round);
    this.#setup.onChange();
  }

  /**
   * @param {string} action
   * @param {string} route
   * @param {(round: Round) => unknown} bodyFor
   */
  #send(action, route, bodyFor) {
    this.#setup.view().offer(null);
    return this.#enqueue(action, async () => {
      const before = this.round;
      if (!before) return null;
      const options = { body: bodyFor(before), signal: this.#signal };
      return this.#play(await call("POST", `${roundPath(before.id)}/${route}`, options));
    });
  }

  /**
   * @param {string} action
   * @param {() => Promise<Round | null>} job
   * @returns {Promise<Round | null>}
   */
  #enqueue(action, job) {
    this.#jobs++;
    this.#jobsEver++;
    this.#setup.onChange();
    const done = this.#queue.then(async () => {
      const outcome = await this.#attempt(job);
      if (--this.#jobs === 0 && this.round) this.#setup.view().offer(this.round);
      if (outcome instanceof Problem) this.#tellRefusal(action, outcome);
      this.#setup.onChange();
      return outcome instanceof Problem ? null : outcome;
    });
    this.#queue = done;
    return done;
  }

  /** @param {() => Promise<Round | null>} job */
  async #attempt(job) {
    try {
      return await job().catch((error) => this.#recover(asProblem(error)));
    } catch (error) {
      this.#setup.visit.fail(error);
      return null;
    }
  }

  /** Brings the screen back in line with the server after a refusal. @param {Problem} problem */
  async #recover(problem) {
    if (problem.code === "unauthenticated") throw problem;
    /** @type {Player} */
    const player = await call("GET", "/v1/me", { signal: this.#signal });
    const open = player.open_rounds.find((round) => round.table === this.#setup.tableId);
    const id = this.round?.id ?? open?.id;
    this.#setup.balance.set(player.balance);
    if (id && (OUT_OF_DATE.includes(problem.code) || id !== open?.id)) {
      await this.#load(id);
      return null;
    }
    return problem;
  }

  /**
   * @param {string} action
   * @param {Problem} problem
   */
  #tellRefusal(action, problem) {
    const view = this.#setup.view();
    if (view.refused && this.round) view.refused(action, problem);
    else if (problem.code === "insufficient_funds")
      this.#setup.say("Insufficient balance", "", "loss");
    else this.#setup.say("Not played", problem.message, "loss");
  }

  /** @param {string} id */
  async #load(id) {
    const read = await call("GET", roundPath(id), { signal: this.#signal });
    const round = await pollWhile(read, "pending", this.#signal);
    if (round.status === "void") return this.#void(round);
    this.round = round;
    this.#setup.view().show(round);
    return this.#rest(round);
  }

  /** @param {Round} answer */
  async #play(answer) {
    const { balance, view, onChange } = this.#setup;
    const before = this.round;
    const round = await pollWhile(answer, "pending", this.#signal);
    if (round.status === "void") return this.#void(round);
    // The answer to a request that was sent again, since when the round has ended elsewhere.
    if (round.status !== "open" && round.payout === null) return this.#load(round.id);
    if (round.step === before?.step) throw new Problem({ code: "insufficient_funds" });
    // The answer's balance may already hold the payout. Until the cards are out, only stakes show.
    const cost = round.staked - (before?.staked ?? 0);
    if (balance.amount !== null) balance.set(Math.max(balance.amount - cost, 0));
    this.round = round;
    onChange();
    await view().animate(round);
    return this.#rest(round);
  }

  /** What follows once a step is on the table. @param {Round} shown */
  async #rest(shown) {
    const { balance, view, say, onResult, onChange } = this.#setup;
    if (shown.status === "settling") say("Settling…", "The wallet is confirming this round.");
    const round = await pollWhile(shown, "settling", this.#signal);
    balance.set(round.balance);
    if (round.status === "open") return round;
    this.round = null;
    onResult(round);
    onChange();
    await view().conclude(round);
    return round;
  }

  /** @param {Round} round */
  #void(round) {
    this.round = null;
    this.#setup.balance.set(round.balance);
    this.#setup.view().idle();
    this.#setup.say("Round cancelled", "Anything that it took has been returned.");
    return null;
  }
}
