"""A move, a page of history and a reconciliation, with 100,000 rounds stored and with a million.

A few thousand rounds are really played. The rest are copies of them, made in SQL.
"""

import argparse
import asyncio
import json
import time
from datetime import UTC, datetime, timedelta
from itertools import count

import psycopg

from bench import traffic
from bench.traffic import Caller, Work
from tests.support.cluster import Cluster
from upcard_service.database import load_queries

SQL = load_queries("bench", "growth.sql")
_PLAYERS = 20
_ROUNDS_EACH = 125
_TIMED_ROUNDS = 600
_TIMED_PAGES = 200
_COPIES = count(1)


def grow_to(cluster: Cluster, rounds: int) -> int:
    with psycopg.connect(cluster.postgres.url, autocommit=True) as database:
        # Only the copying skips the foreign keys and the waits for the disk.
        database.execute("SET session_replication_role = replica; SET synchronous_commit = off")
        ((stored,),) = database.execute("SELECT count(*) FROM game.rounds")
        while stored < rounds:
            database.execute("CALL pattern.add_copy(%s::integer)", (next(_COPIES),))
            stored += _PLAYERS * _ROUNDS_EACH
        database.execute(SQL["resume"])
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")
    return int(stored)


async def time_requests(cluster: Cluster, game: Caller, players: list[Work]) -> dict[str, float]:
    """Medians, one request at a time."""
    history, key = Caller(cluster.urls["history"]), cluster.keys["operator_key"]
    game.seconds.clear()
    for number in range(_TIMED_ROUNDS):
        await players[number % len(players)]()
    traffic.wait_for_history(cluster)
    latest = (await history.call("first", "GET", "/v1/rounds", key))["items"][0]
    long_ago = datetime.now(UTC) - timedelta(hours=1980)
    pages = {
        "history, latest page": "",
        "history, a player's page": f"player_id={latest['player_id']}",
        "history, a table's old page": f"table=classic&to={long_ago:%Y-%m-%dT%H:%M:%SZ}",
    }
    for name, query in pages.items():
        for _ in range(_TIMED_PAGES):
            assert (await history.call(name, "GET", f"/v1/rounds?{query}", key))["next"]
    timed = {name: game.seconds[name] for name in ("start", "move")}
    timed |= {name: history.seconds[name] for name in pages}
    return {name: traffic.percentile_ms(seconds, 0.5) for name, seconds in timed.items()}


def reconcile(cluster: Cluster) -> str:
    began = time.monotonic()
    run = cluster.upcard("reconcile", "--json", url=cluster.urls["game"])
    if run.returncode:
        raise RuntimeError(f"reconciliation failed: {run.stderr}{run.stdout[:2000]}")
    peaks = (
        f"{name} {traffic.peak_megabytes(cluster.parts[name]):.0f}" for name in traffic.SERVICES
    )
    checked = json.loads(run.stdout)["rounds_checked"]
    return (
        f"{checked:,} reconciled in {time.monotonic() - began:.0f} s; peak MB: {', '.join(peaks)}"
    )


async def measure(cluster: Cluster, sizes: list[int]) -> None:
    game = Caller(cluster.urls["game"])
    players = [await game.new_player() for _ in range(_PLAYERS)]
    for _ in range(_ROUNDS_EACH):
        await asyncio.gather(*(play() for play in players))
    traffic.wait_for_history(cluster)
    with psycopg.connect(cluster.postgres.url, autocommit=True) as database:
        database.execute(SQL["remember"])
    first: dict[str, float] = {}
    for size in sizes:
        print(f"\n{await asyncio.to_thread(grow_to, cluster, size):,} rounds stored", flush=True)
        medians = await time_requests(cluster, game, players)
        first = first or medians
        for name, median in medians.items():
            print(f"  {name}: {median:.2f} ms ({median / first[name]:.2f} times the first)")
        print(f"  {await asyncio.to_thread(reconcile, cluster)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000])
    sizes = parser.parse_args().sizes
    with traffic.platform() as cluster:
        asyncio.run(measure(cluster, sizes))


if __name__ == "__main__":
    main()
