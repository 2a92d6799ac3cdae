import math

import numpy as np
import pytest

from tests.core.simulation.coin import TABLES, config_of
from upcard import lab
from upcard.errors import BadInput
from upcard.lab.walks import Walk

LIKE_BLACKJACK = {-2: 0.04, -1: 0.41, -0.5: 0.04, 0: 0.085, 1: 0.32, 1.5: 0.045, 2: 0.06}
JACKPOT = {-1: 0.899, 4: 0.1, 450: 0.001}
SURE_TO_RISE = {-1: 0.15, 0: 0.1, 1: 0.75}


def passes_round_by_round(chances, level, rounds):
    """Follows every total, in half stakes, and takes out those that pass the level."""
    floor = int(2 * -min(chances) * rounds)
    alive = np.zeros(floor + int(2 * level) + 1)
    alive[floor] = 1
    for _ in range(rounds):
        after = np.zeros(len(alive) + 2_000)
        for step, chance in chances.items():
            start = 1_000 + int(2 * step)
            after[start : start + len(alive)] += chance * alive
        alive = after[1_000:-1_000]
    return 1 - alive.sum()


@pytest.mark.parametrize(
    ("chances", "level", "rounds"),
    [
        (LIKE_BLACKJACK, 0, 1),
        (LIKE_BLACKJACK, 3, 30),
        (LIKE_BLACKJACK, 3, 32),
        (LIKE_BLACKJACK, 40.5, 1_000),
        (JACKPOT, 100, 500),
        (SURE_TO_RISE, 300, 500),
        ({-1: 1}, 5, 100),
    ],
)
def test_the_highest_point_is_that_of_following_every_total(chances, level, rounds):
    expected = passes_round_by_round(chances, level, rounds)
    assert Walk(chances).reaches(level, rounds) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize(
    ("level", "rounds", "expected"), [(1, 1, 0), (1, 2, 0.3**2), (2, 3, 0.3**3), (0, 1, 0.3)]
)
def test_a_level_that_is_only_touched_is_not_passed_whatever_the_other_results(
    level, rounds, expected
):
    found = Walk({1: 0.3, -100 / 101: 0.2, -1.040001: 0.5}).reaches(level, rounds)
    assert found == pytest.approx(expected, abs=2e-4)


def test_play_without_end_needs_the_gamblers_ruin_bankroll():
    # A walk of single steps gets above n with the chance (p / q) ** (n + 1).
    needed = math.log(0.01) / math.log(0.499 / 0.501) - 1
    found = Walk({1: 0.499, -1: 0.501}).level_passed(0.01, math.inf)
    assert found == pytest.approx(needed, rel=0.002)


def test_ten_million_rounds_follow_the_normal_curve():
    walk, rounds = Walk({1.00037: 0.49985, -1: 0.50015}), 10**7
    drift, spread, level = walk.mean * rounds, walk.std_dev * math.sqrt(rounds), 4_000

    def normal(z):
        return (1 + math.erf(z / math.sqrt(2))) / 2

    reflected = math.exp(2 * drift * level / spread**2) * normal((-level - drift) / spread)
    passes = normal((drift - level) / spread) + reflected
    assert walk.reaches(level, rounds) == pytest.approx(passes, abs=1e-3)
    assert walk.ends_above_zero(rounds) == pytest.approx(normal(drift / spread), abs=1e-3)


def test_risk_agrees_with_players_whose_bankrolls_are_followed():
    nets = lab.simulate("strip", rounds=2e7, seed=1).net_results
    steps, counts = [each.low for each in nets], np.array([each.rounds for each in nets])
    rounds = np.random.default_rng(1).choice(steps, (20_000, 300), p=counts / counts.sum())
    totals = rounds.cumsum(axis=1)
    found = lab.risk("strip", bankroll=20, rounds=300)
    assert found.ruin == pytest.approx((20 + totals.min(axis=1) < 1).mean(), abs=0.012)
    assert found.house_down == pytest.approx((totals[:, -1] > 0).mean(), abs=0.012)
    assert found.house_bankroll == pytest.approx(np.quantile(totals.max(axis=1), 0.99), abs=1.5)


def test_the_house_is_down_after_ten_thousand_rounds_at_eight_decks_38_times_in_100():
    found = lab.risk("strip", rules={"decks": 8}, rounds=10_000)
    assert found.house_down == pytest.approx(0.38, abs=0.005)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"bankroll": 0}, "bankroll: must be from 1"),
        ({"bankroll": 1e30}, "bankroll: must be from 1"),
        ({"bankroll": math.nan}, "bankroll: must be from 1"),
        ({"rounds": 0.5}, "rounds: must be from 1"),
        ({"rounds": 1e9}, "rounds: must be from 1"),
    ],
)
def test_an_absurd_question_is_refused_before_any_round_is_played(given, message):
    with pytest.raises(BadInput, match=message):
        lab.risk("coin", rules={"fault": "raise"}, config=config_of(TABLES["coin"]), **given)
