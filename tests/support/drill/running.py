"""One drill from start to verdict."""

import asyncio
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.support.cluster import Cluster, scratch_folder
from tests.support.drill import rolling
from tests.support.drill.audit import Audit
from tests.support.drill.bot import Bot
from tests.support.drill.crashing import Crasher
from tests.support.drill.stage import Stage
from tests.support.drill.tally import Surprise, Tally
from tests.support.drill.wire import Message
from upcard.moves import JsonObject

# A drill goes on past its rounds until it has seen these, so that luck cannot make it a weak one.
MUST_SEE = (
    "double",
    "split",
    "insure",
    "quit",
    "claim",
    "reshuffle",
    "abandoned",
    "refused for funds",
)
_POOR_EVERY = 4
_STALL_SECONDS = 90
_PROGRESS_SECONDS = 15
_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Plan:
    rounds: int
    faults: int
    seed: int
    bots: int
    proxy_fault_rate: float
    within_seconds: float
    break_idempotency: bool
    rolling: bool


def run(plan: Plan) -> Tally:
    with empty_cluster() as cluster:
        return asyncio.run(_Drill(Stage(cluster, plan.seed), plan).run())


@contextmanager
def empty_cluster() -> Iterator[Cluster]:
    with scratch_folder() as scratch, Cluster.running(_settings(scratch)) as cluster:
        yield cluster


def _settings(scratch: Path) -> dict[str, str]:
    return {
        "UPCARD_CONFIG": str(Path(__file__).with_name("tables.toml")),
        "UPCARD_LOG_LEVEL": "warning",
        # A killed service cannot remove its temporary files.
        "TMPDIR": str(scratch),
        # Where an install has no bytecode, compiling it slows every restart.
        "PYTHONDONTWRITEBYTECODE": "",
    }


class _Drill:
    def __init__(self, stage: Stage, plan: Plan) -> None:
        self._stage = stage
        self._plan = plan
        self._tally = stage.tally
        self._bots = [Bot(stage, f"bot-{n}", n % _POOR_EVERY == 0) for n in range(plan.bots)]
        self._audit = Audit(stage, self._bots)
        self._crasher = Crasher(stage)
        self._is_playing = True

    async def run(self) -> Tally:
        try:
            await self._stage.open()
            if self._plan.rolling:
                await rolling.replace_lab(self._stage)
            async with asyncio.TaskGroup() as group:
                await self._play_and_check(group)
        except* Surprise as surprises:
            self._tally.failures += map(str, surprises.exceptions)
        finally:
            self._stage.close()
        self._audit.check_logs()
        return self._tally

    async def _play_and_check(self, group: asyncio.TaskGroup) -> None:
        tables = (await self._stage.operate("game", "GET", "/v1/tables"))["items"]
        if self._plan.break_idempotency:
            self._stage.proxies["wallet"].tamper = _with_fresh_id
        playing = [
            group.create_task(bot.play(tables, lambda: self._is_playing)) for bot in self._bots
        ]
        watching = group.create_task(self._watch())
        await self._disturb(tables)
        self._is_playing = False
        watching.cancel()
        left_seconds = self._tally.last_fault_at + self._plan.within_seconds - time.monotonic()
        try:
            async with asyncio.timeout(left_seconds):
                await asyncio.gather(self._crasher.finish(), *playing)
                await asyncio.gather(*(proxy.flush() for proxy in self._stage.proxies.values()))
                await self._audit.run()
        except TimeoutError:
            late = f"{self._plan.within_seconds:g} s after the last fault"
            raise Surprise(f"{late}, still waiting for {self._audit.waiting_for}") from None

    async def _disturb(self, tables: list[JsonObject]) -> None:
        plan, tally = self._plan, self._tally
        if plan.rolling:
            await rolling.replace_all(self._stage, plan.rounds)
        else:
            self._set_fault_rate(plan.proxy_fault_rate)
            await self._crasher.run(plan.faults, plan.rounds)
        while not (
            tally.rounds >= plan.rounds
            and all(tally.tables[table["id"]] for table in tables)
            and all(tally.play[event] for event in MUST_SEE)
        ):
            await asyncio.sleep(_POLL_SECONDS)
        self._set_fault_rate(0)
        # Play may have outlasted the faults, and that time is not the platform's to answer for.
        tally.last_fault_at = time.monotonic()

    def _set_fault_rate(self, rate: float) -> None:
        for proxy in self._stage.proxies.values():
            proxy.fault_rate = rate

    async def _watch(self) -> None:
        """Shows progress, and ends a drill in which play has stopped."""
        tally = self._tally
        began_at = moved_at = time.monotonic()
        try:
            while time.monotonic() - moved_at < _STALL_SECONDS:
                rounds = tally.rounds
                await asyncio.sleep(_PROGRESS_SECONDS)
                if tally.rounds > rounds:
                    moved_at = time.monotonic()
                counts = f"{tally.rounds:,} rounds, {tally.kills.total()} kills"
                print(f"{time.monotonic() - began_at:4.0f} s: {counts}", file=sys.stderr)
        finally:
            tally.play_seconds = time.monotonic() - began_at
        raise Surprise(f"no round has finished for {_STALL_SECONDS} s")


def _with_fresh_id(request: Message) -> Message:
    """Makes each copy of a transaction look new, as it would to a wallet that kept no ids."""
    if request.line != "POST /v1/transactions":
        return request
    transaction = request.json()
    return request.with_json({**transaction, "id": f"{transaction['id']}:{secrets.token_hex(4)}"})
