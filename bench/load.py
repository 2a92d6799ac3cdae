"""Whole `classic` rounds a second, against a floor measured in the same run."""

import argparse
import asyncio
import random
import sys
import time
from functools import partial
from pathlib import Path

import psycopg

from bench import traffic
from bench.traffic import Caller, Work
from tests.support.cluster import Cluster

_CLIENTS = 16
_PACED_PLAYERS = 64
_WARM_UP_SECONDS = 2


async def floor(cluster: Cluster, workers: int, seconds: float) -> float:
    caller = Caller(cluster.add("floor", "floor", WORKERS=str(workers)))
    part = cluster.parts["floor"]
    part.command = (sys.executable, "-m", "bench.floor")
    part.process_options = {"cwd": Path(__file__).parents[1]}
    cluster.start("floor")
    clients = [partial(caller.call, "row", "POST", "/rows")] * _CLIENTS
    await traffic.flat_out(clients, _WARM_UP_SECONDS)
    began = time.monotonic()
    rate = await traffic.flat_out(clients, seconds) / (time.monotonic() - began)
    part.kill()
    return rate


async def rounds(cluster: Cluster, players: list[Work], seconds: float) -> float:
    """The time includes getting every one of them into history."""
    await traffic.flat_out(players, _WARM_UP_SECONDS)
    traffic.wait_for_history(cluster)
    began = time.monotonic()
    settled = await traffic.flat_out(players, seconds)
    traffic.wait_for_history(cluster)
    return settled / (time.monotonic() - began)


async def paced(players: list[Work], rate: float, seconds: float) -> None:
    """Rounds arrive at random and wait for nobody, so a stall cannot hide by slowing the load."""
    idle, chance = list(players), random.Random(21)

    async def play(player: Work) -> None:
        await player()
        idle.append(player)

    async with asyncio.TaskGroup() as group:
        due = time.monotonic()
        for _ in range(int(rate * seconds)):
            due += chance.expovariate(rate)
            await asyncio.sleep(due - time.monotonic())
            if not idle:
                raise RuntimeError(f"all {len(players)} players were waiting at once")
            group.create_task(play(idle.pop()))


async def measure(cluster: Cluster, seconds: float) -> None:
    with psycopg.connect(cluster.postgres.url, autocommit=True) as database:
        database.execute("CREATE TABLE floor (id bigserial PRIMARY KEY, amount bigint)")
    floors = {workers: await floor(cluster, workers, seconds / 2) for workers in (1, 2)}
    caller = Caller(cluster.urls["game"])
    players = [await caller.new_player() for _ in range(_PACED_PLAYERS)]
    rate = await rounds(cluster, players[:_CLIENTS], seconds)
    caller.seconds.clear()
    await paced(players, rate / 2, seconds)
    waits = [*caller.seconds["start"], *caller.seconds["move"]]

    print(f"settled rounds, with one worker for each service: {rate:,.0f}/s")
    for workers, requests in floors.items():
        print(
            f"floor, {workers} worker(s): {requests:,.0f} requests/s; ratio {rate / requests:.3f}"
        )
    print(f"requests a round: {len(waits) / len(caller.seconds['start']):.2f}")
    p50, p99 = (traffic.percentile_ms(waits, share) for share in (0.5, 0.99))
    print(f"at half that load: p50 {p50:.1f} ms, p99 {p99:.1f} ms a request")
    for name in traffic.SERVICES:
        print(f"{name}: peak {traffic.peak_megabytes(cluster.parts[name]):.0f} MB a process")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=20, help="for each stage")
    seconds = parser.parse_args().seconds
    with traffic.platform() as cluster:
        asyncio.run(measure(cluster, seconds))


if __name__ == "__main__":
    main()
