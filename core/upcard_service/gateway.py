"""Takes requests from granian's event loop to Flask's threads.

A request gets a thread only once its body has arrived and its lane has room. Until then it costs
almost nothing, and refusing it is safe because nothing has been done.
"""

import asyncio
import io
import logging
import sys
import time
from collections.abc import Awaitable
from functools import cache, partial
from typing import Any
from wsgiref.types import WSGIEnvironment

import msgspec
from flask import Flask
from granian.rsgi import ProtocolClosed, ProtocolError, Scope  # type: ignore[attr-defined]
from werkzeug.exceptions import HTTPException

from upcard_service import deadline, logs, metrics
from upcard_service.errors import Code, Refusal
from upcard_service.lanes import Arrival, Lanes, NoRoom
from upcard_service.routing import MAX_BODY_BYTES

BODY_SECONDS = 10
_LARGE_BODIES_AT_ONCE = 4
# The rest of the caller's time is left for the reply to reach it.
_SHARE_OF_CALLERS_TIME = 0.9
_REFUSAL_HEADERS = [
    ("Content-Type", "application/problem+json"),
    ("Cache-Control", "no-store"),
    ("Retry-After", "1"),
    # These refusals say nothing of anybody, and a page on another origin must be able to read them.
    ("Access-Control-Allow-Origin", "*"),
]
_ENVIRON_KEYS = {"content-length": "CONTENT_LENGTH", "content-type": "CONTENT_TYPE"}
_log = logging.getLogger(__name__)


class Gateway:
    def __init__(self, service: str, app: Flask) -> None:
        self._app = app
        self._lanes: Lanes = app.extensions.get("lanes") or Lanes()
        self._large_bodies = asyncio.Semaphore(_LARGE_BODIES_AT_ONCE)
        self._count_shed = partial(metrics.count_shed, service)

    async def __rsgi__(self, scope: Scope, protocol: Any) -> None:
        environ = _environ(scope)
        try:
            body = await self._read_body(scope, environ, protocol)
        except TimeoutError:
            self._count_shed("", "slow_body")
            return _refuse(protocol, Code.REQUEST_TIMEOUT)
        except (ProtocolClosed, ProtocolError):
            return _refuse(protocol, Code.INVALID_REQUEST)
        environ["wsgi.input"] = io.BytesIO(body)
        arrival = Arrival(scope.method, scope.path, environ.get("HTTP_AUTHORIZATION", ""), body)
        return await self._run_in_lane(arrival, environ, protocol)

    async def _read_body(self, scope: Scope, environ: WSGIEnvironment, protocol: Any) -> bytes:
        """Stops past the route's limit. The route refuses it, having first checked who sent it."""
        is_chunked = "HTTP_TRANSFER_ENCODING" in environ
        declared = int(environ.get("CONTENT_LENGTH", 0))
        if not (declared or is_chunked):
            return b""
        async with asyncio.timeout(BODY_SECONDS):
            if not is_chunked and declared <= MAX_BODY_BYTES:
                whole: bytes = await protocol()
                return whole
            limit = self._body_limit(scope)
            if declared > limit:
                return b""
            if limit <= MAX_BODY_BYTES:
                return await _read_up_to(protocol, limit, environ)
            async with self._large_bodies:
                return await _read_up_to(protocol, limit, environ)

    def _body_limit(self, scope: Scope) -> int:
        try:
            endpoint, _ = self._app.url_map.bind("").match(scope.path, scope.method)
        except HTTPException:
            return MAX_BODY_BYTES
        return getattr(self._app.view_functions[endpoint], "max_body_bytes", MAX_BODY_BYTES)

    async def _run_in_lane(self, arrival: Arrival, environ: WSGIEnvironment, protocol: Any) -> None:
        lane, needed = self._lanes.place(arrival)
        seconds = min(lane.seconds, _callers_seconds(environ))
        ends_at = time.monotonic() + seconds
        start_by = asyncio.get_running_loop().time() + min(lane.wait_seconds, seconds / 2)
        # Watching costs a third as much again, so a request that starts at once goes unwatched.
        gone = _watch(protocol) if lane.watches_client else None
        held = []
        try:
            for places in needed:
                if places.locked():
                    gone = gone or _watch(protocol)
                    await lane.wait_for(places, start_by)
                else:
                    await places.acquire()
                held.append(places)
            if gone and gone.done():
                raise NoRoom("client_gone")
            limit = deadline.Deadline(ends_at, gone.done if gone else bool)
            await lane.run(partial(self._call_app, environ, protocol, limit))
        except NoRoom as reason:
            self._count_shed(lane.name, str(reason))
            _refuse(protocol, Code.BUSY)
        finally:
            for places in held:
                places.release()
            if gone:
                gone.cancel()

    def _call_app(self, environ: WSGIEnvironment, protocol: Any, limit: deadline.Deadline) -> None:
        deadline.current.set(limit)
        head: list[Any] = []

        def start_response(status: str, headers: object, exc_info: object = None) -> Any:
            head[:] = int(status[:3]), headers

        try:
            pieces = self._app(environ, start_response)
            try:
                body = b"".join(pieces)
            finally:
                if hasattr(pieces, "close"):
                    pieces.close()
            protocol.response_bytes(*head, body)
        except BaseException as error:
            # granian answers 500 for it.
            logs.event(_log, logging.ERROR, "request failed", error=error)


def _environ(scope: Scope) -> WSGIEnvironment:
    host, _, port = scope.server.rpartition(":")
    environ: WSGIEnvironment = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
        "wsgi.errors": sys.stderr,
        "wsgi.input_terminated": True,
    }
    for name, value in scope.headers.items():
        # With an underscore, a client's header could pass for one that a proxy set.
        if "_" not in name:
            key = _ENVIRON_KEYS.get(name) or f"HTTP_{name.upper().replace('-', '_')}"
            repeats = key in environ and key not in _ENVIRON_KEYS.values()
            environ[key] = f"{environ[key]},{value}" if repeats else value
    return environ


async def _read_up_to(protocol: Any, limit: int, environ: WSGIEnvironment) -> bytes:
    body = bytearray()
    async for piece in protocol:
        body += piece
        if len(body) > limit:
            break
    environ.pop("HTTP_TRANSFER_ENCODING", None)
    environ.setdefault("CONTENT_LENGTH", str(len(body)))
    return bytes(body)


def _callers_seconds(environ: WSGIEnvironment) -> float:
    given = environ.get("HTTP_X_TIMEOUT_MS", "")
    return float(given) / 1000 * _SHARE_OF_CALLERS_TIME if given.isdecimal() else float("inf")


def _watch(protocol: Any) -> asyncio.Future[None]:
    disconnection: Awaitable[None] = protocol.client_disconnect()
    return asyncio.ensure_future(disconnection)


def _refuse(protocol: Any, code: Code) -> None:
    protocol.response_bytes(code.status, _REFUSAL_HEADERS, _problem(code))


@cache
def _problem(code: Code) -> bytes:
    return msgspec.json.encode(Refusal(code).problem())
