from dataclasses import replace

import pytest

from tests.support.agreement import GAME, TABLE_RULES
from upcard import StrategySpec

WITH_SPLITS, WITHOUT_SPLITS = 0.002, 0.0001
FRESH = {"shuffle": "every_round"}


def exact(table, strategy="optimal", **changes):
    return GAME.exact(replace(TABLE_RULES[table], **changes), StrategySpec(strategy))


@pytest.mark.parametrize(
    ("table", "changes", "strategy", "percent", "tolerance"),
    [
        ("classic", {}, "optimal", 98.564336, WITH_SPLITS),
        ("classic", {"max_hands": 1}, "optimal", 98.071646, WITHOUT_SPLITS),
        ("classic", {}, "stick-on:14", 94.543691, WITHOUT_SPLITS),
        ("classic", {}, "stick-on:17", 94.315444, WITHOUT_SPLITS),
        ("classic", {}, "stick-on:20", 66.340764, WITHOUT_SPLITS),
        ("parlour-easy", FRESH, "optimal", 101.367314, WITH_SPLITS),
        ("parlour-normal", FRESH, "optimal", 100.295216, WITH_SPLITS),
        ("parlour-hard", FRESH, "optimal", 100.103357, WITH_SPLITS),
        ("club", {"max_hands": 2}, "optimal", 96.922558, WITH_SPLITS),
        ("strip", {}, "optimal", 99.669741, WITH_SPLITS),
        ("strip", {"surrender": False}, "optimal", 99.597138, WITH_SPLITS),
        ("strip", {"surrender": False, "max_hands": 2}, "optimal", 99.543115, WITH_SPLITS),
    ],
)
def test_the_return_is_that_of_independent_calculators(
    table, changes, strategy, percent, tolerance
):
    assert 100 * exact(table, strategy, **changes).rtp == pytest.approx(percent, abs=tolerance)


ONE_SPLIT = {"max_hands": 2, "surrender": False}
EARLY = {"hole_card": "none", "max_hands": 2}


@pytest.mark.parametrize(
    ("table", "changes", "percent"),
    [
        ("european", {}, 99.338810),
        ("grand", {}, 99.292589),
        ("pit", {}, 99.540999),
        ("strip", {"surrender": False, "split_aces": "resplit"}, 99.665996),
        ("strip", {"surrender": False, "split_aces": "resplit", "decks": 1}, 100.213471),
        ("strip", {"surrender": False, "hole_card": "none"}, 99.485944),
        ("strip", EARLY, 100.075287),
        ("strip", {**EARLY, "surrender_against_ace": False}, 99.684539),
        ("strip", {**ONE_SPLIT, "hole_card": "peek_ace"}, 99.441968),
        ("strip", {**ONE_SPLIT, "charlie": 5}, 101.049133),
        ("strip", {**ONE_SPLIT, "charlie": 6}, 99.688285),
        ("strip", {**ONE_SPLIT, "charlie": 7}, 99.552956),
    ],
)
def test_casino_rules_return_what_independent_calculators_find(table, changes, percent):
    figure = exact(table, **changes)
    assert 100 * figure.rtp == pytest.approx(percent, abs=0.00001)
    assert sum(each.chance for each in figure.outcomes) == pytest.approx(1, abs=1e-12)
    assert 1 + sum(each.chance * each.net for each in figure.outcomes) == pytest.approx(figure.rtp)


@pytest.mark.parametrize(
    ("decks", "pairs", "poker"), [(8, 95.903614, 96.296087), (6, 93.890675, 95.379030)]
)
def test_side_bets_return_what_independent_calculators_find(decks, pairs, poker):
    rules, spec = replace(TABLE_RULES["grand"], decks=decks), StrategySpec("optimal")
    found = [
        100 * GAME.exact_spot(rules, spec, spot).rtp for spot in ("box1_pairs", "box3_21plus3")
    ]
    assert found == pytest.approx([pairs, poker], abs=0.000001)


@pytest.mark.parametrize(
    ("table", "rtp", "std_dev"),
    [
        ("classic", 0.9852067471500, 1.003658992744),
        ("club", 0.9696357627071, 1.115546431565),
        ("strip", 0.9966829642151, 1.140949693314),
    ],
)
def test_basic_gives_the_figures_of_the_first_release(table, rtp, std_dev):
    figure = exact(table, "basic")
    assert (figure.rtp, figure.std_dev) == pytest.approx((rtp, std_dev), abs=1e-11)


def test_the_standard_deviation_is_that_of_an_independent_calculator():
    figure = exact("strip", surrender=False, max_hands=2)
    assert figure.std_dev == pytest.approx(1.14654, abs=0.00001)


def test_a_natural_ratio_changes_the_return_by_the_chance_of_a_winning_natural():
    winning_natural = 2 * (4 / 52) * (16 / 51) * (1 - 2 * (3 / 50) * (15 / 49))
    usual = exact("classic", "stick-on:17")
    mean = exact("classic", "stick-on:17", blackjack_pays="6:5")
    assert usual.rtp - mean.rtp == pytest.approx(0.3 * winning_natural, abs=1e-12)


def test_always_insuring_costs_what_the_side_bet_loses():
    rules = TABLE_RULES["strip"]
    chart = GAME.chart(rules, StrategySpec("stick-on:17"))
    text = "\n".join(",".join(row) for row in [chart.header, *chart.rows])
    insuring = GAME.exact(rules, StrategySpec("csv", text + "\nInsurance,,,,,,,,,,Y"))
    side_bet = (1 / 13) * 0.5 * (3 * 96 / 311 - 1)
    assert insuring.rtp - exact("strip", "stick-on:17").rtp == pytest.approx(side_bet, abs=1e-12)


@pytest.mark.parametrize("table", ["classic", "strip"])
def test_playing_by_totals_returns_a_little_less_than_playing_by_cards(table):
    assert 0 < exact(table).rtp - exact(table, "basic").rtp < 0.0005


def test_only_a_lasting_deck_is_labelled_as_its_first_round():
    lasting, fresh = (
        exact("parlour-normal", "stick-on:17", shuffle=how) for how in ("when_low", "every_round")
    )
    assert "first round" in lasting.note
    assert fresh.note is None
    assert lasting.rtp == fresh.rtp


def test_a_house_that_takes_all_profit_leaves_no_gain_to_play_for():
    figure = exact("strip", rake_percent=100, decks=1, dealer_stands_on=18)
    assert 0.5 < figure.rtp < 0.8
