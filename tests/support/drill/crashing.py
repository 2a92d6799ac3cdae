"""Kills parts of the platform as play goes on, and starts them again."""

import asyncio
import signal
from contextlib import suppress

from tests.support.cluster import signal_all
from tests.support.drill.stage import Stage, service_of
from tests.support.drill.wire import DRILL_MARK, Message

_VICTIM_WEIGHTS = {"game": 8, "wallet": 7, "history": 3, "postgres": 2, "operator": 4}
_AMBUSH_EVERY = 3
_AMBUSH_SECONDS = 3
# About as long as a call to the wallet takes, so that a kill lands before, in or after its commit.
_AMBUSH_SPREAD_SECONDS = 0.005
_MOST_DOWN_SECONDS = 0.5
_POLL_SECONDS = 0.02
_REPLAY_BEGINS = b"database system was interrupted"


class Crasher:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._tally = stage.tally
        self._random = stage.random("kills")
        self._restarts: dict[str, asyncio.Task[None]] = {}

    async def run(self, kills: int, rounds: int) -> None:
        """Spreads the kills over the rounds, the last at the end. It waits for no restart."""
        while (number := self._tally.kills.total() + 1) <= kills:
            while self._tally.progress < rounds * number // kills:
                await asyncio.sleep(_POLL_SECONDS)
            service = self._next_service()
            name = await self._choose_victim(service, number % _AMBUSH_EVERY == 0)
            self._crash(name)
            # Every other crash of the database has a second, while it replays its log.
            if service == "postgres" and self._tally.kills[service] % 3 == 1 and number < kills:
                await self._crash_in_replay()

    async def finish(self) -> None:
        await asyncio.gather(*self._restarts.values())

    def _next_service(self) -> str:
        """Each comes first in its turn, so that even the shortest drill kills them all."""
        present = set(map(service_of, self._stage.cluster.parts))
        weights = {it: weight for it, weight in _VICTIM_WEIGHTS.items() if it in present}
        unharmed = [service for service in weights if not self._tally.kills[service]]
        if unharmed:
            return self._random.choice(unharmed)
        return self._random.choices(list(weights), list(weights.values()))[0]

    async def _choose_victim(self, service: str, in_ambush: bool) -> str:
        caller = await self._recovering_replica() if in_ambush and service != "history" else None
        while not (running := self._running(service)):
            caller = None
            await asyncio.sleep(_POLL_SECONDS)
        if caller is not None:
            self._tally.kills_in_recovery[f"{service} under the recovery loop"] += 1
        return caller if caller in running else self._random.choice(running)

    def _running(self, service: str) -> list[str]:
        parts = self._stage.cluster.parts
        return [name for name in parts if service_of(name) == service and parts[name].is_running]

    async def _recovering_replica(self) -> str | None:
        """Returns while a game replica's recovery loop is calling the wallet, if one soon does."""
        caught: asyncio.Future[str] = asyncio.get_running_loop().create_future()

        def watch(caller: str, request: Message) -> None:
            if DRILL_MARK not in request.head and not caught.done():
                caught.set_result(caller)

        self._stage.proxies["wallet"].on_call = watch
        with suppress(TimeoutError):
            caller = await asyncio.wait_for(caught, _AMBUSH_SECONDS)
            await asyncio.sleep(self._random.uniform(0, _AMBUSH_SPREAD_SECONDS))
            return caller
        return None

    async def _crash_in_replay(self) -> None:
        part = self._stage.cluster.parts["postgres"]
        replays = part.log.read_bytes().count(_REPLAY_BEGINS)
        while part.log.read_bytes().count(_REPLAY_BEGINS) == replays:
            await asyncio.sleep(_POLL_SECONDS)
        if not part.is_ready():
            self._tally.kills_in_recovery["postgres in its own recovery"] += 1
        self._crash("postgres")

    def _crash(self, name: str) -> None:
        part = self._stage.cluster.parts[name]
        if name in self._restarts:
            self._restarts[name].cancel()
        signal_all(part, signal.SIGKILL)
        part.kill()
        self._tally.count_fault(self._tally.kills, service_of(name))
        down_seconds = self._random.uniform(0, _MOST_DOWN_SECONDS)
        self._restarts[name] = asyncio.create_task(self._restart(name, down_seconds))

    async def _restart(self, name: str, down_seconds: float) -> None:
        await asyncio.sleep(down_seconds)
        await self._stage.bring_up(name)
