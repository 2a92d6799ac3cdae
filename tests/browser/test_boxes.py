"""Blackjack with boxes, side bets, no hole card or a cut card."""

from itertools import cycle

import pytest
from playwright.sync_api import expect

from tests.browser.seat import SIZES, cards
from tests.browser.test_layout import check_apart, measure, overlap

SPOTS = [f"box{box}{side}" for box in (1, 2, 3) for side in ("", "_pairs", "_21plus3")]
# Three pairs against a six. Each is split, and the third hand draws to six cards.
SIX_HANDS = "8S 2H 7D 6H 8S 2D 7C TC  3C TD 9D  2C 9S AS 3H 2S 4D  KH AD  KS"
SIX_HANDS_MOVES = "P H S S P H H H H S S P S S"
LABELS = {"P": "SPLIT", "H": "HIT", "S": "HOLD"}


def check_readable(seen, size):
    check_apart([*seen["cards"], *seen["labels"], *([box] for box in seen["others"])], seen, size)
    for hand, ranks in zip(seen["cards"][1:], seen["ranks"], strict=True):
        for place, rank in enumerate(ranks):
            # A line of text is taller than its letters.
            inset = rank["height"] / 5
            letters = rank | {"top": rank["top"] + inset, "bottom": rank["bottom"] - inset}
            assert rank["height"] >= 11
            assert not any(overlap(letters, later) for later in hand[place + 1 :])


def check_every_size(seat):
    for size in SIZES:
        check_readable(measure(seat, size), size)


def spot(seat, name):
    return seat.page.locator(f"[data-spot={name}]")


