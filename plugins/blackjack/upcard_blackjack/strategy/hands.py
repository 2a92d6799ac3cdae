"""Every hand that has not bust, numbered. Suits and the order of its cards make no difference."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from upcard import Card, IllegalMove
from upcard.cards import PIPS, RANKS
from upcard_blackjack import legality
from upcard_blackjack.rules import Rules
from upcard_blackjack.state import Hand, State, count_pips, total

VALUES = range(1, 11)
ACE, TEN = 1, 10


def _adding_up_to(hard: int, lowest: int = ACE) -> Iterator[tuple[int, ...]]:
    if hard == 0:
        yield ()
    for value in range(lowest, min(hard, TEN) + 1):
        for rest in _adding_up_to(hard - value, value):
            yield (value, *rest)


# Each hand's card values, low to high. Hands are in order of their hard totals.
HANDS = [hand for hard in range(22) for hand in _adding_up_to(hard)]
COUNTS = [count_pips(sum(hand), ACE in hand) for hand in HANDS]
TWO_CARD_HANDS = [number for number, hand in enumerate(HANDS) if len(hand) == 2]
BUST = len(HANDS)
_NUMBERS = {hand: number for number, hand in enumerate(HANDS)}


def hand_number(values: Iterable[int]) -> int:
    return _NUMBERS.get(tuple(sorted(values)), BUST)


# The hand that each hand becomes with one more card, by that card's value less one.
AFTER_HIT = [
    [hand_number((*hand, value)) if hard + value <= 21 else BUST for value in VALUES]
    for hand, hard in zip(HANDS, map(sum, HANDS), strict=True)
]


def card_of(value: int) -> Card:
    return RANKS[value - 1] + "S"


def number_of(cards: Iterable[Card]) -> int:
    return hand_number(PIPS[card] for card in cards)


@lru_cache(maxsize=4096)
def offered(rules: Rules, first: Card, second: Card, hands: int) -> frozenset[str]:
    """What the engine allows a hand of two cards, when the player holds `hands` hands in all."""
    cards = [first, second]
    if total(cards) == 21 or (hands > 1 and rules.split_ends_hands(first)):
        return frozenset({"stand"})
    state = State(stake=1, shoe=[], hands=[Hand(cards, 1)] * hands, dealer=[])
    actions = ("hit", "stand", "double", "split", "surrender")
    return frozenset(action for action in actions if _is_legal(rules, state, action))


def _is_legal(rules: Rules, state: State, action: str) -> bool:
    try:
        legality.cost(rules, state, action)
    except IllegalMove:
        return False
    return True
