"""The return that a table advertises, computed from the rules that deal it."""

import math
import time

from upcard.analysis import StrategySpec, Tally
from upcard.moves import JsonObject
from upcard.simulation.chunks import Chunking
from upcard.simulation.faults import blamed
from upcard.simulation.orders import MAX_ROUNDS, STAKE, order_for
from upcard.simulation.players import plan, play_chunk
from upcard.simulation.statistics import return_per_opening_stake
from upcard.tables import Table

_SEED = 0
_MOST_CHUNKS = 100
_BUDGET_SECONDS = 1.5
_FEWEST_ROUNDS = 1_000
# The chance that the true return lies above a simulated upper bound.
_RISK = 0.001


def advertised_return(table: Table) -> JsonObject:
    """The table's return under best play. Raises `PluginFault` if the plugin fails.

    `upper_bound` is None where nothing can be promised. That includes every lasting deck, since
    a player who counts it and varies the stake beats any figure for a flat stake.
    """
    game = table.game
    unknown: JsonObject = dict.fromkeys(("rtp", "strategy", "method", "note", "upper_bound"))
    if table.is_free:
        return unknown | {"by_strategy": {}}
    with blamed(game):
        found = _best_play(table, game.best_strategy) if game.best_strategy else unknown
        if game.deck_lasts(table.typed_rules):
            found["upper_bound"] = None
        return found | {"by_strategy": _by_strategy(table)}


def _best_play(table: Table, strategy: str) -> JsonObject:
    spec = StrategySpec(strategy)
    if exact := table.game.exact(table.typed_rules, spec):
        rtp, method, note = exact.rtp, "exact", exact.note
        bound: float | None = exact.rtp
    else:
        tally = _simulate_briefly(table, spec)
        rtp, method = return_per_opening_stake(tally, STAKE).mean, "simulated"
        note, bound = f"Estimated from {tally.rounds:,} rounds.", _upper_bound(table, tally)
    return {"rtp": rtp, "strategy": strategy, "method": method, "note": note, "upper_bound": bound}


def _by_strategy(table: Table) -> dict[str, float]:
    return {
        name: exact.rtp
        for name in table.game.advertised_strategies
        if (exact := table.game.exact(table.typed_rules, StrategySpec(name)))
    }


def _simulate_briefly(table: Table, spec: StrategySpec) -> Tally:
    order = order_for(table, spec, MAX_ROUNDS, _SEED)
    chunking = Chunking(order.rounds, plan(table.game, order).chunk_rounds)
    tally, stop_at = Tally(), time.monotonic() + _BUDGET_SECONDS
    for chunk in range(min(len(chunking), _MOST_CHUNKS)):
        tally.add(play_chunk(table.game, order, chunk, chunking.rounds_in(chunk)))
        if time.monotonic() > stop_at:
            break
    return tally


def _upper_bound(table: Table, tally: Tally) -> float | None:
    """The empirical Bernstein bound. Unlike a normal interval, it allows for a prize so rare
    that the simulation never met it."""
    rounds, found = tally.rounds, return_per_opening_stake(tally, STAKE)
    if rounds < _FEWEST_ROUNDS or found.std_dev is None:
        return None
    game, rules = table.game, table.typed_rules
    span = (game.max_payout(rules, STAKE) + game.max_staked(rules, STAKE)) / STAKE
    log_term = math.log(2 / _RISK)
    for_spread = found.std_dev * math.sqrt(2 * log_term / rounds)
    for_rare_prizes = 7 * span * log_term / (3 * (rounds - 1))
    return found.mean + for_spread + for_rare_prizes
