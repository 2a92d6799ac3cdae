"""A blackjack table's rules, and the questions of money that they alone settle."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from marshmallow import ValidationError, fields

from upcard import Card
from upcard.fields import Choice, Flag, RulesSchema, Whole, shown

_RATIO = re.compile(r"\s*([1-9][0-9]{0,2})\s*:\s*([1-9][0-9]{0,2})\s*")
_DOUBLE_TOTALS = {"none": (), "9-11": (9, 10, 11), "10-11": (10, 11)}


@dataclass(frozen=True, slots=True)
class Rules:
    decks: int = 1
    shuffle: str = "every_round"
    dealer_stands_on: int = 17
    dealer_hits_soft_17: bool = False
    double: str = "none"
    double_after_split: bool = False
    split_by: str = "rank"
    max_hands: int = 2
    split_aces: str = "play"
    surrender: bool = False
    insurance: bool = False
    blackjack_pays: str = "3:2"
    rake_percent: int | float = 0

    def dealer_hits(self, total: int, soft: bool) -> bool:
        return total < self.dealer_stands_on or (self.dealer_hits_soft_17 and soft and total == 17)

    def doubles_on(self, total: int, soft: bool) -> bool:
        return self.double == "any" or (not soft and total in _DOUBLE_TOTALS[self.double])

    def split_ends_hands(self, card: Card) -> bool:
        return card[0] == "A" and self.split_aces == "one_card"

    def natural_profit(self, stake: int) -> int:
        wins, per = self.blackjack_pays.split(":")
        return stake * int(wins) // int(per)

    def rake(self, profit: int) -> int:
        # The rule has at most two decimals, so this is exact and no float touches the money.
        basis_points = round(self.rake_percent * 100)
        return profit * basis_points // 10_000


class _Ratio(fields.String):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> str:
        match = _RATIO.fullmatch(value) if isinstance(value, str) else None
        if match is None:
            allowed = 'a ratio of whole numbers from 1 to 999, such as "3:2" or "6:5"'
            raise ValidationError(f"must be {allowed}, not {shown(value)}")
        return f"{match[1]}:{match[2]}"


class _Percent(fields.Float):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> float:
        in_range = type(value) in (int, float) and 0 <= value <= 100
        if not in_range or Decimal(str(value)) * 100 % 1:
            allowed = "a number from 0 to 100 with at most two decimals"
            raise ValidationError(f"must be {allowed}, not {shown(value)}")
        return int(value) if value == int(value) else float(value)


_DEFAULT = Rules()


class BlackjackRulesSchema(RulesSchema):
    decks = Whole(1, 8, load_default=_DEFAULT.decks)
    shuffle = Choice("every_round", "when_low", load_default=_DEFAULT.shuffle)
    dealer_stands_on = Whole(16, 18, load_default=_DEFAULT.dealer_stands_on)
    dealer_hits_soft_17 = Flag(load_default=_DEFAULT.dealer_hits_soft_17)
    double = Choice("none", "any", "9-11", "10-11", load_default=_DEFAULT.double)
    double_after_split = Flag(load_default=_DEFAULT.double_after_split)
    split_by = Choice("rank", "value", load_default=_DEFAULT.split_by)
    max_hands = Whole(1, 4, load_default=_DEFAULT.max_hands)
    split_aces = Choice("play", "one_card", load_default=_DEFAULT.split_aces)
    surrender = Flag(load_default=_DEFAULT.surrender)
    insurance = Flag(load_default=_DEFAULT.insurance)
    blackjack_pays = _Ratio(load_default=_DEFAULT.blackjack_pays)
    rake_percent = _Percent(load_default=_DEFAULT.rake_percent)
