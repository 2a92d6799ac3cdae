"""Moves, pages and a reconciliation, with 100,000 rounds stored and with a million.

A tenth of the rounds are one player's. A few thousand rounds are really played, and the rest are
copies of them, made in SQL: other players' play at an earlier hour, and more of that player's own.
Each size has a platform of its own, and they are timed in turns, since a host's speed drifts.
"""

import argparse
import asyncio
import json
import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any

import psycopg
from psycopg import sql

from bench import traffic
from bench.traffic import Caller, Player
from tests.support.cluster import Cluster
from upcard_service.database import load_queries

SQL = load_queries("bench", "growth.sql")
_PLAYERS = 18
_HEAVY_SHARES = 2
_TURNS = 10
# The first copy is dated this long ago, and each of the others two hours after the one before.
_OLDEST_HOURS = 100_000


@dataclass
class Grown:
    cluster: Cluster
    players: list[Player]
    heavy: Player
    seconds: dict[str, list[float]]


def add_copy(database: psycopg.Connection[Any], heavy: Player, copy: int) -> None:
    """In all three schemas, so that it reconciles. A column that is not named here is kept."""
    ((account, number, entry, position),) = database.execute(SQL["last_numbers"])
    age, prefix = f"interval '{_OLDEST_HOURS - 2 * copy} hours'", f"'{copy:06x}'"
    everywhere = {
        "player_id": f"player_id || CASE WHEN player_id = '{heavy.id}' THEN '' ELSE '-{copy}' END",
        "round_id": f"{prefix} || substr(round_id, 7)",
        **{time: f"{time} - {age}" for time in ("created_at", "moved_at", "finished_at", "hour")},
    }
    new_id = f"{prefix} || substr(id, 7)"
    changes: dict[str, dict[str, str]] = {
        "game.seats": {},
        "game.rounds": {"id": new_id, "request_key": f"{prefix} || substr(request_key, 7)"},
        "game.steps": {},
        "history.rounds": {"id": new_id},
        "history.hours": {},
        "history.feed": {"position": f"position + {position}"},
        "wallet.accounts": {"id": f"id + {account}"},
        "wallet.transactions": {"number": f"number + {number}", "id": f"{prefix} || id"},
        "wallet.entries": {
            "id": f"id + {entry}",
            "account_id": f"account_id + CASE WHEN heavy_gain IS NULL THEN {account} ELSE 0 END",
            "transaction": f"transaction + {number}",
            "balance": f"balance + {copy} * coalesce(heavy_gain, 0)",
            "created_at": f"created_at + interval '{2 * copy} hours'",
        },
    }
    for table, own in changes.items():
        ((columns,),) = database.execute(SQL["columns"], (table,))
        values = ", ".join((everywhere | own).get(name, f'"{name}"') for name in columns)
        source = f"pattern.{table.replace('.', '_')}"
        database.execute(
            f"INSERT INTO {table} OVERRIDING SYSTEM VALUE SELECT {values} FROM {source}"
        )
    database.execute(SQL["add_heavy_gain"])


def grow_to(cluster: Cluster, heavy: Player, rounds: int) -> str:
    with psycopg.connect(cluster.postgres.url, autocommit=True) as database:
        # Only the copying skips the foreign keys and the waits for the disk.
        database.execute("SET session_replication_role = replica; SET synchronous_commit = off")
        ((stored,),) = database.execute("SELECT count(*) FROM game.rounds")
        ((each,),) = database.execute("SELECT count(*) FROM pattern.game_rounds")
        copies = count(1)
        while stored < rounds:
            add_copy(database, heavy, next(copies))
            stored += each
        database.execute(SQL["resume"])
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")
        ((own, size),) = database.execute(
            "SELECT count(*), pg_database_size(current_database()) FROM game.rounds"
            " WHERE player_id = %s",
            (heavy.id,),
        )
    return (
        f"{stored:,} rounds stored, {own:,} of them one player's; {size / stored:,.0f} bytes each"
    )


