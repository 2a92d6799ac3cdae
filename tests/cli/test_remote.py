"""How commands find a platform, and when they send a request again."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from typer.testing import CliRunner

from upcard.errors import BadInput
from upcard_cli import admin, main, remote
from upcard_cli.lab.simulations import Simulations
from upcard_cli.launcher import parts

DROPPED = None


class Scripted(BaseHTTPRequestHandler):
    def answer(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.keys.append(self.headers["Idempotency-Key"])
        status = self.server.script.pop(0) if self.server.script else 200
        if status is not DROPPED:
            self.send_response(status)
            self.send_header("Retry-After", self.server.retry_after)
            self.end_headers()
            reply = json.dumps(self.server.reply) if status == 200 else "<h1>A proxy</h1>"
            self.wfile.write(reply.encode())

    do_GET = do_POST = answer


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.script, server.keys, server.pauses, server.retry_after = [], [], [], "3"
        server.url, server.reply = parts.url_of(server.server_port), {"id": "made"}
        monkeypatch.setattr(remote.time, "sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def run_admin(server, *arguments):
    elsewhere = {"UPCARD_URL": f"{server.url}/", "UPCARD_KEY": "an-operator"}
    words = list(map(str, arguments))
    return CliRunner().invoke(admin.app, words, env=elsewhere, catch_exceptions=False).stdout


def test_a_job_is_sent_again_under_one_key_until_it_is_answered(server, monkeypatch):
    monkeypatch.setenv("UPCARD_KEY", "an-analyst")
    simulations = Simulations(None, server.url)
    server.script, server.keys = [502, DROPPED, 429, 503, 504], []
    assert simulations.submit({"table": "classic"}) == {"id": "made"}
    assert server.keys[0] is not None
    assert server.keys == server.keys[:1] * 6
    assert server.pauses == [3, 1, 3, 3, 3]


@pytest.mark.parametrize(("fault", "said"), [(502, "HTTP 502"), (DROPPED, "may have been carried")])
def test_a_post_whose_outcome_is_unknown_is_repeated_only_if_that_is_safe(server, fault, said):
    server.script = [429, fault, fault]
    with pytest.raises(BadInput, match=said):
        remote.Remote(server.url).call("POST", "/v1/demo/players")
    assert server.script == [fault]
    assert remote.Remote(server.url).call("POST", "/v1/moves", repeatable=True)


def test_a_long_wait_is_not_begun(server):
    server.script, server.retry_after = [429], "3600"
    with pytest.raises(remote.Refused):
        remote.Remote(server.url).call("GET", "/v1/tables")
    assert server.pauses == []


@pytest.mark.parametrize(
    ("path", "key", "said"),
    [("", None, "No answer from"), ("/é", None, "ASCII"), ("", "a\nb", "one line")],
)
def test_a_wrong_address_or_key_fails_at_once(server, path, key, said):
    with pytest.raises(BadInput, match=said):
        remote.Remote(parts.url_of(parts.free_ports(1)[0]) + path, key).call("GET", "/v1/tables")
    assert server.pauses == []


@pytest.mark.parametrize("url", [None, "https://games.example/#token=t"])
def test_a_tokens_link_is_the_public_one_or_else_leads_to_the_address_called(server, url):
    server.reply = {"token": "t", "url": url}
    link = url or f"{server.url}/#token=t"
    assert json.loads(run_admin(server, "token", "ann")) == {"token": "t", "link": link}


def test_a_cursor_that_was_typed_reaches_the_file_though_nothing_follows_it(server, tmp_path):
    server.reply = {"items": [], "next": "7-a"}
    run_admin(server, "feed", "--after", "7-a", "--cursor-file", tmp_path / "cursor")
    assert (tmp_path / "cursor").read_text() == "7-a"


def test_lifting_an_exclusion_on_a_later_day_does_not_lift_it_now(server):
    with pytest.raises(BadInput, match="--until alone"):
        run_admin(server, "exclude", "ann", "--lift", "--until", "2099-01-01", "--reason", "r")
    assert server.keys == []


@pytest.mark.parametrize("folder", [".", "~nobodys-home"])
def test_any_data_directory_outranks_a_url(server, tmp_path, monkeypatch, folder):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BadInput, match="No platform is running"):
        run_admin(server, "deposit", "ann", 5, "--reason", "r", "--data-dir", folder)


@pytest.mark.parametrize("content", [{}, [], {"urls": {}, "keys": {}}, {"urls": 1}, b"\xff", b""])
def test_a_damaged_platform_file_is_named_and_exits_2(tmp_path, monkeypatch, capsys, content):
    raw = content if isinstance(content, bytes) else json.dumps(content).encode()
    (tmp_path / "platform.json").write_bytes(raw)
    monkeypatch.setattr("sys.argv", ["upcard", "reconcile", "--data-dir", str(tmp_path)])
    with pytest.raises(SystemExit, match="2"):
        main.main()
    assert capsys.readouterr().err.startswith(f"Error: Cannot read {tmp_path}/platform.json")


def test_a_crash_does_not_exit_as_a_failed_check_does(monkeypatch, capsys):
    monkeypatch.setattr(remote, "find", lambda *_, **__: 1 / 0)
    monkeypatch.setattr("sys.argv", ["upcard", "reconcile"])
    with pytest.raises(SystemExit, match="2"):
        main.main()
    assert "ZeroDivisionError" in capsys.readouterr().err
