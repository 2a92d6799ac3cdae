"""What a game may offer to analysts: strategies, a fast kernel and exact figures."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, TypeAlias

from upcard.cards import Card
from upcard.moves import JsonObject, Move, Offers

# The mark under which a tally counts `Result.score`.
SCORE = "score"

# A player: it sees the view and the legal actions, and nothing else.
Strategy: TypeAlias = Callable[[JsonObject, Offers], Move]


@dataclass(frozen=True, slots=True)
class StrategySpec:
    """A strategy's name, such as `stick-on:17`; or the name `csv` and an analyst's own chart."""

    name: str
    csv: str | None = None


class Money(NamedTuple):
    """How one round ended, in minor units."""

    staked: int
    payout: int
    rake: int


@dataclass(slots=True)
class Tally:
    """Counts of how rounds ended. Being integers, they add up the same in any order."""

    endings: Counter[Money] = field(default_factory=Counter)
    marks: Counter[tuple[str, int]] = field(default_factory=Counter)
    """How many rounds had each (name, value) of `Result.marks`, and of `score`."""

    @property
    def rounds(self) -> int:
        return self.endings.total()

    def add(self, other: "Tally") -> None:
        self.endings.update(other.endings)
        self.marks.update(other.marks)


class Kernel(Protocol):
    """A faster way to play one strategy under one set of rules."""

    @property
    def chunk_rounds(self) -> int:
        """How many rounds take a fraction of a second. It must not depend on the machine."""

    def simulate(self, seed: int, chunk: int, rounds: int) -> Tally:
        """Plays `rounds` on the random stream that belongs to (`seed`, `chunk`)."""

    def play(self, cards: Sequence[Card]) -> Money:
        """Plays one round on these cards in this order, to compare with the engine.

        They are the cards that the engine dealt, then the rest of its last shoe.
        """


@dataclass(frozen=True, slots=True)
class Exact:
    rtp: float
    """One plus the mean net result per opening stake."""
    std_dev: float | None = None
    note: str | None = None
    """What the figure leaves out or assumes, if anything."""


@dataclass(frozen=True, slots=True)
class Chart:
    """A strategy as a grid. Each row starts with its label, as `header` does."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    legend: Mapping[str, str]
    """What each cell's letters mean."""
    note: str | None = None
    """How the strategy differs from its grid, if it does."""