async def time_requests(grown: Grown, times: int) -> None:
    """One request at a time."""
    cluster, players, heavy = grown.cluster, grown.players, grown.heavy
    game, key = heavy.caller, cluster.keys["operator_key"]
    history, wallet = Caller(cluster.urls["history"]), Caller(cluster.urls["wallet"])
    game.seconds.clear()
    for number in range(3 * times):
        await players[number % len(players)]()
    traffic.wait_for_history(cluster)
    with psycopg.connect(cluster.postgres.url) as database:
        ((middle, entry),) = database.execute(SQL["cursors"], (heavy.id,))
    long_ago = f"{datetime.now(UTC) - timedelta(hours=_OLDEST_HOURS - 5):%Y-%m-%dT%H:%M:%SZ}"
    own, statement = f"/v1/rounds?player_id={heavy.id}", f"/v1/players/{heavy.id}/entries"
    pages = {
        "history, latest page": (history, "/v1/rounds", key),
        "history, a table's old page": (history, f"/v1/rounds?table=classic&to={long_ago}", key),
        "history, the player's page": (history, own, key),
        "history, the player's rare table": (history, f"{own}&table=club", key),
        "feed, first page": (history, "/v1/feed", key),
        "feed, middle page": (history, f"/v1/feed?after={middle}", key),
        "statement, first page": (wallet, statement, key),
        "statement, deep page": (wallet, f"{statement}?cursor={entry}", key),
        "statement, old dates": (wallet, f"{statement}?to={long_ago}", key),
        "the player's rounds, rare table": (game, "/v1/rounds?table=club", heavy.token),
        "the player's rounds, rare status": (game, "/v1/rounds?status=void", heavy.token),
    }
    for name in ("start", "move"):
        grown.seconds[name] += game.seconds[name]
    for name, (caller, path, credential) in pages.items():
        for _ in range(times):
            page = await caller.call(name, "GET", path, credential)
            assert len(page["items"]) == (0 if "rare" in name else 50), name
        grown.seconds[name] += caller.seconds[name]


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
        f"{checked:,} reconciled in {time.monotonic() - began:.1f} s; peak MB: {', '.join(peaks)}"
    )


async def grow(cluster: Cluster, size: int, rounds_each: int) -> Grown:
    game = Caller(cluster.urls["game"])
    heavy, *players = [await game.new_player() for _ in range(_PLAYERS + 1)]
    for _ in range(rounds_each):
        await asyncio.gather(*(play() for play in players))
        for _ in range(_HEAVY_SHARES):
            await heavy()
    traffic.wait_for_history(cluster)
    with psycopg.connect(cluster.postgres.url, autocommit=True) as database:
        database.execute("SET session_replication_role = replica")
        database.execute(sql.SQL(SQL["remember"]).format(heavy=heavy.id, hours=_OLDEST_HOURS))
    print(await asyncio.to_thread(grow_to, cluster, heavy, size), flush=True)
    return Grown(cluster, players, heavy, defaultdict(list))


async def measure(clusters: dict[int, Cluster], rounds_each: int, times: int) -> None:
    sizes = {size: await grow(cluster, size, rounds_each) for size, cluster in clusters.items()}
    for _ in range(_TURNS):
        for grown in sizes.values():
            await time_requests(grown, times // _TURNS)
    first: dict[str, float] = {}
    for size, grown in sizes.items():
        print(f"\n{size:,} rounds")
        for name, seconds in grown.seconds.items():
            median = traffic.percentile_ms(seconds, 0.5)
            ratio = median / first.setdefault(name, median)
            print(f"  {name}: {median:.2f} ms ({ratio:.2f} times the first)")
        print(f"  {await asyncio.to_thread(reconcile, grown.cluster)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100_000, 1_000_000])
    parser.add_argument("--quick", action="store_true", help="Play and time a quarter as much.")
    arguments = parser.parse_args()
    rounds_each, times = (30, 50) if arguments.quick else (125, 200)
    with ExitStack() as stack:
        clusters = {size: stack.enter_context(traffic.platform()) for size in arguments.sizes}
        asyncio.run(measure(clusters, rounds_each, times))


if __name__ == "__main__":
    main()
