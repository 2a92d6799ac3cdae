"""Plays an order's chunks: by the game's kernel if it has one, else through its engine."""

import json
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from upcard.analysis import Chart, Exact, Kernel, StrategySpec, Tally
from upcard.contract import AnyGame, typed_rules
from upcard.errors import PluginFault
from upcard.simulation.engine import EnginePlayer
from upcard.simulation.faults import blamed
from upcard.simulation.orders import Order

# A worker takes turns between jobs, and building a kernel can take longer than playing a chunk.
_PLAYERS_KEPT = 16


@dataclass(frozen=True, slots=True)
class Plan:
    method: Literal["kernel", "engine"]
    chunk_rounds: int


@dataclass(frozen=True, slots=True)
class Analysis:
    """What the game can say of an order without playing it."""

    exact: Exact | None = None
    chart: Chart | None = None
    deck_lasts: bool = False


def plan(game: AnyGame, order: Order) -> Plan:
    with blamed(game):
        player = _player_for(game, order)
        if type(player.chunk_rounds) is not int or player.chunk_rounds < 1:
            raise PluginFault("chunk_rounds must be a whole number above zero")
        return Plan("engine" if isinstance(player, EnginePlayer) else "kernel", player.chunk_rounds)


def play_chunk(game: AnyGame, order: Order, chunk: int, rounds: int) -> Tally:
    with blamed(game):
        tally = _player_for(game, order).simulate(order.seed, chunk, rounds)
        _check(game, order, tally, rounds)
    return tally


def analyse(game: AnyGame, order: Order) -> Analysis:
    with blamed(game):
        rules = typed_rules(game, order.rules)
        return Analysis(
            exact=game.exact(rules, order.strategy) if order.stake else None,
            chart=game.chart(rules, order.strategy),
            deck_lasts=game.deck_lasts(rules),
        )


def _player_for(game: AnyGame, order: Order) -> Kernel | EnginePlayer:
    return _player(game, json.dumps(order.rules, sort_keys=True), order.strategy, order.stake)


@lru_cache(maxsize=_PLAYERS_KEPT)
def _player(
    game: AnyGame, rules_json: str, spec: StrategySpec, stake: int
) -> Kernel | EnginePlayer:
    rules = typed_rules(game, json.loads(rules_json))
    if kernel := game.kernel(rules, spec, stake):
        # The first call compiles or loads machine code, which is start-up and must not be timed.
        kernel.simulate(0, 0, 1)
        return kernel
    strategy = game.strategy(rules, spec)
    return EnginePlayer(game, rules, strategy, stake, game.chunk_rounds(rules, spec))


def _check(game: AnyGame, order: Order, tally: Tally, rounds: int) -> None:
    """A live table would refuse these endings, so they must not count towards its return."""
    if tally.rounds != rounds:
        raise PluginFault(f"{game.id} played {tally.rounds} rounds, when asked for {rounds}")
    rules = typed_rules(game, order.rules)
    most_staked = game.max_staked(rules, order.stake)
    most_paid = game.max_payout(rules, order.stake)
    for ending in tally.endings:
        is_whole = all(type(amount) is int and amount >= 0 for amount in ending)
        if not is_whole or ending.staked > most_staked or ending.payout > most_paid:
            raise PluginFault(f"{game.id} gave an impossible ending: {ending}")
    for name, value in tally.marks:
        if not isinstance(name, str) or not isinstance(value, int):
            raise PluginFault(f"{game.id} gave the mark {name} a value that is not a whole number")
