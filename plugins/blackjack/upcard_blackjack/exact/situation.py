"""One up-card under one set of rules: the chances of the cards, and what each result is worth."""

import numpy as np

from upcard_blackjack.engine import compare, returns
from upcard_blackjack.exact.arrays import FALLING, HELD, TOTALS, Floats, Wholes
from upcard_blackjack.exact.dealer import FINAL_TOTALS, NATURAL, dealer_odds
from upcard_blackjack.rules import Rules
from upcard_blackjack.strategy.hands import HANDS, TWO_CARD_HANDS, card_of, offered

# So large that the fractions of a minor unit that the engine drops are beyond a float's precision.
STAKE = 10**18


def payout_per_stake(rules: Rules, outcome: str) -> float:
    return returns(rules, outcome, STAKE)[0] / STAKE


class Situation:
    def __init__(self, rules: Rules, up: int) -> None:
        self.rules = rules
        self._dealer = dealer_odds(rules, up)
        self.shoe = self._dealer.shoe
        self.up = up
        # For each hand: the chance of its cards in one given order, and of each dealer's ending.
        self.order_chance = self._order_chance(HELD)
        self.dealer_odds = self._dealer.by_hand
        paid = {outcome: payout_per_stake(rules, outcome) for outcome in ("win", "push", "loss")}
        by_total = [[paid[compare(mine, theirs)] for theirs in FINAL_TOTALS] for mine in range(22)]
        # What each hand returns if it stands, against each ending but a natural.
        self.payouts: Floats = np.array(by_total)[TOTALS]

    def chances(self, hands: Wholes, beside: Wholes) -> Floats:
        """The joint chance of each hand, of the cards `beside` it and of each ending but a natural.

        The cards come in one given order. The axes are the rows of `beside`, hands and endings.
        """
        removed = (beside[:, None] + HELD[hands]).reshape(-1, len(self.shoe))
        odds = self._dealer.given(removed) if beside.any() else self.dealer_odds[hands]
        joint = self._order_chance(removed)[:, None] * odds[:, :NATURAL]
        return joint.reshape(len(beside), len(hands), NATURAL)

    def opening_offers(self) -> dict[int, frozenset[str]]:
        return {hand: offered(self.rules, *map(card_of, HANDS[hand]), 1) for hand in TWO_CARD_HANDS}

    def _order_chance(self, removed: Wholes) -> Floats:
        ways = FALLING[self.shoe, removed].prod(axis=1)
        chance: Floats = ways / FALLING[self.shoe.sum(), removed.sum(axis=1)]
        return chance
