"""The Grid 21 table."""

from playwright.sync_api import expect

from tests.browser.seat import DESKTOP, MOVES
from upcard_grid21.rules import Rules
from upcard_grid21.solver import solve

# Row by row. The aces and twos let a chain reach seven cards without reaching 21.
GRID = "KS 5H 6D QC  2S 2H 9D AS  2D 2C 3S KH  3H 3D 3C 7S"
CLICK_ALL = """hands => hands.flat().forEach((cell) =>
  document.querySelector(`[data-cell='${cell}']`).click())"""


def start(seat, deck=GRID):
    seat.decks.append(deck)
    seat.press("Start")
    expect(seat.button("Next")).to_be_enabled()


def cell(seat, number):
    return seat.page.locator(f"[data-cell='{number}']")


def click(seat, *numbers):
    for number in numbers:
        cell(seat, number).click()


def picked(seat):
    chosen = seat.page.locator(".g21-cell[aria-pressed=true]")
    return chosen.evaluate_all("all => all.map((each) => Number(each.dataset.cell))")


def test_a_level_is_played_with_a_pause_to_its_bonus_and_best_score(sit):
    seat = sit("grid21", size=DESKTOP)
    start(seat)
    hands = solve(Rules(), tuple(GRID.split()))
    claimed = hands[:24]
    points = sum(len(hand) - 1 for hand in claimed)
    assert points >= 100
    seat.page.evaluate(CLICK_ALL, claimed)
    expect(seat.page.locator("#level-points")).to_have_text(f"{points} / 100")
    expect(seat.figure("hands")).to_have_text(f"24/{len(hands)}")

    seat.press("Pause")
    expect(seat.message).to_have_text("Paused")
    expect(seat.page.locator(".g21-cell [data-card]")).to_have_count(0)
    paused = seat.rounds[0]["view"]
    assert (paused["phase"], paused["level_points"]) == ("paused", points)
    expect(seat.page.locator("#countdown")).to_have_text(str(-(-paused["remaining_ms"] // 1000)))
    seat.press("Resume")
    expect(seat.page.locator(".g21-cell [data-card]")).to_have_count(16)

    seat.press("End grid")
    missed = seat.page.locator(".g21-list button")
    expect(missed).to_have_count(len(hands) - 24)
    missed.first.hover()
    expect(seat.page.locator("[data-order]")).to_have_count(len(hands[24]))
    seat.press("Next", "Next")
    expect(seat.figure("grid")).to_have_text("3/3")
    expect(seat.page.get_by_text("Missed on the last grid")).to_be_visible()
    seat.press("End grid")
    expect(seat.message).to_have_text("Level 1 cleared")
    result = seat.rounds[0]["view"]["level_result"]
    working = f"({points - 100} over + {result['seconds_left']} s left) × 1"  # noqa: RUF001
    expect(seat.detail).to_have_text(f"Bonus: {working} = {result['bonus']}")

    seat.press("Next")
    expect(seat.figure("level")).to_have_text("2")
    seat.press("Quit", "Quit the round")
    score = points + result["bonus"]
    expect(seat.message).to_have_text(f"Game over: {score} points")
    expect(seat.figure("best")).to_have_text(str(score))

    seat.page.get_by_role("link", name=f"{score} points").click()
    seat.page.locator("#replay-step").wait_for()
    seat.press("Next")
    expect(seat.page.locator("[data-order]")).to_have_count(len(claimed[0]))


def test_picking_follows_the_rules_without_asking_the_server(sit):
    seat = sit("grid21")
    start(seat)
    click(seat, 0, 1, 15)
    assert picked(seat) == [0, 1], "a card that does not touch is not taken"
    expect(seat.message).to_have_text("Total 15")
    click(seat, 1)
    assert picked(seat) == [0], "the last card is taken back"
    click(seat, 1, 6)
    expect(seat.message).to_have_text("24 is over 21")
    assert picked(seat) == []
    click(seat, 4, 5, 8, 9, 12, 13, 14, 10)
    assert picked(seat) == [4, 5, 8, 9, 12, 13, 14], "an eighth card is not taken"
    seat.page.keyboard.press("Escape")
    click(seat, 0, 1, 2)
    expect(seat.message).to_have_text("21!")
    click(seat, 2, 1, 0)
    expect(seat.message).to_have_text("Already found")
    seat.press("End grid", "Give it up")
    expect(seat.message).to_have_text("Grid ended")
    assert seat.rounds[0]["view"]["found"] == [[0, 1, 2]]


def test_dragged_and_typed_claims_queue_with_one_in_flight(sit):
    seat = sit("grid21")
    start(seat)
    held = []
    seat.page.route(MOVES, lambda route: held.append(route))
    for key in ("Enter", "ArrowRight", "Enter", "ArrowRight", "Space"):
        seat.page.keyboard.press(key)
    for place, number in enumerate((3, 6, 9)):
        box = cell(seat, number).bounding_box()
        seat.page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=6)
        if place == 0:
            seat.page.mouse.down()
    seat.page.mouse.up()
    click(seat, 7, 11)
    expect(seat.page.locator(".g21-list .unconfirmed")).to_have_count(3)
    expect(seat.figure("score")).to_have_text("0")
    for sent in range(1, 4):
        seat.until(lambda sent=sent: len(held) >= sent)
        assert len(held) == sent
        held[-1].continue_()
    seat.until(lambda: seat.rounds[0]["step"] == 4)
    assert seat.rounds[0]["view"]["found"] == [[0, 1, 2], [3, 6, 9], [7, 11]]
    expect(seat.figure("score")).to_have_text("5")


def test_at_zero_picking_stops_until_next(sit):
    seat = sit("grid21")
    start(seat)
    seat.page.evaluate("""() => {
      const now = performance.now.bind(performance);
      performance.now = () => now() + 75_000;
    }""")
    expect(seat.page.get_by_text("Missed:")).to_be_visible()
    seat.page.evaluate(CLICK_ALL, [[0]])
    assert picked(seat) == []
    seat.press("Next")
    expect(seat.figure("grid")).to_have_text("2/3")
    click(seat, 0)
    assert picked(seat) == [0]


def face_up(page):
    return page.locator(".g21-cell [data-card]")


def test_no_second_press_throws_a_grid_away_and_a_void_clears_it(sit, platform):
    seat = sit("grid21-prize")
    seat.double_tap("Deal")
    assert (seat.rounds[0]["step"], seat.dialog.count()) == (1, 0)
    seat.double_tap("Next")
    expect(seat.dialog).to_contain_text("The level needs 100 more points")
    seat.page.keyboard.press("Enter")
    expect(seat.dialog).to_have_count(0)
    seat.press("End grid", "Give it up")
    expect(seat.message).to_have_text("Grid ended")
    seat.button("Next").press("Enter")
    expect(seat.figure("grid")).to_have_text("2/3")
    seat.page.keyboard.press("Enter")
    assert (picked(seat), seat.rounds[0]["step"]) == ([0], 3)
    seat.press("Clear")
    assert picked(seat) == []

    click(seat, 0)
    seat.press("Next")
    void = f"/v1/admin/rounds/{seat.rounds[0]['id']}/void"
    assert platform.client("game", "operator").post(void, {"reason": "A test"}).ok
    seat.poll()
    expect(seat.message).to_have_text("Round cancelled")
    expect(seat.dialog).to_have_count(0)
    assert picked(seat) == []


def test_hands_made_in_a_cut_outlast_a_reload_and_one_too_late_is_owned_up_to(sit):
    seat = sit("grid21", failures=["ERR_FAILED", 409])
    start(seat)
    with seat.offline():
        click(seat, 0, 1, 2, 7, 11)
        expect(seat.page.get_by_text("2 unconfirmed")).to_be_visible()
        expect(seat.figure("score")).to_have_text("0")
        seat.page.reload()
    expect(seat.figure("score")).to_have_text("3")
    expect(seat.dialog).to_contain_text("The clock is running")
    seat.press("Continue")
    with seat.offline():
        click(seat, 3, 6, 9)
        seat.expect_reconnecting()
        assert seat.player.act(seat.rounds[0], "end").ok
    lost = seat.page.get_by_text("1 hand did not count: Q·9·2")
    expect(lost).to_be_visible()
    seat.press("Next")
    expect(seat.figure("grid")).to_have_text("2/3")
    seat.page.reload()
    expect(lost).to_be_visible()


def test_after_a_lost_reply_or_a_sleep_the_clock_is_the_servers(sit):
    seat = sit("grid21", failures=["ERR_FAILED"])
    start(seat)

    def forty_nine_seconds_on(route):
        round = route.fetch().json()
        route.fulfill(json={**round, "view": {**round["view"], "remaining_ms": 26_000}})

    seat.page.route(f"**/v1/rounds/{seat.rounds[0]['id']}*", forty_nine_seconds_on)
    seat.lose_reply()
    seat.press("Next", "Give it up")
    expect(seat.figure("grid")).to_have_text("2/3")
    assert int(seat.page.inner_text("#countdown")) <= 26

    def out_of_time(route):
        (round,) = route.fetch().json()["items"]
        route.fulfill(json={"items": [{**round, "view": {**round["view"], "remaining_ms": 0}}]})

    seat.page.route("**/v1/rounds?*", out_of_time)
    seat.poll()
    expect(seat.page.get_by_text("Missed:")).to_be_visible(timeout=15_000)


def test_no_screen_shows_the_cards_while_the_clock_is_stopped(sit, platform):
    seat = sit("grid21", failures=["ERR_FAILED"])
    start(seat)
    seat.press("Rules")
    expect(seat.dialog).to_contain_text("The clock is running")
    seat.press("How to play")
    expect(seat.dialog).to_contain_text("Escape clears")
    seat.press("Close")
    with seat.offline():
        seat.press("Pause")
        expect(face_up(seat.page)).to_have_count(0)
    seat.press("Resume")
    second = seat.page.context.new_page()
    second.goto(f"{platform.url}/#token={seat.player.token}&table=grid21")
    expect(face_up(second)).to_have_count(16)
    seat.press("Pause")
    expect(face_up(second)).to_have_count(0, timeout=8000)
    seat.page.goto(f"{platform.url}/#/rounds/{seat.rounds[0]['id']}")
    expect(seat.dialog).to_contain_text("Game in progress")
    expect(seat.dialog).not_to_contain_text("The clock is running")
    expect(face_up(seat.page)).to_have_count(0)


def test_quitting_says_what_it_pays_and_what_it_would_forfeit(sit, platform):
    player = platform.player()
    round = player.start("grid21-prize").ok
    while round["view"]["level"] < 2 or round["view"]["grid_number"] < 3 or is_short(round):
        view = round["view"]
        hands = solve(Rules(), tuple(view["grid"]))[len(view["found"]) :]
        if hands and is_short(round):
            round = player.act(round, "claim", cells=hands[0]).ok
        else:
            round = player.act(round, "next").ok
        if round["status"] != "open":
            round = player.start("grid21-prize").ok
    seat = sit("grid21-prize", player)
    seat.press("Continue", "Quit")
    expect(seat.dialog).to_contain_text("It pays no prize. Level 2 has its points")
    expect(seat.dialog).to_contain_text("Press End grid first to clear it, for a prize of 10.")
    seat.press("Keep playing", "End grid")
    expect(seat.figure("prize")).to_have_text("10")
    seat.press("Quit")
    expect(seat.dialog).to_contain_text("2 levels cleared. It pays 10.")
    seat.press("Quit the round")
    expect(seat.detail).to_contain_text("Prize 10")
    seat.press("History")
    row = seat.dialog.locator(".past-round").first
    expect(row).to_contain_text(f"Staked 10 · {seat.rounds[0]['score']:,} points")
    expect(row).to_contain_text("Stake back")


def is_short(round):
    return round["view"]["level_points"] < 100
