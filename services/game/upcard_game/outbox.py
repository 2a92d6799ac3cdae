"""Delivers finished rounds to history, at least once each."""

import logging
from datetime import timedelta

from upcard_game.host import Host
from upcard_game.store import SQL
from upcard_service import logs
from upcard_service.database import Row
from upcard_service.errors import Code, Refusal

BATCH_RECORDS = 200
BATCH_BYTES = 1024 * 1024
_LEASE = timedelta(seconds=3)
_TIMEOUT_SECONDS = 10
# A rejected record is offered again now and then, so that it arrives once history is mended.
_SET_ASIDE_FOR = timedelta(minutes=10)
_log = logging.getLogger(__name__)


def deliver(host: Host) -> bool:
    """Returns whether more may be waiting."""
    claim = {"limit": BATCH_RECORDS, "limit_bytes": BATCH_BYTES, "lease": _LEASE}
    batch = host.database.all(SQL["claim_records"], claim)
    if batch:
        _send(host, batch)
    return len(batch) == BATCH_RECORDS or sum(len(row["record"]) for row in batch) > BATCH_BYTES / 2


def _send(host: Host, batch: list[Row]) -> None:
    body = b'{"records":[%b]}' % b",".join(row["record"] for row in batch)
    reply = host.history.send("POST", "/v1/records", body, timeout_seconds=_TIMEOUT_SECONDS)
    answer = reply.json()
    if reply.status == 200 and "stored" in answer:
        host.database.run(SQL["drop_records"], {"ids": answer["stored"]})
        for rejected in answer["rejected"]:
            _set_aside(host, batch[rejected["place"]]["id"], rejected["detail"])
    elif reply.status not in (413, 422):
        raise Refusal(Code.HISTORY_UNAVAILABLE)
    elif len(batch) == 1:
        _set_aside(host, batch[0]["id"], answer.get("detail", f"HTTP {reply.status}"))
    else:
        _send(host, batch[: len(batch) // 2])
        _send(host, batch[len(batch) // 2 :])


def _set_aside(host: Host, round_id: str, rejection: str) -> None:
    logs.event(_log, logging.ERROR, "history rejected a record", round_id=round_id, cause=rejection)
    aside = {"id": round_id, "rejection": rejection, "wait": _SET_ASIDE_FOR}
    host.database.run(SQL["set_record_aside"], aside)
