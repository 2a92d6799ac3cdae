import subprocess
import sys

import pytest

from tests.grid21.seat import GAME, TABLES, Seat
from upcard import BadStrategy, Move, StrategySpec
from upcard.simulation.engine import EnginePlayer


@pytest.mark.parametrize("adjacency", ["chain", "cluster"])
@pytest.mark.parametrize("name", ["perfect", "pace:0.6", "pace:1.5", "pace:7"])
def test_the_kernel_and_the_engine_give_the_same_scores_levels_and_money(name, adjacency):
    rules = TABLES["grid21-prize"].with_rules({"adjacency": adjacency}).typed_rules
    spec = StrategySpec(name)
    engine = EnginePlayer(GAME, rules, GAME.strategy(rules, spec), 100, chunk_rounds=1)
    assert GAME.kernel(rules, spec, 100).simulate(5, 0, 2) == engine.simulate(5, 0, 2)


def test_a_paced_player_takes_the_longest_hand_that_there_is_time_for():
    seat = Seat()
    player = GAME.strategy(seat.table.typed_rules, StrategySpec("pace:2"))

    def choice():
        return player(seat.view, dict.fromkeys(seat.offers, 0))

    assert choice() == Move("claim", {"cells": list(seat.hands[0])}, wait_ms=3_000)
    seat.wait(73_400)
    assert (len(choice().args["cells"]), choice().wait_ms) == (3, 1_500)
    seat.wait(1_000)
    assert choice() == Move("next")


@pytest.mark.parametrize("name", ["pace", "pace:0", "pace:-1", "pace:nan", "pace:1001", "basic"])
def test_an_unknown_strategy_is_told_what_there_is(name):
    with pytest.raises(BadStrategy, match="pace:N"):
        GAME.strategy(TABLES["grid21"].typed_rules, StrategySpec(name))


def test_live_play_loads_neither_numpy_nor_numba():
    code = "import sys, upcard_grid21.game; print({'numpy', 'numba'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
