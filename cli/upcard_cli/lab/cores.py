"""Plays an order's chunks on this machine's cores."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from upcard.analysis import Tally
from upcard.contract import AnyGame
from upcard.errors import PluginFault
from upcard.moves import JsonObject
from upcard.simulation.chunks import Chunking
from upcard.simulation.orders import Order
from upcard.simulation.players import analyse, plan, play_chunk
from upcard.simulation.results import Totals, combine, to_json

_ATTEMPTS_AT_A_CHUNK = 3
_CHUNKS_AHEAD_PER_WORKER = 4

# Set in each worker process as it starts.
_assignment: tuple[AnyGame, Order]


def run(
    game: AnyGame,
    orders: Sequence[Order],
    workers: int,
    on_progress: Callable[[str, int, int], None],
) -> JsonObject:
    results, rounds_done, rounds = [], 0, sum(order.rounds for order in orders)
    for order in orders:
        on_progress("Preparing", rounds_done, rounds)
        planned, analysis, totals = plan(game, order), analyse(game, order), Totals(order)
        chunking, started = Chunking(order.rounds, planned.chunk_rounds), time.perf_counter()
        for tally in _tallies(game, order, chunking, min(workers, len(chunking))):
            totals.add(tally)
            rounds_done += tally.rounds
            on_progress("Simulating", rounds_done, rounds)
        results.append(totals.result(planned, analysis, time.perf_counter() - started))
    return to_json(combine(results))


def _tallies(game: AnyGame, order: Order, chunking: Chunking, workers: int) -> Iterator[Tally]:
    """In chunk order. If a worker is killed, a new pool goes on from the first chunk missing."""
    chunk = failures = 0
    while chunk < len(chunking):
        try:
            for tally in _from_a_pool(game, order, chunking, workers, chunk):
                yield tally
                chunk, failures = chunk + 1, 0
        except BrokenProcessPool:
            failures += 1
            if failures == _ATTEMPTS_AT_A_CHUNK:
                raise PluginFault(f"{game.id} keeps crashing its worker process") from None


def _from_a_pool(
    game: AnyGame, order: Order, chunking: Chunking, workers: int, first_chunk: int
) -> Iterator[Tally]:
    # A forked worker inherits the kernel that planning built. Only Linux forks safely.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (game, order))
    waiting: deque[Future[Tally]] = deque()
    try:
        for chunk in range(first_chunk, len(chunking)):
            waiting.append(pool.submit(_play, chunk, chunking.rounds_in(chunk)))
            if len(waiting) > workers * _CHUNKS_AHEAD_PER_WORKER:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(game: AnyGame, order: Order) -> None:
    global _assignment
    _assignment = game, order
    # Ctrl-C reaches the whole process group. The worker should end at once, with no traceback.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _play(chunk: int, rounds: int) -> Tally:
    return play_chunk(*_assignment, chunk, rounds)
