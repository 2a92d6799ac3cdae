"""Seeded play through double taps, cuts, lost replies and reloads.

Each choice is noted with the cards that were on the screen. The server may have played only those,
each at most once, and the screen must then agree with the server.
"""

import random
from collections import Counter
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.browser.seat import MOVES
from tests.browser.test_grid21 import CLICK_ALL, face_up
from upcard.cards import DECK
from upcard_grid21.rules import Rules
from upcard_grid21.solver import solve

SEED = 15
MISHAPS = ["double tap", "cut", "lost reply", "reload", "reload in a cut", "reload unanswered"]
ACTIONS = {"HOLD": "stand", "NO INSURANCE": "decline"}


def mishaps(rng, each):
    return rng.sample(MISHAPS * each, len(MISHAPS) * each)


def suffer(seat, mishap, press, double_tap, route=MOVES):
    if mishap == "double tap":
        double_tap()
    elif mishap.endswith("cut"):
        with seat.offline():
            press()
            seat.expect_reconnecting()
            if mishap != "cut":
                seat.page.reload()
    elif mishap == "lost reply":
        seat.lose_reply(route)
        press()
    elif mishap == "reload unanswered":
        served = []
        seat.page.route(route, lambda held: served.append(held.fetch()), times=1)
        press()
        seat.until(lambda: served)
        seat.page.reload()
    else:
        press()
        seat.page.reload()
    seat.settle()
    # A request that the page gave up on may reach the server after the page has asked.
    seat.poll()
    if seat.button("Continue").count():
        seat.press("Continue")


def played(seat):
    """Each move that the server made, with the view before it."""
    for round in seat.rounds:
        steps = seat.player.get(f"/v1/rounds/{round['id']}/replay?limit=500").ok["items"]
        yield from ((before["view"], step) for before, step in pairwise(steps))


def hands_on_screen(seat):
    hands = seat.page.locator("[data-owner=player], .plain-list .plain-cards")
    return hands.evaluate_all("""(all) => all.map((hand) =>
      [...hand.querySelectorAll(".card")].map((card) => card.dataset.card).join(" "))""")


def hands_of(view):
    return [" ".join(hand["cards"]) for hand in view["hands"]]


@pytest.mark.parametrize("is_plain", [False, True])
def test_blackjack_plays_only_what_was_chosen(sit, is_plain):
    """On its own table, and on the one that a game with no web code gets."""
    rng, chosen, deals = random.Random(SEED), Counter(), 0
    seat = sit("strip", failures=["ERR_FAILED"])
    seat.press("Turbo")
    if is_plain:
        seat.change_tables(script=None)
    for mishap in mishaps(rng, 2 if is_plain else 3):
        seat.settle()
        labels = seat.page.locator(".bj-moves.ready .label, .plain-moves .label").all_inner_texts()
        if seat.button("Deal").is_visible():
            name, route, deals = "Deal", "**/v1/rounds", deals + 1
            # Low cards make for long rounds.
            seat.decks = [" ".join(rng.sample([it for it in DECK if it[0] in "A2348"], 12))] * 3
        else:
            name, route = rng.choice(labels), MOVES
            chosen[tuple(hands_on_screen(seat)), ACTIONS.get(name, name.lower())] += 1
        suffer(
            seat, mishap, lambda it=name: seat.press(it), lambda it=name: seat.double_tap(it), route
        )
        if (rounds := seat.rounds) and rounds[0]["status"] == "open":
            assert hands_on_screen(seat) == hands_of(rounds[0]["view"]), mishap
        else:
            expect(seat.button("Deal")).to_be_enabled()
        assert float(seat.now["balance"].replace(",", "")) == seat.player.balance / 100, mishap
    made = Counter((tuple(hands_of(view)), step["action"]) for view, step in played(seat))
    assert made <= chosen
    assert made.total() >= (3 if is_plain else 5)
    assert 2 <= len(seat.rounds) <= deals


def test_grid21_plays_only_what_was_chosen(sit):
    rng, chosen = random.Random(SEED), Counter()
    seat = sit("grid21", failures=["ERR_FAILED"])
    seat.decks.append(" ".join(rng.sample(DECK, 16)))
    seat.press("Start")
    seat.settle()
    for turn, mishap in enumerate(mishaps(rng, 3)):
        grid = tuple(face_up(seat.page).evaluate_all("all => all.map((it) => it.dataset.card)"))
        hands = [it for it in solve(Rules(), grid) if (grid, it) not in chosen] if grid else []
        if hands and mishap != "double tap" and turn % 6 < 4:
            hand = rng.choice(hands)
            chosen[grid, hand] += 1
            suffer(seat, mishap, lambda it=hand: seat.page.evaluate(CLICK_ALL, [it]), None)
        else:
            is_last = seat.figure("grid").inner_text() == "3/3"
            action = "resume" if not grid else "pause" if is_last or turn % 6 < 5 else "next"
            chosen[grid, action] += 1
            seat.press(*["Next"] * (action == "next"))
            name = "Give it up" if action == "next" and seat.dialog.count() else action.title()
            suffer(
                seat, mishap, lambda it=name: seat.press(it), lambda it=name: seat.double_tap(it)
            )
        view = seat.rounds[0]["view"]
        expect(seat.figure("score")).to_have_text(str(view["score"]))
        expect(seat.figure("hands")).to_have_text(f"{view['hands_found']}/{view['hands_total']}")
        expect(face_up(seat.page)).to_have_count(len(view["grid"] or []))
    made = Counter(
        (
            tuple(view["grid"] or ()),
            tuple(step["args"]["cells"]) if step["args"] else step["action"],
        )
        for view, step in played(seat)
    )
    assert made <= chosen
    claims = [choice for choice in chosen if isinstance(choice[1], tuple)]
    assert claims
    assert all(claim in made for claim in claims), "no hand was lost"
