"""A round, and the changes that it can go through. Nothing here does any I/O."""

import secrets
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal

import msgspec
from msgspec.structs import replace

from upcard.cards import Card
from upcard.contract import SpotResult
from upcard.moves import Event, Json, JsonObject, Move
from upcard.referee import Played, Position
from upcard_game.clock import from_ms, to_microseconds, to_ms
from upcard_game.wallets.interface import Account, Transfer, WalletName

MAX_STEPS = 20_000
# How long a live request has to finish what it began before the recovery loop joins in.
HEAD_START = {WalletName.LEDGER: timedelta(seconds=2), WalletName.OPERATOR: timedelta(seconds=6)}
# How long a debit may stay unknown before it is rolled back.
_LEDGER_OPENING_PATIENCE = timedelta(minutes=1)
_OPERATOR_PATIENCE = timedelta(seconds=15)


def first_id_at(time: datetime) -> str:
    """Ids begin with the time, so they sort by age and new rows land together in every index."""
    return f"{to_microseconds(time):014x}"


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
    """Roll back the latest attempt in the ledger, since its move can no longer be played."""
    VOID = "void"
    """Roll back every stake in the ledger, and end the round."""


class Intent(msgspec.Struct, frozen=True):
    """What is about to be asked of the wallet. It is committed first, so any replica can finish."""

    purpose: Purpose
    action: str = ""
    args: JsonObject = {}
    cost: int = 0
    session_id: str | None = None


class Transaction(msgspec.Struct, frozen=True, omit_defaults=True):
    """All that a wallet call needs besides the round, so that a repeat has the same body."""

    id: str
    kind: Literal["debit", "credit", "rollback"]
    amount: int
    session_id: str | None = None
    closes_round: bool = False


