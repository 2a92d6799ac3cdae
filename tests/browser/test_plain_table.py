"""A game that ships no table, on a platform that was started without `--dev`."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.examples import with_example_games
from tests.browser.seat import MOVES, SIZES, Seat
from tests.browser.test_layout import check_apart, measure
from tests.support.platform import only_tables, running_platform

ROOT = Path(__file__).parents[2]
CONFIG = f"""
{only_tables("classic")}
[tables.classic]
title = "<i>Classic</i> & \\"Co\\""
"""


@pytest.fixture(scope="module")
def with_hilo(browser, tmp_path_factory):
    env = with_example_games(tmp_path_factory.mktemp("site"))
    with running_platform(dev=False, config=CONFIG, env=env) as running:
        yield running


def test_hilo_is_played_on_the_plain_table(open_page, with_hilo, axe):
    seat = Seat(open_page, with_hilo.url, with_hilo.player(), "hilo")
    seat.stake_ten()
    seat.press("Deal")
    moves = seat.page.locator(".plain-moves button")
    expect(moves.first).to_be_enabled()
    (round,) = seat.rounds
    expect(moves).to_have_text([offer["action"].title() for offer in round["actions"]])
    expect(seat.page.locator(".plain .card")).to_have_attribute(
        "data-card", round["view"]["showing"]
    )
    expect(seat.page.locator(".plain dd").nth(1)).to_have_text("10")
    assert axe(seat.page) == []
    moves.first.click()
    seat.button("Collect").or_(seat.button("Deal")).wait_for()
    if seat.rounds[0]["status"] == "open":
        seat.press("Collect")
    expect(seat.button("Deal")).to_be_enabled()
    expect(seat.detail).to_contain_text("Net")
    shown = seat.page.inner_text("#balance").replace(",", "")
    assert float(shown) == seat.player.balance / 100 == (99_000 + seat.rounds[0]["payout"]) / 100


def test_the_plain_table_makes_a_form_for_an_actions_arguments(sit):
    seat = sit("grid21")
    seat.change_tables(script=None)
    seat.decks.append("KS 5H 6D")
    seat.press("Start")
    seat.page.get_by_label("Cells").fill("0, 1 2")
    seat.press("Claim")
    expect(seat.detail).to_have_text("Hand claimed")
    assert seat.rounds[0]["view"]["found"] == [[0, 1, 2]]


def test_baccarat_takes_chips_on_spots_with_undo_clear_and_rebet(open_page, with_hilo, axe):
    seat = Seat(open_page, with_hilo.url, with_hilo.player(), "baccarat")
    amounts, hint = seat.page.locator(".spot-amount"), seat.page.locator(".hint")
    expect(hint).to_have_text("Choose a chip, then tap a spot.")
    expect(seat.button("Deal")).to_be_disabled()
    seat.press("Chip of 500", "Banker", "Banker")
    expect(hint).to_have_text("Banker takes at most 500.")
    seat.press("Undo", "Chip of 25", "Banker", "Banker", "Clear")
    expect(amounts).to_have_text(["", "", ""])
    seat.press("Undo")
    seat.page.keyboard.press("1")
    seat.button("Tie").press("Enter")
    expect(amounts).to_have_text(["", "50", "1"])
    seat.double_tap("Deal")

    (round,) = seat.rounds
    assert round["bets"] == {"banker": 5000, "tie": 100}
    results = {"player": ["−50", "−1"], "banker": ["+47.50", "−1"], "tie": ["Push", "+8"]}  # noqa: RUF001
    expect(seat.page.locator(".spot-result")).to_have_text(results[round["view"]["winner"]])
    totals = [str(round["view"][f"{side}_total"]) for side in ("player", "banker")]
    assert sorted(seat.page.locator(".plain-total").all_inner_texts()) == sorted(totals)
    assert axe(seat.page) == []
    for size in SIZES:
        seen = measure(seat, size)
        check_apart([[box] for box in seen["plain"]], seen, size)

    seat.page.reload()
    seat.press("Clear", "Rebet")
    expect(amounts).to_have_text(["", "50", "1"])
    seat.press("Rules")
    expect(seat.dialog.get_by_role("row", name="Tie")).to_contain_text("85.64%")


def test_the_plain_table_takes_money_in_major_units(sit):
    seat = sit("grid21", failures=[422])
    schema = {"properties": {"amount": {"type": "integer", "minimum": 50}}}
    seat.change_tables(script=None, actions={"claim": schema})
    seat.press("Start")
    seat.page.get_by_label("Amount (CHIP)").fill("0.57")
    with seat.page.expect_request(MOVES) as sent:
        seat.press("Claim")
    assert sent.value.post_data_json["args"] == {"amount": 57}


def test_the_table_in_the_manual_plays_hilo(open_page, with_hilo):
    manual = (ROOT / "docs" / "browser-client.md").read_text()
    source = manual.split("```js\n")[1].split("```")[0]
    seat = Seat(open_page, with_hilo.url, with_hilo.player(), "hilo")
    seat.page.route(
        "**/table.js", lambda route: route.fulfill(body=source, content_type="text/javascript")
    )
    seat.change_tables(script="/games/hilo/table.js")
    seat.press("Deal")
    expect(seat.message).to_have_text("The pot is 1")
    seat.press("Quit", "Quit the round")
    expect(seat.message).to_contain_text("Paid")


def test_the_developer_menu_is_absent_without_dev(open_page, with_hilo):
    seat = Seat(open_page, with_hilo.url, with_hilo.player(), "classic")
    tools = ["Rules", "History", "Options", "Turbo", "Autoplay", "Quit"]
    expect(seat.page.get_by_role("navigation").get_by_role("button")).to_have_text(tools)


def test_an_operators_title_stays_text_in_the_lobby_and_on_a_share_page(open_page, with_hilo):
    title = '<i>Classic</i> & "Co"'
    expect(open_page(with_hilo.url).locator("[data-table=classic] h3")).to_have_text(title)
    player = with_hilo.player()
    link = player.post(f"/v1/rounds/{player.play_one()['id']}/share").ok["url"]
    page = open_page(link)
    expect(page.get_by_role("heading")).to_contain_text(title)
    assert page.locator("meta[property='og:title']").get_attribute("content").endswith(title)
