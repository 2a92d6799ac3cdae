"""Reads and writes rounds and seats. A write that lost a race raises `WriteConflict`."""

import secrets
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import wraps
from typing import Literal, ParamSpec, TypeAlias, TypeVar

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import asdict, replace

from upcard.errors import IllegalMove
from upcard.moves import JsonObject
from upcard.proof import ProvenStep
from upcard.stream import SEED_BYTES
from upcard_game.rounds.model import Deck, Round, Seat, Status, StepRecord, first_id_at
from upcard_service.auth import Caller
from upcard_service.database import Connection, Database, Row, load_queries
from upcard_service.errors import Code, Refusal

# Runs last in a write's transaction, and undoes the write by raising. A request that lost the race
# never reaches it, and so is not refused for a stake that its own twin has just made.
Guard: TypeAlias = Callable[[Connection], None]
Queue: TypeAlias = Literal["owed", "overdue", "operators"]

_P = ParamSpec("_P")
_K = TypeVar("_K")
_T = TypeVar("_T")
_SQL = load_queries(__package__)
_MOVING = ("revision", "status", "step", "staked", "transactions", "record_bytes", "moved_at")
_WHILE_OPEN = (*_MOVING, "attempt", "intent", "deadline_at")
_AT_THE_END = (*_MOVING, "payout", "rake", "score", "results", "voiding", "request_key")
_MOST_RECALLED = 512
_MOST_TRIES = 25
_CLOCKS_DIFFER_BY = timedelta(hours=1)


class WriteConflict(Exception):
    """Somebody else changed the round or the seat first. Read it again and decide afresh."""


def retry_on_conflict(decide: Callable[_P, _T]) -> Callable[_P, _T]:
    """`decide` reads afresh each time. Somebody makes progress whenever it loses a race."""

    @wraps(decide)
    def retrying(*arguments: _P.args, **options: _P.kwargs) -> _T:
        try:
            for _ in range(_MOST_TRIES):
                with suppress(WriteConflict):
                    return decide(*arguments, **options)
        except IllegalMove as error:
            raise Refusal(Code.ILLEGAL_ACTION, error.detail, reason=error.reason) from None
        raise Refusal(Code.BUSY)

    return retrying


class SeatSnapshot(Struct, frozen=True):
    """All that starting a round depends on."""

    seat: Seat | None
    is_restricted: bool
    """Whether the player has ever had an exclusion or a limit."""
    keyed_round_id: str | None = None
    open_round_id: str | None = None
    is_closed: bool = False


