"""The client between services, against a server that echoes, hangs or hangs up."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.http import eventually
from upcard_service import transport
from upcard_service.client import ServiceClient, path_of
from upcard_service.errors import Code, Refusal
from upcard_service.transport import Request, Transport, Unanswered


class Echo(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(self.path)
        if self.path == "/hang":
            self.server.released.wait(30)
        if self.path in ("/hang", "/drop"):
            self.close_connection = True
            return
        said = {"line": f"{self.command} {self.path}", "bytes": len(body)}
        reply = json.dumps({**said, "port": self.client_address[1]}).encode()
        self.send_response(307 if self.path == "/moved" else 200)
        self.send_header("Location", "/elsewhere")
        if self.path == "/unsized":
            self.close_connection = True
        else:
            self.send_header("Content-Length", len(reply))
        self.send_header("Retry-After", "7")
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_DELETE = answer

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Echo) as running:
        running.seen, running.released = [], threading.Event()
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.released.set()
        running.shutdown()


@pytest.fixture
def client(server):
    return ServiceClient(f"http://127.0.0.1:{server.server_port}", "k", Code.WALLET_UNAVAILABLE, 30)


def test_one_connection_serves_every_kind_of_call_and_carries_nothing_over(client):
    calls = [("POST", b"x" * 2_000_000), ("GET", None), ("POST", b"ab"), ("DELETE", None)]
    replies = [client.send(method, "/a", body).json() for method, body in calls * 2]
    assert [(it["line"], it["bytes"]) for it in replies] == [
        (f"{method} /a", len(body or b"")) for method, body in calls * 2
    ]
    assert len({it["port"] for it in replies}) == 1


def test_a_name_stays_one_segment_of_the_path(client):
    reply = client.send("GET", path_of("a", "..", "b?/c"), query={"q": "&"}, wants_headers=True)
    assert reply.json()["line"] == "GET /a/../b%3F%2Fc?q=%26"
    assert reply.headers["retry-after"] == "7"


def test_a_call_that_is_not_repeatable_is_sent_once(client, server):
    client.send("GET", "/warm")
    with pytest.raises(Refusal):
        client.send("POST", "/drop", {}, repeatable=False)
    assert server.seen == ["/warm", "/drop"]


def test_a_service_that_keeps_hanging_is_left_to_rest(client, server):
    for _ in range(10):
        with pytest.raises(Refusal, match="wallet_unavailable"):
            client.send("GET", "/hang", timeout_seconds=0.05)
    assert len(server.seen) < 10


def test_a_connection_is_given_up_after_a_while_so_that_new_replicas_get_a_share(
    client, monkeypatch
):
    monkeypatch.setattr(transport, "CONNECTION_SECONDS", 1)
    first = client.send("GET", "/a").json()["port"]
    eventually(lambda: client.send("GET", "/a").json()["port"] != first)


@pytest.mark.parametrize("path", ["/sized", "/unsized"])
def test_a_reply_over_the_limit_is_no_answer(server, path):
    request = Request("GET", f"http://127.0.0.1:{server.server_port}{path}", {}, None)
    assert Transport(max_reply_bytes=100).exchange(request, 30).status == 200
    with pytest.raises(Unanswered, match="size"):
        Transport(max_reply_bytes=10).exchange(request, 30)


def test_a_call_that_fails_says_whether_it_was_sent(server):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        for port, sent in ((server.server_port, True), (unheard.getsockname()[1], False)):
            with pytest.raises(Unanswered) as failed:
                Transport().exchange(Request("GET", f"http://127.0.0.1:{port}/drop", {}, None), 30)
            assert failed.value.sent is sent


def test_a_redirect_is_not_followed(client, server):
    assert client.send("GET", "/moved").status == 307
    assert server.seen == ["/moved"]
