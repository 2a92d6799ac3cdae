"""Where a player may bet: the boxes and their side bets, and the most that each can take or pay."""

from collections.abc import Callable, Iterator
from dataclasses import astuple, fields
from functools import lru_cache
from typing import NamedTuple

from upcard import Bets, Card, Spot
from upcard.cards import RANKS
from upcard_blackjack.rules import BOXES, PerfectPairs, Rules, TwentyOnePlusThree
from upcard_blackjack.steps import insurance

_RED = "HD"
_STRAIGHTS = {frozenset((RANKS + "A")[low : low + 3]) for low in range(len(RANKS) - 1)}


def _pair(first: Card, second: Card, up: Card) -> str | None:
    if first[0] != second[0]:
        return None
    if first == second:
        return "perfect"
    return "coloured" if (first[1] in _RED) == (second[1] in _RED) else "mixed"


def _poker_hand(first: Card, second: Card, up: Card) -> str | None:
    is_flush = first[1] == second[1] == up[1]
    if first[0] == second[0] == up[0]:
        return "suited_trips" if is_flush else "trips"
    if frozenset((first[0], second[0], up[0])) in _STRAIGHTS:
        return "straight_flush" if is_flush else "straight"
    return "flush" if is_flush else None


class SideBet(NamedTuple):
    kind: str
    title: str
    rule: str
    """The rule that holds its odds."""
    paytable: type[PerfectPairs | TwentyOnePlusThree]
    made: Callable[[Card, Card, Card], str | None]
    """The line of its paytable that a box's first two cards and the up-card make."""

    @property
    def lines(self) -> list[str | None]:
        """None, which loses, and then those of its paytable."""
        return [None, *(line.name for line in fields(self.paytable))]

    def odds(self, rules: Rules) -> PerfectPairs | TwentyOnePlusThree | None:
        odds: PerfectPairs | TwentyOnePlusThree | None = getattr(rules, self.rule)
        return odds

    def payout(self, rules: Rules, made: str | None, stake: int) -> int:
        return stake * (1 + int(getattr(self.odds(rules), made))) if made else 0

    def spot(self, box: str) -> str:
        return f"{box}_{self.kind}"


SIDE_BETS = (
    SideBet("pairs", "Perfect Pairs", "perfect_pairs", PerfectPairs, _pair),
    SideBet("21plus3", "21+3", "twenty_one_plus_three", TwentyOnePlusThree, _poker_hand),
)
_SIDE_SPOTS = tuple((side.spot(box), box, side) for box in BOXES for side in SIDE_BETS)


@lru_cache(maxsize=64)
def spots(rules: Rules) -> tuple[Spot, ...]:
    found = []
    for number, box in enumerate(BOXES[: rules.boxes], start=1):
        title = f"Box {number}" if rules.boxes > 1 else "Bet"
        found.append(Spot(box, title, kind="box"))
        found += [
            Spot(side.spot(box), side.title, needs=box, kind=side.kind)
            for side in SIDE_BETS
            if side.odds(rules)
        ]
    return tuple(found)


def boxes_in(bets: Bets) -> dict[str, int]:
    return {box: bets[box] for box in BOXES if box in bets}


def side_bets_in(bets: Bets) -> Iterator[tuple[str, SideBet, int]]:
    """Each one's box, kind and stake."""
    return ((box, side, bets[spot]) for spot, box, side in _SIDE_SPOTS if spot in bets)


def most_staked(rules: Rules, bets: Bets) -> int:
    return sum(bets.values()) + sum(
        (_most_on_hands(rules) - 1) * stake + rules.insurance * insurance(stake, False)[0]
        for stake in boxes_in(bets).values()
    )


def most_paid(rules: Rules, bets: Bets) -> int:
    """No round pays more. Not every spot can pay its most at once, so none may pay as much."""
    paid = sum(
        stake * (1 + max(astuple(odds)))
        for _, side, stake in side_bets_in(bets)
        if (odds := side.odds(rules))
    )
    for stake in boxes_in(bets).values():
        insured_push = stake + rules.insurance * insurance(stake, True)[1]
        natural = stake + rules.natural_profit(stake)
        paid += max(2 * _most_on_hands(rules) * stake, natural, insured_push)
    return int(paid)


def _most_on_hands(rules: Rules) -> int:
    """In one box's opening stakes."""
    if rules.double == "none":
        return rules.max_hands
    return 2 * rules.max_hands if rules.double_after_split else max(2, rules.max_hands)
