"""Writes the machines out as arrays for the compiled code, which knows no rule of its own."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from upcard.cards import PIPS, SUITS
from upcard_blackjack.kernel import compiled
from upcard_blackjack.kernel.compiled import DIGITS, FIRST_OPEN, FIRST_SPLIT, NONE, ROW, Cells
from upcard_blackjack.kernel.endings import SPLIT_HAND_ENDINGS, Ending, HandEnding, split_ending
from upcard_blackjack.kernel.hand_machines import DEALER_HANDS, Drawing, Finished, Node
from upcard_blackjack.kernel.round_machine import CARDS, START, Position, RoundMachine, Splitting
from upcard_blackjack.rules import Rules
from upcard_blackjack.strategy.policy import Policy

_FIRST_ENDING = compiled.SPLIT_ENDED + 1


class Tables:
    def __init__(self, rules: Rules, policy: Policy) -> None:
        self.rules = rules
        machine = RoundMachine(rules, policy)
        reached = dict.fromkeys(chain.from_iterable(machine.moves.values()))
        self._endings = [position for position in reached if isinstance(position, Ending)]
        splits = [position for position in reached if isinstance(position, Splitting)]
        pairs = list(dict.fromkeys((split.up, split.card) for split in splits))
        openings = [
            [machine.player.opening(up, first, card, max(hands, 2)) for card in CARDS]
            for up, first in pairs
            for hands in range(rules.max_hands + 1)
        ]
        nodes = machine.player.nodes
        self.arrays = compiled.Arrays(
            positions=self._positions(machine, splits),
            splits=_array(
                [
                    pairs.index((split.up, split.card)) * (rules.max_hands + 1),
                    DEALER_HANDS.index(split.dealer),
                    1 + split.insured,
                ]
                for split in splits
            ),
            openings=_array(openings),
            player=_array([_player_row(node) for node in nodes]),
            dealer=_array(_dealer_rows(rules)),
            standing=np.array([isinstance(node, Finished) and not node.outcome for node in nodes]),
            digits=np.array([_digit_row(node) for node in nodes], dtype=np.uint8),
            ending_count=_FIRST_ENDING + len(self._endings),
            copies=len(SUITS) * rules.decks,
            fewest_to_deal=rules.fewest_to_deal,
        )

    def ending(self, number: int) -> Ending:
        if number < FIRST_OPEN:
            return self._endings[number - _FIRST_ENDING]
        return split_ending(number - FIRST_OPEN, DIGITS)

    def _positions(self, machine: RoundMachine, splits: list[Splitting]) -> Cells:
        assert len(self._endings) < FIRST_OPEN and FIRST_OPEN + len(machine.moves) <= FIRST_SPLIT
        numbers: dict[Position, int] = {}
        numbers.update((ending, place) for place, ending in enumerate(self._endings, _FIRST_ENDING))
        numbers.update((open_, place) for place, open_ in enumerate(machine.moves, FIRST_OPEN))
        numbers.update((split, place) for place, split in enumerate(splits, FIRST_SPLIT))
        # An ending moves on as the start does, so that one round runs into the next with no reset.
        rows = [START] * FIRST_OPEN + list(machine.moves)
        return _array([numbers[after] for after in (*machine.moves[row], row)] for row in rows)


def _array(rows: Iterable[Sequence[int | None]]) -> Cells:
    """Rows of one width, end to end, so that finding one takes a shift."""
    cells: list[int | None] = []
    for row in rows:
        cells += row
        cells += [None] * (ROW - len(row))
    return np.array([NONE if cell is None else cell for cell in cells], dtype=np.int16)


def _player_row(node: Node) -> list[int]:
    return [node.after[PIPS[card] - 1] for card in CARDS] if isinstance(node, Drawing) else []


def _dealer_rows(rules: Rules) -> list[list[int]]:
    return [
        [DEALER_HANDS.index(hand.after(PIPS[card])) for card in CARDS if rules.dealer_hits(*hand)]
        for hand in DEALER_HANDS
    ]


def _digit_row(node: Node) -> list[int]:
    """How a split hand that finished here ends, against each of the dealer's hands."""
    if isinstance(node, Drawing) or node.outcome == "surrender":
        return [0] * len(DEALER_HANDS)
    outcomes = ["loss" if node.outcome else node.against(hand.total) for hand in DEALER_HANDS]
    return [1 + SPLIT_HAND_ENDINGS.index(HandEnding(outcome, node.doubled)) for outcome in outcomes]
