"""Walks the rounds of all three services side by side, a page at a time, while play goes on."""

import heapq
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import TypeAlias

from psycopg.types.json import Json

from upcard.moves import JsonObject
from upcard_game.admin.context import SQL, Admin
from upcard_game.admin.differences import compare
from upcard_game.rounds.model import Status
from upcard_service import logs
from upcard_service.database import Row
from upcard_service.errors import Code, Refusal
from upcard_service.schemas import page

MOST_DIFFERENCES = 1000
_PAGE_ROUNDS = 2000
_PAGE_SECONDS = 20
_REPORT_EVERY_SECONDS = 1
_log = logging.getLogger(__name__)

Source: TypeAlias = Callable[[JsonObject], JsonObject]


@dataclass
class Findings:
    rounds_checked: int = 0
    rounds_in_progress: int = 0
    differences: list[JsonObject] = field(default_factory=list)
    stopped_early: bool = False
    error: str | None = None


def start(admin: Admin) -> JsonObject:
    admin.database.run(SQL["abandon_reconciliations"])
    row = admin.database.one(SQL["begin_reconciliation"], {"findings": Json(asdict(Findings()))})
    if row is None:
        raise Refusal(Code.BUSY, "Another reconciliation is running. Send this again.")
    run = partial(_Run(admin, row["id"]).run, logs.request_id.get())
    threading.Thread(target=run, name="reconciliation", daemon=True).start()
    return _flat(row)


def find(admin: Admin, query: JsonObject) -> list[JsonObject]:
    admin.database.run(SQL["abandon_reconciliations"])
    return [_flat(row) for row in admin.database.search(SQL["reconciliations"], query)]


def _flat(row: Row) -> JsonObject:
    return {**row.pop("findings"), **row}


class _Run:
    def __init__(self, admin: Admin, run_id: int) -> None:
        self._admin = admin
        self._id = run_id
        self._findings = Findings()
        self._reported_at = time.monotonic()
        self._sources: tuple[Source, ...] = (
            self._read_game,
            partial(admin.wallet.fetch, "/v1/audit/rounds", timeout_seconds=_PAGE_SECONDS),
            partial(admin.history.fetch, "/v1/audit/rounds", timeout_seconds=_PAGE_SECONDS),
        )

    def run(self, request_id: str | None) -> None:
        logs.begin_request(request_id)
        findings = self._findings
        try:
            for difference in chain(self._ledger_faults(), self._round_differences()):
                if len(findings.differences) == MOST_DIFFERENCES:
                    findings.stopped_early = True
                    break
                findings.differences.append(difference)
        except Exception as error:
            logs.event(_log, logging.ERROR, "reconciliation failed", error=error)
            findings.error = error.detail if isinstance(error, Refusal) else "See the game's log."
        # If even this cannot be saved, the run is soon taken to have been abandoned.
        with suppress(Refusal):
            self._report("failed" if findings.error else "done")

    def _ledger_faults(self) -> Iterator[JsonObject]:
        fetch = self._admin.wallet.fetch
        for fault in self._walk(
            partial(fetch, "/v1/audit/faults", timeout_seconds=_PAGE_SECONDS), 500
        ):
            yield {**fault, "round_id": None}

    def _round_differences(self) -> Iterator[JsonObject]:
        walks = [self._tagged(place, source) for place, source in enumerate(self._sources)]
        for round_id, group in groupby(heapq.merge(*walks), key=itemgetter(0)):
            rows = {place: row for _, place, row in group}
            game = rows.get(0)
            if game is not None:
                self._findings.rounds_checked += 1
                is_final = game["status"] in (Status.SETTLED, Status.VOID)
                self._findings.rounds_in_progress += not is_final or game["in_outbox"]
            # The pages were read at different moments, so a difference may only be progress.
            if compare(game, rows.get(1), rows.get(2)):
                yield from self._look_again(round_id)

    def _look_again(self, round_id: str) -> Iterator[JsonObject]:
        """Trusts the other two services' answers only if the round stood still around them."""
        read_game, read_wallet, read_history = (
            partial(_only, source, round_id) for source in self._sources
        )
        game, wallet, history = read_game(), read_wallet(), read_history()
        if read_game() == game:
            owner = game or wallet or history or {}
            for kind, detail in compare(game, wallet, history):
                who = {name: owner.get(name) for name in ("player_id", "currency")}
                yield {"kind": kind, "round_id": round_id, **who, "detail": detail}
        self._keep_alive()

    def _tagged(self, place: int, source: Source) -> Iterator[tuple[str, int, Row]]:
        return ((row["id"], place, row) for row in self._walk(source, _PAGE_ROUNDS))

    def _walk(self, source: Source, limit: int) -> Iterator[Row]:
        cursor = None
        while True:
            found = source({"cursor": cursor, "limit": limit, "id": None})
            yield from found["items"]
            self._keep_alive()
            if (cursor := found["next"]) is None:
                return

    def _read_game(self, query: JsonObject) -> JsonObject:
        rows = self._admin.database.search(SQL["round_money"], query)
        return page(rows, query["limit"], itemgetter("id"))

    def _keep_alive(self) -> None:
        if time.monotonic() - self._reported_at > _REPORT_EVERY_SECONDS:
            self._report("running")

    def _report(self, status: str) -> None:
        change = {"id": self._id, "status": status, "findings": Json(asdict(self._findings))}
        self._admin.database.run(SQL["update_reconciliation"], change)
        self._reported_at = time.monotonic()


def _only(source: Source, round_id: str) -> Row | None:
    return next(iter(source({"id": round_id, "cursor": None, "limit": 1})["items"]), None)
