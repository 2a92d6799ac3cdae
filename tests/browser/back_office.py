"""The back office, as a member of staff uses it."""

import csv
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psycopg
from playwright.sync_api import expect

from tests.support.http import Client

# Unless a test sets their time, presses are too far apart to be taken for a double click.
UNHURRIED = """{
  let ms = 0;
  const get = () => window.pressMs ?? (ms += 1000);
  Object.defineProperty(Event.prototype, "timeStamp", { get });
}"""


class Office:
    def __init__(self, page):
        self.page = page
        page.add_init_script(UNHURRIED)
        page.evaluate(UNHURRIED)

    def offer_key(self, key):
        self.page.get_by_label("Operator or analyst key").fill(key)
        self.page.keyboard.press("Enter")

    def sign_in(self, key):
        self.offer_key(key)
        expect(self.page.get_by_role("navigation")).to_be_visible()
        expect(self.page.locator("[aria-busy]")).to_have_count(0)
        return self

    def expect_section(self, title):
        """Waits until all of it has been read, with no error."""
        expect(self.page.get_by_role("heading", level=1)).to_have_text(title)
        expect(self.page.locator("[aria-busy]")).to_have_count(0)
        expect(self.page.get_by_role("alert")).to_have_count(0)

    def choose(self, title):
        self.page.get_by_role("navigation").get_by_role("link", name=title, exact=True).click()
        self.expect_section(title)

    def visit(self, place):
        self.page.evaluate("(place) => (location.hash = `#/${place}`)", place)

    def find(self, text):
        self.page.get_by_label("Find a player").fill(text)
        self.page.keyboard.press("Enter")

    def panel(self, title):
        heading = self.page.get_by_role("heading", name=title, exact=True)
        return self.page.locator("section.panel").filter(has=heading)

    def rows(self, name):
        return self.page.get_by_role("table", name=name, exact=True).locator("tbody tr")

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def double_click(self, name, until):
        """At its worst: the second click comes once `until` is shown, and misses any dialog."""
        self.page.evaluate("window.pressMs = new Event('').timeStamp")
        self.press(name)
        expect(until).to_be_visible()
        self.page.mouse.click(1, 1)
        self.page.evaluate("delete window.pressMs")

    def fill(self, within, **by_label):
        for label, text in by_label.items():
            within.get_by_label(label).fill(text)

    def ask(self, opener, verb, reason="A test", **by_label):
        """Fills in a control's dialog and sends it."""
        self.press(opener)
        dialog = self.page.get_by_role("dialog")
        self.fill(dialog, **by_label, Reason=reason)
        self.press(verb, dialog)
        return dialog

    def control(self, opener, verb, **more):
        expect(self.ask(opener, verb, **more)).to_have_count(0)

    def save(self, name):
        """The text of the file that a button saves."""
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path().read_text("utf-8-sig")


def enter_office(open_page, platform, place="", role="operator", **options):
    page = open_page(f"{platform.url}/admin#/{place}", **options)
    return Office(page).sign_in(platform.keys[role])


@contextmanager
def planted(platform, change, undoing):
    with psycopg.connect(platform.info["database_url"], autocommit=True) as connection:
        connection.execute(change)
        try:
            yield
        finally:
            connection.execute(undoing)


class Proxy(ThreadingHTTPServer):
    """Stands before a game service. `faults` says what befalls the next requests for a path."""

    request_queue_size = 64

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target, self.faults = target, {}
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()


class _Relay(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = (self.server.faults.get(self.path) or [None]).pop(0)
        if fault == "lose request":
            return
        reply = Client(self.server.target).request(
            self.command, self.path, body, dict(self.headers)
        )
        if fault == 502:
            self.send_error(502)
        elif fault != "lose reply":
            self.send_response_only(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(reply.data)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *_):
        pass


def csv_rows(text):
    return list(csv.DictReader(text.splitlines()))
