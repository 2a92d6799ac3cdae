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
_ROUNDING_NOISE = 1e-16


class _Course(NamedTuple):
    """One way in which a split's second cards can fall."""

    resplits: int
    unpaired: int
    """Hands that could have been split again, and did not pair."""
    unchecked: int
    """Hands that were reached at the limit on hands."""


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

    beside = np.outer(range(1, 2 * max_hands - 2), np.equal(VALUES, value))
    one_hand = moments(situation, first_moves, later_hits, list(openings), beside)
    for further, opening in np.ndindex(one_hand.shape[:2]):
        one_hand[further, opening] *= matching_share(situation, value, 2 + further + opening)
    net, net_squared = np.sum(
        [_course_sums(one_hand, each) for each in _courses(max_hands)], axis=0
    )
    return SplitSums(float(net), float(net_squared))


def _course_sums(one_hand: Floats, course: _Course) -> Floats:
    """`one_hand` is what `moments` gives, by the further matching cards beside the hand."""
    resplits, unpaired, unchecked = course
    any_card = one_hand[resplits:, _ANY_CARD]
    hands = []
    if unpaired:
        not_paired = any_card - one_hand[resplits:, _PAIRED]
        hands += [_without_pairing(not_paired, unpaired - 1)] * unpaired
    if unchecked:
        hands += [_without_pairing(any_card, unpaired)] * unchecked
    chances, nets, squares = np.stack(hands, axis=1)
    return np.array([nets[:, 0].sum(), squares[:, 0].sum() + _products(chances, nets)])


def _products(chances: Floats, nets: Floats) -> float:
    """The sum of chance times one hand's net times another's, over every two hands of a round.

    This is the one approximation. Given the dealer's ending, hands are taken to be independent but
    for their first-order effect on each other's cards. The axes are hands, factors and endings.
    """
    possible = chances[0, 0] > _ROUNDING_NOISE
    chance = chances[0, 0, possible]
    means = nets[:, :, possible] / chance
    means[:, 1:] -= means[:, :1] * chances[:, 1:, possible] / chance
    products = (means.sum(axis=0) ** 2 - (means**2).sum(axis=0)) * chance
    return float(products[0].sum() - products[1:].sum())


def _without_pairing(by_paired: Floats, cards: int) -> Floats:
    """Inclusion and exclusion: that none of so many cards paired, from how many of them did."""
    signs = [(-1) ** paired * comb(cards, paired) for paired in range(cards + 1)]
    return np.tensordot(signs, by_paired[: cards + 1], axes=1)


def _courses(max_hands: int, resplits: int = 0, unpaired: int = 0) -> Iterator[_Course]:
    waiting = 2 + resplits - unpaired
    if waiting == 0 or 2 + resplits == max_hands:
        yield _Course(resplits, unpaired, waiting)
    else:
        yield from _courses(max_hands, resplits + 1, unpaired)
        yield from _courses(max_hands, resplits, unpaired + 1)
