"""Moves money. The rules themselves are SQL functions, in `migrations/`, one round trip each."""

from upcard.moves import JsonObject
from upcard.tables import PLAY_CURRENCY
from upcard_service.auth import Role
from upcard_service.database import Database, Row, load_queries
from upcard_service.errors import Code, Refusal

SQL = load_queries(__package__)

_WHO_MAY_SEND = {
    "deposit": Role.OPERATOR,
    "withdrawal": Role.OPERATOR,
    "stake": Role.SERVICE,
    "payout": Role.SERVICE,
    "grant": Role.SERVICE,
    "reset": Role.SERVICE,
}
KINDS = tuple(_WHO_MAY_SEND)


def transact(database: Database, caller: Role, transaction: JsonObject) -> int:
    """Returns the balance that the transaction left when it was first sent."""
    kind = transaction["kind"]
    if caller is not _WHO_MAY_SEND[kind]:
        raise Refusal(Code.FORBIDDEN, f"Only the {_WHO_MAY_SEND[kind]} key may send a {kind}.")
    if kind in ("grant", "reset") and transaction["currency"] != PLAY_CURRENCY:
        raise Refusal(Code.FORBIDDEN, f"A {kind} can only be in {PLAY_CURRENCY}.")
    answer = database.sole(SQL["transact"], {**transaction, "caller": caller.value})
    return int(_accepted(answer)["balance"])


def roll_back(database: Database, caller: Role, transaction_id: str) -> int | None:
    """Returns the balance left, or None if the transaction has not been seen."""
    answer = database.sole(SQL["roll_back"], {"caller": caller.value, "id": transaction_id})
    balance: int | None = _accepted(answer)["balance"]
    return balance


def balance(database: Database, player_id: str, currency: str) -> int:
    row = database.one(SQL["balance"], {"player_id": player_id, "currency": currency})
    return row["balance"] if row else 0


def _accepted(answer: Row) -> Row:
    if answer["outcome"] != "accepted":
        raise Refusal(Code[answer["outcome"].upper()])
    return answer
