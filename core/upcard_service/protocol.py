"""uvicorn's quick HTTP protocol, with a limit on headers, and as tolerant as clients expect."""

import re
import string
from urllib.parse import quote_from_bytes

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

MAX_HEAD_BYTES = 64 * 1024
_UPGRADE = re.compile(rb"\r\nupgrade:[^\r]*", re.IGNORECASE)


class Protocol(HttpToolsProtocol):
    _head_bytes: int | None = 0
    """How much of a request's head has come. None while its body is being read."""

    def data_received(self, data: bytes) -> None:
        if self._head_bytes is not None:
            head, end, body = data.partition(b"\r\n\r\n")
            if self._head_bytes == 0:
                data = _plain(head) + end + body
            self._head_bytes += len(head)
            if self._head_bytes > MAX_HEAD_BYTES:
                self.send_400_response(f"The headers are over {MAX_HEAD_BYTES // 1024} KiB.")
                return
        super().data_received(data)

    def on_headers_complete(self) -> None:
        self._head_bytes = None
        super().on_headers_complete()

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        super().on_message_complete()


def _plain(head: bytes) -> bytes:
    """The parser refuses a query as curl sends it, unencoded, and drops the body of a request that
    offers HTTP/2, as Java's do."""
    if not head.isascii():
        line, end, headers = head.partition(b"\r\n")
        head = quote_from_bytes(line, string.printable).encode() + end + headers
    return _UPGRADE.sub(b"", head)
