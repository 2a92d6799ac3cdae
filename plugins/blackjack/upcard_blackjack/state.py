"""A round of blackjack as it is stored, and as the player sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from upcard import Card, JsonObject
from upcard.cards import PIPS


def count(cards: Sequence[Card]) -> tuple[int, bool]:
    """The best total, and whether an ace counts 11 in it."""
    return count_pips(sum(PIPS[card] for card in cards), any(card[0] == "A" for card in cards))


def count_pips(hard: int, has_ace: bool) -> tuple[int, bool]:
    """`count` for cards that add up to `hard` with every ace as 1."""
    soft = has_ace and hard <= 11
    return (hard + 10 if soft else hard), soft


def total(cards: Sequence[Card]) -> int:
    return count(cards)[0]


@dataclass(slots=True)
class Hand:
    cards: list[Card]
    stake: int
    done: bool = False
    outcome: str | None = None
    payout: int | None = None
    rake: int = 0


@dataclass(slots=True)
class State:
    stake: int
    shoe: list[Card]
    hands: list[Hand]
    dealer: list[Card]
    """The up-card, the hole card, then any that the dealer drew."""
    phase: str = "play"
    """`insurance`, `play` or `over`."""
    active: int = 0
    insurance_stake: int | None = None
    insurance_payout: int | None = None
    ran_out: bool = False

    def copy(self) -> "State":
        hands = [replace(hand, cards=list(hand.cards)) for hand in self.hands]
        return replace(self, shoe=list(self.shoe), hands=hands, dealer=list(self.dealer))

    @property
    def hand(self) -> Hand:
        return self.hands[self.active]

    @property
    def is_split(self) -> bool:
        return len(self.hands) > 1


def view(state: State) -> JsonObject:
    is_over = state.phase == "over"
    shown = state.dealer if is_over else state.dealer[:1]
    insurance = {"stake": state.insurance_stake, "payout": state.insurance_payout}
    return {
        "dealer": {"cards": [*shown] if is_over else [*shown, None], "total": total(shown)},
        "hands": [_hand_view(hand) for hand in state.hands],
        "active": None if is_over else state.active,
        "insurance": None if state.insurance_stake is None else insurance,
    }


def _hand_view(hand: Hand) -> JsonObject:
    hand_total, soft = count(hand.cards)
    return {
        "cards": list(hand.cards),
        "total": hand_total,
        "soft": soft,
        "stake": hand.stake,
        "outcome": hand.outcome,
        "payout": hand.payout,
        "rake": hand.rake,
    }


def describe(view: JsonObject) -> str:
    dealer = view["dealer"]
    lines = [f"  Dealer  {' '.join(card or '??' for card in dealer['cards'])}  ({dealer['total']})"]
    for place, hand in enumerate(view["hands"]):
        marker = ">" if place == view["active"] else " "
        hand_total = f"soft {hand['total']}" if hand["soft"] else hand["total"]
        cards = " ".join(hand["cards"])
        lines.append(f"{marker} You     {cards}  ({hand_total})  {hand['outcome'] or ''}".rstrip())
    return "\n".join(lines)
