"""Delivers finished rounds to history, at least once each."""

import logging
from dataclasses import dataclass
from datetime import timedelta

import msgspec

from upcard_game.rounds import views
from upcard_game.rounds.store import Store
from upcard_game.tables.lobby import Lobby
from upcard_service import logs
from upcard_service.client import ServiceClient
from upcard_service.errors import Code, Refusal

BATCH_RECORDS = 200
BATCH_BYTES = 1024 * 1024
_LEASE = timedelta(seconds=3)
_TIMEOUT_SECONDS = 10
# A rejected record is offered again now and then, so that it arrives once history is mended.
_SET_ASIDE_FOR = timedelta(minutes=10)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Outbox:
    store: Store
    lobby: Lobby
    history: ServiceClient

    def deliver(self) -> bool:
        """Returns whether more may be waiting."""
        claimed = self.store.claim_records(BATCH_RECORDS, BATCH_BYTES, _LEASE)
        returns = self.lobby.returns_of({round.rules_hash for round, _ in claimed})
        batch = [
            (round.id, msgspec.json.encode(views.record(round, steps, returns[round.rules_hash])))
            for round, steps in claimed
        ]
        if batch:
            self._send(batch)
        size_bytes = sum(len(record) for _, record in batch)
        return len(batch) == BATCH_RECORDS or size_bytes > BATCH_BYTES / 2

    def _send(self, batch: list[tuple[str, bytes]]) -> None:
        body = b'{"records":[%b]}' % b",".join(record for _, record in batch)
        # A 1.0.0 history would drop the fields that it does not know. It takes no PUT.
        reply = self.history.send("PUT", "/v1/records", body, timeout_seconds=_TIMEOUT_SECONDS)
        answer = reply.json()
        if reply.status == 200 and "stored" in answer:
            self.store.drop_records(answer["stored"])
            for rejected in answer["rejected"]:
                self._set_aside(batch[rejected["place"]][0], rejected["detail"])
        elif reply.status not in (413, 422):
            raise Refusal(Code.HISTORY_UNAVAILABLE)
        elif len(batch) == 1:
            self._set_aside(batch[0][0], answer.get("detail", f"HTTP {reply.status}"))
        else:
            self._send(batch[: len(batch) // 2])
            self._send(batch[len(batch) // 2 :])

    def _set_aside(self, round_id: str, cause: str) -> None:
        logs.event(_log, logging.ERROR, "history rejected a record", round_id=round_id, cause=cause)
        self.store.set_record_aside(round_id, cause, _SET_ASIDE_FOR)
