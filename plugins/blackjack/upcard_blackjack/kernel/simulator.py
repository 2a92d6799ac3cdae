"""The kernel as the host sees it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from upcard import Card, Money, StrategySpec, Tally, new_shoe
from upcard.cards import RANKS
from upcard_blackjack.kernel import compiled
from upcard_blackjack.kernel.compiled import LEFT, WORDS_FOR_A_ROUND, Numbers
from upcard_blackjack.kernel.tables import Tables
from upcard_blackjack.rules import Rules
from upcard_blackjack.strategy.named import policy_for

CHUNK_ROUNDS = 10_000_000
# These three decide which random word deals which card: changing one changes every seeded result.
_LANES = 16
_WORDS_AT_A_TIME = 2**17
# Every lane starts with a fresh shoe. Where a deck lasts, that must be a small share of its rounds.
_FEWEST_ROUNDS_A_LANE = 20_000

_RANK_PLACES = {card: RANKS.index(card[0]) for card in new_shoe()}
# The highest word picks the top card of the shoe, and so leaves its order alone.
_TOP_CARD_WORDS = np.full(WORDS_FOR_A_ROUND, 0xFFFF, dtype=np.uint16)


class TracedRound(NamedTuple):
    ranks: str
    """The cards that the round dealt, in order, and then others that it had no need of."""
    money: Money
    marks: dict[str, int]
    next_shoe_size: int


class _Dealing:
    """Some lanes, and the random words that deal them."""

    def __init__(
        self, tables: Tables, shoe: Sequence[Card], lanes: int, batches: Iterator[Numbers]
    ) -> None:
        ranks = np.array([_RANK_PLACES[card] for card in reversed(shoe)], dtype=np.uint8)
        self.shoes = np.tile(ranks, (lanes, 1))
        self.lanes = np.tile([compiled.FIRST_OPEN, len(shoe), len(shoe), 0], (lanes, 1))
        self._arrays = tables.arrays
        self._batches = batches
        self._words, self._word = next(batches), 0
        self._scratch = np.zeros(compiled.SCRATCH_CELLS, dtype=np.int64)

    def play(self, lanes: slice, rounds: int) -> Iterator[Numbers]:
        """The endings of up to `rounds` rounds: fewer by less than the number of lanes."""
        shoes, states = self.shoes[lanes], self.lanes[lanes]
        while rounds >= len(states):
            if self._word + len(states) * WORDS_FOR_A_ROUND > len(self._words):
                self._words, self._word = next(self._batches), 0
            endings = np.empty(min(rounds, _WORDS_AT_A_TIME // 4), dtype=np.uint16)
            ended, self._word = compiled.play_rounds(
                self._arrays,
                shoes.ravel(),
                states.ravel(),
                self._words,
                self._word,
                endings,
                self._scratch,
            )
            rounds -= ended
            yield endings[:ended]


class BlackjackKernel:
    chunk_rounds = CHUNK_ROUNDS

    def __init__(self, rules: Rules, spec: StrategySpec, stake: int) -> None:
        self._rules = rules
        self._stake = stake
        self._tables = _tables(rules, spec)
        self._shoe = new_shoe(rules.decks)

    def simulate(self, seed: int, chunk: int, rounds: int) -> Tally:
        lanes = max(1, min(_LANES, rounds // _FEWEST_ROUNDS_A_LANE))
        dealing = _Dealing(self._tables, self._shoe, lanes, _random_words(seed, chunk))
        counts = np.zeros(compiled.ENDING_NUMBERS, dtype=np.int64)

        def play(which: slice, most: int) -> None:
            for endings in dealing.play(which, most):
                compiled.count_endings(endings, counts)

        # Every round that begins is finished: dropping those left open would favour short rounds.
        play(slice(lanes), rounds - lanes)
        for lane in range(1, lanes):
            play(slice(lane, lane + 1), 1)
        play(slice(1), rounds - int(counts.sum()))

        tally = Tally()
        for number in np.flatnonzero(counts).tolist():
            ending, count = self._tables.ending(number), int(counts[number])
            tally.endings[ending.money(self._rules, self._stake)] += count
            tally.marks.update(dict.fromkeys(ending.marks(self._stake).items(), count))
        return tally

    def play(self, cards: Sequence[Card]) -> Money:
        if len(cards) != len(self._shoe):
            raise ValueError(f"a whole shoe has {len(self._shoe)} cards, not {len(cards)}")
        dealing = _Dealing(self._tables, cards, 1, iter([_TOP_CARD_WORDS]))
        (endings,) = dealing.play(slice(1), 1)
        return self._tables.ending(int(endings[0])).money(self._rules, self._stake)

    def trace(self, seed: int, chunk: int) -> Iterator[TracedRound]:
        """The rounds of a short `simulate`, one by one, for the live engine to replay."""
        dealing = _Dealing(self._tables, self._shoe, 1, _random_words(seed, chunk))
        while True:
            left = dealing.lanes[0, LEFT]
            (endings,) = dealing.play(slice(1), 1)
            ending = self._tables.ending(int(endings[0]))
            dealt = np.roll(dealing.shoes[0], -left)[::-1][:WORDS_FOR_A_ROUND]
            yield TracedRound(
                "".join([RANKS[place] for place in dealt.tolist()]),
                ending.money(self._rules, self._stake),
                ending.marks(self._stake),
                int(dealing.lanes[0, LEFT]),
            )


@lru_cache(maxsize=16)
def _tables(rules: Rules, spec: StrategySpec) -> Tables:
    return Tables(rules, policy_for(rules, spec))


def _random_words(seed: int, chunk: int) -> Iterator[Numbers]:
    """PCG64 DXSM, on a stream that NumPy's `SeedSequence` spawns for this chunk."""
    generator = np.random.PCG64DXSM(np.random.SeedSequence(seed, spawn_key=(chunk,)))
    while True:
        yield generator.random_raw(_WORDS_AT_A_TIME // 4).view(np.uint16)
