"""A balancing proxy in front of one service, which can drop, delay and repeat what it carries."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from random import Random

from tests.support.drill.tally import Tally
from tests.support.drill.wire import Message, Replica, Unanswered, Unreachable, read_message
from upcard_cli.launcher.parts import LOOPBACK, url_of

_BAD_GATEWAY = Message(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")
# The longest outlasts both the game's wait for the wallet and a request's start on recovery.
_DELAYS_SECONDS = (0.02, 0.1, 0.5, 2.5)
# The longest comes after the rollback that an unknown debit gets.
LATE_SECONDS = (0.5, 2.5, 17)


@dataclass
class Proxy:
    """Other services reach it through `listen`. Bots call `carry`, which saves them a socket."""

    random: Random
    tally: Tally
    witness: Callable[[Message, Message], None]
    """Sees every reply that a replica gives, those that are then dropped too."""
    repeats_refusals: bool = True
    """False where a refused request may be accepted later, unknown to its sender."""
    fault_rate: float = 0
    tamper: Callable[[Message], Message] | None = None
    on_call: Callable[[str, Message], None] | None = None
    must_lose: Callable[[Message], bool] | None = None
    """Picks requests whose senders get no answer, whatever the fault rate."""
    replicas: list[Replica] = field(default_factory=list)
    _servers: list[asyncio.Server] = field(default_factory=list)
    _callers: set[asyncio.StreamWriter] = field(default_factory=set)
    _late: set[asyncio.Task[None]] = field(default_factory=set)
    _turn: int = 0

    async def listen(self, caller: str) -> str:
        """Returns a URL for one caller, so that the proxy can tell who is calling."""
        server = await asyncio.start_server(partial(self._serve, caller), LOOPBACK, 0)
        self._servers.append(server)
        return url_of(server.sockets[0].getsockname()[1])

    async def carry(self, request: Message) -> Message:
        if self.must_lose and self.must_lose(request):
            losses = (self._drop_request, self._drop_reply, self._deliver_too_late)
            return await self.random.choice(losses)(request)
        if self.random.random() >= self.fault_rate:
            return await self._deliver(request)
        faults = {
            "dropped request": self._drop_request,
            "dropped reply": self._drop_reply,
            "delayed request": self._delay_request,
            "delayed reply": self._delay_reply,
            "repeated at once": self._repeat_at_once,
            "repeated later": self._repeat_later,
        }
        kind = self.random.choice(list(faults))
        self.tally.count_fault(self.tally.proxy_faults, kind)
        return await faults[kind](request)

    async def flush(self) -> None:
        """Waits for the copies that are still on their way."""
        await asyncio.gather(*self._late)

    def close(self) -> None:
        for server in self._servers:
            server.close()
        for caller in self._callers:
            caller.close()
        for replica in self.replicas:
            replica.close()

    async def _serve(
        self, caller: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._callers.add(writer)
        # Streams report a handler that was cancelled as an error, though it only means the end.
        with suppress(Unanswered, asyncio.CancelledError):
            while True:
                request = await read_message(reader)
                if self.on_call:
                    self.on_call(caller, request)
                reply = await self._carry_as_gateway(request)
                writer.write(reply.head + reply.body)
        self._callers.discard(writer)
        writer.close()

    async def _carry_as_gateway(self, request: Message) -> Message:
        """Some proxies hang up when they have no reply, and some send an error page."""
        try:
            return await self.carry(request)
        except Unanswered:
            if self.random.random() < 0.5:
                raise
            return _BAD_GATEWAY

    async def _deliver(self, request: Message) -> Message:
        """Like any balancer, it passes over a replica that refuses the connection."""
        self._turn = (self._turn + 1) % len(self.replicas)
        for replica in self.replicas[self._turn :] + self.replicas[: self._turn]:
            with suppress(Unreachable):
                reply = await replica.exchange(self.tamper(request) if self.tamper else request)
                self.witness(request, reply)
                return reply
        raise Unanswered

    async def _deliver_quietly(self, request: Message) -> Message | None:
        with suppress(Unanswered):
            return await self._deliver(request)
        return None

    async def _drop_request(self, request: Message) -> Message:
        raise Unanswered

    async def _drop_reply(self, request: Message) -> Message:
        await self._deliver(request)
        raise Unanswered

    async def _delay_request(self, request: Message) -> Message:
        await self._dawdle()
        return await self._deliver(request)

    async def _delay_reply(self, request: Message) -> Message:
        reply = await self._deliver(request)
        await self._dawdle()
        return reply

    async def _repeat_at_once(self, request: Message) -> Message:
        """The copies race on different replicas. A refusal stands only if both were refused."""
        first, second = await asyncio.gather(*map(self._deliver_quietly, (request, request)))
        for reply in (first, second):
            if reply and reply.is_accepted:
                return reply
        if first is None or second is None:
            raise Unanswered
        return first if first.status > second.status else second

    async def _repeat_later(self, request: Message) -> Message:
        reply = await self._deliver(request)
        if reply.is_accepted or self.repeats_refusals:
            self._deliver_later(request, _DELAYS_SECONDS)
        return reply

    async def _deliver_too_late(self, request: Message) -> Message:
        self._deliver_later(request, LATE_SECONDS)
        raise Unanswered

    def _deliver_later(self, request: Message, delays_seconds: tuple[float, ...]) -> None:
        async def deliver() -> None:
            await asyncio.sleep(self.random.choice(delays_seconds))
            await self._deliver_quietly(request)

        task = asyncio.create_task(deliver())
        self._late.add(task)
        task.add_done_callback(self._late.discard)

    async def _dawdle(self) -> None:
        await asyncio.sleep(self.random.choice(_DELAYS_SECONDS))