def fresh_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Each as this process last saved it. It may have changed since, so it is good for trying
        # a write, which is a compare-and-set, and for nothing else.
        self._open_rounds: OrderedDict[str, Round] = OrderedDict()
        self._free_seats: OrderedDict[tuple[str, ...], SeatSnapshot] = OrderedDict()

    # Rounds

    def recall(self, round_id: str, player: Caller) -> Round | None:
        found = self._open_rounds.pop(round_id, None)
        return found if found and found.belongs_to(player.name, player.currency) else None

    def find(self, round_id: str) -> Round | None:
        row = self._database.one(_SQL["round"], {"id": round_id})
        return _round(row) if row else None

    def get(self, round_id: str, player: Caller | None = None) -> Round:
        """Another player's round is as absent as one that never was."""
        found = self.find(round_id)
        if found is None or (player and not found.belongs_to(player.name, player.currency)):
            raise Refusal(Code.NOT_FOUND, "There is no such round.")
        return found

    def search(self, filters: JsonObject) -> list[tuple[Round, StepRecord | None]]:
        return [
            (_round(row), msgspec.convert(row["record"], StepRecord | None))
            for row in self._database.search(_SQL["rounds"], filters)
        ]

    def earlier_rounds(self, round: Round) -> list[Round]:
        if not round.earlier_rounds:
            return []
        # Replicas' clocks, and so ids, may be a little out of order. The bounds allow for that.
        seed = {**asdict(round), "before": first_id_at(round.created_at + _CLOCKS_DIFFER_BY)}
        first = self._database.sole(_SQL["first_round_of_seed"], seed)
        first_id = first_id_at(first["created_at"] - _CLOCKS_DIFFER_BY)
        rows = self._database.all(_SQL["earlier_rounds"], {**seed, "first_id": first_id})
        return [_round(row) for row in rows]

    def steps(self, round_id: str, after: int, count: int) -> list[StepRecord]:
        parameters = {"round_id": round_id, "after": after, "count": count}
        return msgspec.convert(self._database.all(_SQL["steps"], parameters), list[StepRecord])

    def step(self, round_id: str, number: int) -> StepRecord | None:
        return next(iter(self.steps(round_id, number - 1, 1)), None)

    def proven_steps(self, round_id: str) -> list[ProvenStep]:
        return [
            ProvenStep(**{**row, "events": Raw(row["events"]), "view": Raw(row["view"])})
            for row in self._database.all(_SQL["proven_steps"], {"round_id": round_id})
        ]

    def insert(self, round: Round, found: SeatSnapshot, guard: Guard | None) -> None:
        assert found.seat is not None
        columns = asdict(round) | _fenced(round)
        for name in ("server_seed", "request_hash"):
            columns[name] = "\\x" + columns[name].hex()
        seat = {"seat_revision": found.seat.revision, "is_restricted": found.is_restricted}
        self._write("insert_round", {**columns, **seat, "round": _json_text(columns)}, guard)

    def delete(self, round: Round) -> None:
        self._write("delete_round", {"id": round.id, "revision": round.revision})

    def save(
        self, round: Round, record: StepRecord | None = None, guard: Guard | None = None
    ) -> Round:
        self._write("save", _change(round, _WHILE_OPEN, record=record), guard)
        saved = replace(round, revision=round.revision + 1)
        if saved.status is Status.OPEN:
            _remember(self._open_rounds, saved.id, saved)
        return saved

    def finish(
        self, round: Round, record: StepRecord | None, deck: Deck | None, guard: Guard | None = None
    ) -> Round:
        more = {"record": record, "deck": deck, "seed_retired": round.seed_retired}
        given = {**_change(round, _AT_THE_END, **more), "fresh_seed": fresh_seed()}
        row = self._write("finish", given, guard)
        seat = Seat(row["revision"], row["server_seed"], row["next_seed"], deck)
        place = (round.player_id, round.currency, round.table_id)
        _remember(self._free_seats, place, SeatSnapshot(seat, row["is_restricted"]))
        return replace(round, revision=round.revision + 1)

    def mark_paid(self, round: Round) -> Round:
        given = {"id": round.id, "revision": round.revision, "status": round.status.value}
        self._write("mark_paid", given)
        return round

    # Seats

    def recall_seat(self, player: Caller, table_id: str) -> SeatSnapshot | None:
        return self._free_seats.pop((player.name, player.currency, table_id), None)

    def read_seat(self, player: Caller, table_id: str, key: str | None = None) -> SeatSnapshot:
        row = self._database.sole(_SQL["seat"], {**_seat_key(player, table_id), "key": key})
        return SeatSnapshot(
            None if row["revision"] is None else msgspec.convert(row, Seat),
            row["is_restricted"],
            row["keyed_round_id"],
            row["open_round_id"],
            row["is_closed"],
        )

    def seats(self, player: Caller) -> list[Row]:
        return self._database.all(_SQL["seats"], _seat_key(player, ""))

    def is_owed_a_payout(self, player: Caller) -> bool:
        return self._database.one(_SQL["unpaid_round"], _seat_key(player, "")) is not None

    def add_seat(self, player: Caller, table_id: str) -> Seat:
        seat = Seat(0, fresh_seed(), fresh_seed(), None)
        self._write("add_seat", {**_seat_key(player, table_id), **asdict(seat)})
        return seat

    def retire_deck(self, player: Caller, table_id: str, seat: Seat) -> Seat:
        after = Seat(seat.revision + 1, seat.next_seed, fresh_seed(), None)
        change = {"revision": seat.revision, "fresh_seed": after.next_seed}
        self._write("retire_deck", {**_seat_key(player, table_id), **change})
        return after

    # Work that is waiting

    def claim(self, queue: Queue, now: datetime, again_at: datetime, limit: int) -> list[str]:
        claim = {"now": now, "again_at": again_at, "limit": limit}
        return [row["id"] for row in self._database.all(_SQL[f"claim_{queue}"], claim)]

    def put_off(self, round: Round, until: datetime) -> None:
        wake = _fenced(replace(round, wake_at=until))
        self._database.run(_SQL["put_off"], {"id": round.id, "revision": round.revision, **wake})

    def claim_records(
        self, limit: int, size_bytes: int, wait: timedelta
    ) -> list[tuple[Round, Raw]]:
        """Finished rounds for history, each with its steps as JSON."""
        claim = {"limit": limit, "limit_bytes": size_bytes, "wait": wait}
        rows = self._database.all(_SQL["claim_records"], claim)
        return [(_round(row), Raw(row["steps"])) for row in rows]

    def drop_records(self, round_ids: list[str]) -> None:
        self._database.run(_SQL["drop_records"], {"ids": round_ids})

    def set_record_aside(self, round_id: str, rejection: str, wait: timedelta) -> None:
        aside = {"id": round_id, "rejection": rejection, "wait": wait}
        self._database.run(_SQL["set_record_aside"], aside)

    def backlog(self, now: datetime) -> Row:
        return self._database.sole(_SQL["gauges"], {"now": now})

    def _write(self, name: str, parameters: JsonObject, guard: Guard | None = None) -> Row:
        """Every write returns a row, unless it lost."""
        if guard is None:
            row = self._database.one(_SQL[name], parameters)
        else:
            with self._database.transaction() as connection:
                row = connection.execute(_SQL[name], parameters).fetchone()
                if row is not None:
                    guard(connection)
        if row is None:
            raise WriteConflict
        return row