def tab_to(page, control):
    for _ in range(40):
        if control.evaluate("(it) => it === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("the Tab key does not reach it")


@pytest.mark.parametrize("by_touch", [True, False])
def test_three_boxes_with_side_bets_split_to_six_hands(sit, axe, by_touch):
    """The screen changes size before every press."""
    seat = sit("grand", has_touch=by_touch)
    page, sizes = seat.page, cycle(SIZES)
    seat.decks.append(SIX_HANDS)
    for control in [*(spot(seat, name) for name in SPOTS), seat.button("Deal")]:
        page.set_viewport_size(next(sizes))
        if by_touch:
            control.tap()
        else:
            expect(control).to_be_enabled()
            tab_to(page, control)
            page.keyboard.press("Enter")
    seat.wait_for_turn()
    expect(page.locator("[data-side-bet=box1_pairs]")).to_have_text("Pairs Perfect pair +25")
    assert "Perfect pair!" in [frame["message"] for frame in seat.film]
    *moves, last = SIX_HANDS_MOVES.split()
    for key in moves:
        page.set_viewport_size(next(sizes))
        play(seat, key, by_touch)
    expect(seat.detail).to_contain_text("box 3, hand 2")
    if by_touch:
        check_every_size(seat)
        assert axe(page) == []
    play(seat, last, by_touch)
    result = seat.result()
    assert cards(result) == ["8S 3C 9D", "8S TD", "2H 2C AS 3H 2S 4D", "2D 9S", "7D KH", "7C AD"]
    assert result["detail"].startswith("Dealer busts: 6 won · Side bets paid 46")
    expect(page.locator(".bj-receipt tr")).to_have_count(13)
    if by_touch:
        check_every_size(seat)
    assert seat.rounds[0]["bets"] == dict.fromkeys(SPOTS, 100)
    seat.expect_balance(1046)


def play(seat, key, by_touch):
    seat.wait_for_turn()
    if by_touch:
        seat.button(LABELS[key]).tap()
    else:
        seat.page.keyboard.press(key)


def test_bets_in_a_real_currency_fit_their_spots_and_panels(sit):
    def in_euros(route):
        text = route.fetch().text().replace('"CHIP"', '"EUR"')
        route.fulfill(body=text, content_type="application/json")

    seat = sit("grand")
    seat.settle()
    for path in ("me", "tables"):
        seat.page.route(f"**/v1/{path}", in_euros)
    seat.page.reload()
    seat.press("Chip of 25")
    for name in SPOTS[:6]:
        spot(seat, name).click()
    expect(seat.page.locator(".stake > span")).to_have_text("Stake, EUR150")
    expect(spot(seat, "box1_pairs").locator(".spot-amount")).to_have_text("25")
    check_every_size(seat)
    seat.decks.append("TS TD 6H 9H 8C 7C")
    seat.press("Deal")
    expect(seat.page.locator("[data-side-bet=box1_pairs]")).to_have_text("Pairs −25")  # noqa: RUF001


def test_a_split_hand_of_six_cards_shows_every_rank(sit, platform):
    player = platform.player()
    deck = "2S 9H 2D 6C 2H 9S 2C 8S AS 3H AD 3S 2S 4D"
    round = player.start("strip", deck=deck).ok
    for action in ["split"] * 3 + ["hit"] * 4:
        round = player.act(round, action).ok
    seat = sit("strip", player)
    seat.press("Continue")
    assert cards(seat.now)[0] == "2S AS AD 3S 2S 4D"
    check_every_size(seat)


def test_insurance_covers_every_box_and_an_empty_box_is_left_out(sit):
    seat = sit("grand")
    seat.decks.append("TS AD AH 9D KC KH")
    for name in ("box1", "box3"):
        spot(seat, name).click()
    seat.press("Deal")
    expect(seat.message).to_have_text("you have 19, 21")
    expect(seat.page.locator(".bj-panel")).to_have_text(["Box 1", "Box 3"])
    seat.press("INSURE")
    result = seat.result()
    assert (result["message"], result["celebrates"]) == ("You win 4", False)
    assert result["detail"].startswith("Dealer has blackjack: 1 pushed, 1 lost · Insurance paid 3")


def test_with_no_hole_card_the_dealers_second_card_comes_last(sit):
    seat = sit("european")
    seat.deal("TS AH 6D KC QS")
    seat.press("INSURE")
    expect(seat.detail).to_have_text("dealer shows 11 · insured")
    assert seat.now["dealer"]["cards"] == "AH"
    seat.press("HIT")
    result = seat.result()
    assert result["dealer"]["cards"] == "AH QS"
    assert result["detail"] == "You bust with 26 · Insurance paid 15"
    seat.expect_balance(1000)


def test_the_shoe_shows_how_much_is_left_between_rounds_too(sit, platform):
    player = platform.player()
    left = player.play_one("pit")["view"]["shoe"]["left"]
    seat = sit("pit", player)
    shoe = seat.page.locator(".bj-shoe")
    expect(shoe).to_have_text(f"{left} left")
    seat.press("History", "Check", "Retire the deck")
    expect(shoe).to_have_text("312 left")
    for _ in range(2):
        seat.page.keyboard.press("Escape")
    seat.deal("5S TH 6D 8C 2H")
    expect(shoe).to_have_text("308 left")
    seat.press("HIT")
    expect(shoe).to_have_accessible_name(
        "The shoe has 307 of 312 cards left. It is replaced at 78."
    )


def test_the_rules_panel_has_the_paytables_and_each_bets_return(sit):
    seat = sit("grand")
    seat.press("Rules")
    for words in ("under an ace only", "99.29%", "95.90%", "96.30%"):
        expect(seat.dialog).to_contain_text(words)
    seat.press("Paytables")
    expect(seat.dialog.get_by_role("row", name="Suited trips")).to_contain_text("100:1")
    expect(seat.dialog.locator("caption").first).to_contain_text("Returns 95.90%")


def test_a_replay_shows_the_boxes_and_what_each_bet_paid(sit, platform):
    player = platform.player()
    body = {"table": "grand", "bets": {"box2": 1000, "box2_21plus3": 100, "box3": 500}}
    body["deck"] = ["9H", "TS", "TH", "JH", "7C", "8D"]
    round = player.post("/v1/rounds", body, headers={"Idempotency-Key": "boxes"}).ok
    assert player.quit(round).ok
    seat = sit("grand", player)
    seat.page.goto(f"{platform.url}/#/rounds/{round['id']}")
    expect(seat.page.locator(".bj-side-bet")).to_have_text("21+3 Straight flush +40")
    seat.press("Play")
    expect(seat.message).to_have_text("You win 61")
    seat.page.get_by_text("Payouts").click()
    rows = seat.page.locator(".bj-receipt tr")
    expect(rows).to_have_text(
        ["BetResultStakePaid", "Box 219, won1020", "Box 317, lost50", "Box 2 21+3Straight flush141"]
    )
