"""The one Celery task: a short shift, spent on whichever pieces are due.

A message names no chunk, so a queue full of a huge job's messages delays no small job.
"""

import logging
import multiprocessing
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import cached_property

from celery import Celery

from upcard.discovery import Plugins
from upcard_service import logs
from upcard_service.database import Database
from upcard_service.errors import Refusal
from upcard_sim import broker
from upcard_sim.jobs import SQL
from upcard_sim.pieces import Workshop

_SHIFT_SECONDS = 3
# How many shifts a newly planned job calls in. Larger fleets join by their own patrols.
_MOST_SHIFTS_CALLED = 16
_log = logging.getLogger(__name__)


class Shifts:
    """Made before the worker forks, and used only in its pool's processes."""

    def __init__(self, app: Celery, database_url: str, plugins: Plugins, lease: timedelta) -> None:
        self._app = app
        self._database_url = database_url
        self._plugins = plugins
        self._lease = lease
        # Shared memory with no lock, which a killed process could leave held.
        self._is_stopping = multiprocessing.RawValue("b", False)
        self._is_dismissed = False

    def stop(self) -> None:
        """Ends every process's shift once its piece in hand is stored."""
        self._is_stopping.value = True

    def work(self, job: int | None) -> None:
        """`job` is the number of the job that called the shift. More follow while it lasts."""
        try:
            with self._dismissed_by_sigterm():
                self._work(job)
        except Refusal:
            logs.event(_log, logging.WARNING, "database unavailable")

    def _work(self, job: int | None) -> None:
        workshop, ends_at = self._workshop, time.monotonic() + _SHIFT_SECONDS
        while time.monotonic() < ends_at and not (self._is_stopping.value or self._is_dismissed):
            if (piece := workshop.claim()) is None:
                return
            workshop.work(piece)
            job = job or piece.job
            if piece.kind == "plan" and piece.run == 0:
                self._call_others(piece.job)
        if job and workshop.database.run(SQL["is_unfinished"], {"job": job}):
            broker.wake(self._app, 1, job)

    def _call_others(self, job: int) -> None:
        free = self._workshop.database.sole(SQL["free_pieces"], {"most": _MOST_SHIFTS_CALLED})
        if free["count"] > 1:
            broker.wake(self._app, free["count"] - 1, job)

    @cached_property
    def _workshop(self) -> Workshop:
        return Workshop(Database(self._database_url, 1), self._plugins, self._lease)

    @contextmanager
    def _dismissed_by_sigterm(self) -> Iterator[None]:
        """The pool's own handler raises `SystemExit`, which would look like the plugin's fault."""

        def dismiss(*_: object) -> None:
            self._is_dismissed = True

        self._is_dismissed = False
        previous = signal.signal(signal.SIGTERM, dismiss)
        try:
            yield
        finally:
            signal.signal(signal.SIGTERM, previous)
