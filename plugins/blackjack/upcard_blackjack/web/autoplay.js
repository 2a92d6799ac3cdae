/** Plays a run of rounds for the player: it draws to a total, and makes no other move. */
/** @import { Host, Round } from "/web/contract.js" */
/** @import { Plan } from "./autoplay-panel.js" */
/** @import { Moves } from "./moves.js" */
/** @import { View } from "./view.js" */
import { button, count, el, offerFocus } from "/web/kit.js";
import { openAutoplayPanel, STAKE_STEPS } from "./autoplay-panel.js";

const THINKING_MS = 500;

export class Autoplay {
  #isRunning = false;
  #isStopping = false;
  #progress = el("small", { id: "autoplay-progress" });
  #stop = button({
    label: "Stop autoplay",
    icon: "stop",
    kind: "large",
    onPress: () => this.#askToStop(),
  });
  #strip = el("div", { class: "bj-autoplay", hidden: true }, this.#stop, this.#progress);
  #host;
  #moves;

  /**
   * @param {Host} host
   * @param {Moves} moves
   */
  constructor(host, moves) {
    this.#host = host;
    this.#moves = moves;
  }

  install() {
    const onPress = () =>
      this.#isRunning
        ? this.#askToStop()
        : openAutoplayPanel(this.#host, (plan) => this.#run(plan));
    this.#host.addTool({ label: "Autoplay", icon: "repeat", onPress });
    this.#host.moves.append(this.#strip);
  }

  #askToStop() {
    this.#isStopping = true;
    this.#progress.textContent = "Stopping…";
  }

  /** @param {Plan} plan */
  async #run(plan) {
    const host = this.#host;
    const tally = { played: 0, net: 0, stake: host.stake() };
    const firstStake = tally.stake;
    this.#setRunning(true);
    let reason;
    while (!(reason = this.#reasonToStop(plan, tally))) {
      this.#progress.textContent = `Round ${tally.played + 1} of ${plan.rounds} · Net ${host.money.signed(tally.net)}`;
      const round = await this.#playRound(tally.stake, plan.stickOn);
      if (!round || round.payout === null) break;
      const net = round.payout - round.staked;
      const step = net === 0 ? "keep" : net > 0 ? plan.afterWin : plan.afterLoss;
      const stepped = STAKE_STEPS[step].next(tally.stake, firstStake);
      tally.stake = Math.min(Math.max(stepped, host.limits.min), host.limits.max);
      tally.played++;
      tally.net += net;
    }
    this.#setRunning(false);
    // Without a reason, a refusal or the player's turn is on show, and says more.
    if (reason)
      host.say(
        `Autoplay ${reason}`,
        `${count(tally.played, "round")} · Net ${host.money.signed(tally.net)}`,
      );
  }

  /**
   * @param {Plan} plan
   * @param {{played: number, net: number, stake: number}} tally
   */
  #reasonToStop({ rounds, winLimit, lossLimit }, { played, net, stake }) {
    if (lossLimit !== null && -net >= lossLimit) return "reached its loss limit";
    if (winLimit !== null && net >= winLimit) return "reached its win limit";
    if (played >= rounds) return "finished";
    if (stake > (this.#host.balance() ?? Infinity)) return "ran short of funds";
    return this.#isStopping ? "stopped" : null;
  }

  /**
   * @param {number} stake
   * @param {number} stickOn
   * @returns {Promise<Round<View> | null>} Still open if the player has taken over.
   */
  async #playRound(stake, stickOn) {
    let round = await this.#host.deal(stake);
    while (round?.status === "open") {
      await this.#host.pace.pause(THINKING_MS);
      if (this.#isStopping) break;
      round = await this.#host.move(choose(round, stickOn));
    }
    return round;
  }

  /** @param {boolean} isRunning */
  #setRunning(isRunning) {
    this.#isRunning = isRunning;
    this.#isStopping = false;
    this.#strip.hidden = !isRunning;
    this.#moves.lend(isRunning);
    this.#host.allowBetting(!isRunning);
    if (isRunning) offerFocus(this.#stop);
  }
}

/**
 * @param {Round<View>} round
 * @param {number} stickOn
 */
function choose({ actions, view }, stickOn) {
  if (actions.some(({ action }) => action === "decline")) return "decline";
  return view.hands[view.active ?? 0].total < stickOn ? "hit" : "stand";
}
