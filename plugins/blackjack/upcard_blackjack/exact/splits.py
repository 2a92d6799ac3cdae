"""What a split wins or loses, resplits included.

A hand is played by its own cards alone, so the cards that other hands draw are as good as unseen
and leave its mean unchanged. Only their second cards matter, which decide the resplits; and "this
card did not pair" is "any card" less "it paired". So the mean is a weighted sum of one hand's
means, with more and more cards of the pair's kind taken out of the shoe.
"""

from collections.abc import Iterator
from math import comb
from typing import NamedTuple

import numpy as np

from upcard_blackjack.exact.arrays import FALLING, Flags, Floats
from upcard_blackjack.exact.one_hand import moments
from upcard_blackjack.exact.situation import Situation
from upcard_blackjack.rules import Rules
from upcard_blackjack.strategy.hands import BUST, TEN, VALUES, card_of, hand_number, offered
from upcard_blackjack.strategy.policy import Column, choose

_ANY_CARD, _PAIRED = 0, 1


class SplitSums(NamedTuple):
    """Chance times the net result, and times its square, where the dealer has no natural."""

    net: float
    net_squared: float


def matching_share(situation: Situation, value: int, cards: int) -> float:
    """The chance that so many cards of one value are all alike enough to split."""
    available = situation.shoe[value - 1]
    if cards > available:
        return 0.0
    if value != TEN or situation.rules.split_by == "value":
        return 1.0
    in_a_rank = 4 * situation.rules.decks
    ranks = [in_a_rank - (situation.up == TEN), in_a_rank, in_a_rank, in_a_rank]
    return float(FALLING[ranks, cards].sum() / FALLING[available, cards])


def offers_after_split(rules: Rules, value: int) -> dict[int, frozenset[str]]:
    """The hands that a split card can become, and their choices other than to split again."""
    return {
        hand_number((value, second)): offered(
            rules, card_of(value), card_of(second), rules.max_hands
        )
        for second in VALUES
    }


def split_sums(situation: Situation, column: Column, later_hits: Flags, value: int) -> SplitSums:
    """For being dealt this pair and splitting it, as often as the rules allow."""
    rules, card = situation.rules, card_of(value)
    max_hands = rules.max_hands if "split" in offered(rules, card, card, 2) else 2
    first_moves = {
        hand: choose(column[hand], offers)
        for hand, offers in offers_after_split(rules, value).items()
    }
    openings = np.zeros((2, BUST))
    openings[_ANY_CARD, list(first_moves)] = 1
    openings[_PAIRED, hand_number((value, value))] = 1

    weights = _weights(situation, value, max_hands)
    beside = np.outer(1 + np.arange(weights.shape[1]), np.equal(VALUES, value))
    one_hand = moments(situation, first_moves, later_hits, list(openings), beside)
    own, with_others = np.einsum("wbo,bopd->wpd", weights, one_hand)
    # The one approximation: given the dealer's ending, two hands are taken to be independent.
    chance, net, _ = with_others[:, with_others[0] > 0]
    return SplitSums(float(own[1].sum()), float(own[2].sum() + (net**2 / chance).sum()))


def _weights(situation: Situation, value: int, max_hands: int) -> Floats:
    """How much one hand counts, by the further matching cards beside it and by its opening.

    The first layer counts each hand once, and the second once for every other hand in its round.
    """
    weights = np.zeros((2, 2 * max_hands - 3, 2))
    for resplits, unpaired, unchecked in _courses(max_hands):
        layers = np.array([1, resplits + 1])
        for extra, sign in _without_pairing(unpaired - 1):
            weights[:, resplits + extra] += np.outer(unpaired * sign * layers, [1, -1])
        for extra, sign in _without_pairing(unpaired if unchecked else -1):
            weights[:, resplits + extra, _ANY_CARD] += unchecked * sign * layers
    shares = [
        [
            matching_share(situation, value, 2 + further + opening)
            for opening in (_ANY_CARD, _PAIRED)
        ]
        for further in range(weights.shape[1])
    ]
    weights *= np.array(shares)
    return weights


def _without_pairing(cards: int) -> list[tuple[int, int]]:
    """Inclusion and exclusion: that none of these cards paired, in terms of how many did."""
    return [(paired, (-1) ** paired * comb(cards, paired)) for paired in range(cards + 1)]


def _courses(
    max_hands: int, resplits: int = 0, unpaired: int = 0
) -> Iterator[tuple[int, int, int]]:
    """Each way in which second cards can fall: resplits, hands that did not pair, and the rest."""
    waiting = 2 + resplits - unpaired
    if waiting == 0 or 2 + resplits == max_hands:
        yield resplits, unpaired, waiting
    else:
        yield from _courses(max_hands, resplits + 1, unpaired)
        yield from _courses(max_hands, resplits, unpaired + 1)