class SpotTerms(msgspec.Struct, frozen=True):
    kind: str
    max_staked: int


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
    wallet: WalletName = WalletName.LEDGER
    session_id: str | None = None
    request_hash: bytes
    request_key: str | None = None
    game: str
    game_version: str
    rules: JsonObject
    rules_hash: str
    fenced: bool = False
    """Whether its rules are beyond release 1.0.0."""
    timeout_seconds: int
    stake: int
    bets: dict[str, int] | None = None
    """None in a round that 1.0.0 began."""
    spots: dict[str, SpotTerms] | None = None
    """For live RTP, at a table with several spots."""
    max_staked: int
    server_seed: bytes
    client_seed: str
    earlier_rounds: int
    """How many rounds this seed dealt before this one."""
    forced_deck: list[Card] | None = None
    ends_seed: bool
    """Whether the seed retires with this round even if its deck could last."""
    revision: int = 0
    status: Status = Status.OPEN
    step: int = 0
    attempt: int = 0
    intent: Intent | None = None
    position: Position | None = None
    """None once the round is finished."""
    staked: int = 0
    payout: int | None = None
    rake: int = 0
    score: int | None = None
    results: dict[str, SpotResult] | None = None
    """Kept only for several bets. See `results_by_spot`."""
    transactions: list[Transaction] | None = None
    """The debits that were not refused, and their rollbacks. See `known_transactions`."""
    rollbacks_owed: list[Transaction] = []
    """Those that the operator's wallet has yet to acknowledge."""
    voiding: bool = False
    """Whether `settling` leads to `void`."""
    record_bytes: int = 0
    created_at: datetime
    moved_at: datetime
    deadline_at: datetime | None = None
    wake_at: datetime | None = None
    seed_retired: bool = False
    """Read from the seat, and not stored with the round."""

    # Where it stands

    @property
    def is_finished(self) -> bool:
        return self.status not in (Status.PENDING, Status.OPEN)

    @property
    def is_void(self) -> bool:
        return self.voiding or self.status is Status.VOID

    @property
    def may_show_seed(self) -> bool:
        return self.seed_retired and self.is_finished

    @property
    def in_ledger(self) -> bool:
        return self.wallet is WalletName.LEDGER

    def belongs_to(self, player_id: str, currency: str) -> bool:
        return (self.player_id, self.currency) == (player_id, currency)

    def is_overdue(self, now: datetime) -> bool:
        return (
            self.status is Status.OPEN and self.deadline_at is not None and self.deadline_at <= now
        )

    def is_out_of_patience(self, now: datetime) -> bool:
        """Whether its pending debit has been unknown for too long to send again."""
        if self.in_ledger:
            return self.step == 0 and now - self.created_at > _LEDGER_OPENING_PATIENCE
        return now - self.moved_at >= _OPERATOR_PATIENCE

    @property
    def due_at(self) -> datetime | None:
        """When there is next something to do, if all that was owed has been sent."""
        return self.moved_at + _OPERATOR_PATIENCE if self.intent else self.deadline_at

    @property
    def results_by_spot(self) -> dict[str, SpotResult] | None:
        if self.bets is None or self.payout is None or self.is_void:
            return None
        return self.results or dict.fromkeys(self.bets, SpotResult(self.staked, self.payout))

    # What it asks of its wallet

    @property
    def pending_debit(self) -> Transaction | None:
        if self.intent is None or not self.intent.cost:
            return None
        cost, session_id = self.intent.cost, self.intent.session_id
        return Transaction(self._stake_id(self.attempt), "debit", cost, session_id)

    @property
    def credit(self) -> Transaction | None:
        """The operator's wallet is told of a loss too, unless a rollback has closed the round."""
        sent = [] if self.in_ledger else self.transactions or []
        amount = 0 if self.is_void else self.payout or 0
        if any(each.closes_round for each in sent) or not (sent or amount or self.rake):
            return None
        debits = [each for each in sent if each.kind == "debit"]
        session_id = debits[-1].session_id if debits else self.session_id
        return Transaction(f"{self.id}:payout", "credit", amount, session_id, closes_round=True)

    @property
    def ledger_rollbacks(self) -> list[Transaction]:
        """What an intent to refund or to void must roll back. The ledger needs only the ids."""
        ids = {self._stake_id(self.attempt)}
        if self.intent is not None and self.intent.purpose is Purpose.VOID:
            known = self.known_transactions
            every_attempt = map(self._stake_id, range(1, self.attempt))
            ids.update(every_attempt if known is None else (each.id for each in known))
        return [Transaction(each, "rollback", 0) for each in sorted(ids)]

    @property
    def known_transactions(self) -> list[Transaction] | None:
        """None if a 1.0.0 replica, which keeps no list, has moved any of the round's money."""
        listed = self.transactions or []
        held = sum(each.amount if each.kind == "debit" else -each.amount for each in listed)
        return self.transactions if held == (0 if self.is_void else self.staked) else None

    def transfer(self, it: Transaction) -> Transfer:
        account = Account(self.player_id, self.currency, it.session_id)
        rake = self.rake if it.kind == "credit" else 0
        where = self.id, self.game, self.table_id
        return Transfer(it.id, account, *where, it.amount, rake, it.closes_round)

    # What it becomes

    def intending(self, intent: Intent, now: datetime) -> "Round":
        return replace(
            self,
            status=Status.PENDING,
            intent=intent,
            attempt=self.attempt + (intent.purpose is Purpose.STAKE),
            moved_at=max(now, self.moved_at),
            wake_at=now + HEAD_START[self.wallet],
        )

    def as_it_was(self, now: datetime) -> "Round":
        wake_at = now if self.rollbacks_owed else self.deadline_at
        return replace(self, status=Status.OPEN, intent=None, wake_at=wake_at)

    def after(self, played: Played, record: StepRecord, now: datetime) -> "Round":
        debit = self.pending_debit
        moved = replace(
            self,
            step=record.step,
            intent=None,
            staked=record.staked,
            transactions=self._listing(debit) if debit else self.transactions,
            record_bytes=self.record_bytes + len(msgspec.json.encode(record)),
            moved_at=now,
        )
        if played.result is None:
            deadline = moved._next_deadline(played, now)
            # Waking early is harmless, and with no index changed PostgreSQL updates in place.
            wake_at = self.wake_at if self.status is Status.OPEN else None
            return replace(
                moved,
                status=Status.OPEN,
                position=played.position,
                deadline_at=deadline,
                wake_at=now if self.rollbacks_owed else min(deadline, wake_at or deadline),
            )
        result = played.result
        return replace(
            moved,
            payout=result.payout,
            rake=result.rake,
            score=result.score,
            results=dict(result.by_spot) if len(result.by_spot) > 1 else None,
            seed_retired=result.carry is None or self.ends_seed,
        )._finished(now)

    def giving_back(self, now: datetime) -> "Round":
        """Drops the pending move. Once this is committed, nobody can play it on that debit."""
        given_back = self._rolling_back([], closes_round=False)
        if self.in_ledger:
            return given_back.intending(Intent(Purpose.REFUND), now)
        return given_back.as_it_was(now)

    def intending_void(self, now: datetime) -> "Round":
        """The ledger's first half of a void. `voided` follows its rollbacks."""
        return self._rolling_back([], closes_round=False).intending(Intent(Purpose.VOID), now)

    def voided(self, now: datetime) -> "Round":
        known = self.known_transactions
        returned = {each.id for each in known or [] if each.kind == "rollback"}
        held = [each for each in known or [] if each.id not in returned]
        return replace(
            replace(self, transactions=known)._rolling_back(held, closes_round=True),
            voiding=True,
            intent=None,
            payout=self.staked,
            # A request that was never accepted does not use up its key.
            request_key=self.request_key if self.step else None,
            moved_at=now,
            seed_retired=True,
        )._finished(now)

    def acknowledged(self, now: datetime) -> "Round":
        """Once the first of `rollbacks_owed` has been."""
        rest = replace(self, rollbacks_owed=self.rollbacks_owed[1:])
        if self.is_finished:
            return rest._finished(now)
        return rest.as_it_was(now) if self.status is Status.OPEN else rest

    def paid(self) -> "Round":
        return replace(self, status=Status.VOID if self.voiding else Status.SETTLED, wake_at=None)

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

    def _stake_id(self, attempt: int) -> str:
        return f"{self.id}:stake:{attempt}"

    def _listing(self, *more: Transaction) -> list[Transaction] | None:
        return None if self.transactions is None else [*self.transactions, *more]

    def _rolling_back(self, held: list[Transaction], closes_round: bool) -> "Round":
        """Lists the rollbacks of any pending debit, then of `held`, latest first."""
        pending = [debit] if (debit := self.pending_debit) else []
        rollbacks = [replace(each, kind="rollback") for each in reversed(held + pending)]
        if rollbacks:
            rollbacks[-1] = replace(rollbacks[-1], closes_round=closes_round)
        owed = [] if self.in_ledger else self.rollbacks_owed + rollbacks
        return replace(self, transactions=self._listing(*pending, *rollbacks), rollbacks_owed=owed)

    def _finished(self, now: datetime) -> "Round":
        over = replace(self, position=None, deadline_at=None)
        if not (self.rollbacks_owed or self.credit):
            return over.paid()
        wait = timedelta() if self.voiding else HEAD_START[self.wallet]
        return replace(over, status=Status.SETTLING, wake_at=now + wait)

    def _next_deadline(self, played: Played, now: datetime) -> datetime:
        if self.step >= MAX_STEPS:
            return now
        abandoned_at = now + timedelta(seconds=self.timeout_seconds)
        if played.deadline_ms is None:
            return abandoned_at
        return min(abandoned_at, from_ms(played.deadline_ms))
