"""How a round ended, apart from the stake. The kernel counts these; the engine prices them."""

from typing import NamedTuple

from upcard import Money
from upcard_blackjack.rules import Rules
from upcard_blackjack.steps import insurance, returns


class HandEnding(NamedTuple):
    outcome: str
    doubled: bool = False


class Ending(NamedTuple):
    hands: tuple[HandEnding, ...]
    insured: bool = False
    player_has_natural: bool = False
    dealer_has_natural: bool = False

    def money(self, rules: Rules, stake: int) -> Money:
        staked, payout = insurance(stake, self.dealer_has_natural) if self.insured else (0, 0)
        rake = 0
        for hand in self.hands:
            hand_stake = 2 * stake if hand.doubled else stake
            hand_payout, hand_rake = returns(rules, hand.outcome, hand_stake)
            staked, payout, rake = staked + hand_stake, payout + hand_payout, rake + hand_rake
        return Money(staked, payout, rake)

    def marks(self, stake: int) -> dict[str, int]:
        return {
            "natural": int(self.player_has_natural),
            "split": int(len(self.hands) > 1),
            "double": int(stake > 0 and any(hand.doubled for hand in self.hands)),
        }


# A split round has too many endings to list. Its number is built from digits instead: one for
# whether it was insured, then one for each hand, which is its place here plus one.
SPLIT_HAND_ENDINGS = [
    HandEnding(outcome, doubled) for outcome in ("loss", "push", "win") for doubled in (False, True)
]


def split_ending(number: int, base: int) -> Ending:
    hands = []
    while number >= base:
        number, digit = divmod(number, base)
        hands.append(SPLIT_HAND_ENDINGS[digit - 1])
    return Ending(tuple(hands), insured=number == 2)
