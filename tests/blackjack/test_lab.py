from dataclasses import replace

import pytest

from upcard import Mistake, lab
from upcard.errors import BadInput
from upcard.spreadsheet import to_csv


@pytest.mark.parametrize(
    ("situation", "stand", "hit", "double"),
    [
        ("T,6 v T", -0.540954, -0.534676, -1.069351),
        ("A,7 v 2", 0.124001, 0.063289, 0.120980),
        ("6,5 v A", -0.661883, 0.147596, 0.129710),
    ],
)
def test_each_action_is_worth_what_an_independent_calculator_finds(situation, stand, hit, double):
    expected = {"stand": stand, "hit": hit, "double": double, "surrender": -0.5}
    found = lab.explain("strip", situation)
    assert found.actions == pytest.approx(expected, abs=5e-7)
    assert found.best == max(expected, key=expected.get)


@pytest.mark.parametrize("text", ["10,6 vs 10", " k 6 V q ", "T6vT", "KH, 6S against JD"])
def test_a_hand_is_read_as_people_write_it(text):
    assert lab.explain("strip", text).actions == lab.explain("strip", "T,6 v T").actions


def test_only_legal_actions_are_explained():
    assert lab.explain("strip", "8,8 v 6").best == "split"
    assert lab.explain("strip", "4,5,7 v T").actions.keys() == {"hit", "stand"}
    assert "split" not in lab.explain("classic", "K,Q v 6").actions


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T,T,5 v 2", "impossible hand: it has bust"),
        ("A,A,A,A v A", "impossible hand: the shoe has only 4"),
        ("A,K v 5", "is a blackjack"),
        ("16 v T", "name the hand's cards"),
        ("T v 5", "is no hand"),
        ("T,6", "is no hand"),
    ],
)
def test_a_hand_that_cannot_be_played_is_refused(text, message):
    with pytest.raises(BadInput, match=message):
        lab.explain("classic", text)


def test_each_mistake_costs_what_it_takes_off_the_return():
    basic = lab.rtp("strip", strategy="basic", chart=True)

    def with_cells(*changes):
        rows = {row[0]: list(row) for row in basic.chart.rows}
        for row, up, cell in changes:
            rows[row][basic.chart.header.index(up)] = cell
        return lab.rtp("strip", strategy={"csv": to_csv([basic.chart.header, *rows.values()])})

    cheap, dear, same = ("Hard 12", "4", "H"), ("Pair 10", "6", "P"), ("Pair 8", "6", "Ph")
    found = with_cells(cheap, dear, same).mistakes
    assert [replace(each, cost=0) for each in found] == [
        Mistake("Pair 10 v 6", "P", "S", 0),
        Mistake("Hard 12 v 4", "H", "S", 0),
    ]
    assert found[0].cost == pytest.approx(basic.rtp - with_cells(dear).rtp)