def _fenced(round: Round) -> JsonObject:
    """The columns that keep a 1.0.0 replica from a round that it would mishandle.

    It would pay an operator's round into the ledger, and deal a pending round without its new
    rules. But it cannot load a row whose position is in a list, and its recovery loop does not see
    `operator_wake_at`. Nothing is hidden once the round is settled or void.
    """
    if round.in_ledger:
        is_hidden = round.fenced and round.status is Status.PENDING
    else:
        is_hidden = round.status not in (Status.SETTLED, Status.VOID)
    return {
        "position": [round.position] if is_hidden else round.position,
        "wake_at": round.wake_at if round.in_ledger else None,
        "operator_wake_at": None if round.in_ledger else round.wake_at,
        "rollbacks_owed": round.rollbacks_owed or None,
    }


def _round(row: Row) -> Round:
    given = {name: value for name, value in row.items() if value is not None}
    if isinstance(row["position"], list):
        (given["position"],) = row["position"]
    given["wake_at"] = row["wake_at"] or row["operator_wake_at"]
    return msgspec.convert(given, Round)


def _change(round: Round, names: tuple[str, ...], **more: object) -> JsonObject:
    # One JSON parameter, because adapting twenty costs more than the statement itself does.
    change = {name: getattr(round, name) for name in names} | _fenced(round) | more
    return {"id": round.id, "change": _json_text(change)}


def _remember(recalled: OrderedDict[_K, _T], key: _K, value: _T) -> None:
    recalled[key] = value
    if len(recalled) > _MOST_RECALLED:
        recalled.popitem(last=False)


def _seat_key(player: Caller, table_id: str) -> JsonObject:
    return {"player_id": player.name, "currency": player.currency, "table_id": table_id}


def _json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()
