"""Replaces every replica, one at a time, as a rolling update does."""

import asyncio
import time

from bench.drill.stage import Stage, service_of

# A service gives up on its requests after ten seconds, so a stop that takes as long was forced.
_GRACE_SECONDS = 10
_POLL_SECONDS = 0.02


async def replace_all(stage: Stage, rounds: int) -> None:
    """Spreads the replacements over the rounds."""
    old = [(proxy, replica) for proxy in stage.proxies.values() for replica in proxy.replicas]
    for number, (proxy, replica) in enumerate(old, 1):
        while stage.tally.rounds < rounds * number // (len(old) + 1):
            await asyncio.sleep(_POLL_SECONDS)
        await stage.add_replica(service_of(replica.name))
        # The proxy is told last, as in a cluster, where it may hear of a stop after the replica.
        await retire(stage, replica.name)
        proxy.replicas.remove(replica)
        replica.close()


async def retire(stage: Stage, name: str) -> None:
    part = stage.cluster.parts[name]
    part.ask_to_stop()
    stage.tally.count_fault(stage.tally.replacements, service_of(name))
    give_up_at = time.monotonic() + _GRACE_SECONDS
    while part.is_running and time.monotonic() < give_up_at:
        await asyncio.sleep(_POLL_SECONDS)
    if part.is_running:
        stage.tally.failures.append(f"{name} was still running {_GRACE_SECONDS} s after SIGTERM")
    part.kill()
