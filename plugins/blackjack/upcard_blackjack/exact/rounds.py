"""The return of a whole round under any fixed strategy."""

from math import sqrt

import numpy as np

from upcard.analysis import Exact
from upcard_blackjack.engine import insurance, outcome_at_deal
from upcard_blackjack.exact.arrays import HELD, OPENINGS, Floats
from upcard_blackjack.exact.dealer import NATURAL
from upcard_blackjack.exact.one_hand import POWERS, moments
from upcard_blackjack.exact.situation import STAKE, Situation, payout_per_stake
from upcard_blackjack.exact.splits import matching_share, split_sums
from upcard_blackjack.rules import Rules
from upcard_blackjack.strategy.hands import ACE, HANDS, TEN, VALUES, hand_number
from upcard_blackjack.strategy.policy import Column, Policy, choose, hits

_NATURAL_HAND = hand_number((ACE, TEN))
_FIRST_ROUND = "The deck lasts here, and this figure is for its first round. Later ones differ."


def exact_return(rules: Rules, policy: Policy) -> Exact:
    sums = np.zeros(len(POWERS))
    for up in VALUES:
        insured = policy.insures and rules.insurance and up == ACE
        up_chance = (4 if up == TEN else 1) / 13
        sums += up_chance * _under(Situation(rules, up), policy.columns[up], insured)
    _, mean, mean_square = map(float, sums)
    note = _FIRST_ROUND if rules.shuffle == "when_low" else None
    return Exact(1 + mean, sqrt(mean_square - mean**2), note)


def _under(situation: Situation, column: Column, insured: bool) -> Floats:
    """The sums of chance times net result to the powers 0, 1 and 2, under one up-card."""
    rules = situation.rules
    dealt = OPENINGS * situation.order_chance
    beaten = dealt * situation.dealer_odds[:, NATURAL]
    tied = beaten[_NATURAL_HAND]
    with_natural = _at_deal(rules, True, True) * tied
    with_natural += _at_deal(rules, False, True) * (beaten.sum() - tied)
    without = _at_deal(rules, True, False) * (dealt[_NATURAL_HAND] - tied)
    without += _played(situation, column)
    if insured:
        with_natural, without = _insured(with_natural, wins=True), _insured(without, wins=False)
    sums: Floats = with_natural + without
    return sums


def _at_deal(rules: Rules, player_has_natural: bool, dealer_has_natural: bool) -> Floats:
    outcome = outcome_at_deal(player_has_natural, dealer_has_natural)
    assert outcome is not None
    return np.power(payout_per_stake(rules, outcome) - 1, POWERS, dtype=np.float64)


def _insured(sums: Floats, wins: bool) -> Floats:
    cost, payout = insurance(STAKE, wins)
    shift = (payout - cost) / STAKE
    chance, net, square = sums
    return np.array([chance, net + shift * chance, square + 2 * shift * net + shift**2 * chance])


def _played(situation: Situation, column: Column) -> Floats:
    """The part of `_under` in which neither side has a natural."""
    sums = np.zeros(len(POWERS))
    later_hits = np.array(hits(column))
    unsplit = OPENINGS.copy()
    unsplit[_NATURAL_HAND] = 0
    first_moves = {}
    for hand, offers in situation.opening_offers().items():
        first_moves[hand] = choose(column[hand], offers - {"split"})
        if choose(column[hand], offers) == "split":
            value = HANDS[hand][0]
            share = matching_share(situation, value, 2)
            unsplit[hand] -= share
            chance = (
                share * situation.order_chance[hand] * situation.dealer_odds[hand, :NATURAL].sum()
            )
            split = split_sums(situation, column, later_hits, value)
            sums += (chance, *split)
    nothing_beside = HELD[:1]
    one_hand = moments(situation, first_moves, later_hits, [unsplit], nothing_beside)
    sums += one_hand[0, 0, :, 0].sum(axis=1)
    return sums
