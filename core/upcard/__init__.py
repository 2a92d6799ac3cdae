"""What a game is written against. `docs/writing-a-game.md` is the guide."""

from upcard.analysis import (
    Chart,
    Counting,
    Exact,
    Kernel,
    Mistake,
    Money,
    Outcome,
    Rounding,
    Section,
    Strategy,
    StrategySpec,
    Tally,
)
from upcard.cards import Card, new_shoe
from upcard.contract import Bets, Game, GameWithSpots, Result, Spot, SpotResult, Step, Turn
from upcard.errors import BadStrategy, IllegalMove
from upcard.moves import Event, Json, JsonObject, Move, Offers
from upcard.stream import Stream

__all__ = [
    "BadStrategy",
    "Bets",
    "Card",
    "Chart",
    "Counting",
    "Event",
    "Exact",
    "Game",
    "GameWithSpots",
    "IllegalMove",
    "Json",
    "JsonObject",
    "Kernel",
    "Mistake",
    "Money",
    "Move",
    "Offers",
    "Outcome",
    "Result",
    "Rounding",
    "Section",
    "Spot",
    "SpotResult",
    "Step",
    "Strategy",
    "StrategySpec",
    "Stream",
    "Tally",
    "Turn",
    "new_shoe",
]
