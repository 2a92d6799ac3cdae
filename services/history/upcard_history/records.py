"""Stores the game service's records: each once, however often and in whatever order they come."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec
import psycopg
from msgspec import Meta, Raw, Struct

from upcard.moves import JsonObject
from upcard_service.database import Database, load_queries
from upcard_service.errors import Code, Refusal

SQL = load_queries(__package__)
MAX_BATCH_BYTES = 128 * 1024 * 1024

_Name = Annotated[str, Meta(min_length=1, max_length=128)]
_Amount = Annotated[int, Meta(ge=0, le=2**62)]
_Time = Annotated[datetime, Meta(tz=True)]


class _Step(Struct):
    """Events and views stay unparsed, so that a game of thousands of moves takes little memory."""

    step: int
    action: str
    args: JsonObject
    at_ms: int
    events: list[Raw]
    view: Raw
    staked: _Amount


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
    computed_rtp: Annotated[float, Meta(ge=0, le=1e6)] | None
    ceiling_rtp: Annotated[float, Meta(ge=0, le=1e6)] | None
    created_at: _Time
    finished_at: _Time
    steps: list[_Step]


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
            records[place] = msgspec.json.decode(raw, type=_Record)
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


def _insert(database: Database, records: list[_Record]) -> str | None:
    """Returns why the database would not take them, if it would not."""
    try:
        database.run(SQL["store"], {"records": msgspec.json.encode(records).decode()})
    except (psycopg.DataError, psycopg.IntegrityError, UnicodeDecodeError) as error:
        return str(error).partition("\n")[0]
    return None
