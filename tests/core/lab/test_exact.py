import html
import math
import runpy
from dataclasses import replace
from pathlib import Path

import numpy
import pandas
import pytest

from tests.core.simulation.coin import TABLES, Coin, config_of
from upcard import Exact, Outcome, lab
from upcard.errors import BadInput

COIN = {"config": config_of(TABLES["coin"]), "rules": {"solved": True}}


@pytest.fixture(scope="module")
def sheet():
    return lab.rtp("strip", rules={"decks": 2}, sheet=True)


def test_a_sheets_frequencies_add_up_give_its_rtp_and_agree_with_its_simulation(sheet):
    outcomes = {each.title: each for each in sheet.spots["box1"].outcomes}
    assert math.fsum(each.chance for each in outcomes.values()) == pytest.approx(1, abs=1e-12)
    mean = math.fsum(each.chance * each.net for each in outcomes.values())
    assert 1 + mean == pytest.approx(sheet.rtp, abs=1e-12)
    for mark in ("split", "surrender"):
        seen = sheet.sheet.simulated.rates[mark]
        assert seen == pytest.approx(outcomes[mark.title()].chance, abs=1e-4)


def test_a_sheet_holds_what_a_test_lab_asks_for(sheet):
    page = html.unescape(lab.render(sheet, "html"))
    for wanted in (
        "with decks=2",
        "A blackjack pays 3:2.",
        "RTP per total staked",
        "Net results",
        "The dealer's final total",
        "The effect of removing a card",
        "Insurance",
        "10,000,000",
        "Strategy chart",
        "8,000.00 CHIP",
        sheet.sheet.date,
    ):
        assert wanted in page


def test_blackjacks_own_sections_are_right(sheet):
    dealer, removal, insurance = sheet.sheet.sections
    assert all(sum(row) == pytest.approx(1) for row in dealer.rows.values())
    assert dealer.rows["A"][-1] == insurance.rows["Wins"][0] == pytest.approx(32 / 103)
    assert insurance.rows["RTP"] == [pytest.approx(96 / 103)]
    effects = {card: effect for card, (effect,) in removal.rows.items()}
    assert (max(effects, key=effects.get), min(effects, key=effects.get)) == ("5", "A")
    # A card taken out unseen changes nothing.
    assert sum(effects.values()) + 3 * effects["10"] == pytest.approx(0, abs=1e-9)


def test_a_game_with_no_exact_analysis_gets_a_simulated_sheet():
    found = lab.rtp("coin", sheet=True, rounds=2_000, config=COIN["config"])
    assert (found.method, found.rtp) == ("simulated", found.sheet.simulated.rtp)
    assert "Exact RTP" not in lab.render(found, "html")


def test_a_game_that_gives_every_result_is_not_simulated():
    class Tabled(Coin):
        def exact(self, rules, spec):
            return Exact.of([Outcome("Heads", 0.45, 1), Outcome("Tails", 0.55, -1)])

    config = config_of(replace(TABLES["coin"], game=Tabled()))
    broken = {"config": config, "rules": {"fault": "raise"}}
    assert "Tails" in lab.render(lab.rtp("coin", sheet=True, **broken), "html")
    assert lab.risk("coin", bankroll=1, rounds=1, **broken).ruin == 0.55


def test_a_sweep_gives_each_variants_difference_from_the_table():
    frame = pandas.DataFrame(lab.rtp("coin", sweep={"chance": [40, 45, 48]}, **COIN))
    assert list(frame.rule_chance) == [40, 45, 48]
    assert list(frame.difference) == pytest.approx([-0.1, 0, 0.06])


def test_a_small_stake_has_the_return_that_playing_it_gives():
    exact = lab.rtp("club", strategy="basic", stake=19).rtp
    played = lab.simulate("club", stake=19, rounds=2e7, seed=1)
    assert played.ci95[0] < exact == played.exact.rtp < played.ci95[1]
    assert exact - lab.rtp("club", strategy="basic").rtp > 0.015


def test_every_result_is_a_data_frame_and_shows_in_a_notebook(sheet):
    for result, column in (
        (sheet, "basis"),
        (lab.rtp("coin", **COIN), "rtp"),
        (lab.simulate("coin", rounds=100, sweep={"chance": [1, 2]}, **COIN), "ci95_low"),
        (lab.explain("strip", "A,7 v 2"), "action"),
    ):
        assert column in pandas.DataFrame(result)
        assert lab.render(result, "html") in html.unescape(result._repr_html_())


def test_numpys_values_and_the_commands_bets_are_read_as_plain_ones():
    swept = lab.rtp("classic", sweep={"decks": numpy.arange(1, 3)}, stake=numpy.int64(1))
    assert swept.sweep == {"decks": [1, 2]}
    assert swept.results[0].page().summary.endswith("at a stake of 1 minor unit.")
    played = lab.simulate("coin", rounds=numpy.int64(3), bets="main=7", workers=1, **COIN)
    assert (played.rounds, played.stake) == (3, 7)


@pytest.mark.parametrize("values", [6, "16"])
def test_a_sweep_needs_a_list(values):
    with pytest.raises(BadInput, match="needs a list of values"):
        lab.rtp("classic", sweep={"decks": values})


def test_an_unknown_format_is_refused():
    with pytest.raises(BadInput, match=r"pdf.*allowed: html, csv, json"):
        lab.render(lab.rtp("coin", **COIN), "pdf")


def test_the_example_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(Path(__file__).parents[3] / "examples" / "lab.py"), run_name="__main__")
    assert "6:5" in capsys.readouterr().out
