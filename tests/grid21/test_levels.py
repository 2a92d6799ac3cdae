import json
import re

import pytest

from tests.grid21.seat import TABLES, Seat
from upcard.errors import BadInput


def clear_levels(seat, count):
    for _ in range(count):
        seat.reach_third_grid(100)
        seat.play("next")


def test_130_points_with_7_seconds_left_earn_37_at_level_1_and_74_at_level_2():
    seat = Seat()
    for seconds, bonus, score in [(75, 37, 167), (70, 74, 371)]:
        seat.reach_third_grid(130)
        seat.wait(1000 * seconds - 7_999)
        view = seat.play("end").view
        assert (view["level_result"]["bonus"], view["score"]) == (bonus, score)
        seat.wait(60_000)
        assert seat.play("next").view["score"] == score


def test_99_points_end_the_game_and_still_count():
    seat = Seat()
    seat.reach_third_grid(99)
    last = seat.play("next")
    assert (last.result.score, last.result.marks) == (99, {"levels_cleared": 0})
    assert [event["type"] for event in last.events] == ["grid_ended", "level_ended", "game_over"]
    assert last.view["level_result"]["bonus"] == 0


def test_100_points_clear_the_level():
    seat = Seat()
    seat.reach_third_grid(100)
    seat.wait(80_000)
    assert seat.view["level_result"]["cleared"]
    view = seat.play("next").view
    assert (view["level"], view["grid_number"], view["level_points"]) == (2, 1, 0)
    assert (view["score"], view["remaining_ms"], view["level_result"]) == (100, 70_000, None)


def test_level_15_has_five_seconds_is_the_last_and_is_no_larger_than_level_1():
    seat = Seat("grid21-prize", 100)
    first_size = len(json.dumps([seat.last.position.state, seat.view]))
    clear_levels(seat, 14)
    assert (seat.view["level"], seat.view["remaining_ms"]) == (15, 5_000)
    assert len(json.dumps([seat.last.position.state, seat.view])) < first_size + 30
    clear_levels(seat, 1)
    bonuses = sum((80 - 5 * level) * level for level in range(1, 16))
    assert (seat.last.result.score, seat.last.result.payout) == (1500 + bonuses, 1000)
    assert seat.last.result.marks == {"levels_cleared": 15}


@pytest.mark.parametrize(
    ("levels", "pays"), [(1, 0), (2, 1), (3, 1), (4, 2), (6, 2), (7, 5), (9, 5), (10, 10)]
)
def test_quitting_pays_for_the_levels_cleared_and_keeps_the_points_so_far(levels, pays):
    seat = Seat("grid21-prize", 300, points_to_clear=2, grids_per_level=1)
    for _ in range(levels):
        seat.score(2)
        seat.play("next")
    score = seat.view["score"]
    seat.score(5)
    result = seat.play("quit").result
    assert (result.payout, result.score) == (300 * pays, score + 5)


def test_a_level_whose_time_ran_out_counts_when_the_game_is_abandoned():
    seat = Seat()
    seat.reach_third_grid(110)
    assert seat.last.deadline_ms is None
    seat.wait(86_400_000)
    result = seat.play("timeout").result
    assert (result.score, result.marks) == (120, {"levels_cleared": 1})


def test_a_game_that_the_clock_will_end_names_a_deadline_after_the_grace():
    seat = Seat()
    seat.reach_third_grid(99)
    assert seat.last.deadline_ms == seat.now_ms + 85_000
    assert seat.play("pause").deadline_ms is None


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"first_level_seconds": 70}, "leaves no time for level 15"),
        ({"min_cards": 5, "max_cards": 4}, "min_cards: is above max_cards"),
        ({"levels": 9}, "needs 10 levels, but the game has 9"),
        ({"prizes": [{"levels": 2, "pays": 1}] * 2}, "given twice"),
        ({"prizes": [{"levels": 3, "pays": 1}, {"levels": 2, "pays": 2}]}, "may not pay less"),
        ({"prizes": [{"levels": 2, "pay": 1}]}, "did you mean pays?"),
        ({"prizes": {"2": 1}}, "must be a list, such as"),
        ({"adjacency": "line"}, "one of chain, cluster"),
    ],
)
def test_rules_that_cannot_work_are_explained(rules, message):
    with pytest.raises(BadInput, match=re.escape(message)):
        TABLES["grid21-prize"].with_rules(rules)
