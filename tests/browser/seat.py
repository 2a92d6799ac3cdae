"""A player at a table in the browser, who can also ask the API what really happened."""

import json
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from tests.support.http import eventually

PHONE = {"width": 390, "height": 844}
PHONE_ON_ITS_SIDE = {"width": 844, "height": 390}
DESKTOP = {"width": 1440, "height": 900}
SMALL = [{"width": w, "height": h} for w, h in ((375, 553), (320, 568), (844, 340), (900, 600))]
"""Short phones, with the browser's own bars showing, and a frame in an operator's page."""
SIZES = (PHONE, PHONE_ON_ITS_SIDE, DESKTOP, *SMALL)
MOVES = "**/actions*"

CAMERA = (Path(__file__).parent / "camera.js").read_text()


class Seat:
    def __init__(self, open_page, url, player, table, **options):
        self.player = player
        self.decks = []
        """Each forces one of the coming deals."""
        link = f"{url}/#token={player.token}&table={table}"
        self.page = open_page(link, script=CAMERA, **options)
        self.page.route("**/v1/rounds", lambda route: route.continue_(**self.forcing(route)))
        self.message = self.page.locator("#message")
        self.detail = self.page.locator("#detail")
        self.dialog = self.page.get_by_role("dialog").last

    def forcing(self, route):
        if route.request.method != "POST" or not self.decks:
            return {}
        body = {**route.request.post_data_json, "deck": self.decks.pop(0).split()}
        return {"post_data": json.dumps(body)}

    def button(self, name, exact=False):
        return self.page.get_by_role("button", name=name, exact=exact)

    def press(self, *names):
        """Waits for each button to be there and enabled, as a player does."""
        for name in names:
            self.button(name).first.click()

    def settle(self):
        """Waits until the table has nothing on its way and nothing left to draw."""
        self.page.locator(".moves[aria-busy=false]").wait_for(state="attached")

    def double_tap(self, name, gap_ms=280):
        """At its worst: by the second tap, all that the first one did is on the screen."""
        target = self.button(name).last
        target.click(trial=True)
        box = target.bounding_box()
        self.page.evaluate("window.pressMs = new Event('').timeStamp")
        for _ in range(2):
            self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            self.settle()
            self.page.evaluate(f"window.pressMs += {gap_ms}")
        self.page.evaluate("delete window.pressMs")

    def poll(self):
        """Lets the screen refresh itself, as it does every ten seconds."""
        self.page.evaluate("passTenSeconds()")

    @contextmanager
    def offline(self):
        """The test must expect the failure `ERR_FAILED`, as with `lose_reply`."""

        def refuse(route):
            route.abort()

        self.page.route("**/v1/**", refuse)
        yield
        self.page.unroute("**/v1/**", refuse)

    def expect_reconnecting(self):
        expect(self.page.locator("#connection")).to_have_text("Reconnecting…")

    def lose_reply(self, pattern=MOVES, times=1):
        """The server acts on the next such request, and the page never hears."""

        def drop(route):
            route.fetch(**(self.forcing(route) if route.request.url.endswith("rounds") else {}))
            route.abort()

        self.page.route(pattern, drop, times=times)

    def change_tables(self, **changed):
        """Reloads the page, and from then on lists every table with these fields."""

        def list_changed(route):
            route.fulfill(json={"items": [it | changed for it in route.fetch().json()["items"]]})

        self.settle()
        self.page.route("**/v1/tables", list_changed)
        self.page.reload()

    def go_to(self, table):
        """Far quicker than a new seat."""
        leave = "(stage, id) => { stage.remove(); location.hash = `#/tables/${id}`; }"
        self.page.locator(".stage").evaluate(leave, table)

    def stake_ten(self):
        self.press("Clear")
        self.button("Add 5", exact=True).dblclick()

    def deal(self, deck):
        """Deals for ten chips."""
        self.decks.append(deck)
        self.stake_ten()
        self.press("Deal")

    def wait_for_turn(self):
        self.page.locator(".bj-moves.ready").wait_for()

    def result(self):
        """Waits for a blackjack table to clear, and returns the last frame before it did."""
        expect(self.detail).to_contain_text("Last round")
        film = self.film
        return next(frame for frame in reversed(film) if any(cards(frame)))

    def figure(self, name):
        return self.page.locator(f"[data-figure={name}]")

    def expect_balance(self, chips):
        """On the screen and in the wallet."""
        expect(self.page.locator("#balance")).to_have_text(f"{chips:,}")
        assert self.player.balance == 100 * chips

    def until(self, read):
        """Like `eventually`, but lets Playwright handle the page's requests meanwhile."""
        return eventually(lambda: self.page.wait_for_timeout(1) or read())

    @property
    def film(self):
        return [frame for frame in self.page.evaluate("film") if frame["message"]]

    @property
    def now(self):
        return self.film[-1]

    @property
    def rounds(self):
        return self.player.get("/v1/rounds").ok["items"]


def cards(frame):
    return [hand["cards"] for hand in frame["hands"]]
