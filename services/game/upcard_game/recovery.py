"""Finishes whatever a crash, an outage or an absent player left undone. Every replica runs it."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

from upcard_game import outbox
from upcard_game.games import GameFailed
from upcard_game.host import Host
from upcard_game.rounds import HEAD_START
from upcard_game.store import SQL, Overtaken
from upcard_service import logs
from upcard_service.errors import Refusal

_ROUNDS_AT_A_TIME = 50
_REST_AFTER_FAULT = timedelta(minutes=1)
_log = logging.getLogger(__name__)


def start(host: Host) -> None:
    """Each job has its own thread, so that a silent history cannot hold up a payout."""
    jobs: dict[str, tuple[Callable[[Host], bool], float]] = {
        "recovery": (recover_due_rounds, 0.5),
        "outbox": (outbox.deliver, 0.25),
        "tidying": (_forget_signups, 600),
    }
    for name, (job, rest_seconds) in jobs.items():
        loop = partial(_repeat, name, partial(job, host), rest_seconds)
        threading.Thread(target=loop, name=name, daemon=True).start()


def recover_due_rounds(host: Host) -> bool:
    """Returns whether more may be waiting."""
    now = host.clock()
    claim = {"now": now, "again_at": now + HEAD_START, "limit": _ROUNDS_AT_A_TIME}
    due = host.database.all(SQL["claim_due"], claim)
    for row in due:
        logs.begin_request()
        _recover(host, row["id"])
    return len(due) == _ROUNDS_AT_A_TIME


def _recover(host: Host, round_id: str) -> None:
    """One round's trouble must not keep the loop from the next."""
    try:
        round = host.store.find(round_id)
        if round is None:
            return
        try:
            with suppress(Overtaken):
                host.settlement.recover(round)
        except GameFailed:
            again_at = host.clock() + _REST_AFTER_FAULT
            later = {"id": round.id, "revision": round.revision, "again_at": again_at}
            host.database.run(SQL["put_off"], later)
    except Refusal as refusal:
        logs.event(_log, logging.WARNING, "round waits", round_id=round_id, on=refusal.code.word)
    except Exception as error:
        logs.event(_log, logging.ERROR, "recovery failed", round_id=round_id, error=error)


def _forget_signups(host: Host) -> bool:
    host.database.run(SQL["forget_signups"])
    return False


def _repeat(name: str, job: Callable[[], bool], rest_seconds: float) -> None:
    while True:
        logs.begin_request()
        try:
            if job():
                continue
        except Refusal as refusal:
            logs.event(_log, logging.WARNING, f"{name} waits", on=refusal.code.word)
            time.sleep(1)
        except Exception as error:
            logs.event(_log, logging.ERROR, f"{name} failed", error=error)
            time.sleep(1)
        time.sleep(rest_seconds)
