"""No hand overlaps another or leaves the table, and no control is covered, at any size."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.seat import DESKTOP, PHONE, PHONE_ON_ITS_SIDE, SIZES, SMALL

MEASURE = """async () => {
  for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)]
    .map((element) => element.getBoundingClientRect().toJSON()).filter((box) => box.width > 0);
  const hands = [...document.querySelectorAll(".bj-hand")];
  return {
    felt: all(".felt")[0],
    deck: all(".bj-deck .card"),
    cards: hands.map((hand) => all(".card", hand)),
    labels: hands.map((hand) => all(".bj-total, .bj-amount, .chip", hand)),
    ranks: hands.slice(1).map((hand) => all(".card g:first-child text", hand)),
    others: all(".bj-side-bet, .bj-deck .card:last-child, .bj .spot, .bj-receipt"),
    plain: all(".plain .card, .plain dt, .plain dd > span, .spots .spot"),
    cells: all(".g21-cell"),
    figures: all(".g21-scoreboard, .g21-hands"),
    buttons: all(".button, .hint"),
    covered: [...document.querySelectorAll(".button, .spot:enabled, .g21-cell")].filter((each) => {
      const { x, y, width, height } = each.getBoundingClientRect();
      const at = ([u, v]) => document.elementFromPoint(x + u * width, y + v * height);
      const points = [[0.5, 0.5], [0.5, 0.1], [0.5, 0.9], [0.1, 0.5], [0.9, 0.5]];
      return width > 0 && !points.every((point) => each.contains(at(point)));
    }).map((each) => each.textContent),
    clipped: [...document.querySelectorAll(".balance, .stake, .stage .button:not(.bare)")]
      .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.textContent),
  };
}"""


def overlap(first, second):
    across = min(first["right"], second["right"]) - max(first["left"], second["left"])
    down = min(first["bottom"], second["bottom"]) - max(first["top"], second["top"])
    return across > 0 and down > 0


def lies_within(inner, outer):
    across = outer["left"] <= inner["left"] and inner["right"] <= outer["right"]
    return across and outer["top"] <= inner["top"] and inner["bottom"] <= outer["bottom"]


def measure(seat, size):
    seat.page.set_viewport_size(size)
    return seat.page.evaluate(MEASURE)


def check_apart(groups, seen, size):
    screen = {"left": 0, "top": 0, "right": size["width"], "bottom": size["height"]}
    assert [it for it in [seen["felt"], *seen["buttons"]] if not lies_within(it, screen)] == [], (
        size
    )
    assert (seen["covered"], seen["clipped"]) == ([], []), size
    assert all(lies_within(box, seen["felt"]) for group in groups for box in group), size
    for first, second in combinations([*groups, seen["buttons"]], 2):
        assert not any(overlap(one, other) for one in first for other in second), size


def check_hands(seat, card_counts):
    for size in SIZES:
        seen = measure(seat, size)
        assert [len(hand) for hand in seen["cards"]] == card_counts
        check_apart([seen["deck"], *seen["cards"], *seen["labels"]], seen, size)


@pytest.mark.parametrize("hands", [1, 2, 3, 4])
def test_hands_keep_apart_with_two_cards_and_with_eight(sit, platform, hands):
    player = platform.player()
    twos = [f"2{suit}" for suit in "SHDC"] * 6
    deck = [*twos[: 2 + 2 * hands], *["AS", "AH"] * 3, *twos[-6:], "3S"]
    round = player.start("strip", deck=deck).ok
    for _ in range(hands - 1):
        round = player.act(round, "split").ok
    seat = sit("strip", player)
    seat.press("Continue")
    check_hands(seat, [2] * (hands + 1))
    seat.press(*["HIT"] * 6)
    expect(seat.message).to_have_text("you have 20")
    check_hands(seat, [2, 8, *[2] * (hands - 1)])

    assert player.quit(round).ok
    seat.page.goto(f"{platform.url}/#/rounds/{round['id']}")
    seat.page.get_by_role("slider").press("End")
    check_hands(seat, [9, 8, *[2] * (hands - 1)])


def test_cards_have_their_sizes_and_the_hole_card_lies_left_of_the_up_card(sit):
    seat = sit()
    seat.deal("TS 9H 6D 7C")
    seat.wait_for_turn()
    for size, width in ((PHONE, 0.16 * 390), (PHONE_ON_ITS_SIDE, 66), (DESKTOP, 66)):
        seen = measure(seat, size)
        (up_card, hole_card), (first, second) = seen["cards"]
        for card in (up_card, hole_card, first, second):
            assert (card["width"], card["height"]) == pytest.approx((width, 1.4 * width), abs=0.1)
        steps = (up_card["x"] - hole_card["x"], second["x"] - first["x"])
        assert steps == pytest.approx((0.58 * width,) * 2, abs=0.1)
        assert up_card["bottom"] < seen["felt"]["y"] + seen["felt"]["height"] / 2 < first["top"]


def test_the_grid_fits_its_table(sit):
    seat = sit("grid21-prize")
    for is_in_play in (False, True):
        expect(seat.page.locator(".g21-cell")).to_have_count(16)
        for size in SIZES:
            seen = measure(seat, size)
            check_apart([[box] for box in seen["cells"] + seen["figures"]], seen, size)
            if is_in_play or size not in SMALL:
                assert seen["cells"][0]["width"] >= 44, size
        if seat.button("Deal").is_visible():
            seat.press("Deal")
            expect(seat.button("Next")).to_be_enabled()


def test_resume_is_where_pause_was_on_the_narrowest_screen(sit):
    seat = sit("grid21", size={"width": 320, "height": 568})
    seat.press("Start")
    top = seat.button("Pause").bounding_box()["y"]
    seat.press("Pause")
    assert seat.button("Resume").bounding_box()["y"] == top


def test_a_long_balance_and_every_blackjack_button_fit(sit, platform):
    seat = sit("strip", platform.player(balance=123_456_756))

    def in_euros(route):
        player = route.fetch().json()
        route.fulfill(json={**player, "currency": "EUR"})

    seat.deal("8S 9H 8D 8C")
    seat.wait_for_turn()
    seat.page.route("**/v1/me", in_euros)
    seat.page.reload()
    seat.press("Continue")
    expect(seat.page.locator("#balance")).to_have_text("1,234,557.56 EUR")
    expect(seat.button("SURRENDER")).to_be_visible()
    check_hands(seat, [2, 2])
