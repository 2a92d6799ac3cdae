"""Just enough HTTP/1.1 to pass whole messages on, at a small part of a client library's cost."""

import asyncio
import re
from dataclasses import dataclass
from typing import Any

import msgspec

from upcard_cli.launcher.parts import LOOPBACK

# The game passes a request's id on to the wallet, so a call without this one is recovery's own.
DRILL_MARK = b"X-Request-Id: drill\r\n"
_END_OF_HEAD = b"\r\n\r\n"
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)", re.IGNORECASE)


class Unanswered(Exception):
    """No reply came. The request may or may not have been carried out."""


class Unreachable(Unanswered):
    """Nothing was sent, so another replica may be tried."""


@dataclass(frozen=True, slots=True)
class Message:
    head: bytes
    body: bytes = b""

    @property
    def status(self) -> int:
        return int(self.head[9:12])

    @property
    def is_accepted(self) -> bool:
        return self.status < 300

    @property
    def line(self) -> str:
        return self.head.partition(b" HTTP/1.1\r\n")[0].decode()

    def header(self, name: str) -> str | None:
        found = re.search(rf"\r\n{name}: *([^\r]*)", self.head.decode(), re.IGNORECASE)
        return found[1] if found else None

    @property
    def credential(self) -> str:
        return (self.header("Authorization") or "").removeprefix("Bearer ")

    def with_credential(self, credential: str) -> "Message":
        return Message(self.head.replace(self.credential.encode(), credential.encode()), self.body)

    def json(self) -> Any:
        return msgspec.json.decode(self.body)

    def with_json(self, data: object) -> "Message":
        body = msgspec.json.encode(data)
        return Message(_LENGTH.sub(b"\r\nContent-Length: %d" % len(body), self.head), body)


def request(method: str, path: str, credential: str, data: object = None, key: str = "") -> Message:
    body = b"" if data is None else msgspec.json.encode(data)
    head = (
        f"{method} {path} HTTP/1.1\r\nHost: {LOOPBACK}\r\nAuthorization: Bearer {credential}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n"
    )
    if key:
        head += f"Idempotency-Key: {key}\r\n"
    return Message(head.encode() + DRILL_MARK + b"\r\n", body)


async def read_message(reader: asyncio.StreamReader) -> Message:
    try:
        head = await reader.readuntil(_END_OF_HEAD)
        length = _LENGTH.search(head)
        return Message(head, await reader.readexactly(int(length[1])) if length else b"")
    except (asyncio.IncompleteReadError, OSError) as error:
        raise Unanswered from error


class Replica:
    """One server, and the connections to it that are being kept alive."""

    def __init__(self, name: str, port: int) -> None:
        self.name = name
        self.port = port
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []

    async def exchange(self, message: Message) -> Message:
        reader, writer = await self._connection()
        try:
            writer.write(message.head + message.body)
            reply = await read_message(reader)
        except BaseException:
            writer.close()
            raise
        self._idle.append((reader, writer))
        return reply

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

    async def _connection(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        while self._idle:
            reader, writer = self._idle.pop()
            if not (reader.at_eof() or writer.is_closing()):
                return reader, writer
            writer.close()
        return await self.connect()

    async def connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        try:
            return await asyncio.open_connection(LOOPBACK, self.port)
        except OSError as error:
            raise Unreachable from error
