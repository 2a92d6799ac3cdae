"""uvicorn's quick HTTP protocol, with limits on headers, and as tolerant as clients expect."""

import asyncio
import re
import string
from urllib.parse import quote_from_bytes

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 64 * 1024
HEAD_SECONDS = 10
_UPGRADE = re.compile(rb"\r\nupgrade:[^\r]*", re.IGNORECASE)


class Protocol(HttpToolsProtocol):
    _head_bytes: int | None = 0
    """How much of a request's head has come. None while its body is being read."""
    _head_due = 0.0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._close_if_silent_until(self.loop.time() + self.timeout_keep_alive)

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            head, end, body = data.partition(b"\r\n\r\n")
            if self._head_bytes == 0:
                data = _plain(head) + end + body
                self._head_due = self.loop.time() + HEAD_SECONDS
            self._head_bytes += len(head)
            if self._head_bytes > MAX_HEAD_BYTES:
                self.send_400_response(f"The headers are over {MAX_HEAD_BYTES // 1024} KiB.")
                return
        super().data_received(data)
        if self._head_bytes:
            self._close_if_silent_until(self._head_due)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        self.scope["state"]["has_arrived"] = True
        super().on_message_complete()

    def _close_if_silent_until(self, moment: float) -> None:
        """uvicorn cancels this timer when more data comes."""
        self.timeout_keep_alive_task = self.loop.call_at(moment, self.timeout_keep_alive_handler)


def _plain(head: bytes) -> bytes:
    """The parser refuses a query as curl sends it, unencoded, and drops the body of a request that
    offers HTTP/2, as Java's do."""
    if not head.isascii():
        line, end, headers = head.partition(b"\r\n")
        head = quote_from_bytes(line, string.printable).encode() + end + headers
    return _UPGRADE.sub(b"", head)
