import json

import pytest

from tests.grid21.seat import RICH, Seat


def test_a_claim_is_accepted_for_half_a_second_past_zero_and_no_longer():
    seat = Seat()
    first, second, *_ = seat.hands
    seat.wait(75_500)
    assert seat.play("claim", *first).view["remaining_ms"] == 0
    seat.wait(1)
    assert seat.refusal("claim", *second) == "time_up"


@pytest.mark.parametrize("waited_ms", [0, 74_999, 75_000, 75_001, 75_500, 75_501, 10**9])
def test_missed_hands_are_shown_exactly_when_they_can_no_longer_be_claimed(waited_ms):
    seat = Seat()
    seat.wait(waited_ms)
    assert (seat.view["missed"] is None) == ("claim" in seat.offers) == (waited_ms <= 75_500)


def test_ending_a_grid_shows_what_was_missed_and_stops_the_clock():
    seat = Seat()
    found, *rest = seat.hands
    seat.play("claim", *found)
    seat.wait(5_000)
    seat.play("end")
    seat.wait(3_600_000)
    assert seat.view["missed"] == list(map(list, rest))
    assert (seat.view["remaining_ms"], seat.view["hands_total"]) == (70_000, 79)
    assert seat.refusal("claim", *rest[0]) == seat.refusal("end") == "grid_ended"
    assert seat.offers == ["next"]


def test_a_pause_stops_the_clock_and_hides_the_cards_until_resume():
    seat = Seat()
    first, second, *_ = seat.hands
    seat.play("claim", *first)
    seat.wait(10_000)
    before = seat.view
    paused = seat.play("pause")
    seat.wait(3_600_000)
    told = json.dumps([paused.events, seat.view])
    assert not any(card in told for card in RICH.split())
    assert (seat.view["found"], seat.view["missed"], seat.view["paused"]) == ([], None, True)
    assert seat.view["remaining_ms"] == 65_000
    assert seat.refusal("claim", *second) == seat.refusal("pause") == "paused"
    assert seat.play("resume").view == before
    seat.wait(1_000)
    assert (seat.view["remaining_ms"], seat.refusal("resume")) == (64_000, "not_paused")


def test_a_pause_cannot_stretch_the_grace():
    seat = Seat()
    seat.wait(75_000)
    assert seat.refusal("pause") == "time_up"


def test_the_prize_table_has_no_pause():
    assert Seat("grid21-prize", 100).refusal("pause") == "pause_not_allowed"


def test_a_clock_that_runs_behind_adds_no_time():
    seat = Seat()
    seat.wait(-5_000)
    assert seat.play("pause").view["remaining_ms"] == 75_000


def test_an_early_next_ends_the_grid_and_deals_another_with_its_own_clock():
    seat = Seat(grid=None)
    first_grid, hands = seat.view["grid"], seat.hands
    seat.play("claim", *hands[0])
    seat.wait(20_000)
    ended, dealt = seat.play("next").events
    assert (ended["type"], ended["grid"]) == ("grid_ended", first_grid)
    assert len(ended["missed"]) == len(hands) - 1
    assert dealt["grid"] == seat.view["grid"] != first_grid
    assert (seat.view["grid_number"], seat.view["remaining_ms"]) == (2, 75_000)
    assert (seat.view["found"], seat.view["level_points"]) == ([], len(hands[0]) - 1)


def test_a_grid_is_drawn_only_when_it_is_dealt():
    seat = Seat(grid=None)
    assert seat.last.position.words_used == 16
    assert seat.play("next").position.words_used == 32
