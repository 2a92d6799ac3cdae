"""The lobby, options, the keyboard, screen readers and the developer menu."""

from playwright.sync_api import expect

from tests.browser.seat import DESKTOP, PHONE, cards


def test_the_lobby_describes_each_table_and_signs_nobody_up(open_page, platform, axe):
    page = open_page(platform.url)
    tables = platform.client().get("/v1/tables").ok["items"]
    expect(page.locator(".tile h3")).to_have_text([table["title"] for table in tables])
    classic = page.locator("[data-table=classic]")
    classic.get_by_text("Rules").click()
    for words in ("by Upcard", "1 to 500", "98.56%", "Computed exactly", "No doubling."):
        expect(classic.get_by_text(words)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert page.evaluate("localStorage['upcard.demo']") is None
    assert axe(page) == []


def test_an_operators_link_plays_that_account_in_its_currency(open_page, platform):
    player = platform.player(balance=123_450, currency="EUR")
    page = open_page(f"{platform.url}/#token={player.token}")
    expect(page.locator("#balance")).to_have_text("1,234.50 EUR")
    expect(page.locator("[data-table=classic]")).to_have_count(0)
    page.goto(f"{platform.url}/#/tables/classic")
    expect(page.locator(".hint")).to_have_text("This table is not played in EUR.")
    assert player.token not in page.url


def test_options_persist_and_a_symbol_of_markup_shows_as_text(sit):
    seat = sit()
    symbols = seat.page.locator(".bj-deck .card-symbol")
    expect(symbols).to_have_text(["?"] * 4)
    seat.press("Options")
    seat.page.get_by_label("Symbol").fill("<b>old")
    seat.page.get_by_label("Colour").fill("#102030")
    seat.page.get_by_label("Your seed").fill("lucky")
    seat.page.get_by_role("switch", name="Turbo").check()
    expect(symbols).to_have_text(["<b>"] * 4)
    seat.page.reload()
    expect(symbols).to_have_text(["<b>"] * 4)
    expect(seat.page.locator(".card b")).to_have_count(0)
    expect(seat.page.locator(".card-back").first).to_have_css("background-color", "rgb(16, 32, 48)")
    expect(seat.button("Turbo")).to_have_attribute("aria-pressed", "true")
    seat.deal("AS 9H KD 7C")
    seat.result()
    assert seat.rounds[0]["fairness"]["client_seed"] == "lucky"


def test_the_chips_make_up_any_minimum_in_any_currency(open_page, platform):
    cases = [
        # Decimals, the minimums and the maximum; then the chips.
        ([2, [100], 50_000], ["1", "5", "25", "100", "500"]),
        ([2, [3000], 4000], ["5", "25"]),
        ([2, [2500, 250], 2500], ["0.25", "1", "5", "25"]),
        ([2, [10], 100], ["0.05", "0.25", "1"]),
        ([0, [0], 5], ["1", "5"]),
        ([8, [10_000], 500_000], ["0.0001", "0.0005", "0.0025"]),
    ]
    chips = """async ([decimals, minimums, maximum]) => {
      const { chipsFor } = await import("/web/kit/chips.js");
      const { createMoney } = await import("/web/kit/money.js");
      const money = createMoney({ currencies: { X: { decimals } } }, "X");
      return chipsFor(minimums, maximum, money).map(({ value }) => money.brief(value));
    }"""
    page = open_page(platform.url)
    for table, wanted in cases:
        assert page.evaluate(chips, table) == wanted


def test_a_round_is_played_by_keyboard_alone_and_announced(sit):
    seat = sit()
    keyboard = seat.page.keyboard
    seat.decks.append("8S 9H 8D 8C 2S TD 9S")
    expect(seat.button("Deal")).to_be_focused()
    keyboard.press("2")
    keyboard.press("Enter")
    expect(seat.button("HOLD")).to_be_focused()
    keyboard.press("p")
    expect(seat.message).to_have_text("you have 10")
    keyboard.press("Tab")
    expect(seat.button("HIT")).to_be_focused()
    keyboard.press("Space")
    status = seat.page.get_by_role("status").filter(has=seat.message)
    expect(status).to_have_text("you have 19 dealer shows 9 · hand 1 of 2")
    expect(seat.button("HIT")).to_be_focused()
    keyboard.press("s")
    expect(seat.message).to_have_text("you have 18")
    expect(seat.button("HOLD")).to_be_focused()
    keyboard.press("Enter")
    assert seat.result()["message"] == "You win 24"
    expect(seat.button("Deal")).to_be_focused()


def test_reduced_motion_stills_the_table(sit):
    seat = sit(reduced_motion="no-preference")
    seat.deal("TS 9H 6D 7C")
    seat.wait_for_turn()
    expect(seat.button("HIT")).to_have_css("animation-duration", "1s")
    card = seat.page.locator(".bj-hand .card").first
    expect(card).to_have_css("transition-duration", "0.3s, 0.3s, 0.3s")
    seat.page.emulate_media(reduced_motion="reduce")
    expect(seat.button("HIT")).to_have_css("animation-name", "none")
    expect(card).to_have_css("transition-duration", "0s")


def test_axe_finds_nothing_serious_at_the_blackjack_table_or_in_its_dialogs(sit, axe):
    seat = sit("strip", size=DESKTOP)
    seat.deal("8S 9H 8D 8C 7S 3D KD")
    seat.press("SPLIT", "HIT")
    expect(seat.message).to_have_text("you have 11")
    assert axe(seat.page) == []
    seat.press("HOLD")
    seat.result()
    assert axe(seat.page) == []
    for buttons, sign in (
        (["Options"], "Card back"),
        (["Autoplay"], "Stick on"),
        (["Rules", "Deck"], "dimmed"),
        (["History"], "Replay"),
        (["History", "Check"], "Commitment"),
    ):
        seat.press(*buttons)
        expect(seat.dialog).to_contain_text(sign)
        assert axe(seat.page) == []
        for _ in buttons:
            seat.page.keyboard.press("Escape")
    seat.page.get_by_role("link", name="Staked 20").click()
    seat.page.get_by_role("slider").press("End")
    assert axe(seat.page) == []


def test_axe_finds_nothing_serious_at_the_grid(sit, axe):
    seat = sit("grid21")
    seat.press("Start")
    seat.page.locator("[data-cell='5']").click()
    assert axe(seat.page) == []
    seat.press("End grid", "Give it up")
    expect(seat.page.get_by_text("Missed:")).to_be_visible()
    assert axe(seat.page) == []


def test_the_developer_menu_forces_two_aces_and_a_pair_with_one_box_or_several(sit):
    seat = sit("grand")
    seat.press("Developer")
    expect(seat.dialog).to_contain_text("Place a bet first.")
    seat.press("Close")
    for boxes, label, ranks in (
        (["Box 2"], "two aces", "A"),
        (["Box 1", "Box 3"], "a random pair", "A23456789TJQK"),
    ):
        seat.press(*boxes, "Developer", f"Force {label}")
        seat.wait_for_turn()
        seat.press(*["NO INSURANCE"] * seat.button("NO INSURANCE").count())
        expect(seat.button("SPLIT")).to_be_enabled()
        first, second = cards(seat.now)[0].split()
        assert first[0] == second[0] in ranks
        assert seat.rounds[0]["forced"]
        seat.press("Quit", "Quit the round")
        seat.result()


def test_the_developer_menu_simulates_a_million_rounds(sit):
    seat = sit()
    seat.press("Developer", "Simulate 1,000,000 rounds")
    figures = seat.page.locator("#simulation dd")
    expect(figures.nth(3)).to_have_text("1,000,000", timeout=240_000)
    simulated, _, advertised = figures.all_inner_texts()[:3]
    # Six standard errors.
    assert abs(float(simulated.rstrip("%")) - float(advertised.rstrip("%"))) < 0.65


def test_a_browser_that_is_too_old_is_told_so(open_page, platform):
    page = open_page(platform.url, script="delete Intl.Segmenter")
    for path in ("/", "/admin"):
        page.goto(platform.url + path)
        expect(page.get_by_text("This browser is too old")).to_be_visible()
