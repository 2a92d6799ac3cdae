"""What the wallet and history must say of a round, given what the game says."""

from collections.abc import Iterator
from typing import TypeAlias

from upcard_game.rounds.model import Purpose, Status
from upcard_service.database import Row

# A kind, and the figures in words.
Difference: TypeAlias = tuple[str, str]

_NO_MONEY: Row = {"staked": 0, "payout": 0, "rake": 0}
_SHARED = ("player_id", "currency", "staked", "payout", "rake")


def compare(game: Row | None, wallet: Row | None, history: Row | None) -> list[Difference]:
    """True of a round at any one moment, including every moment in the middle of settling it."""
    wallet = wallet or _NO_MONEY
    if game is not None:
        return [*_in_wallet(game, wallet), *_in_history(game, history)]
    found = []
    if _has_money(wallet):
        moved = f"took {wallet['staked']} and paid {wallet['payout']}"
        found.append(("unknown_round", f"the wallet {moved} for a round that the game lacks"))
    if history is not None:
        found.append(("unknown_round", "history holds a round that the game lacks"))
    return found


def _in_wallet(game: Row, wallet: Row) -> Iterator[Difference]:
    owner = (game["player_id"], game["currency"])
    if _has_money(wallet) and (wallet["player_id"], wallet["currency"]) != owner:
        yield "wrong_account", "the wallet moved its money in another player's account or currency"
    expected = _NO_MONEY if game["status"] == Status.VOID else game
    if not _stakes_agree(game, expected["staked"], wallet["staked"]):
        kind = "missing_stake" if wallet["staked"] < expected["staked"] else "extra_stake"
        yield kind, f"the round staked {expected['staked']}; the wallet took {wallet['staked']}"
    if game["status"] == Status.SETTLING and not wallet["payout"] and not wallet["rake"]:
        return
    due, paid = expected["payout"], wallet["payout"]
    if paid != due:
        kind = "missing_payout" if paid < due else "double_payout" if due else "unearned_payout"
        yield kind, f"the round pays {due}; the wallet paid {paid}"
    elif wallet["rake"] != expected["rake"]:
        yield "wrong_rake", f"the round rakes {expected['rake']}; the wallet took {wallet['rake']}"


def _stakes_agree(game: Row, staked: int, taken: int) -> bool:
    if game["purpose"] == Purpose.STAKE:
        return taken in (staked, staked + game["cost"])
    if game["purpose"] == Purpose.REFUND:
        return taken >= staked
    return game["purpose"] == Purpose.VOID or taken == staked


def _in_history(game: Row, history: Row | None) -> Iterator[Difference]:
    is_final = game["status"] in (Status.SETTLED, Status.VOID)
    if history is None:
        if game["rejection"] is not None:
            yield "missing_history", f"history rejected its record: {game['rejection']}"
        elif is_final and not game["in_outbox"]:
            yield "missing_history", "the round is finished, and history has no record of it"
    elif not is_final:
        yield "history_differs", f"history holds a record of a round that is {game['status']}"
    else:
        for name in _SHARED:
            if history[name] != game[name]:
                yield "history_differs", f"its {name} is {game[name]}; history has {history[name]}"


def _has_money(wallet: Row) -> bool:
    return bool(wallet["staked"] or wallet["payout"] or wallet["rake"])
