"""What `upcard worker` runs: a Celery worker, and a patrol that finds work that nobody holds."""

import logging
import os
import threading
import time
import warnings
from datetime import timedelta
from pathlib import Path

from celery import Celery, signals
from celery.exceptions import SecurityWarning
from celery.worker import state

from upcard.discovery import discover
from upcard.errors import BadInput
from upcard.machine import usable_cores
from upcard_service import logs
from upcard_service.database import Database
from upcard_service.errors import Refusal
from upcard_service.server import configure_logs
from upcard_service.settings import Settings
from upcard_sim import broker
from upcard_sim.jobs import SQL
from upcard_sim.shifts import Shifts

DEFAULT_LEASE_SECONDS = 10
_PATROL_SECONDS = 1
# A shift that lasts this long is stuck in a plugin, and its process is replaced.
_STUCK_SECONDS = 180
_log = logging.getLogger(__name__)


def run(concurrency: int | None) -> None:
    """Blocks until SIGTERM or SIGINT, then stores the pieces in hand and returns."""
    settings, processes = Settings(), concurrency or usable_cores()
    _configure_logs(settings)
    # Each process has a core to itself, so a maths library's own threads would only compete.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app = broker.celery_app(settings.database_url, settings.optional("BROKER_URL"))
    lease = timedelta(seconds=settings.number("LEASE_SECONDS", DEFAULT_LEASE_SECONDS, highest=3600))
    shifts = Shifts(app, settings.database_url, discover(), lease)

    def work_a_shift(job: int | None) -> None:
        shifts.work(job)

    app.task(work_a_shift, name=broker.TASK, time_limit=_STUCK_SECONDS)
    patrol = threading.Thread(
        target=_patrol, args=(app, settings, processes, _heartbeat_file(settings)), daemon=True
    )
    # Started only once the pool has forked, so that no process inherits its connection.
    signals.worker_ready.connect(lambda **_: patrol.start(), weak=False)
    signals.worker_shutting_down.connect(lambda **_: shifts.stop(), weak=False)
    worker = app.Worker(
        concurrency=processes,
        pool="prefork",
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)


def _patrol(app: Celery, settings: Settings, processes: int, heartbeat: Path | None) -> None:
    """Recovers from a lost message or a killed worker, and brings a new machine into a job."""
    logs.event(_log, logging.INFO, "worker ready", processes=processes)
    database = Database(settings.database_url, 1)
    while True:
        try:
            if heartbeat:
                heartbeat.touch()
            idle = max(0, processes - len(state.reserved_requests))
            if idle and (free := database.sole(SQL["free_pieces"], {"most": idle})["count"]):
                broker.wake(app, free)
        except Refusal:
            logs.event(_log, logging.WARNING, "database unavailable")
        except Exception as error:
            logs.event(_log, logging.ERROR, "patrol failed", error=error)
        time.sleep(_PATROL_SECONDS)


def _heartbeat_file(settings: Settings) -> Path | None:
    """A file that the patrol touches every second, for a liveness probe to watch."""
    if (name := settings.optional("HEARTBEAT_FILE")) is None:
        return None
    try:
        Path(name).touch()
    except OSError as error:
        raise BadInput(f"UPCARD_HEARTBEAT_FILE: {name}: {error.strerror}") from None
    return Path(name)


def _configure_logs(settings: Settings) -> None:
    configure_logs("worker", settings)
    # Any receiver of this signal stops Celery from replacing the handlers.
    signals.setup_logging.connect(lambda **_: None, weak=False)
    for chatty in ("celery", "kombu", "pgmq"):
        logging.getLogger(chatty).setLevel(logging.WARNING)
    # Celery warns root about pickle, which this worker never accepts.
    warnings.simplefilter("ignore", SecurityWarning)
