"""What every case has in hand: a platform, players for it, and a way to report."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress

from bench import traffic
from bench.traffic import Caller, Player, Refused, Work
from tests.support.cluster import Cluster
from tests.support.operator import Site

CLIENTS = 16
PATIENCE_SECONDS = 5


class Trial:
    def __init__(self, cluster: Cluster, scale: float, site: Site | None) -> None:
        self.site = site
        self.cluster = cluster
        self.scale = scale
        self.game = Caller(cluster.urls["game"])
        self.misses = 0

    def judge(self, figure: str, target: str, is_met: bool) -> None:
        print(f"  {figure}  [{target}: {'met' if is_met else 'MISSED'}]", flush=True)
        self.misses += not is_met

    async def players(self, count: int) -> list[Player]:
        async def some(share: range) -> list[Player]:
            return [await self.game.new_player("?balance=false") for _ in share]

        shares = (some(range(first, count, CLIENTS)) for first in range(CLIENTS))
        return [player for share in await asyncio.gather(*shares) for player in share]

    async def round_seconds(self, seconds: float = 3) -> float:
        """A new player's mean, in which no long wait can hide. A refusal makes it infinite."""
        try:
            async with asyncio.timeout(seconds + PATIENCE_SECONDS):
                (player,) = await self.players(1)
                began = time.monotonic()
                rounds = await traffic.flat_out([player], seconds)
        except (TimeoutError, Refused):
            return float("inf")
        return (time.monotonic() - began) / rounds

    async def judge_bystander(self, trouble: AbstractAsyncContextManager[object]) -> None:
        await self.round_seconds(1)
        usual = await self.round_seconds()
        async with trouble:
            await asyncio.sleep(0.5)
            troubled = await self.round_seconds()
        self.judge_round("another player's round takes", troubled, usual)

    def judge_round(self, words: str, seconds: float, usual: float) -> None:
        figure = f"{words} {1000 * seconds:.0f} ms, against {1000 * usual:.0f} ms as usual"
        self.judge(figure, "at most 3 times", seconds <= 3 * usual)


@asynccontextmanager
async def repeating(workers: Sequence[Work]) -> AsyncIterator[None]:
    """Each begins again as soon as it ends, and heeds no refusal."""

    async def repeat(work: Work) -> None:
        while True:
            with suppress(Refused):
                await work()

    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(repeat(work)) for work in workers]
        yield
        for task in tasks:
            task.cancel()
