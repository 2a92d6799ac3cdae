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


def test_autoplay_steps_the_stake_and_stops_at_its_loss_limit(sit):
    seat = sit()
    decks = [LOSS, WIN_AFTER_A_DRAW, LOSS, LOSS, LOSS]
    start(seat, decks, stop_once_lost="20", after_a_loss="double", after_a_win="reset")
    expect(seat.message).to_have_text("Autoplay reached its loss limit")
    expect(seat.detail).to_have_text("4 rounds · Net −20")  # noqa: RUF001
    assert [round["staked"] for round in reversed(seat.rounds)] == [1000, 2000, 1000, 2000]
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
    held = []
    seat.page.route("**/actions*", lambda route: held.append(route), times=1)
    start(seat, ["2S TH 3D 7C 4H"])
    seat.until(lambda: held)
    seat.press("Stop autoplay")
    held[0].continue_()
    expect(seat.button("HIT")).to_be_enabled()
    expect(seat.message).to_have_text("you have 9")
    assert [round["step"] for round in seat.rounds] == [2]
