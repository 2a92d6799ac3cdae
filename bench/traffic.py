"""One load generator for every benchmark of the round's path, and the platform that it loads."""

import asyncio
import os
import random
import secrets
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg

from tests.support.cluster import Cluster, family
from tests.support.drill.wire import Message, Replica, request
from upcard_cli.launcher.parts import UPCARD, Part

SERVICES = ("wallet", "history", "game")
STAKE = 100

Work = Callable[[], Awaitable[object]]


@contextmanager
def platform(
    settings: Mapping[str, str] | None = None, command: Sequence[str] = UPCARD
) -> Iterator[Cluster]:
    """One replica of each service, with default settings but for demo players."""
    demo = {"UPCARD_DEMO": "true", "UPCARD_DEMO_PLAYERS_PER_MINUTE": "1000000"}
    with Cluster.running({**demo, **(settings or {})}, command) as cluster:
        urls = {f"{name.upper()}_URL": cluster.add(name, name) for name in ("wallet", "history")}
        cluster.add("game", "game", **urls)
        cluster.start()
        yield cluster


class Refused(RuntimeError):
    def __init__(self, request: Message, reply: Message) -> None:
        super().__init__(f"{request.line}: {reply.status} {reply.body!r}")
        self.reply = reply


class Caller:
    """Times every request, by the name given to it."""

    def __init__(self, url: str) -> None:
        self.server = Replica(url, int(url.rpartition(":")[2]))
        self.seconds: dict[str, list[float]] = defaultdict(list)

    async def call(
        self, name: str, method: str, path: str, key: str = "", body: object = None
    ) -> Any:
        return (
            await self.send(name, request(method, path, key, body, secrets.token_hex(8)))
        ).json()

    async def send(self, name: str, message: Message) -> Message:
        began = time.perf_counter()
        reply = await self.server.exchange(message)
        self.seconds[name].append(time.perf_counter() - began)
        if not reply.is_accepted:
            raise Refused(message, reply)
        return reply

    async def new_player(self, query: str = "") -> "Player":
        made = await self.call("sign-up", "POST", "/v1/demo/players")
        return Player(self, made["player_id"], made["token"], query)


@dataclass
class Player:
    """Calling one plays a whole `classic` round: split any pair, and stick on 17."""

    caller: Caller
    id: str
    token: str
    query: str = ""
    """Added to the path of each move."""

    async def __call__(self) -> None:
        round = await self.finish(await self.start())
        if round["status"] != "settled":
            raise RuntimeError(f"a round was left {round['status']}")

    async def start(self, table: str = "classic", **more: object) -> Any:
        opening = {"table": table, "stake": STAKE, **more}
        return await self.caller.call("start", "POST", "/v1/rounds", self.token, opening)

    async def move(self, round: Any, action: str = "") -> Any:
        move = {"step": round["step"], "action": action or _choose(round)}
        path = f"/v1/rounds/{round['id']}/actions{self.query}"
        return await self.caller.call("move", "POST", path, self.token, move)

    async def finish(self, round: Any) -> Any:
        while round["status"] == "open":
            round = await self.move(round)
        return round


def _choose(round: Any) -> str:
    if any(offer["action"] == "split" for offer in round["actions"]):
        return "split"
    return "hit" if round["view"]["hands"][round["view"]["active"]]["total"] < 17 else "stand"


async def flat_out(workers: Sequence[Work], seconds: float) -> int:
    """Each worker begins again as soon as it ends. Returns how many times that was."""
    stop_at = time.monotonic() + seconds

    async def repeat(work: Work) -> int:
        done = 0
        while time.monotonic() < stop_at:
            await work()
            done += 1
        return done

    return sum(await asyncio.gather(*map(repeat, workers)))


async def arrivals(rate: float, seconds: float) -> AsyncIterator[None]:
    """At random times, whatever has become of the earlier ones."""
    due, chance = time.monotonic(), random.Random(21)
    for _ in range(int(rate * seconds)):
        due += chance.expovariate(rate)
        if (wait_seconds := due - time.monotonic()) > 0:
            await asyncio.sleep(wait_seconds)
        yield


def wait_for_history(cluster: Cluster) -> None:
    with psycopg.connect(cluster.postgres.url, autocommit=True) as database:
        for _ in range(1200):
            if not database.execute("SELECT FROM game.outbox LIMIT 1").rowcount:
                return
            time.sleep(0.05)
    raise RuntimeError("history did not catch up within a minute")


def peak_megabytes(part: Part) -> float:
    """The most that any one of a part's processes has had resident."""
    statuses = _of_each_process(part, "status")
    return max(int(text.partition("VmHWM:")[2].split()[0]) for text in statuses) * 1024 / 1e6


def cpu_seconds(part: Part) -> float:
    """User and system time, with that of the processes that have ended."""
    times = (text.rpartition(")")[2].split()[11:15] for text in _of_each_process(part, "stat"))
    return sum(int(ticks) for each in times for ticks in each) / os.sysconf("SC_CLK_TCK")


def _of_each_process(part: Part, file: str) -> Iterator[str]:
    for pid in family(part.pid) if part.pid else ():
        with suppress(OSError):
            yield Path(f"/proc/{pid}/{file}").read_text()


def percentile_ms(seconds: Sequence[float], share: float) -> float:
    return sorted(seconds)[int(share * (len(seconds) - 1))] * 1000
