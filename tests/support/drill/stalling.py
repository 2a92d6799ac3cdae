"""Makes the platform slow without ending any of it: freezes, held locks and stalled uploads."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress

import psycopg

from tests.support.cluster import signal_all
from tests.support.drill import wire
from tests.support.drill.stage import Stage, service_of
from tests.support.drill.wire import Replica, Unreachable
from upcard_cli.launcher.parts import Part

# The longest outlasts every deadline in the platform, so what thaws acts on stale knowledge.
_SECONDS = (0.5, 3, 3, 6, 17)
_POLL_SECONDS = 0.02


async def stall(stage: Stage, stalls: int, rounds: int, bots: int) -> None:
    """Spreads them over the rounds, each kind in its turn. One may fall on top of a kill."""
    random, tally, parts = stage.random("stalls"), stage.tally, stage.cluster.parts
    kinds = ["locked account", "stalled uploads", *dict.fromkeys(map(service_of, parts))]
    for number in range(stalls):
        while tally.progress < rounds * (number + 1) // (stalls + 1):
            await asyncio.sleep(_POLL_SECONDS)
        kind = kinds[number % len(kinds)]
        trouble: AbstractAsyncContextManager[None]
        if kind == "locked account":
            trouble = locked_account(stage.database_url, f"bot-{random.randrange(bots)}")
        elif kind == "stalled uploads":
            token = await stage.token_of("uploader")
            trouble = stalled_uploads(random.choice(stage.proxies["game"].replicas), token, 50)
        else:
            trouble = frozen(parts[random.choice([it for it in parts if service_of(it) == kind])])
            kind = f"frozen {kind}"
        with suppress(psycopg.OperationalError, Unreachable):
            async with trouble:
                tally.count_fault(tally.stalls, kind)
                await asyncio.sleep(random.choice(_SECONDS[: 3 + 2 * (number >= len(kinds))]))


@asynccontextmanager
async def frozen(part: Part) -> AsyncIterator[None]:
    signal_all(part, signal.SIGSTOP)
    try:
        yield
    finally:
        signal_all(part, signal.SIGCONT)


@asynccontextmanager
async def locked_account(database_url: str, player_id: str) -> AsyncIterator[None]:
    async with await psycopg.AsyncConnection.connect(database_url) as holder:
        await holder.execute(
            "SELECT FROM wallet.accounts WHERE player_id = %s FOR UPDATE", [player_id]
        )
        yield


@asynccontextmanager
async def stalled_uploads(replica: Replica, token: str, count: int) -> AsyncIterator[None]:
    """Starts whose bodies stop halfway."""
    request = wire.request("POST", "/v1/rounds", token, {"table": "classic"}, key="stalled")
    async with AsyncExitStack() as connections:
        for _ in range(count):
            _, writer = await replica.connect()
            connections.callback(writer.close)
            writer.write(request.head + request.body[:5])
        yield
