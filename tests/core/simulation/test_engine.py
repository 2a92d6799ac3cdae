import pytest

from tests.core.simulation.coin import DEADLINE_MS, TABLES
from upcard.analysis import StrategySpec
from upcard.errors import PluginFault
from upcard.simulation.orders import STAKE, order_for
from upcard.simulation.players import play_chunk


def play(strategy="flip", seed=1, chunk=0, rounds=50, **rules):
    table = TABLES["coin"].with_rules(rules)
    order = order_for(table, StrategySpec(strategy), rounds, seed)
    return play_chunk(table.game, order, chunk, rounds)


def values(tally, name):
    return {value for mark, value in tally.marks if mark == name}


def test_each_seed_and_chunk_has_a_stream_of_its_own():
    assert play() == play()
    assert play(seed=1, chunk=11) != play(seed=11, chunk=1)
    assert play() != play(chunk=1)
    assert play() != play(seed=2)


def test_what_a_move_costs_is_staked():
    assert {ending.staked for ending in play("double").endings} == {2 * STAKE}


def test_a_carry_reaches_the_next_round():
    assert values(play(lasting=True), "streak") == set(range(50))
    assert values(play(), "streak") == {0}


def test_a_strategy_waits_on_a_simulated_clock():
    assert values(play("flip:999"), "took_ms") == {999}


@pytest.mark.parametrize("strategy", ["flip:1000", "flip:5000", "dither:300", "cheat:300"])
def test_a_round_is_finished_at_its_deadline(strategy):
    assert play(strategy).marks == {("took_ms", DEADLINE_MS): 50}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategy": "dither"}, "still open after 100,000 moves"),
        ({"strategy": "cheat"}, "chose cheat, which was refused"),
        ({"fault": "raise"}, "coin raised ZeroDivisionError: the coin landed on its edge"),
        ({"fault": "overpay"}, "impossible ending"),
    ],
)
def test_a_plugins_fault_is_named_and_never_counted(options, message):
    with pytest.raises(PluginFault, match=message):
        play(**options)
