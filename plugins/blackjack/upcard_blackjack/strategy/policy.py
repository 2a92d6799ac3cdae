"""The one form of a strategy that live play, the analyser and the kernel all read."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from upcard import JsonObject, Move
from upcard.cards import PIPS
from upcard.moves import Offers
from upcard_blackjack.strategy.hands import COUNTS, number_of

# Actions, the most wanted first.
Wishes: TypeAlias = tuple[str, ...]

# What to do with each numbered hand, against one up-card.
Column: TypeAlias = Sequence[Wishes]

_HIT_OR_STAND = ("hit", "stand")


def choose(wishes: Wishes, offers: Container[str]) -> str:
    for action in wishes:
        if action in offers:
            return action
    return "stand"


def hits(column: Column) -> list[bool]:
    """Which hands take a card when their only choice is to hit or to stand."""
    is_hit = {wishes: choose(wishes, _HIT_OR_STAND) == "hit" for wishes in set(column)}
    return [
        total < 21 and is_hit[wishes] for wishes, (total, _) in zip(column, COUNTS, strict=True)
    ]


@dataclass(frozen=True, slots=True)
class Policy:
    columns: Mapping[int, Column]
    """By the up-card's value."""
    insures: bool = False

    def move(self, view: JsonObject, offers: Offers) -> Move:
        if "insure" in offers:
            return Move("insure" if self.insures else "decline")
        column = self.columns[PIPS[view["dealer"]["cards"][0]]]
        return Move(choose(column[number_of(view["hands"][view["active"]]["cards"])], offers))
