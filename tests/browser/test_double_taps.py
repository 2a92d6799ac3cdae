"""The second tap of a double tap does nothing to whatever the first one put under the finger."""

from playwright.sync_api import expect

from tests.browser.seat import cards


def test_a_second_tap_plays_no_move_of_the_next_decision(sit):
    seat = sit("strip")
    seat.press("Turbo")
    for first, deck, hands in (
        ("NO INSURANCE", "2S AH 3D 8C", ["2S 3D"]),
        ("INSURE", "KS AH QD 8C", ["KS QD"]),
        ("HIT", "2S 9H 3D 8C 4H", ["2S 3D 4H"]),
    ):
        seat.deal(deck)
        seat.double_tap(first)
        assert (cards(seat.now), seat.rounds[0]["step"]) == (hands, 2)
        seat.double_tap("HOLD", gap_ms=140)
        assert seat.rounds[0]["status"] == "settled", "Deal did not take the second tap"

    seat.deal("8S 9H 8D 8C TS 3D")
    seat.press("SPLIT")
    seat.double_tap("HOLD")
    expect(seat.message).to_have_text("you have 11")

    seat.page.reload()
    seat.double_tap("Continue")
    seat.double_tap("Quit")
    expect(seat.dialog).to_contain_text("Quit this round?")
    assert seat.rounds[0]["step"] == 3


def test_a_second_tap_puts_no_chip_on_what_a_dialog_covered(sit):
    seat = sit("grand")
    seat.press("Box 1", "Rules")
    seat.page.evaluate("window.pressMs = new Event('').timeStamp + 1000")
    seat.press("Close", "Box 1")
    expect(seat.page.locator("#stake")).to_have_text("1")
    seat.page.evaluate("window.pressMs += 500")
    seat.button("Box 1").dblclick()
    expect(seat.page.locator("#stake")).to_have_text("3")


def test_a_key_that_is_held_down_presses_once(sit):
    seat = sit()
    seat.decks.append("2S 9H 3D 8C")
    expect(seat.button("Deal")).to_be_focused()
    seat.page.keyboard.down("Enter")
    expect(seat.button("HOLD")).to_be_focused()
    seat.page.keyboard.down("Enter")
    seat.settle()
    assert seat.rounds[0]["step"] == 1
