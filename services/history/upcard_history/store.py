"""Stores the game service's records: each once, however often and in whatever order they come."""

from datetime import UTC, datetime
from typing import Annotated, Literal

import msgspec
import psycopg
from msgspec import Meta, Raw, Struct

from upcard.moves import JsonObject
from upcard_service.database import Database, Row, load_queries
from upcard_service.errors import Code, Refusal

MAX_BATCH_BYTES = 128 * 1024 * 1024
END_OF_TIME = datetime.max.replace(tzinfo=UTC)
_ROUNDS_PER_AUDIT_PAGE = 20_000


def _assemble(parts: dict[str, str]) -> dict[str, str]:
    add_sums = parts.pop("add_sums").format
    parts["add_to_hours"] = add_sums(hours="hours", which="bet = ''")
    parts["add_to_bet_hours"] = add_sums(hours="bet_hours", which="bet <> ''")
    return {name: text.format_map(parts) for name, text in parts.items()}


SQL = _assemble(load_queries(__package__))

_Name = Annotated[str, Meta(min_length=1, max_length=128)]
_Amount = Annotated[int, Meta(ge=0, le=2**62)]
_Time = Annotated[datetime, Meta(tz=True)]
_Rtp = Annotated[float, Meta(ge=0, le=1e6)]


class _Step(Struct):
    """Events and views stay unparsed, so that a game of thousands of moves takes little memory."""

    step: int
    action: str
    args: JsonObject
    at_ms: int
    events: list[Raw]
    view: Raw
    staked: _Amount


class _Transaction(Struct):
    id: _Name
    kind: Literal["debit", "credit", "rollback"]
    amount: _Amount


class _Result(Struct):
    staked: _Amount
    payout: _Amount


class _Spot(Struct):
    kind: _Name
    max_staked: _Amount
    computed_rtp: _Rtp | None
    ceiling_rtp: _Rtp | None


class _Record(Struct):
    id: _Name
    player_id: _Name
    currency: _Name
    table: _Name
    game: _Name
    game_version: _Name
    rules: JsonObject
    rules_hash: _Name
    status: Literal["settled", "void"]
    forced: bool
    stake: _Amount
    max_staked: _Amount
    staked: _Amount
    payout: _Amount
    rake: _Amount
    score: int | None
    commitment: str
    client_seed: str
    computed_rtp: _Rtp | None
    ceiling_rtp: _Rtp | None
    created_at: _Time
    finished_at: _Time
    steps: list[_Step]
    session_id: _Name | None = None
    wallet: Literal["upcard", "operator"] = "upcard"
    transactions: list[_Transaction] | None = None
    bets: dict[_Name, _Amount] | None = None
    results: dict[_Name, _Result] | None = None
    spots: dict[_Name, _Spot] | None = None
    """Given where a table has several, and then its sums are kept by kind of bet too."""

    def __post_init__(self) -> None:
        self.spots = self.spots or None
        if self.spots is None or self.status == "void":
            return
        bets, results = self.bets or {}, self.results or {}
        if not bets or bets.keys() != results.keys() or bets.keys() - self.spots.keys():
            raise ValueError("`results` and `spots` must cover each of `bets`")
        staked = sum(result.staked for result in results.values())
        payout = sum(result.payout for result in results.values())
        if (sum(bets.values()), staked, payout) != (self.stake, self.staked, self.payout):
            raise ValueError("`bets` and `results` must add up to the round's money")


class _Wrapped(Struct):
    """Release 1.0.0 rejects a record so wrapped, where it would drop the fields that it lacks."""

    format: Literal[2] = 2
    round: _Record | None = None


class _Batch(Struct, forbid_unknown_fields=True):
    records: list[Raw]


def store(database: Database, body: bytes) -> JsonObject:
    """A record that cannot be stored is named, and holds up no other."""
    try:
        batch = msgspec.json.decode(body, type=_Batch)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise Refusal(Code.INVALID_REQUEST, f"The body is not a batch: {error}") from None
    records: dict[int, _Record] = {}
    rejected: dict[int, str] = {}
    for place, raw in enumerate(batch.records):
        try:
            wrapped = msgspec.json.decode(raw, type=_Wrapped)
            records[place] = wrapped.round or msgspec.json.decode(raw, type=_Record)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            rejected[place] = str(error)
    if records and _insert(database, list(records.values())):
        for place, record in records.items():
            if fault := _insert(database, [record]):
                rejected[place] = fault
    return {
        "stored": [record.id for place, record in records.items() if place not in rejected],
        "rejected": [{"place": place, "detail": detail} for place, detail in rejected.items()],
    }


def faults(database: Database, since: datetime, limit: int) -> tuple[list[Row], datetime | None]:
    """Holds some hours' sums against their rounds. Returns the faults, and the next hour."""
    given = {"since": since, "rounds": _ROUNDS_PER_AUDIT_PAGE, "limit": limit}
    end = database.one(SQL["hour_after_rounds"], given)
    until = end["hour"] if end else None
    return database.search(SQL["faults"], {**given, "until": until or END_OF_TIME}), until


def _insert(database: Database, records: list[_Record]) -> str | None:
    """Returns why the database would not take them, if it would not."""
    try:
        database.search(SQL["store"], {"records": msgspec.json.encode(records).decode()})
    except (psycopg.DataError, psycopg.IntegrityError, UnicodeDecodeError) as error:
        return str(error).partition("\n")[0]
    return None
