"""How the dealer's hand ends, for any cards missing from the shoe."""

from collections import Counter
from functools import lru_cache

import numpy as np

from upcard_blackjack.exact.arrays import FALLING, HELD, Floats, Wholes
from upcard_blackjack.rules import Rules
from upcard_blackjack.state import count_pips
from upcard_blackjack.strategy.hands import ACE, TEN, VALUES

# The dealer's endings, in the order of every axis of them: these totals, then a natural.
FINAL_TOTALS = range(16, 23)
NATURAL = len(FINAL_TOTALS)
ENDINGS = NATURAL + 1


class DealerOdds:
    """The dealer under one up-card."""

    def __init__(self, rules: Rules, up: int) -> None:
        self.shoe: Wholes = np.array(
            [rules.decks * (16 if value == TEN else 4) - (value == up) for value in VALUES]
        )
        draws = _draws(rules, up)
        keys = np.array(sorted(draws))
        self._orders = np.array([[draws[key] for key in sorted(draws)]], dtype=np.float64)
        # For each value, tens first: how many each draw takes, and which draws then look alike.
        self._steps: list[tuple[Wholes, Wholes]] = []
        for _ in VALUES:
            starts = np.flatnonzero(np.diff(keys[:, :-1], axis=0, prepend=-1).any(axis=1))
            self._steps.append((keys[:, -1], starts))
            keys = keys[starts, :-1]
        self._endings, self._lengths = keys.T
        self.by_hand = self.given(HELD)

    def given(self, removed: Wholes) -> Floats:
        """The chance of each ending, for each row of cards that the player has taken.

        A draw's chance is a product with one factor for each value. Multiplying in one value at a
        time lets rows that agree so far share the work, and draws that differ no further merge.
        """
        order = np.lexsort(removed.T)
        rows = removed[order]
        differs = np.diff(rows, axis=0, prepend=-1) != 0
        is_new = np.zeros(len(rows), dtype=np.bool_)
        group = np.zeros(len(rows), dtype=np.int64)
        ways = self._orders
        for place, (taken, starts) in zip(reversed(range(TEN)), self._steps, strict=True):
            is_new |= differs[:, place]
            left = (self.shoe[place] - rows[is_new, place]).clip(0)
            ways = ways[group[is_new]]
            ways *= FALLING[: self.shoe[place] + 1].take(taken, axis=1)[left]
            ways = np.add.reduceat(ways, starts, axis=1)
            group = np.cumsum(is_new) - 1
        cards_left = self.shoe.sum() - rows.sum(axis=1)
        chances = ways[group] / FALLING[:, self._lengths][cards_left]
        endings, starts = np.unique(self._endings, return_index=True)
        odds = np.zeros((len(rows), ENDINGS))
        odds[order[:, None], endings] = np.add.reduceat(chances, starts, axis=1)
        return odds


def dealer_odds(rules: Rules, up: int) -> DealerOdds:
    """Shared by all rules that have the same shoe and the same dealer."""
    return _shared(rules.decks, rules.dealer_stands_on, rules.dealer_hits_soft_17, up)


@lru_cache(maxsize=60)
def _shared(decks: int, stands_on: int, hits_soft_17: bool, up: int) -> DealerOdds:
    return DealerOdds(
        Rules(decks=decks, dealer_stands_on=stands_on, dealer_hits_soft_17=hits_soft_17), up
    )


def _draws(rules: Rules, up: int) -> Counter[tuple[int, ...]]:
    """In how many orders the dealer can take each (ending, length, count of each value)."""
    finished: Counter[tuple[int, ...]] = Counter()
    drawing = Counter({(up, (0,) * len(VALUES)): 1})
    length = 0
    while drawing:
        length += 1
        earlier, drawing = drawing, Counter()
        for (hard, held), orders in earlier.items():
            for value in VALUES:
                now_held = (*held[: value - 1], held[value - 1] + 1, *held[value:])
                total, soft = count_pips(hard + value, up == ACE or now_held[0] > 0)
                if rules.dealer_hits(total, soft):
                    drawing[hard + value, now_held] += orders
                else:
                    finished[_ending(total, length), length, *now_held] += orders
    return finished


def _ending(total: int, cards_drawn: int) -> int:
    is_natural = total == 21 and cards_drawn == 1
    return NATURAL if is_natural else FINAL_TOTALS.index(min(total, FINAL_TOTALS[-1]))
