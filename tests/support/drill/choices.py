"""What a bot chooses to play. It aims to move money in every way, and not to win."""

from random import Random

from upcard.moves import JsonObject
from upcard_grid21.rules import Rules
from upcard_grid21.solver import solve

QUIT = "quit"
_MOVE_WEIGHTS = {
    "split": 40,
    "insure": 20,
    "decline": 6,
    "double": 6,
    "stand": 10,
    "hit": 5,
    "surrender": 1,
    "claim": 6,
    "next": 4,
    "resume": 6,
    QUIT: 2,
}
# A game of Grid 21 takes many more requests than a hand of blackjack, and moves less money.
_GRID_WEIGHT = 0.1


def choose_table(random: Random, tables: list[JsonObject]) -> JsonObject:
    weights = [_GRID_WEIGHT if table["game"] == "grid21" else 1 for table in tables]
    return random.choices(tables, weights)[0]


def choose_bets(random: Random, table: JsonObject, currency: str) -> dict[str, int]:
    """The first spot and some of the rest. A side bet comes after the spot that it needs."""
    bets: dict[str, int] = {}
    for spot in table["spots"]:
        limits = spot["stakes"].get(currency)
        if limits and spot["needs"] in (None, *bets) and (not bets or random.random() < 0.5):
            bets[spot["id"]] = random.randint(limits["min"], limits["max"])
    return bets


def choose_move(random: Random, round: JsonObject, may_stake: bool) -> tuple[str, JsonObject]:
    actions = [QUIT, *(it["action"] for it in round["actions"] if may_stake or not it["cost"])]
    (action,) = random.choices(actions, [_MOVE_WEIGHTS.get(action, 1) for action in actions])
    if action != "claim":
        return action, {}
    view = round["view"]
    found = [set(cells) for cells in view["found"]]
    rules = Rules(view["adjacency"], view["min_cards"], view["max_cards"])
    left = (hand for hand in solve(rules, view["grid"]) if set(hand) not in found)
    cells = next(left, None)
    return (action, {"cells": cells}) if cells else (QUIT, {})
