"""A whole round as a machine that moves on one card at a time, up to its end or a split."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from upcard import Card
from upcard.cards import PIPS, RANKS
from upcard_blackjack.kernel.endings import Ending, HandEnding
from upcard_blackjack.kernel.hand_machines import DealerHand, Drawing, PlayerMachine
from upcard_blackjack.rules import Rules
from upcard_blackjack.state import total
from upcard_blackjack.strategy.hands import ACE, VALUES, card_of
from upcard_blackjack.strategy.policy import Policy

# One card of each rank. The kernel knows a card by its place here.
CARDS = [rank + "S" for rank in RANKS]


class Dealing(NamedTuple):
    """The cards so far: the player's first, then the up-card."""

    cards: tuple[Card, ...]


class AwaitingHole(NamedTuple):
    up: int
    hand: int | Card | None
    """A node of the player's machine; or a card of the pair to split; or None for a natural."""


class Playing(NamedTuple):
    node: int
    dealer: DealerHand
    insured: bool


class Splitting(NamedTuple):
    up: int
    card: Card
    dealer: DealerHand
    insured: bool


Open: TypeAlias = Dealing | AwaitingHole | Playing
Position: TypeAlias = Open | Splitting | Ending
START = Dealing(())


class RoundMachine:
    def __init__(self, rules: Rules, policy: Policy) -> None:
        self.player = PlayerMachine(rules, policy)
        self._rules = rules
        self._insures = policy.insures and rules.insurance
        # Where each open position leads, by the next card's place in `CARDS`.
        self.moves: dict[Open, Sequence[Position]] = {}
        reached: list[Position] = [START]
        for position in reached:
            if not isinstance(position, Splitting | Ending) and position not in self.moves:
                self.moves[position] = self._moves_from(position)
                reached += self.moves[position]

    def _moves_from(self, position: Open) -> Sequence[Position]:
        if isinstance(position, Dealing):
            return [self._deal(position.cards, card) for card in CARDS]
        if isinstance(position, AwaitingHole):
            by_value = [self._deal_hole(position, value) for value in VALUES]
        else:
            by_value = self._draw(position)
        return [by_value[PIPS[card] - 1] for card in CARDS]

    def _deal(self, cards: tuple[Card, ...], card: Card) -> Position:
        if len(cards) < 2:
            return Dealing((*cards, card_of(PIPS[card]) if cards else card))
        first, up = cards[0], PIPS[cards[1]]
        if total((first, card)) == 21:
            return AwaitingHole(up, None)
        node = self.player.opening(up, first, card, hands=1)
        return AwaitingHole(up, first if node is None else node)

    def _deal_hole(self, position: AwaitingHole, hole: int) -> Position:
        up, hand = position
        dealer = DealerHand().after(up).after(hole)
        insured = self._insures and up == ACE
        naturals = hand is None, dealer.total == 21
        if any(naturals):
            outcome = "push" if all(naturals) else "blackjack" if hand is None else "loss"
            return Ending((HandEnding(outcome),), insured, *naturals)
        if isinstance(hand, str):
            return Splitting(up, hand, dealer, insured)
        assert hand is not None
        return self._play_on(hand, dealer, insured)

    def _draw(self, position: Playing) -> list[Position]:
        node, dealer, insured = position
        hand = self.player.nodes[node]
        if isinstance(hand, Drawing):
            return [self._play_on(after, dealer, insured) for after in hand.after]
        return [self._play_on(node, dealer.after(value), insured) for value in VALUES]

    def _play_on(self, node: int, dealer: DealerHand, insured: bool) -> Position:
        hand = self.player.nodes[node]
        if isinstance(hand, Drawing) or (not hand.outcome and self._rules.dealer_hits(*dealer)):
            return Playing(node, dealer, insured)
        return Ending((HandEnding(hand.against(dealer.total), hand.doubled),), insured)
