"""What the wallet and history must say of a round, given what the game says."""

import re
from collections.abc import Iterator, Mapping
from typing import TypeAlias

from upcard.bets import major_units
from upcard_game.rounds.model import Purpose, Status
from upcard_game.wallets.interface import WalletName
from upcard_service.database import Row

# A kind, and the figures in words.
Difference: TypeAlias = tuple[str, str]

NO_MONEY: Row = {"staked": 0, "payout": 0, "rake": 0}
_SHARED = ("player_id", "currency", "wallet", "staked", "payout", "rake")
_AMOUNT = re.compile(r"(-?[0-9]+) minor units")
_FINAL = (Status.SETTLED, Status.VOID)


def compare(game: Row | None, wallet: Row | None, history: Row | None) -> list[Difference]:
    """True of a round at any one moment, including every moment in the middle of settling it.

    `wallet` is the bundled one's sums, or None if the platform has none.
    """
    if game is not None and game["wallet"] == WalletName.OPERATOR:
        return [*_in_calls(game, wallet, history), *_in_history(game, history)]
    if game is not None:
        return [*(_in_wallet(game, wallet) if wallet else ()), *_in_history(game, history)]
    found = []
    if wallet and _has_money(wallet):
        moved = _words("took {} and paid {}", wallet["staked"], wallet["payout"])
        found.append(("unknown_round", f"the wallet {moved} for a round that the game lacks"))
    if history is not None:
        found.append(("unknown_round", "history holds a round that the game lacks"))
    return found


def in_major_units(difference: Row, decimals: Mapping[str, int]) -> Row:
    """The wallet and history know no currency's decimals, so every check words minor units."""
    currency, detail = difference["currency"], difference["detail"]
    if currency in decimals:
        places = decimals[currency]
        detail = _AMOUNT.sub(lambda found: major_units(int(found[1]), places, currency), detail)
    return difference | {"detail": detail}


def _in_wallet(game: Row, wallet: Row) -> Iterator[Difference]:
    owner = (game["player_id"], game["currency"])
    if _has_money(wallet) and (wallet["player_id"], wallet["currency"]) != owner:
        yield "wrong_account", "the wallet moved its money in another player's account or currency"
    expected = NO_MONEY if game["status"] == Status.VOID else game
    staked, taken = expected["staked"], wallet["staked"]
    if not _stakes_agree(game, staked, taken):
        kind = "missing_stake" if taken < staked else "extra_stake"
        yield kind, _words("the round staked {}; the wallet took {}", staked, taken)
    if game["status"] == Status.SETTLING and not wallet["payout"] and not wallet["rake"]:
        return
    due, paid = expected["payout"], wallet["payout"]
    if paid != due:
        kind = "missing_payout" if paid < due else "double_payout" if due else "unearned_payout"
        yield kind, _words("the round pays {}; the wallet paid {}", due, paid)
    elif wallet["rake"] != expected["rake"]:
        rakes = expected["rake"], wallet["rake"]
        yield "wrong_rake", _words("the round rakes {}; the wallet took {}", *rakes)


def _stakes_agree(game: Row, staked: int, taken: int) -> bool:
    if game["purpose"] == Purpose.STAKE:
        return taken in (staked, staked + game["cost"])
    if game["purpose"] == Purpose.REFUND:
        return taken >= staked
    return game["purpose"] == Purpose.VOID or taken == staked


def _in_calls(game: Row, ledger: Row | None, history: Row | None) -> Iterator[Difference]:
    """A round of the operator's wallet has only its own list of calls, and history's copy."""
    if ledger and _has_money(ledger):
        yield "wrong_wallet", "the bundled wallet moved money for a round of the operator's"
    calls = game["transactions"] or []
    taken = sum(call["amount"] * (1 if call["kind"] == "debit" else -1) for call in calls)
    staked, due = (0, 0) if game["voiding"] else (game["staked"], game["payout"])
    if taken != staked:
        kind = "missing_stake" if taken < staked else "extra_stake"
        yield kind, _words("the round staked {}; its debits, less rollbacks, are {}", staked, taken)
    if game["status"] in _FINAL and game["rollbacks_owed"]:
        yield "missing_rollback", "the round is closed, and a rollback was never acknowledged"
    if history is None:
        return
    recorded = history["transactions"] or []
    credits = [call["amount"] for call in recorded if call["kind"] == "credit"]
    listed = [{name: call[name] for name in ("id", "kind", "amount")} for call in calls]
    if [call for call in recorded if call["kind"] != "credit"] != listed:
        yield "history_differs", "history has other debits or rollbacks than the round"
    if sum(credits) != due:
        kind = "missing_payout" if sum(credits) < due else "double_payout"
        yield kind, _words("the round pays {}; its credits come to {}", due, sum(credits))
    closing = len(credits) + sum(call.get("closes_round", False) for call in calls)
    if calls and closing != 1:
        yield "wrong_closing", f"the round had {closing} closing calls, where it must have one"


def _in_history(game: Row, history: Row | None) -> Iterator[Difference]:
    is_final = game["status"] in _FINAL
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
                both = game[name], history[name]
                yield "history_differs", _words("its {} is {}; history has {}", name, *both)


def _words(sentence: str, *values: str | int) -> str:
    return sentence.format(*(f"{it} minor units" if isinstance(it, int) else it for it in values))


def _has_money(wallet: Row) -> bool:
    return bool(wallet["staked"] or wallet["payout"] or wallet["rake"])
