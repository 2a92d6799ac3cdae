"""A job's pieces, as a worker sees them: leased, worked and stored once each.

Each order has a plan, an analysis and then its chunks. When all are stored, the job has one last
piece, which adds them up. Any piece may be worked twice, and gives the same output each time.
"""

import logging
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from datetime import timedelta

import msgspec
from psycopg.types.json import Json

from upcard.analysis import Money, Tally
from upcard.contract import AnyGame
from upcard.discovery import Plugins
from upcard.errors import BadInput, PluginFault
from upcard.moves import JsonObject
from upcard.simulation.chunks import Chunking
from upcard.simulation.orders import Order
from upcard.simulation.players import Analysis, Plan, analyse, plan, play_chunk
from upcard.simulation.results import Result, Totals, combine, to_json
from upcard_service import logs
from upcard_service.database import Database, Row
from upcard_sim import jobs
from upcard_sim.jobs import SQL

MAX_ATTEMPTS = 6
_TALLIES_PER_READ = 500
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Piece:
    job: int
    run: int
    kind: str
    chunk: int
    attempts: int


class _JobEnded(Exception):
    """The job was cancelled, or finished by another worker, and its pieces are gone."""


@dataclass(frozen=True)
class Workshop:
    database: Database
    plugins: Plugins
    lease: timedelta

    def claim(self) -> Piece | None:
        row = self.database.one(SQL["claim"], {"lease": self.lease})
        return Piece(**row) if row else None

    def work(self, piece: Piece) -> None:
        """A plugin's fault would come again on any worker, so it fails the job at once."""
        brief = self.database.sole(SQL["brief"], asdict(piece))
        try:
            self._work(piece, brief)
        except _JobEnded:
            return
        except (PluginFault, BadInput) as error:
            logs.event(_log, logging.ERROR, "simulation failed", job=brief["id"], error=error)
            jobs.fail(self.database, brief["id"], str(error))

    def _work(self, piece: Piece, brief: Row) -> None:
        if piece.attempts > MAX_ATTEMPTS:
            raise PluginFault(f"workers died or hung {MAX_ATTEMPTS} times on the same {piece.kind}")
        order = msgspec.convert(brief["order"], Order)
        if piece.kind == "plan":
            planned = plan(self._game(order), order)
            chunks = jobs.count_chunks(order, planned.chunk_rounds, brief["runs"])
            self._store(piece, planned, new_chunks=chunks)
        elif piece.kind == "analysis":
            self._store(piece, analyse(self._game(order), order))
        elif piece.kind == "chunk":
            self._play(piece, order, brief["plan"])
        else:
            self._conclude(piece, brief["id"])

    def _play(self, piece: Piece, order: Order, stored_plan: JsonObject | None) -> None:
        if stored_plan is None:
            raise _JobEnded
        game = self._game(order)
        planned = plan(game, order)
        if planned != msgspec.convert(stored_plan, Plan):
            raise PluginFault(f"workers disagree on how to cut {game.id} into chunks")
        rounds = Chunking(order.rounds, planned.chunk_rounds).rounds_in(piece.chunk)
        started = time.perf_counter()
        tally = play_chunk(game, order, piece.chunk, rounds)
        self._store(piece, _pack(tally), rounds, time.perf_counter() - started)

    def _conclude(self, piece: Piece, job_id: str) -> None:
        runs = self.database.all(SQL["runs"], {"job": piece.job})
        if results := [self._add_up(piece.job, run) for run in runs]:
            jobs.complete(self.database, job_id, to_json(combine(results)))
            logs.event(_log, logging.INFO, "simulation done", job=job_id)

    def _add_up(self, job: int, run: Row) -> Result:
        order, planned = msgspec.convert(run["order"], Order), msgspec.convert(run["plan"], Plan)
        totals = Totals(order)
        for tally in self._tallies(
            job, run["run"], len(Chunking(order.rounds, planned.chunk_rounds))
        ):
            totals.add(tally)
        return totals.result(
            planned, msgspec.convert(run["analysis"], Analysis), run["seconds"] or 0
        )

    def _tallies(self, job: int, run: int, count: int) -> Iterator[Tally]:
        for first in range(0, count, _TALLIES_PER_READ):
            end = min(first + _TALLIES_PER_READ, count)
            stretch = {"job": job, "run": run, "first": first, "end": end}
            rows = self.database.all(SQL["tallies"], stretch)
            if len(rows) < end - first:
                raise _JobEnded
            yield from (_unpack(row["output"]) for row in rows)

    def _store(
        self, piece: Piece, output: object, rounds: int = 0, seconds: float = 0, new_chunks: int = 0
    ) -> None:
        done = {"output": Json(output), "rounds": rounds, "took": timedelta(seconds=seconds)}
        self.database.run(SQL["store"], {**asdict(piece), **done, "new_chunks": new_chunks})

    def _game(self, order: Order) -> AnyGame:
        game = self.plugins.games.get(order.game)
        if game is None or game.version != order.game_version:
            has = f"version {game.version} of {game.id}" if game else f"no game {order.game}"
            raise PluginFault(f"a worker has {has}, and the job needs version {order.game_version}")
        return game


def _pack(tally: Tally) -> JsonObject:
    return {
        "endings": [[*ending, rounds] for ending, rounds in tally.endings.items()],
        "marks": [[*mark, rounds] for mark, rounds in tally.marks.items()],
    }


def _unpack(packed: JsonObject) -> Tally:
    return Tally(
        Counter({Money(*ending): rounds for *ending, rounds in packed["endings"]}),
        Counter({(name, value): rounds for name, value, rounds in packed["marks"]}),
    )
