"""Takes a round from one recovery point to the next. Requests and the recovery loop share this.

    open ──commit intent──▶ pending ──wallet accepts, commit step──▶ open, or finished:
    finished with money owed ──▶ settling ──wallet acknowledges, commit──▶ settled, or void

A crash at any arrow leaves a row from which `recover` goes on, under the same wallet ids. The
ledger is sent an unknown debit again by whoever finds it. An operator's wallet is sent one only by
the player's own request; otherwise it is rolled back.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from upcard.errors import BadInput, IllegalMove
from upcard.moves import Move
from upcard.referee import HOST_ACTIONS, QUIT, START, TIMEOUT, Played
from upcard_game.clock import Clock
from upcard_game.rates import RateLimit
from upcard_game.rounds import metrics
from upcard_game.rounds.model import Intent, Purpose, Round, Status, StepRecord
from upcard_game.rounds.runner import GameAbsent, GameFailed, PluginRunner
from upcard_game.rounds.seats import Seats, StartRequest, refuse_if_playing
from upcard_game.rounds.store import Guard, SeatSnapshot, Store, WriteConflict, retry_on_conflict
from upcard_game.wallets.interface import Account, Refused, Wallets, require
from upcard_service import logs
from upcard_service.auth import Caller
from upcard_service.errors import Code, Refusal

_T = TypeVar("_T")
_log = logging.getLogger(__name__)


class RoundSnapshot(Struct, frozen=True):
    """A round, the step of it to show, and the player's balance if it is known."""

    round: Round
    record: StepRecord | None
    balance: int | None = None


class _Prepared(Struct, frozen=True):
    """A move's result, known to the host alone until it is committed."""

    move: Move
    played: Played
    at: datetime

    def intent(self, player: Caller) -> Intent:
        move, cost = self.move, self.played.cost
        return Intent(Purpose.STAKE, move.action, move.args, cost, player.session_id)


class StakeRules(Protocol):
    def guard(self, player: Caller, round: Round, is_restricted: bool) -> Guard | None:
        """What must hold for the intent that `round` has just been given to be committed."""


