"""How the dealer's hand ends, for any cards missing from the shoe."""

from collections import Counter
from functools import lru_cache

import numpy as np

from upcard import Card
from upcard.cards import DECK, PIPS
from upcard_blackjack import steps
from upcard_blackjack.exact.arrays import FALLING, HELD, KEYS, Floats, Wholes
from upcard_blackjack.rules import Rules
from upcard_blackjack.steps import Final
from upcard_blackjack.strategy import hands
from upcard_blackjack.strategy.hands import TEN, VALUES, card_of

# The dealer's endings, in the order of every axis of them.
FINALS = (*(Final("total", total) for total in range(16, 22)), Final("bust"), steps.NATURAL)
NATURAL = FINALS.index(steps.NATURAL)
_IN_A_DECK = np.bincount([PIPS[card] - 1 for card in DECK])


def fresh_shoe(decks: int, *without: int | None) -> Wholes:
    """How many cards it has of each value."""
    return np.array([decks * _IN_A_DECK[value - 1] - without.count(value) for value in VALUES])


class DealerOdds:
    """The dealer under one up-card. What is once worked out is kept."""

    def __init__(self, rules: Rules, up: int, shoe: Wholes) -> None:
        self.shoe = shoe
        keys, self._orders = _draws(rules, up)
        # For each value, tens first: how many each draw takes, and which draws then look alike.
        self._steps: list[tuple[Wholes, Wholes]] = []
        for _ in VALUES:
            starts = np.flatnonzero(np.diff(keys[:, :-1], axis=0, prepend=-1).any(axis=1))
            self._steps.append((keys[:, -1], starts))
            keys = keys[starts, :-1]
        self._endings, self._lengths = keys.T
        self.by_hand = self._work_out(HELD)
        order = np.argsort(HELD @ KEYS)
        self._known: tuple[Wholes, Floats] = HELD[order] @ KEYS, self.by_hand[order]

    def given(self, removed: Wholes) -> Floats:
        """The chance of each ending, for each row of cards that the player has taken."""
        (keys, odds), wanted = self._known, removed @ KEYS
        is_new = keys.take(np.searchsorted(keys, wanted), mode="clip") != wanted
        new, first = np.unique(wanted[is_new], return_index=True)
        if len(new):
            places = np.searchsorted(keys, new)
            found = self._work_out(removed[is_new][first])
            keys, odds = np.insert(keys, places, new), np.insert(odds, places, found, axis=0)
            self._known = keys, odds
        return odds[np.searchsorted(keys, wanted)]

    def _work_out(self, removed: Wholes) -> Floats:
        """A draw's chance is a product with one factor for each value. Multiplying in one value at
        a time lets rows that agree so far share the work, and draws that differ no further merge.
        """
        order = np.lexsort(removed.T)
        rows = removed[order]
        differs = np.diff(rows, axis=0, prepend=-1) != 0
        is_new = np.zeros(len(rows), dtype=np.bool_)
        group = np.zeros(len(rows), dtype=np.int64)
        ways = self._orders[None]
        for place, (taken, starts) in zip(reversed(range(TEN)), self._steps, strict=True):
            is_new |= differs[:, place]
            left = (self.shoe[place] - rows[is_new, place]).clip(0)
            ways = ways[group[is_new]]
            ways *= FALLING[: self.shoe[place] + 1].take(taken, axis=1)[left]
            ways = np.add.reduceat(ways, starts, axis=1)
            group = np.cumsum(is_new) - 1
        cards_left = self.shoe.sum() - rows.sum(axis=1)
        chances = ways[group] / FALLING[:, self._lengths][cards_left]
        odds = np.empty((len(rows), len(FINALS)))
        odds[order] = chances @ np.eye(len(FINALS))[self._endings]
        return odds


def dealer_odds(rules: Rules, up: int, removed: int | None = None) -> DealerOdds:
    """Shared by all rules that have the same shoe and the same dealer."""
    return _shared(rules.decks, rules.dealer_stands_on, rules.dealer_hits_soft_17, up, removed)


@lru_cache(maxsize=60)
def _shared(
    decks: int, stands_on: int, hits_soft_17: bool, up: int, removed: int | None
) -> DealerOdds:
    dealer = Rules(dealer_stands_on=stands_on, dealer_hits_soft_17=hits_soft_17)
    return DealerOdds(dealer, up, fresh_shoe(decks, up, removed))


@lru_cache(maxsize=20)
def _draws(rules: Rules, up: int) -> tuple[Wholes, Floats]:
    """Each (ending, length, count of each value) that the dealer can take, and its orders."""
    finished: Counter[tuple[int, int, int]] = Counter()
    drawing = Counter({hands.hand_number([up]): 1})
    ending_of = _endings(rules)
    while drawing:
        earlier, drawing = drawing, Counter()
        for hand, orders in earlier.items():
            length, key = len(hands.HANDS[hand]), hands.HAND_KEYS[hand] - hands.KEYS[up]
            for card, after in zip(hands.KEYS.values(), hands.AFTER_HIT[hand], strict=True):
                if (ending := ending_of[after]) is None:
                    drawing[after] += orders
                else:
                    finished[ending, length, key + card] += orders
    draws = np.array(list(finished))
    keys = np.hstack([draws[:, :2], draws[:, 2:] // KEYS % KEYS[1]])
    order = np.lexsort(keys.T[::-1])
    return keys[order], np.array(list(finished.values()), dtype=np.float64)[order]


@lru_cache(maxsize=2)
def _endings(rules: Rules) -> list[int | None]:
    """For each numbered hand, then a bust one. None where the dealer draws."""

    def ending(cards: list[Card]) -> int | None:
        return None if steps.dealer_draws(rules, cards) else FINALS.index(steps.final(cards))

    return [*hands.ask_of_every_hand(ending), ending([card_of(TEN)] * 3)]
