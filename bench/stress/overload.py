"""Rounds that arrive at eight times the rate at which they can be played."""

import asyncio
import time
from collections import Counter, deque
from contextlib import closing, suppress
from http import HTTPStatus

from bench import traffic
from bench.stress.trial import CLIENTS, PATIENCE_SECONDS, Trial, repeating
from bench.traffic import Caller, Player, Refused
from tests.support.drill.wire import Message, Unanswered

_TIMES_CAPACITY = 8
_SECONDS = 10


class Impatient(Caller):
    """Gives up on a request after five seconds, and counts what became of each."""

    def __init__(self, url: str) -> None:
        super().__init__(url)
        self.outcomes: Counter[str] = Counter()

    async def send(self, name: str, message: Message) -> Message:
        """A refused start is dropped. A player who has staked sends a refused move again."""
        while True:
            try:
                async with asyncio.timeout(PATIENCE_SECONDS):
                    reply = await super().send(name, message)
            except (TimeoutError, Unanswered):
                self.outcomes["unanswered"] += 1
                raise Unanswered from None
            except Refused as refused:
                self.outcomes[f"refused with {refused.reply.status}"] += 1
                if name == "start" or refused.reply.status != HTTPStatus.SERVICE_UNAVAILABLE:
                    raise
                await asyncio.sleep(int(refused.reply.header("Retry-After") or 1))
            else:
                self.outcomes["accepted"] += 1
                return reply


async def overload(trial: Trial) -> None:
    """Eight times capacity"""
    usual = await trial.round_seconds()
    capacity = await traffic.flat_out(await trial.players(CLIENTS), 4) / 4
    rate, seconds = _TIMES_CAPACITY * capacity, _SECONDS * trial.scale
    idle = deque(await trial.players(int(2 * rate)))
    crowd, settled_at, probes = Impatient(trial.cluster.urls["game"]), [], [0.0]

    async def play(player: Player) -> None:
        """One who is left not knowing what became of a round does not come back."""
        player.caller = crowd
        with suppress(Unanswered):
            with suppress(Refused):
                await player.finish(await player.start())
                settled_at.append(time.monotonic())
            idle.append(player)

    async def probe() -> None:
        for path in ("/healthz", "/readyz"):
            probes.append(await _probe_seconds(trial, path))
        await asyncio.sleep(0.2)

    async with asyncio.TaskGroup() as group:
        began = time.monotonic()
        async with repeating([probe]):
            async for _ in traffic.arrivals(rate, seconds):
                if idle:
                    group.create_task(play(idle.popleft()))
                else:
                    crowd.outcomes["unsent, with every player waiting"] += 1
        ended = time.monotonic()
        await asyncio.sleep(2)
        after = await trial.round_seconds(1)

    offered = rate * seconds / (ended - began)
    print(f"  capacity {capacity:.0f} rounds/s; offered {offered:.0f}/s; {dict(crowd.outcomes)}")
    answered = sum(count for kind, count in crowd.outcomes.items() if not kind.startswith("un"))
    share = answered / crowd.outcomes.total()
    trial.judge(f"{share:.1%} of requests answered or refused within 5 s", "95%", share > 0.95)
    trial.judge(f"the slowest probe took {max(probes):.2f} s", "1 s", max(probes) < 1)
    kept = sum(at <= ended for at in settled_at) / (ended - began) / capacity
    trial.judge(f"rounds settled at {kept:.0%} of capacity", "half", kept > 0.5)
    trial.judge_round("2 s after the load a round takes", after, usual)


async def _probe_seconds(trial: Trial, path: str) -> float:
    """On a new connection, as a kubelet's is."""
    prober, began = Caller(trial.cluster.urls["game"]), time.monotonic()
    with closing(prober.server):
        try:
            await asyncio.wait_for(prober.call("probe", "GET", path), PATIENCE_SECONDS)
        except (TimeoutError, Refused, Unanswered):
            return float("inf")
    return time.monotonic() - began
