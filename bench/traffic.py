"""One load generator for every benchmark of the round's path, and the platform that it loads."""

import asyncio
import secrets
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psycopg

from tests.support.cluster import Cluster
from tests.support.drill.wire import Replica, request
from upcard_cli.launcher.parts import Part

SERVICES = ("wallet", "history", "game")
_STAKE = 100

Work = Callable[[], Awaitable[object]]


@contextmanager
def platform() -> Iterator[Cluster]:
    """One replica of each service, with default settings."""
    with Cluster.running({"UPCARD_DEMO": "true"}) as cluster:
        urls = {f"{name.upper()}_URL": cluster.add(name, name) for name in ("wallet", "history")}
        cluster.add("game", "game", **urls)
        cluster.start()
        yield cluster


class Caller:
    """Times every request, by the name given to it."""

    def __init__(self, url: str) -> None:
        self._server = Replica(url, int(url.rpartition(":")[2]))
        self.seconds: dict[str, list[float]] = defaultdict(list)

    async def call(
        self, name: str, method: str, path: str, key: str = "", body: object = None
    ) -> Any:
        message = request(method, path, key, body, secrets.token_hex(8))
        began = time.perf_counter()
        reply = await self._server.exchange(message)
        self.seconds[name].append(time.perf_counter() - began)
        if not reply.is_accepted:
            raise RuntimeError(f"{method} {path}: {reply.status} {reply.body!r}")
        return reply.json()

    async def new_player(self) -> Work:
        """Returns what plays one whole `classic` round: split any pair, and stick on 17."""
        token = (await self.call("sign-up", "POST", "/v1/demo/players"))["token"]

        async def play() -> None:
            opening = {"table": "classic", "stake": _STAKE}
            round = await self.call("start", "POST", "/v1/rounds", token, opening)
            while round["status"] == "open":
                move = {"step": round["step"], "action": _choose(round)}
                path = f"/v1/rounds/{round['id']}/actions"
                round = await self.call("move", "POST", path, token, move)
            if round["status"] != "settled":
                raise RuntimeError(f"a round was left {round['status']}")

        return play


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


def wait_for_history(cluster: Cluster) -> None:
    with psycopg.connect(cluster.postgres.url, autocommit=True) as database:
        for _ in range(1200):
            if not database.execute("SELECT FROM game.outbox LIMIT 1").rowcount:
                return
            time.sleep(0.05)
    raise RuntimeError("history did not catch up within a minute")


def peak_megabytes(part: Part) -> float:
    """The most that any one of a part's processes has had resident."""
    children = Path(f"/proc/{part.pid}/task/{part.pid}/children").read_text().split()
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in (part.pid, *children))
    return max(int(text.partition("VmHWM:")[2].split()[0]) for text in statuses) * 1024 / 1e6


def percentile_ms(seconds: Sequence[float], share: float) -> float:
    return sorted(seconds)[int(share * (len(seconds) - 1))] * 1000
