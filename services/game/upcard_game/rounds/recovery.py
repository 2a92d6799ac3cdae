"""Finishes whatever a crash, an outage or an absent player left undone. Every replica runs it."""

import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta

from upcard_game.clock import Clock
from upcard_game.rounds.model import HEAD_START, Round
from upcard_game.rounds.runner import GameFailed
from upcard_game.rounds.service import RoundService
from upcard_game.rounds.store import Queue, Store, WriteConflict
from upcard_game.wallets.interface import WalletName
from upcard_service import logs
from upcard_service.errors import Refusal

QUEUES: tuple[Queue, ...] = ("owed", "overdue", "operators")
_ROUNDS_AT_A_TIME = 50
_REST_AFTER_FAULT = timedelta(minutes=1)
_OPERATOR_LEASE = timedelta(seconds=10)
_SHORTEST_BACK_OFF, _LONGEST_BACK_OFF = timedelta(seconds=1), timedelta(seconds=30)
_log = logging.getLogger(__name__)


class Recovery:
    def __init__(self, rounds: RoundService, store: Store, clock: Clock) -> None:
        self._rounds = rounds
        self._store = store
        self._clock = clock
        # An operator's wallet may take seconds over each call.
        self._threads = ThreadPoolExecutor(_ROUNDS_AT_A_TIME, "operator-recovery")

    def run(self, queue: Queue) -> bool:
        """Takes a batch from one queue, and returns whether more may be waiting."""
        now, is_slow = self._clock(), queue == "operators"
        lease = _OPERATOR_LEASE if is_slow else HEAD_START[WalletName.LEDGER]
        due = self._store.claim(queue, now, now + lease, _ROUNDS_AT_A_TIME)
        list((self._threads.map if is_slow else map)(self._recover, due))
        return len(due) == _ROUNDS_AT_A_TIME

    def _recover(self, round_id: str) -> None:
        """One round's trouble must not keep the loop from the next."""
        logs.begin_request()
        try:
            if round := self._store.find(round_id):
                with suppress(WriteConflict):
                    self._advance(round)
        except Refusal as refusal:
            word = refusal.code.word
            logs.event(_log, logging.WARNING, "round waits", round_id=round_id, on=word)
        except Exception as error:
            logs.event(_log, logging.ERROR, "recovery failed", round_id=round_id, error=error)

    def _advance(self, round: Round) -> None:
        try:
            after = self._rounds.recover(round)
        except GameFailed:
            self._store.put_off(round, self._clock() + _REST_AFTER_FAULT)
        except Refusal:
            if not round.in_ledger:
                now = self._clock()
                wait = min(max((now - round.moved_at) / 4, _SHORTEST_BACK_OFF), _LONGEST_BACK_OFF)
                self._store.put_off(round, now + wait)
            raise
        else:
            if after is round and round.due_at is not None:
                self._store.put_off(round, round.due_at)
