"""A game that ships no table, on a platform that was started without `--dev`."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.seat import Seat
from tests.support.platform import only_tables, running_platform

ROOT = Path(__file__).parents[2]
HILO = ROOT / "examples" / "hilo"
CONFIG = f"""
{only_tables("classic")}
[tables.classic]
title = "<i>Classic</i> & \\"Co\\""
"""


@pytest.fixture(scope="module")
def with_hilo(browser, tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    record = site / "upcard_hilo-1.0.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: upcard-hilo\nVersion: 1.0.0\n")
    (record / "entry_points.txt").write_text("[upcard.games]\nhilo = upcard_hilo.game:HiLo\n")
    env = {"PYTHONPATH": os.pathsep.join([str(site), str(HILO)])}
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

    def without_scripts(route):
        tables = route.fetch().json()["items"]
        route.fulfill(json={"items": [{**table, "script": None} for table in tables]})

    seat.button("Start").wait_for()
    seat.page.route("**/v1/tables", without_scripts)
    seat.page.reload()
    seat.decks.append("KS 5H 6D")
    seat.press("Start")
    seat.page.get_by_label("Cells").fill("0, 1 2")
    seat.press("Claim")
    expect(seat.detail).to_have_text("Hand claimed")
    assert seat.rounds[0]["view"]["found"] == [[0, 1, 2]]


def test_the_table_in_the_manual_plays_hilo(open_page, with_hilo):
    manual = (ROOT / "docs" / "browser-client.md").read_text()
    source = manual.split("```js\n")[1].split("```")[0]
    tables = with_hilo.client().get("/v1/tables").ok["items"]
    with_script = {"items": [{**table, "script": "/games/hilo/table.js"} for table in tables]}
    seat = Seat(open_page, with_hilo.url, with_hilo.player(), "hilo")
    seat.button("Deal").wait_for()
    seat.page.route("**/v1/tables", lambda route: route.fulfill(json=with_script))
    seat.page.route(
        "**/table.js", lambda route: route.fulfill(body=source, content_type="text/javascript")
    )
    seat.page.reload()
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
