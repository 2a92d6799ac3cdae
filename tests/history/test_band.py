import pytest

from tests.support.rtp_alarm import STAKES, Table
from upcard_history.band import Sums, is_above, margin


@pytest.fixture(scope="module")
def classic():
    return Table("classic", pool_rounds=20_000_000)


@pytest.mark.parametrize("stakes", STAKES)
def test_overpaying_by_five_percent_trips_the_alarm(classic, stakes):
    assert all(classic.trips(seed, stakes, overpay=0.05) for seed in range(3))


@pytest.mark.parametrize("stakes", STAKES)
def test_honest_tables_do_not(classic, stakes):
    assert not any(classic.trips(seed, stakes) for seed in range(25))


def even_money(rounds, stake=100, net=0):
    squares = rounds * stake**2
    return Sums(rounds * stake, net, squares, squares, net * stake, stake)


def test_the_band_narrows_with_volume_whatever_the_size_of_the_stakes():
    assert margin(even_money(10**6), 1) < margin(even_money(10**4), 1) / 9
    assert margin(even_money(10**4, 10**12), 1) == pytest.approx(margin(even_money(10**4), 1), 0.02)


def test_one_huge_lucky_stake_among_small_ones_is_no_alarm():
    small, huge = even_money(100_000), even_money(1, 10**8, net=10**8)
    names = ("stake", "net", "stake_squared", "net_squared", "net_times_stake", "max_staked")
    together = Sums(*(getattr(small, name) + getattr(huge, name) for name in names))
    assert together.rtp > 1.9
    assert not is_above(together, 0.99)


def test_poor_play_is_no_alarm():
    assert not is_above(even_money(10**6, net=-(10**7)), 0.99)
