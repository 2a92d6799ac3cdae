import pytest

from tests.core.simulation.coin import TABLES
from upcard.errors import BadInput
from upcard.simulation.orders import MAX_ROUNDS, STAKE, Request, read_request


def orders(table="coin", **request):
    return read_request(TABLES[table], Request(**request))


def test_a_sweep_is_every_combination_on_one_seed():
    made = orders(sweep={" Chance": [40, 50], "strategy": ["FLIP", "double"]})
    assert [(each.rules["chance"], each.strategy.name) for each in made] == [
        (40, "flip"),
        (40, "double"),
        (50, "flip"),
        (50, "double"),
    ]
    assert made[0].variant == {"chance": 40, "strategy": "flip"}
    assert len({each.seed for each in made}) == 1


def test_two_charts_in_a_sweep_are_told_apart():
    one, other = orders(sweep={"strategy": [{"csv": "flip"}, {"csv": "double"}]})
    assert one.variant != other.variant


def test_only_a_table_that_takes_no_stake_is_simulated_without_one():
    assert [orders(table)[0].stake for table in ("coin", "free-coin")] == [STAKE, 0]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"rounds": 0}, "rounds: must be from 1"),
        ({"rounds": MAX_ROUNDS + 1}, "rounds: must be from 1"),
        ({"seed": -1}, "seed: must be from 0"),
        ({"strategy": "luck"}, "unknown strategy luck"),
        ({"strategy": 7}, "must be a name or"),
        ({"strategy": {"csv": "x" * 32_001}}, "may hold 32,000 characters"),
        ({"strategy": {"csv": "flip\0"}}, "NUL"),
        ({"rules": {"chance": 101}}, "chance: must be a whole number from 0 to 100"),
        ({"sweep": {"chanse": [1]}}, "did you mean chance"),
        ({"sweep": {"chance": [1, 101]}}, "from 0 to 100"),
        ({"sweep": {"chance": []}}, "has no values"),
        ({"sweep": {"fault": ["none", "NONE"]}}, "fault=none is given twice"),
        ({"sweep": {"chance": [1], "CHANCE": [2]}}, "given twice"),
        ({"sweep": {"chance": [1]}, "rules": {"Chance": 2}}, "both set and swept"),
        ({"sweep": {"chance": list(range(33))}}, "limit of 32"),
        ({"sweep": {"chance": [1, 2]}, "rounds": MAX_ROUNDS}, "in all"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(given, message):
    with pytest.raises(BadInput, match=message):
        orders(**given)
