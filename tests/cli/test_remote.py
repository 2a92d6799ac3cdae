"""How commands find a platform, and when they send a request again."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from upcard.errors import BadInput
from upcard_cli import main, remote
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
            self.wfile.write(b'{"id": "made"}' if status == 200 else b"<h1>A proxy</h1>")

    do_GET = do_POST = answer


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.script, server.keys, server.pauses, server.retry_after = [], [], [], "3"
        server.url = parts.url_of(server.server_port)
        monkeypatch.setattr(remote.time, "sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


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
