"""Reads and writes rounds and seats. A write that lost a race raises `Overtaken`."""

import secrets
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeAlias

import msgspec
from msgspec import Raw
from msgspec.structs import asdict, replace

from upcard.moves import JsonObject
from upcard.proof import ProvenStep
from upcard.stream import SEED_BYTES
from upcard_game.rounds import Deck, Round, Seat, Status, StepRecord, first_id_at
from upcard_service.auth import Caller
from upcard_service.database import Connection, Database, Row, load_queries
from upcard_service.errors import Code, Refusal

SQL = load_queries(__package__)

# Runs last in a write's transaction, and undoes the write by raising. A request that lost the race
# never reaches it, and so is not refused for a stake that its own twin has just made.
Guard: TypeAlias = Callable[[Connection], None]

_CHANGEABLE = (
    "revision",
    "status",
    "step",
    "attempt",
    "intent",
    "position",
    "staked",
    "payout",
    "rake",
    "score",
    "record_bytes",
    "request_key",
    "moved_at",
    "deadline_at",
    "wake_at",
    "seed_retired",
)
_ROUNDS_RECALLED = 512
_CLOCKS_DIFFER_BY = timedelta(hours=1)


class Overtaken(Exception):
    """Somebody else changed the round or the seat first. Read it again and decide afresh."""


@dataclass(frozen=True, slots=True)
class Approach:
    """What a player finds on coming to a table."""

    seat: Seat | None
    keyed_round_id: str | None
    open_round_id: str | None
    is_closed: bool
    is_restricted: bool


def fresh_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._left_open: OrderedDict[str, Round] = OrderedDict()

    def recall(self, round_id: str, player: Caller) -> Round | None:
        """An open round as this process last saved it, once. It may have changed since.

        So it is good for trying a write, which is a compare-and-set, and for nothing else.
        """
        found = self._left_open.pop(round_id, None)
        return found if found and found.belongs_to(player.name, player.currency) else None

    def find(self, round_id: str) -> Round | None:
        row = self.database.one(SQL["round"], {"id": round_id})
        return msgspec.convert(row, Round) if row else None

    def get(self, round_id: str, player: Caller | None = None) -> Round:
        """Another player's round is as absent as one that never was."""
        found = self.find(round_id)
        if found and player and not found.belongs_to(player.name, player.currency):
            found = None
        if found is None:
            raise Refusal(Code.NOT_FOUND, "There is no such round.")
        return found

    def search(self, filters: JsonObject) -> list[tuple[Round, StepRecord | None]]:
        return [
            (msgspec.convert(row, Round), msgspec.convert(row["record"], StepRecord | None))
            for row in self.database.search(SQL["rounds"], filters)
        ]

    def earlier_rounds(self, round: Round) -> list[Round]:
        if not round.earlier_rounds:
            return []
        # Replicas' clocks, and so ids, may be a little out of order. The bounds allow for that.
        seed = {**asdict(round), "before": first_id_at(round.created_at + _CLOCKS_DIFFER_BY)}
        first = self.database.sole(SQL["first_round_of_seed"], seed)
        first_id = first_id_at(first["created_at"] - _CLOCKS_DIFFER_BY)
        rows = self.database.all(SQL["earlier_rounds"], {**seed, "first_id": first_id})
        return msgspec.convert(rows, list[Round])

    def steps(self, round_id: str, after: int, count: int) -> list[StepRecord]:
        parameters = {"round_id": round_id, "after": after, "count": count}
        return msgspec.convert(self.database.all(SQL["steps"], parameters), list[StepRecord])

    def step(self, round_id: str, number: int) -> StepRecord | None:
        return next(iter(self.steps(round_id, number - 1, 1)), None)

    def proven_steps(self, round_id: str) -> list[ProvenStep]:
        return [
            ProvenStep(**{**row, "events": Raw(row["events"]), "view": Raw(row["view"])})
            for row in self.database.all(SQL["proven_steps"], {"round_id": round_id})
        ]

    def approach(self, player: Caller, table_id: str, key: str | None = None) -> Approach:
        row = self.database.sole(SQL["approach"], {**_seat_key(player, table_id), "key": key})
        return Approach(
            None if row["revision"] is None else msgspec.convert(row, Seat),
            row["keyed_round_id"],
            row["open_round_id"],
            row["is_closed"],
            row["is_restricted"],
        )

    def seats(self, player: Caller) -> list[Row]:
        return self.database.all(SQL["seats"], _seat_key(player, ""))

    def add_seat(self, player: Caller, table_id: str) -> Seat:
        seat = Seat(0, fresh_seed(), fresh_seed(), None)
        self._write("add_seat", {**_seat_key(player, table_id), **asdict(seat)})
        return seat

    def retire_deck(self, player: Caller, table_id: str, seat: Seat) -> Seat:
        after = Seat(seat.revision + 1, seat.next_seed, fresh_seed(), None)
        change = {"revision": seat.revision, "fresh_seed": after.next_seed}
        self._write("retire_deck", {**_seat_key(player, table_id), **change})
        return after

    def insert(self, round: Round, seat: Seat, guard: Guard | None) -> Round:
        columns = asdict(round)
        for name in ("server_seed", "request_hash"):
            columns[name] = "\\x" + columns[name].hex()
        given = {**columns, "round": _json_text(columns), "seat_revision": seat.revision}
        self._write("insert_round", given, guard)
        return round

    def delete(self, round: Round) -> None:
        self._write("delete_round", {"id": round.id, "revision": round.revision})

    def save(
        self,
        round: Round,
        record: StepRecord | None = None,
        *,
        finishes: bool = False,
        deck: Deck | None = None,
        guard: Guard | None = None,
    ) -> Round:
        # One JSON parameter, because adapting twenty costs more than the statement itself does.
        change = {name: getattr(round, name) for name in _CHANGEABLE}
        change.update(finishes=finishes, record=record, deck=deck)
        given = {"id": round.id, "change": _json_text(change), "fresh_seed": fresh_seed()}
        self._write("save", given, guard)
        saved = replace(round, revision=round.revision + 1)
        if saved.status is Status.OPEN:
            self._left_open[saved.id] = saved
            if len(self._left_open) > _ROUNDS_RECALLED:
                self._left_open.popitem(last=False)
        return saved

    def mark_paid(self, round: Round) -> None:
        self._write("mark_paid", {"id": round.id, "revision": round.revision})

    def _write(self, name: str, parameters: JsonObject, guard: Guard | None = None) -> None:
        if guard is None:
            if not self.database.run(SQL[name], parameters):
                raise Overtaken
            return
        with self.database.transaction() as connection:
            if not connection.execute(SQL[name], parameters).rowcount:
                raise Overtaken
            guard(connection)


def _seat_key(player: Caller, table_id: str) -> JsonObject:
    return {"player_id": player.name, "currency": player.currency, "table_id": table_id}


def _json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()
