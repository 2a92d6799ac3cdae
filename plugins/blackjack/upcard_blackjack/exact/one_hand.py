"""What a single hand wins or loses under a fixed strategy."""

from collections.abc import Mapping, Sequence

import numpy as np

from upcard_blackjack.exact.arrays import AFTER_HIT, HELD, Flags, Floats, Wholes, ways_to_reach
from upcard_blackjack.exact.dealer import NATURAL
from upcard_blackjack.exact.situation import Situation, payout_per_stake
from upcard_blackjack.strategy.hands import BUST

POWERS = np.arange(3)


def moments(
    situation: Situation,
    first_moves: Mapping[int, str],
    later_hits: Flags,
    openings: Sequence[Floats],
    beside: Wholes,
) -> Floats:
    """Sums of chance times net result to the powers 0, 1 and 2, if the dealer has no natural.

    Each of `openings` weighs the two-card hands that play starts from. The axes of the answer are
    the rows of `beside`, the openings, the powers, the `_factors` and the dealer's endings.
    """
    moves = np.where(later_hits, 1, 0)
    moves[list(first_moves)] = [_MOVES.index(move) for move in first_moves.values()]
    weights = np.array([_weights(opening, moves) for opening in openings])
    hands = np.flatnonzero(weights.any(axis=(0, 1)))
    worth = np.einsum("okh,kphd->ophd", weights[:, :, hands], _worth(situation, hands))
    terms = np.einsum("ophd,bhd->bopdh", worth, situation.chances(hands, beside))
    sums: Floats = np.einsum("bopdh,fh->bopfd", terms, _factors(situation, hands))
    return sums


def _factors(situation: Situation, hands: Wholes) -> Floats:
    """One, then how many more cards of each value a hand holds than is usual for its length.

    The scale makes the product of two hands' covariances with these the effect that they have on
    each other by drawing from one shoe.
    """
    held, shoe = HELD[hands].T, situation.shoe[:, None]
    surplus = (held - held.sum(axis=0) * shoe / shoe.sum()) / np.sqrt(shoe)
    return np.vstack([np.ones(len(hands)), surplus])


_MOVES = ("stand", "hit", "double", "surrender")


def _weights(opening: Floats, moves: Wholes) -> list[Floats]:
    """The ways each hand is opened, doubled, surrendered, stood on and dealt to a double."""
    stands, hits, doubles, surrenders = (moves == move for move in range(len(_MOVES)))
    ways = ways_to_reach(opening, hits)
    doubled = opening * doubles
    after_double = np.bincount(AFTER_HIT.ravel(), np.repeat(doubled, AFTER_HIT.shape[1]), BUST + 1)
    drawn = after_double[:BUST].astype(np.float64)
    return [opening - doubled, doubled, opening * surrenders, ways * stands, drawn]


def _worth(situation: Situation, hands: Wholes) -> Floats:
    """What each kind of `_weights` adds to each power.

    Every hand is first counted as lost, and one that survives then puts that right. So the many
    ways to bust need never be listed.
    """
    powers = POWERS[:, None, None]
    lost = np.full((len(hands), NATURAL), -1.0)
    stood = lost + situation.payouts[hands]
    surrendered = lost + payout_per_stake(situation.rules, "surrender")
    single = [lost**powers, surrendered**powers - lost**powers, stood**powers - lost**powers]
    twice = 2.0**powers
    return np.array([single[0], twice * single[0], single[1], single[2], twice * single[2]])
