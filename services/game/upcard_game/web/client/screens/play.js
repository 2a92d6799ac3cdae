/** Wires a table to the player's account. */
/** @import { Host, Player, Round, Table, TableModule } from "/web/contract.js" */
/** @import { Visit } from "../main.js" */
import { call, findOrCreatePlayer } from "../api/account.js";
import { asProblem, Problem } from "/web/kit/request.js";
import { openDeveloperMenu } from "../dialogs/developer.js";
import { openHistory, RecentRounds } from "../dialogs/history.js";
import { aboutTable, openInfo } from "../dialogs/info.js";
import { confirmQuit, tellInProgress } from "../dialogs/open-round.js";
import { openOptions } from "../dialogs/options.js";
import { setEnabled } from "/web/kit/button.js";
import { createMoney, PLAY_CURRENCY } from "/web/kit/money.js";
import { Balance } from "../table/balance.js";
import { Betting } from "../table/betting.js";
import { Driver } from "../table/driver.js";
import { isOpenIn } from "/web/table/facts.js";
import { loadModule } from "/web/table/plugin.js";
import { Stage } from "/web/table/stage.js";

const WALLET_CHECK_MS = 3000;

/**
 * @param {Visit} visit
 * @param {string} tableId
 */
export async function showPlay(visit, tableId) {
  const table = visit.tables.find(({ id }) => id === tableId);
  if (!table) throw new Problem({ code: "not_found", detail: "There is no such table." });
  const [player, module] = await Promise.all([
    findOrCreatePlayer(visit.config, visit.signal),
    loadModule(table),
  ]);
  if (!visit.signal.aborted) await new Play(visit, table, module, player).begin();
}

class Play {
  #allowsBetting = true;

  /**
   * @param {Visit} visit
   * @param {Table} table
   * @param {TableModule} module
   * @param {Player} player
   */
  constructor(visit, table, module, player) {
    this.visit = visit;
    this.table = table;
    this.module = module;
    this.player = player;
    this.money = createMoney(visit.config, player.currency);
    this.balance = new Balance(this.money, player.balance);
    this.stage = new Stage(table.title, { label: "Lobby", href: "#/" }, this.balance.element);
    this.recent = new RecentRounds(visit, table);
    this.driver = new Driver({
      visit,
      tableId: table.id,
      balance: this.balance,
      say: this.stage.say,
      view: () => this.view,
      onChange: () => this.#update(),
      onResult: (round) => this.#record(round),
    });
    this.host = this.#createHost();
    this.betting = new Betting({
      limits: this.host.limits,
      money: this.money,
      stake: player.last_stakes[table.id] ?? 0,
      isOpen: isOpenIn(table, player.currency),
      onDeal: () => this.driver.deal(this.betting.stake),
      onStake: (stake) => this.view.stakeChanged?.(stake),
      onReset: player.demo ? () => this.#resetChips() : null,
    });
    this.stage.controls.prepend(this.betting.element);
    this.stage.left.append(aboutTable(this.host, module));
    this.stage.right.append(this.recent.element);
    this.#addTools();
    // A table may measure its felt, so the felt is on the page before the table is made.
    visit.display(table.title, this.stage.element);
    this.view = module.createTable(this.host);
    this.quit = this.stage.addTool({
      label: "Quit",
      icon: "flag",
      onPress: () => confirmQuit(module, () => this.driver.quit()),
    });
  }

  async begin() {
    this.view.idle();
    this.#watchWallet();
    const open = this.player.open_rounds.find((round) => round.table === this.table.id);
    if (open) await this.driver.resume(open.id);
    this.#update();
    if (this.driver.round && !this.visit.signal.aborted) tellInProgress();
    await this.recent.load();
  }

  /** @returns {Host} */
  #createHost() {
    return {
      ...this.stage.hostParts(this.table, this.money, this.visit.signal),
      replaying: false,
      pile: this.balance.pile,
      rules: () => this.driver.round?.rules ?? this.table.rules,
      balance: () => this.balance.amount,
      stake: () => this.betting.stake,
      bestScore: () => this.player.best_scores[this.table.id] ?? null,
      isIdle: () => this.driver.isIdle,
      allowBetting: (allowed) => {
        this.#allowsBetting = allowed;
        this.#update();
      },
      deal: (stake) => {
        this.betting.setStake(stake);
        return this.driver.deal(stake);
      },
      move: (action, args) => this.driver.move(action, args),
    };
  }

  #addTools() {
    const { stage, visit, host, module } = this;
    stage.addTool({
      label: "Rules",
      icon: "info",
      onPress: () => openInfo(host, module, this.view),
    });
    stage.addTool({ label: "History", icon: "clock", onPress: () => openHistory(visit) });
    stage.addTool({ label: "Options", icon: "sliders", onPress: openOptions });
    stage.addTurbo(visit.signal);
    if (!visit.config.dev) return;
    /** @param {string[]} deck */
    const force = (deck) => this.driver.deal(this.betting.stake, deck);
    const canForce = this.player.currency === PLAY_CURRENCY;
    const onPress = () => openDeveloperMenu(host, module, canForce ? force : null);
    stage.addTool({ label: "Developer", icon: "code", onPress });
  }

  #update() {
    const { isIdle, round } = this.driver;
    this.betting.update(isIdle && this.#allowsBetting, this.balance.amount);
    // Not by its status: that a round is over must not show before its cards do.
    setEnabled(this.quit, round !== null);
  }

  /** @param {Round} round */
  #record(round) {
    const best = this.player.best_scores;
    if (round.score !== null) best[round.table] = Math.max(round.score, best[round.table] ?? 0);
    this.recent.add(round);
  }

  #watchWallet() {
    const { signal } = this.visit;
    const refresh = () => document.hidden || this.driver.refreshBalance();
    const timer = setInterval(() => this.balance.amount === null && refresh(), WALLET_CHECK_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
    document.addEventListener("visibilitychange", refresh, { signal });
  }

  async #resetChips() {
    try {
      this.balance.set((await call("POST", "/v1/demo/reset")).balance);
      this.view.idle();
      this.#update();
    } catch (error) {
      this.stage.say("Chips not reset", asProblem(error).message, "loss");
    }
  }
}
