"""Takes a round from one recovery point to the next. Requests and the recovery loop share this.

    open ──commit intent──▶ pending ──wallet accepts, commit step──▶ open, or finished:
    finished with a payout ──▶ settling ──wallet pays, commit──▶ settled

A crash at any arrow leaves a row from which `catch_up` goes on, under the same wallet ids.
"""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from upcard.errors import IllegalMove
from upcard.moves import Move
from upcard.referee import TIMEOUT, Played
from upcard_game import metrics
from upcard_game.games import GameFailed, Games
from upcard_game.rounds import Clock, Intent, Purpose, Round, Status, StepRecord
from upcard_game.store import Guard, Overtaken, Store
from upcard_game.wallet import StakeRefused, Wallet
from upcard_service import logs
from upcard_service.errors import Code, Refusal

OPENING_PATIENCE = timedelta(minutes=1)
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Progress:
    """A round, the step of it to show, and the balance if the wallet has just given it."""

    round: Round
    record: StepRecord | None
    balance: int | None = None
    wallet_is_silent: bool = False


@dataclass(frozen=True, slots=True)
class Prepared:
    """A move's result, known to the host alone until it is committed."""

    move: Move
    played: Played
    at: datetime

    @property
    def intent(self) -> Intent:
        return Intent(Purpose.STAKE, self.move.action, self.move.args, self.played.cost)


@dataclass(frozen=True)
class Settlement:
    store: Store
    wallet: Wallet
    games: Games
    clock: Clock

    def prepare(self, round: Round, move: Move) -> Prepared:
        # Another replica's clock may be ahead, and a game's time must not run backwards.
        now = max(self.clock(), round.moved_at)
        return Prepared(move, self.games.play(round, move, now), now)

    def stake_and_commit(self, round: Round, prepared: Prepared) -> Progress:
        """`round` holds the intent. A refusal leaves it as it was before, and is raised."""
        cost = prepared.played.cost
        try:
            balance = self.wallet.stake(round, cost) if cost else None
        except StakeRefused:
            with suppress(Overtaken):
                self._withdraw(round)
            raise Refusal(Code.INSUFFICIENT_FUNDS) from None
        return self.commit(round, prepared, balance)

    def commit(self, round: Round, prepared: Prepared, balance: int | None = None) -> Progress:
        record = round.record_of(prepared.move, prepared.played, prepared.at)
        after = round.after(prepared.played, record, prepared.at)
        round = self.store.save(
            after, record, finishes=after.is_finished, deck=after.deck_left(prepared.played)
        )
        if round.status is Status.SETTLED:
            self._count(round)
        return self.try_to_pay(Progress(round, record, balance))

    def try_to_pay(self, progress: Progress) -> Progress:
        """The result stands whether or not the payout gets through now."""
        if progress.round.status is not Status.SETTLING:
            return progress
        try:
            round, balance = self._pay(progress.round)
        except Refusal:
            return Progress(progress.round, progress.record, wallet_is_silent=True)
        return Progress(round, progress.record, balance)

    def catch_up(self, round: Round) -> Round | None:
        """Resolves any intent, then any timeout. None is an opening that the wallet refused."""
        if round.intent is not None:
            resolved = self._resolve(round, round.intent)
            if resolved is None:
                return None
            round = resolved
        if round.is_overdue(self.clock()):
            round = self.commit(round, self.prepare(round, Move(TIMEOUT))).round
        return round

    def recover(self, round: Round) -> None:
        if round.status is Status.SETTLING:
            self._pay(round)
        else:
            self.catch_up(round)

    def void(self, round: Round, guard: Guard | None = None) -> Round:
        voiding = round.intending(Intent(Purpose.VOID), self.clock())
        return self._finish_void(self.store.save(voiding, guard=guard))

    def _resolve(self, round: Round, intent: Intent) -> Round | None:
        if intent.purpose is Purpose.VOID:
            return self._finish_void(round)
        if intent.purpose is Purpose.REFUND:
            return self._finish_refund(round)
        if round.step == 0 and self.clock() - round.created_at > OPENING_PATIENCE:
            return self.void(round)
        try:
            prepared = self.prepare(round, Move(intent.action, intent.args))
        except (IllegalMove, GameFailed):
            return self._give_back(round)
        if prepared.played.cost != intent.cost:
            return self._give_back(round)
        try:
            return self.stake_and_commit(round, prepared).round
        except Refusal as refusal:
            if refusal.code is not Code.INSUFFICIENT_FUNDS:
                raise
        # Withdrawn, by this call or by another. What stands now may be a later attempt.
        latest = self.store.find(round.id)
        if latest is not None and latest.intent is not None:
            raise Overtaken
        return latest

    def _withdraw(self, round: Round) -> None:
        if round.step == 0:
            self.store.delete(round)
        else:
            self.store.save(round.as_it_was())

    def _give_back(self, round: Round) -> Round:
        """The intent is committed first, so that nobody can play the move on a refunded stake."""
        if round.step == 0:
            return self.void(round)
        refunding = round.intending(Intent(Purpose.REFUND), self.clock())
        return self._finish_refund(self.store.save(refunding))

    def _finish_refund(self, round: Round) -> Round:
        self.wallet.roll_back(round.stake_id(round.attempt))
        return self.store.save(round.as_it_was())

    def _finish_void(self, round: Round) -> Round:
        for attempt in range(1, round.attempt + 1):
            self.wallet.roll_back(round.stake_id(attempt))
        round = self.store.save(round.voided(self.clock()), finishes=True)
        logs.event(_log, logging.WARNING, "round voided", round_id=round.id)
        self._count(round)
        return round

    def _pay(self, round: Round) -> tuple[Round, int]:
        balance = self.wallet.pay(round)
        # Settling leads only to settled, so whoever overtook this call did the same.
        with suppress(Overtaken):
            self.store.mark_paid(round)
            self._count(round.paid())
        return round.paid(), balance

    def _count(self, round: Round) -> None:
        metrics.count_settlement(round, self.clock())
