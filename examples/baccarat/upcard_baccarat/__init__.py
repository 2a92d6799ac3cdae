"""Punto banco: bet on the player, the banker or a tie. The rules draw every card."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cache

from marshmallow import Schema, fields

import upcard
from upcard import Bets, Card, Exact, Json, JsonObject, Outcome, Spot, SpotResult, Step, Turn
from upcard.cards import PIPS
from upcard.fields import CardField, Choice, RulesSchema, Whole

SIDES = ("player", "banker", "tie")
# For the banker's totals from 3 to 6, the player's third cards against which the banker draws.
BANKER_DRAWS = {3: (0, 1, 2, 3, 4, 5, 6, 7, 9), 4: range(2, 8), 5: range(4, 8), 6: (6, 7)}
TABLE = {
    "title": "Baccarat",
    "description": "The hand nearer nine wins. Player pays 1:1, banker 1:1 less 5%, a tie 8:1.",
    "stakes": {"CHIP": {"min": 100, "max": 50_000}},
}
Points = tuple[int, ...]


@dataclass(frozen=True)
class Rules:
    decks: int = 8


@dataclass(frozen=True)
class Coup:
    player: list[Card]
    player_total: int
    banker: list[Card]
    banker_total: int
    winner: str


class BaccaratRulesSchema(RulesSchema):
    decks = Whole(1, 8, load_default=Rules.decks)


class BaccaratViewSchema(Schema):
    player, banker = (fields.List(CardField(), required=True) for _ in range(2))
    player_total, banker_total = (Whole(0, 9, required=True) for _ in range(2))
    winner = Choice(*SIDES, required=True)


class BaccaratEventSchema(Schema):
    type = Choice("card_dealt", required=True)
    to = Choice("player", "banker", required=True)
    card = CardField(required=True)


def next_card_to(player: Points, banker: Points) -> str | None:
    if len(banker) < 2:
        return "player" if len(player) == len(banker) else "banker"
    players, bankers = sum(player[:2]) % 10, sum(banker[:2]) % 10
    if len(banker) == 3 or max(players, bankers) >= 8:
        return None
    if len(player) == 2:
        return "player" if players <= 5 else "banker" if bankers <= 5 else None
    return "banker" if bankers <= 2 or player[2] in BANKER_DRAWS.get(bankers, ()) else None


def winner_of(player: Points, banker: Points) -> str:
    lead = sum(player) % 10 - sum(banker) % 10
    return "player" if lead > 0 else "banker" if lead < 0 else "tie"


def percent_paid(spot: str, winner: str) -> int:
    """The bet itself included. A tie returns bets on the player and the banker."""
    if spot == winner:
        return {"player": 200, "banker": 195, "tie": 900}[spot]
    return 100 if winner == "tie" else 0


@cache
def chances(decks: int) -> dict[str, float]:
    """Follows every deal by the rules above. The order of a hand's first two cards is no matter."""
    won = dict.fromkeys(SIDES, 0.0)
    shoe = Counter(PIPS[card] % 10 for card in upcard.new_shoe(decks))
    deals: dict[tuple[Points, Points], float] = {((), ()): 1.0}
    while deals:
        earlier, deals = deals, {}
        for (player, banker), chance in earlier.items():
            if (to := next_card_to(player, banker)) is None:
                won[winner_of(player, banker)] += chance
                continue
            seen, hand = player + banker, player if to == "player" else banker
            for points, held in shoe.items():
                grown = (*hand, points) if len(hand) == 2 else tuple(sorted((*hand, points)))
                deal = (grown, banker) if to == "player" else (player, grown)
                share = (held - seen.count(points)) / (52 * decks - len(seen))
                deals[deal] = deals.get(deal, 0) + chance * share
    return won


class Baccarat(upcard.GameWithSpots[Rules, Coup]):
    id = "baccarat"
    version = "1"
    rules_type = Rules
    state_type = Coup
    rules_schema = BaccaratRulesSchema
    view_schema = BaccaratViewSchema
    event_schema = BaccaratEventSchema
    actions = dict.fromkeys(())
    tables = dict.fromkeys(["baccarat"], TABLE)
    best_strategy = "no-decisions"

    def spots(self, rules: Rules) -> list[Spot]:
        return [Spot(side, side.title()) for side in SIDES]

    def decks(self, rules: Rules) -> int:
        return rules.decks

    def start_bets(self, rules: Rules, bets: Bets, carry: Json, turn: Turn) -> Step[Coup]:
        shoe, events = upcard.new_shoe(rules.decks), []
        cards: dict[str, list[Card]] = {"player": [], "banker": []}
        points: dict[str, Points] = {"player": (), "banker": ()}
        while to := next_card_to(**points):
            cards[to].append(card := turn.stream.deal(shoe))
            points[to] += (PIPS[card] % 10,)
            events.append({"type": "card_dealt", "to": to, "card": card})
        winner, (player, banker) = winner_of(**points), (sum(it) % 10 for it in points.values())
        paid = {spot: bet * percent_paid(spot, winner) // 100 for spot, bet in bets.items()}
        by_spot = {spot: SpotResult(bet, paid[spot]) for spot, bet in bets.items()}
        coup = Coup(cards["player"], player, cards["banker"], banker, winner)
        return Step(coup, events, upcard.Result(sum(paid.values()), by_spot=by_spot))

    def view(self, rules: Rules, state: Coup, now_ms: int) -> JsonObject:
        return asdict(state)

    def describe(self, view: JsonObject) -> str:
        hands = (f"{it.title()}: {' '.join(view[it])} ({view[f'{it}_total']})" for it in SIDES[:2])
        return "\n".join([*hands, f"Winner: {view['winner']}"])

    def max_payout_bets(self, rules: Rules, bets: Bets) -> int:
        return sum(bet * percent_paid(spot, spot) // 100 for spot, bet in bets.items())

    def describe_rules(self, rules: Rules) -> dict[str, str]:
        return {"decks": f"A shoe of {52 * rules.decks} cards is shuffled for every hand."}

    def exact_spot(self, rules: Rules, spec: upcard.StrategySpec, spot: str) -> Exact:
        won = chances(rules.decks)
        rows = [Outcome(it.title(), won[it], percent_paid(spot, it) / 100 - 1) for it in SIDES]
        return Exact.of(rows, [upcard.Rounding(won[spot], ((percent_paid(spot, spot), 100),))])