@dataclass(frozen=True)
class RoundService:
    store: Store
    seats: Seats
    runner: PluginRunner
    wallets: Wallets
    stake_rules: StakeRules
    refusals: RateLimit
    clock: Clock

    # What a player, an operator or the recovery loop asks for

    @retry_on_conflict
    def start(self, player: Caller, request: StartRequest) -> RoundSnapshot:
        """Starts a round, once for each idempotency key."""
        # Most starts follow a round that this process finished, which spares reading the seat.
        recalled = self.store.recall_seat(player, request.table)
        if recalled and request.deck is None and not self.refusals.is_reached(player.name):
            opening = None
            with suppress(Refusal):
                opening = self._deal(player, request, recalled)
            if opening:
                return self._stake(player, *opening)

        found = self.store.read_seat(player, request.table, request.key)
        if found.keyed_round_id is not None:
            return self._repeat_start(player, found.keyed_round_id, request)
        self.refusals.check(player.name)
        if found.open_round_id is not None:
            # A bad request is told so, whether or not the seat is free.
            self.seats.check(player, request, found)
            self._clear_seat(found.open_round_id)
            refuse_if_playing(found)
        return self._stake(player, *self._deal(player, request, found))

    @retry_on_conflict
    def act(
        self, player: Caller, round_id: str, step: int, asked: Move, wants_balance: bool
    ) -> RoundSnapshot:
        """Plays a move, once for each step."""
        # Most moves follow one that this process saved, which spares reading the round.
        round, prepared = self.store.recall(round_id, player), None
        if round and round.step == step and not round.is_overdue(self.clock()):
            with suppress(IllegalMove, BadInput):
                prepared = self._prepare_asked(round, asked)
        if round is None or prepared is None:
            round = self.store.get(round_id, player)
            if step < round.step:
                return self._repeat_move(player, round, step, asked, wants_balance)
            if step == round.step and self._awaits_repeat(player, round, asked):
                return self._resend(player, round)
            self._require_caught_up(round)
            if step != round.step:
                raise _stale(round)
            if round.is_finished:
                raise IllegalMove("round_over", "The round is over.")
            prepared = self._prepare_asked(round, asked)
        if prepared.played.cost:
            return self._stake(player, round, prepared)
        return self._reply(player, self._commit(round, prepared), wants_balance and round.in_ledger)

    @retry_on_conflict
    def quit(self, player: Caller, round_id: str, wants_balance: bool) -> RoundSnapshot:
        """A round that has already ended is given as it is, which makes this safe to send again."""
        round = self.store.get(round_id, player)
        self._require_caught_up(round)
        if round.is_finished:
            ended = RoundSnapshot(round, self.store.step(round.id, round.step))
            asks = round.in_ledger and (wants_balance or bool(round.payout))
            return self._reply(player, ended, asks, is_repeat=True)
        played_out = self._commit(round, self._prepare(round, Move(QUIT)))
        return self._reply(player, played_out, wants_balance and round.in_ledger)

    def read(self, player: Caller, round_id: str, wants_balance: bool) -> RoundSnapshot:
        """The round as it looks now: with a clock, its view changes between moves."""
        round = self.store.get(round_id, player)
        record = self.store.step(round.id, round.step)
        if record is not None and round.status is Status.OPEN:
            # The stored view is still true of the last step, and better than nothing.
            with suppress(GameFailed):
                record = self.runner.look(round, record, self._now(round))
        balance = self._balance(player, round, wants_balance and round.in_ledger)
        return RoundSnapshot(round, record, balance)

    @retry_on_conflict
    def void(self, round_id: str, note: Guard) -> Round:
        """Ends an open round, returns its stakes and retires its seed."""
        round = self.store.get(round_id)
        if round.is_void:
            return round
        # An opening that was never confirmed has dealt nothing, and needs no resolving. A round
        # that its game cannot take further is the very kind that needs voiding.
        if round.step:
            with suppress(GameAbsent, GameFailed):
                self._require_caught_up(round)
        if round.is_finished:
            raise Refusal(Code.ROUND_FINISHED, "Only an open round can be voided.")
        return self._void(round, note)

    def recover(self, round: Round) -> Round | None:
        """Finishes whatever is due, and returns what the round then is."""
        now = self.clock()
        # Only the player may send the operator's wallet a debit again, and may yet do so.
        waits = not round.in_ledger and round.intent and not round.is_out_of_patience(now)
        try:
            caught_up = round if waits else self._catch_up(round)
        except (GameAbsent, GameFailed):
            # Sending what is owed needs no plugin.
            self._pay(self.store.get(round.id))
            raise
        return caught_up and self._pay(caught_up)[0]

    # A move's way: prepare, stake, commit, pay

    def _deal(
        self, player: Caller, request: StartRequest, found: SeatSnapshot
    ) -> tuple[Round, _Prepared, SeatSnapshot]:
        round, seat = self.seats.new_round(player, request, found, self.clock())
        return round, self._prepare(round, Move(START)), seat

    def _prepare_asked(self, round: Round, asked: Move) -> _Prepared:
        move = self.runner.read_move(round, asked)
        # Checked before any card is dealt, so that the time taken tells nothing of the cards.
        player_id = round.player_id
        if self.refusals.is_reached(player_id) and self.runner.costs(round, move, self._now(round)):
            self.refusals.check(player_id)
        return self._prepare(round, move)

    def _prepare(self, round: Round, move: Move) -> _Prepared:
        now = self._now(round)
        return _Prepared(move, self.runner.play(round, move, now), now)

    def _stake(
        self, player: Caller, round: Round, prepared: _Prepared, seat: SeatSnapshot | None = None
    ) -> RoundSnapshot:
        """Commits the intent, then carries it out. With a `seat`, the round is a new one."""
        round = round.intending(prepared.intent(player), prepared.at)
        guard = self.stake_rules.guard(player, round, seat is None or seat.is_restricted)
        try:
            if seat is None:
                round = self.store.save(round, guard=guard)
            else:
                self.store.insert(round, seat, guard)
            staked = self._debit_and_commit(round, prepared)
        except Refusal as refusal:
            if not refusal.code.retryable:
                self.refusals.count(player.name)
            raise
        return self._reply(player, staked, round.in_ledger)

    def _debit_and_commit(self, round: Round, prepared: _Prepared) -> RoundSnapshot:
        """`round` holds the intent. A refusal leaves it as it was before, and is raised."""
        debit = round.pending_debit
        if debit is None:
            return self._commit(round, prepared)
        answer = self.wallets.named(round.wallet).debit(round.transfer(debit))
        if isinstance(answer, Refused):
            with suppress(WriteConflict, _Withdrawn):
                self._while_pending(round, self._withdraw)
            raise _StakeRefused(answer.code, answer.detail)
        balance = require(answer)
        committed = self._while_pending(round, lambda latest: self._commit(latest, prepared))
        return replace(committed, balance=balance)

    def _while_pending(self, round: Round, write: Callable[[Round], _T]) -> _T:
        """Records a debit's outcome, though an earlier rollback was acknowledged meanwhile."""
        try:
            return write(round)
        except WriteConflict:
            latest = None if round.in_ledger else self.store.find(round.id)
            if latest is None or latest.step > round.step:
                raise
        if (latest.attempt, latest.intent) != (round.attempt, round.intent):
            # Deciding afresh would withdraw the rival's debit in turn, and so on.
            raise _Withdrawn(Code.BUSY)
        return self._while_pending(latest, write)

    def _commit(self, round: Round, prepared: _Prepared) -> RoundSnapshot:
        record = round.record_of(prepared.move, prepared.played, prepared.at)
        after = round.after(prepared.played, record, prepared.at)
        if not after.is_finished:
            return RoundSnapshot(self.store.save(after, record), record)
        saved = self.store.finish(after, record, after.deck_left(prepared.played))
        return RoundSnapshot(self._counted(saved), record)

    def _reply(
        self, player: Caller, shown: RoundSnapshot, wants_balance: bool, is_repeat: bool = False
    ) -> RoundSnapshot:
        """Pays what is owed. The result stands whether or not that gets through now."""
        round, balance = shown.round, shown.balance
        if round.status is Status.SETTLING:
            try:
                round, balance = self._pay(round)
            except (Refusal, WriteConflict):
                return RoundSnapshot(round, shown.record)
        # A wallet answers a repeat as it did the first time, with the balance as it was then.
        if balance is None or is_repeat:
            balance = self._balance(player, round, wants_balance)
        return RoundSnapshot(round, shown.record, balance)

    def _pay(self, round: Round) -> tuple[Round, int | None]:
        """Sends what the round owes, in order, so that the call that closes it comes last."""
        while round.rollbacks_owed:
            rollback = round.transfer(round.rollbacks_owed[0])
            require(self.wallets.named(round.wallet).roll_back(rollback))
            round = self._counted(self.store.save(round.acknowledged(self.clock())))
        credit = round.credit if round.status is Status.SETTLING else None
        if credit is None:
            return round, None
        balance = require(self.wallets.named(round.wallet).credit(round.transfer(credit)))
        # Nothing else is left to do, so whoever got there first did the same.
        with suppress(WriteConflict):
            self._counted(self.store.mark_paid(round.paid()))
        return round.paid(), balance

    # A request that is sent again

    def _repeat_start(self, player: Caller, round_id: str, request: StartRequest) -> RoundSnapshot:
        round = self.store.find(round_id)
        if round is None:
            raise WriteConflict
        is_same = round.request_hash == request.digest
        if round.step == 0:
            # Not accepted yet, so the key is not used up until this is resolved.
            if is_same and self._awaits_repeat(player, round, Move(START)):
                return self._resend(player, round)
            self._require_caught_up(round)
            raise WriteConflict
        if not is_same:
            raise Refusal(Code.IDEMPOTENCY_CONFLICT)
        first = RoundSnapshot(round, self.store.step(round.id, 1))
        return self._reply(player, first, round.in_ledger or round.stake > 0, is_repeat=True)

    def _repeat_move(
        self, player: Caller, round: Round, step: int, asked: Move, wants_balance: bool
    ) -> RoundSnapshot:
        *before, record = self.store.steps(round.id, step - 1, 2)
        if not before or not self._is_same(round, asked, record):
            raise _stale(round)
        did_stake = record.staked > before[0].staked
        did_pay = record.step == round.step and bool(round.payout)
        wants_balance = did_stake or (round.in_ledger and (wants_balance or did_pay))
        return self._reply(player, RoundSnapshot(round, record), wants_balance, is_repeat=True)

    def _is_same(self, round: Round, asked: Move, made: StepRecord | Intent) -> bool:
        if asked.action != made.action or (round.step > 0 and asked.action in HOST_ACTIONS):
            return False
        return asked.args == made.args or self.runner.read_move(round, asked).args == made.args

    def _awaits_repeat(self, player: Caller, round: Round, asked: Move) -> bool:
        """Whether this is the request whose debit the operator's wallet has left unknown."""
        intent = round.intent
        if round.in_ledger or intent is None or intent.purpose is not Purpose.STAKE:
            return False
        return intent.session_id == player.session_id and self._is_same(round, asked, intent)

    def _resend(self, player: Caller, round: Round) -> RoundSnapshot:
        prepared = self._prepare_again(round)
        if prepared is None:
            self._give_back(round)
            raise WriteConflict
        return self._reply(player, self._debit_and_commit(round, prepared), True, is_repeat=True)

    # What an earlier request left undone

    def _clear_seat(self, round_id: str) -> None:
        """A round that only waits on the wallet, or has timed out, need not stand in the way."""
        round = self.store.find(round_id)
        if round is None or round.is_finished:
            raise WriteConflict
        if round.in_ledger or round.step == 0 or round.intent is None:
            self._require_caught_up(round)

    def _require_caught_up(self, round: Round) -> None:
        caught_up = self._catch_up(round)
        if caught_up is not round:
            if caught_up is not None and caught_up.in_ledger:
                with suppress(Refusal):
                    self._pay(caught_up)
            raise WriteConflict

    def _catch_up(self, round: Round) -> Round | None:
        """Resolves any intent, then any timeout. None is a stake that the wallet refused."""
        if round.intent is not None:
            try:
                round = self._resolve(round, round.intent.purpose)
            except _StakeRefused:
                return None
        if round.is_overdue(self.clock()):
            round = self._commit(round, self._prepare(round, Move(TIMEOUT))).round
        return round

    def _resolve(self, round: Round, purpose: Purpose) -> Round:
        if not round.in_ledger:
            return self._give_back(round)
        if purpose is not Purpose.STAKE:
            return self._roll_back_in_ledger(round, purpose)
        prepared = self._prepare_again(round)
        return self._debit_and_commit(round, prepared).round if prepared else self._give_back(round)

    def _prepare_again(self, round: Round) -> _Prepared | None:
        """None if the intent's move can no longer be played on its debit."""
        if round.intent is None or round.is_out_of_patience(self.clock()):
            return None
        try:
            prepared = self._prepare(round, Move(round.intent.action, round.intent.args))
        except (IllegalMove, GameFailed):
            return None
        return prepared if prepared.played.cost == round.intent.cost else None

    # Returning stakes. The decision is committed before any rollback is sent.

    def _withdraw(self, round: Round) -> None:
        if round.step == 0:
            self.store.delete(round)
        else:
            self.store.save(round.as_it_was(self.clock()))

    def _give_back(self, round: Round) -> Round:
        if round.step == 0:
            return self._void(round)
        round = self.store.save(round.giving_back(self.clock()))
        return self._roll_back_in_ledger(round, Purpose.REFUND) if round.in_ledger else round

    def _void(self, round: Round, note: Guard | None = None) -> Round:
        if not round.in_ledger:
            return self._commit_void(round, note)
        round = self.store.save(round.intending_void(self.clock()), guard=note)
        return self._roll_back_in_ledger(round, Purpose.VOID)

    def _roll_back_in_ledger(self, round: Round, purpose: Purpose) -> Round:
        """The round stays pending meanwhile, which is how a 1.0.0 replica can finish it too."""
        for rollback in round.ledger_rollbacks:
            require(self.wallets.named(round.wallet).roll_back(round.transfer(rollback)))
        if purpose is Purpose.VOID:
            return self._commit_void(round)
        return self.store.save(round.as_it_was(self.clock()))

    def _commit_void(self, round: Round, note: Guard | None = None) -> Round:
        round = self.store.finish(round.voided(self.clock()), None, None, note)
        logs.event(_log, logging.WARNING, "round voided", round_id=round.id)
        return self._counted(round)

    def _balance(self, player: Caller, round: Round, is_wanted: bool) -> int | None:
        account = Account(player.name, player.currency, player.session_id)
        return self.wallets.balance(round.wallet, account) if is_wanted else None

    def _now(self, round: Round) -> datetime:
        """A game's time must not run backwards, though the database's clock may be set back."""
        return max(self.clock(), round.moved_at)

    def _counted(self, round: Round) -> Round:
        if round.status in (Status.SETTLED, Status.VOID):
            metrics.count_settlement(round, self.clock())
        return round


class _StakeRefused(Refusal):
    """The wallet's own refusal, after which the round is as it was."""


class _Withdrawn(Refusal):
    """Another request gave this one's debit back while it was on its way."""


def _stale(round: Round) -> Refusal:
    return Refusal(Code.STALE_STEP, f"The round is at step {round.step}. Read it again.")
