import pytest
from playwright.sync_api import expect

LOSS = "TS TH 7D 9C"
WIN_AFTER_A_DRAW = "8S TH 8D 7C 2H"


def start(seat, decks, **settings):
    seat.decks += decks
    seat.stake_ten()
    seat.press("Autoplay")
    for label, value in settings.items():
        control = seat.dialog.get_by_label(label.replace("_", " "))
        (control.select_option if label.startswith("after") else control.fill)(value)
    seat.press("Start at a stake of 10")


def test_autoplay_steps_the_stake_stops_short_of_its_loss_limit_and_restores_it(sit):
    seat = sit()
    decks = [LOSS, WIN_AFTER_A_DRAW, LOSS, LOSS, LOSS]
    start(seat, decks, stop_once_lost="30", after_a_loss="double", after_a_win="reset")
    expect(seat.message).to_have_text("Autoplay reached its loss limit")
    expect(seat.detail).to_have_text("4 rounds · Net −20 · A stake of 40 could pass it")  # noqa: RUF001
    assert [round["staked"] for round in reversed(seat.rounds)] == [1000, 2000, 1000, 2000]
    expect(seat.page.locator("#stake")).to_have_text("10")
    seat.expect_balance(980)


def test_autoplay_stops_at_its_win_limit_or_after_its_rounds(sit):
    seat = sit("strip")
    start(seat, ["TS AH QD 7C"], stop_once_won="10")
    expect(seat.message).to_have_text("Autoplay reached its win limit")
    start(seat, [LOSS, LOSS], rounds="2")
    expect(seat.message).to_have_text("Autoplay finished")
    assert [round["staked"] for round in seat.rounds] == [1000] * 3
    seat.expect_balance(990)


def test_the_panel_shows_what_each_total_returns(sit):
    seat = sit()
    seat.press("Autoplay")
    expect(seat.page.locator("#autoplay-return strong")).to_have_text("94.3%")
    seat.page.get_by_label("Stick on").select_option("20")
    expect(seat.page.locator("#autoplay-return strong")).to_have_text("66.3%")


def test_stopping_in_a_round_hands_the_turn_back(sit):
    seat = sit()
    move = hold_a_move(seat)
    seat.press("Stop autoplay")
    move.continue_()
    expect(seat.button("HIT")).to_be_enabled()
    expect(seat.message).to_have_text("you have 9")
    assert [round["step"] for round in seat.rounds] == [2]


def hold_a_move(seat):
    """Starts autoplay on a hand that needs several cards, and holds its first move back."""
    held = []
    seat.page.route("**/actions*", lambda route: held.append(route), times=1)
    start(seat, ["2S TH 3D 7C 4H"])
    return seat.until(lambda: held)[0]


def test_autoplay_does_not_play_on_behind_the_quit_dialog(sit):
    seat = sit()
    move = hold_a_move(seat)
    seat.press("Quit")
    move.continue_()
    expect(seat.detail).to_have_text("dealer shows 10 · autoplay stopped")
    assert [round["step"] for round in seat.rounds] == [2]


def test_the_site_can_stop_autoplay(sit):
    seat = sit()
    move = hold_a_move(seat)
    command = "(site) => site.commands.dispatchEvent(new Event('stop_autoplay'))"
    seat.page.evaluate(f"import('/web/client/site.js').then({command})")
    move.continue_()
    expect(seat.button("HIT")).to_be_enabled()
    assert [round["step"] for round in seat.rounds] == [2]


@pytest.mark.parametrize("presses_stop", [False, True])
def test_a_deal_that_was_cut_off_is_not_staked_when_the_connection_is_back(sit, presses_stop):
    seat = sit(failures=["ERR_"])
    held = []
    seat.page.route("**/v1/rounds", lambda route: held.append(route))
    start(seat, [])
    seat.until(lambda: held)
    seat.press(*["Stop autoplay"] * presses_stop)
    held.pop().abort()
    if not presses_stop:
        seat.until(lambda: held).pop().abort()
    seat.page.unroute("**/v1/rounds")
    expect(seat.message).to_have_text("Autoplay stopped")
    expect(seat.button("Deal")).to_be_enabled()
    assert seat.rounds == []
    seat.expect_balance(1000)


def test_a_profile_takes_away_autoplay_or_its_stake_steps(sit):
    def forbid(switch):
        def restrict(route):
            me = route.fetch().json()
            route.fulfill(json=me | {"profile": me["profile"] | {switch: False}})

        seat.page.route("**/v1/me", restrict)
        seat.page.reload()
        expect(seat.button("Deal")).to_be_enabled()

    seat = sit()
    start(seat, [LOSS], rounds="1", after_a_loss="double")
    expect(seat.message).to_have_text("Autoplay finished")
    forbid("stake_steps")
    seat.press("Autoplay")
    expect(seat.dialog.get_by_label("After a")).to_have_count(0)
    seat.page.keyboard.press("Escape")
    start(seat, [LOSS, LOSS], rounds="2")
    expect(seat.detail).to_contain_text("2 rounds")
    assert [round["staked"] for round in seat.rounds] == [1000] * 3
    forbid("autoplay")
    expect(seat.button("Autoplay")).to_have_count(0)
