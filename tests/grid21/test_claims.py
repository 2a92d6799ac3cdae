import pytest

from tests.grid21.seat import Seat
from upcard.errors import BadInput

GRID = """AS KS QS 2S
          5S 6S TS 9S
          2H 2D 2C 3H
          3D 3C 3S 4H"""


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ((0, 16), "out_of_range"),
        ((-1, 0), "out_of_range"),
        ((0, 10**30), "out_of_range"),
        ((1, 1, 0), "repeated_cell"),
        ((), "too_few_cards"),
        ((0,), "too_few_cards"),
        ((8, 9, 10, 11, 15, 14, 13, 12), "too_many_cards"),
        ((0, 2), "not_touching"),
        ((2, 3, 4, 8, 9), "not_touching"),
        ((0, 1, 2), "passes_through_21"),
        ((1, 2), "not_21"),
        ((1, 2, 6), "not_21"),
    ],
)
def test_a_wrong_claim_is_refused_with_its_reason_and_costs_nothing(cells, reason):
    seat = Seat(grid=GRID)
    before = seat.view
    assert seat.refusal("claim", *cells) == reason
    assert seat.view == before


@pytest.mark.parametrize("cells", [(True, 0), (0.0, 1), ("0", 1), (None,), (0,) * 65])
def test_cells_are_a_short_list_of_whole_numbers(cells):
    with pytest.raises(BadInput, match=r"args\.cells"):
        Seat(grid=GRID).play("claim", *cells)


def test_a_hand_scores_one_less_than_its_cards_and_its_cards_serve_again():
    seat = Seat(grid=GRID)
    assert seat.play("claim", 0, 1).events == [
        {"type": "hand_claimed", "cells": [0, 1], "points": 1}
    ]
    seat.play("claim", 2, 1, 0)
    assert (seat.view["found"], seat.view["score"]) == ([[0, 1], [2, 1, 0]], 3)


def test_the_same_cells_score_once_in_any_order():
    seat = Seat(grid=GRID)
    seat.play("claim", 4, 5, 6)
    assert seat.refusal("claim", 4, 5, 6) == seat.refusal("claim", 6, 5, 4) == "already_found"
    assert seat.view["level_points"] == 2


def test_in_a_cluster_a_card_may_touch_any_card_picked_so_far():
    assert Seat(grid=GRID).refusal("claim", 5, 4, 6) == "not_touching"
    cluster = Seat(grid=GRID, adjacency="cluster")
    assert cluster.refusal("claim", 4, 6, 5) == "not_touching"
    assert cluster.play("claim", 5, 4, 6).view["score"] == 2


def test_an_operator_sets_the_sizes_of_a_hand():
    seat = Seat(grid=GRID, min_cards=3, max_cards=3)
    assert seat.refusal("claim", 0, 1) == "too_few_cards"
    assert seat.refusal("claim", 1, 5, 9, 12) == "too_many_cards"
