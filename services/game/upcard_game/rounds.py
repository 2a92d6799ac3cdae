"""A round, and the changes that it can go through. Nothing here does any I/O."""

import secrets
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from upcard.cards import Card
from upcard.moves import Event, Json, JsonObject, Move
from upcard.referee import Played, Position

Clock: TypeAlias = Callable[[], datetime]

MAX_STEPS = 20_000
# How long a live request has to finish what it began before the recovery loop joins in.
HEAD_START = timedelta(seconds=2)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def system_clock() -> datetime:
    return datetime.now(UTC)


def to_ms(time: datetime) -> int:
    return (time - _EPOCH) // timedelta(milliseconds=1)


def first_id_at(time: datetime) -> str:
    """Ids begin with the time, so they sort by age and new rows land together in every index."""
    return f"{(time - _EPOCH) // timedelta(microseconds=1):014x}"


def new_id(now: datetime) -> str:
    return first_id_at(now) + secrets.token_hex(9)


class Status(StrEnum):
    PENDING = "pending"
    OPEN = "open"
    SETTLING = "settling"
    SETTLED = "settled"
    VOID = "void"


class Purpose(StrEnum):
    STAKE = "stake"
    """Take `cost`, then play the move."""
    REFUND = "refund"
    """Roll back the latest attempt, whose move can no longer be played."""
    VOID = "void"
    """Roll back every attempt, and end the round."""


class Intent(msgspec.Struct, frozen=True):
    """What is about to be asked of the wallet. It is committed first, so any replica can finish."""

    purpose: Purpose
    action: str = ""
    args: JsonObject = {}
    cost: int = 0


class Deck(msgspec.Struct, frozen=True):
    """What one round hands to the next, where a deck lasts."""

    carry: Json
    client_seed: str
    words_used: int
    rounds_dealt: int
    rules_hash: str
    state_version: int


class Seat(msgspec.Struct, frozen=True):
    revision: int
    server_seed: bytes
    next_seed: bytes
    deck: Deck | None


class StepRecord(msgspec.Struct, frozen=True):
    step: int
    action: str
    args: JsonObject
    at_ms: int
    events: list[Event]
    view: JsonObject
    offers: dict[str, int]
    staked: int


class Round(msgspec.Struct, frozen=True, kw_only=True):
    id: str
    player_id: str
    currency: str
    table_id: str
    request_hash: bytes
    request_key: str | None
    game: str
    game_version: str
    rules: JsonObject
    rules_hash: str
    timeout_seconds: int
    stake: int
    max_staked: int
    server_seed: bytes
    client_seed: str
    earlier_rounds: int
    """How many rounds this seed dealt before this one."""
    forced_deck: list[Card] | None
    ends_seed: bool
    """Whether the seed retires with this round even if its deck could last."""
    revision: int = 0
    status: Status = Status.OPEN
    step: int = 0
    attempt: int = 0
    intent: Intent | None = None
    position: Position | None
    """None once the round is finished."""
    staked: int = 0
    payout: int | None = None
    rake: int = 0
    score: int | None = None
    record_bytes: int = 0
    created_at: datetime
    moved_at: datetime
    deadline_at: datetime | None = None
    wake_at: datetime | None = None
    seed_retired: bool = False
    """Read from the seat, and not stored with the round."""

    @property
    def is_finished(self) -> bool:
        return self.status not in (Status.PENDING, Status.OPEN)

    def belongs_to(self, player_id: str, currency: str) -> bool:
        return (self.player_id, self.currency) == (player_id, currency)

    def is_overdue(self, now: datetime) -> bool:
        return (
            self.status is Status.OPEN and self.deadline_at is not None and self.deadline_at <= now
        )

    def stake_id(self, attempt: int) -> str:
        return f"{self.id}:stake:{attempt}"

    @property
    def payout_id(self) -> str:
        return f"{self.id}:payout"

    def intending(self, intent: Intent, now: datetime) -> "Round":
        attempt = self.attempt + (intent.purpose is Purpose.STAKE)
        return replace(
            self,
            status=Status.PENDING,
            intent=intent,
            attempt=attempt,
            moved_at=max(now, self.moved_at),
            wake_at=now + HEAD_START,
        )

    def as_it_was(self) -> "Round":
        return replace(self, status=Status.OPEN, intent=None, wake_at=self.deadline_at)

    def after(self, played: Played, record: StepRecord, now: datetime) -> "Round":
        moved = replace(
            self,
            step=record.step,
            intent=None,
            staked=record.staked,
            record_bytes=self.record_bytes + len(msgspec.json.encode(record)),
            moved_at=now,
        )
        if played.result is None:
            deadline = moved._next_deadline(played, now)
            return replace(
                moved,
                status=Status.OPEN,
                position=played.position,
                deadline_at=deadline,
                wake_at=deadline,
            )
        result = played.result
        is_owed = bool(result.payout or result.rake)
        return replace(
            moved,
            status=Status.SETTLING if is_owed else Status.SETTLED,
            position=None,
            payout=result.payout,
            rake=result.rake,
            score=result.score,
            deadline_at=None,
            wake_at=now + HEAD_START if is_owed else None,
            seed_retired=result.carry is None or self.ends_seed,
        )

    def paid(self) -> "Round":
        return replace(self, status=Status.SETTLED, wake_at=None)

    def voided(self, now: datetime) -> "Round":
        return replace(
            self,
            status=Status.VOID,
            intent=None,
            position=None,
            payout=self.staked,
            # A request that was never accepted does not use up its key.
            request_key=self.request_key if self.step else None,
            moved_at=now,
            deadline_at=None,
            wake_at=None,
            seed_retired=True,
        )

    def record_of(self, move: Move, played: Played, now: datetime) -> StepRecord:
        return StepRecord(
            self.step + 1,
            move.action,
            move.args,
            to_ms(now),
            played.events,
            played.view,
            played.offers,
            played.position.staked,
        )

    def deck_left(self, played: Played) -> Deck | None:
        if played.result is None or self.seed_retired:
            return None
        return Deck(
            played.result.carry,
            self.client_seed,
            played.position.words_used,
            self.earlier_rounds + 1,
            self.rules_hash,
            played.position.state_version,
        )

    def _next_deadline(self, played: Played, now: datetime) -> datetime:
        if self.step >= MAX_STEPS:
            return now
        abandoned_at = now + timedelta(seconds=self.timeout_seconds)
        if played.deadline_ms is None:
            return abandoned_at
        return min(abandoned_at, _EPOCH + timedelta(milliseconds=played.deadline_ms))
