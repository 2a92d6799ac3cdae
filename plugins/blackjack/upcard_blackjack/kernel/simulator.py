"""The kernel as the host sees it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from upcard import Card, Money, StrategySpec, Tally
from upcard.cards import DECK, RANKS
from upcard_blackjack.kernel import compiled
from upcard_blackjack.kernel.compiled import LANES, WORD_RANGE, WORDS_FOR_A_ROUND, Cells, Words
from upcard_blackjack.kernel.tables import Tables
from upcard_blackjack.rules import Rules
from upcard_blackjack.strategy.named import policy_for

# Like `LANES`, these decide which random word deals which card: a change alters seeded results.
_WORDS_AT_A_TIME = 2**17
# Every lane starts with a fresh shoe. Where a deck lasts, that must be a small share of its rounds.
_FEWEST_ROUNDS_A_LASTING_LANE = 20_000

_CACHE_LINE_BYTES = 64
_RANK_PLACES = {card: RANKS.index(card[0]) for card in DECK}


def random_words(seed: int, chunk: int) -> Iterator[Words]:
    """The stream of one chunk, a batch at a time. Each batch overwrites the last."""
    seeds = np.random.SeedSequence(seed, spawn_key=(chunk,))
    state = seeds.generate_state(4 * compiled.GENERATORS, np.uint64).astype(np.uint64)
    words = np.empty(_WORDS_AT_A_TIME, dtype=np.uint16)
    while True:
        compiled.fill_randomly(state, words.view(np.uint64))
        yield words


class Seats:
    """Players side by side, each with a shoe that is kept from one `play` to the next."""

    def __init__(self, tables: Tables, stake: int, count: int, batches: Iterator[Words]) -> None:
        self._tables = tables
        self._stake = stake
        self._count = count
        self._batches = batches
        self._words, self._word = next(batches), 0
        self._lanes = _blank_lanes()
        fresh = tables.arrays.copies * np.arange(1, len(RANKS) + 1)[:, None]
        for first in (compiled.SHOE, compiled.SHOE_AT_DEAL):
            self._lanes[first : first + len(RANKS)] = fresh
        self._lanes[compiled.POSITION] = compiled.FIRST_OPEN

    def play(self, rounds: int) -> Tally:
        counts = np.zeros(compiled.ENDING_NUMBERS, dtype=np.int64)
        most = self._count * np.iinfo(np.int16).max
        for done in range(0, rounds, most):
            # Shared out in advance: stopping at a total would favour the lanes with short rounds.
            each, spare = divmod(min(most, rounds - done), self._count)
            self._lanes[compiled.ROUNDS_TO_PLAY, : self._count] = each
            self._lanes[compiled.ROUNDS_TO_PLAY, :spare] += 1
            while self._play_batch(counts):
                self._words, self._word = next(self._batches), 0
        return self._tally(counts)

    def _play_batch(self, counts: NDArray[np.int64]) -> bool:
        rounds_remain, self._word = compiled.play_rounds(
            self._tables.arrays, self._lanes.ravel(), self._count, self._words, self._word, counts
        )
        return rounds_remain

    def _tally(self, counts: NDArray[np.int64]) -> Tally:
        tally = Tally()
        for number in np.flatnonzero(counts != 0).tolist():
            ending, count = self._tables.ending(number), int(counts[number])
            tally.endings[ending.money(self._tables.rules, self._stake)] += count
            for mark in ending.marks(self._stake).items():
                tally.marks[mark] += count
        return tally


class BlackjackKernel:
    chunk_rounds = 12_500_000

    def __init__(self, rules: Rules, spec: StrategySpec, stake: int) -> None:
        self._rules = rules
        self._stake = stake
        self._tables = _tables(rules, spec)

    def seats(self, count: int, batches: Iterator[Words]) -> Seats:
        """One seat takes the words in order, so the live engine can be dealt the same cards."""
        return Seats(self._tables, self._stake, count, batches)

    def simulate(self, seed: int, chunk: int, rounds: int) -> Tally:
        fewest = _FEWEST_ROUNDS_A_LASTING_LANE if self._rules.shuffle == "when_low" else 1
        count = max(1, min(LANES, rounds // fewest))
        return self.seats(count, random_words(seed, chunk)).play(rounds)

    def play(self, cards: Sequence[Card]) -> Money:
        if sorted(cards) != sorted(DECK * self._rules.decks):
            raise ValueError(f"the cards are not a whole shoe of {self._rules.decks} deck(s)")
        (money,) = self.seats(1, iter([_words_that_deal(cards)])).play(1).endings
        return money


def _blank_lanes() -> Cells:
    """Starting on a cache line, so that no vector straddles two."""
    size = compiled.LANE_ROWS * LANES
    cells = np.zeros(size + _CACHE_LINE_BYTES, dtype=np.int16)
    start = -cells.ctypes.data % _CACHE_LINE_BYTES // cells.itemsize
    return cells[start : start + size].reshape(-1, LANES)


@lru_cache(maxsize=16)
def _tables(rules: Rules, spec: StrategySpec) -> Tables:
    return Tables(rules, policy_for(rules, spec))


def _words_that_deal(shoe: Sequence[Card]) -> Words:
    ranks = np.array([_RANK_PLACES[card] for card in shoe])
    dealt = ranks[:WORDS_FOR_A_ROUND]
    lower_cards_left = np.triu(ranks < dealt[:, None]).sum(axis=1)
    words = np.zeros(LANES + 2 * WORDS_FOR_A_ROUND, dtype=np.uint16)
    words[: len(dealt)] = lower_cards_left * (WORD_RANGE // (len(shoe) - np.arange(len(dealt))))
    return words
