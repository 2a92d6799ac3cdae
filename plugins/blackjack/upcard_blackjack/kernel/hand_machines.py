"""The player's hand and the dealer's, each as a machine that moves on one card at a time."""

from typing import NamedTuple, TypeAlias

from upcard import Card
from upcard_blackjack.legality import choices
from upcard_blackjack.rules import Rules
from upcard_blackjack.state import count_pips
from upcard_blackjack.steps import Final, outcome
from upcard_blackjack.strategy.hands import (
    ACE,
    AFTER_HIT,
    BUST,
    COUNTS,
    VALUES,
    card_of,
    number_of,
)
from upcard_blackjack.strategy.policy import Policy, choose, hits


class Finished(NamedTuple):
    """A hand that takes no more cards."""

    total: int
    doubled: bool = False
    outcome: str | None = None
    """Given if the dealer's cards can make no difference."""

    def against(self, dealer_total: int) -> str:
        dealers = Final("bust") if dealer_total > 21 else Final("total", dealer_total)
        return self.outcome or outcome(Final("total", self.total), dealers)


class Drawing(NamedTuple):
    """A hand that takes a card."""

    after: tuple[int, ...]
    """The next node, by that card's value less one."""


Node: TypeAlias = Finished | Drawing


class PlayerMachine:
    """Hands that would be played alike from here on share a node, which keeps the tables small."""

    def __init__(self, rules: Rules, policy: Policy) -> None:
        self.nodes: list[Node] = []
        self._rules = rules
        self._policy = policy
        self._numbers: dict[Node, int] = {}
        self._hits = {up: hits(rules, column) for up, column in policy.columns.items()}
        self._later: dict[int, list[int | None]] = {up: [None] * (BUST + 1) for up in VALUES}

    def opening(self, up: int, first: Card, second: Card, hands: int) -> int | None:
        """The node of a hand of two cards that is one of `hands`, or None if it is split."""
        hand = number_of((first, second))
        action = choose(
            self._policy.columns[up][hand],
            choices(self._rules, (first, second), hands, card_of(up)),
        )
        if action == "split":
            return None
        if action == "hit":
            return self._hit(up, hand)
        if action == "double":
            drawn = (self._finish(after, doubled=True) for after in AFTER_HIT[hand])
            return self._number(Drawing(tuple(drawn)))
        if action == "surrender":
            return self._number(Finished(0, outcome="surrender"))
        return self._finish(hand)

    def _hit(self, up: int, hand: int) -> int:
        return self._number(
            Drawing(tuple([self._after_hit(up, after) for after in AFTER_HIT[hand]]))
        )

    def _after_hit(self, up: int, hand: int) -> int:
        node = self._later[up][hand]
        if node is None:
            node = (
                self._hit(up, hand) if hand != BUST and self._hits[up][hand] else self._finish(hand)
            )
            self._later[up][hand] = node
        return node

    def _finish(self, hand: int, doubled: bool = False) -> int:
        if hand == BUST:
            return self._number(Finished(0, doubled, "bust"))
        # Every total below the dealer's lowest fares the same.
        total = max(COUNTS[hand][0], self._rules.dealer_stands_on - 1)
        return self._number(Finished(total, doubled))

    def _number(self, node: Node) -> int:
        number = self._numbers.setdefault(node, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(node)
        return number


class DealerHand(NamedTuple):
    total: int = 0
    soft: bool = False

    def after(self, value: int) -> "DealerHand":
        hard = self.total - 10 * self.soft + value
        total, soft = count_pips(hard, self.soft or value == ACE)
        return DealerHand(min(total, 22), soft)


DEALER_HANDS = [DealerHand(total) for total in range(23)]
DEALER_HANDS += [DealerHand(total, soft=True) for total in range(11, 22)]
