"""Finished rounds in the order of their arrival, for a reader that must see each exactly once."""

from itertools import pairwise

from upcard.moves import JsonObject
from upcard_history.store import SQL
from upcard_service.database import Database, Row
from upcard_service.errors import Code, Refusal

_START = "0"


def read(database: Database, after: str | None, limit: int) -> JsonObject:
    """A cursor names its round as well as its position, which a restored history may reuse."""
    after = after or _START
    position, _, round_id = after.partition("-")
    given = {"position": int(position), "round_id": round_id, "limit": limit}
    if after != _START and database.one(SQL["feed_holds"], given) is None:
        raise Refusal(Code.UNKNOWN_CURSOR)
    rows = database.search(SQL["feed"], given)
    for row in rows:
        after = f"{row.pop('position')}-{row['id']}"
        staked_so_far = row.pop("staked_so_far")
        row["transactions_derived"] = row["transactions"] is None
        if row["transactions_derived"]:
            row["transactions"] = _derive_transactions(row, staked_so_far)
    return {"items": rows, "next": after}


def _derive_transactions(row: Row, staked_so_far: list[int]) -> list[JsonObject]:
    """Release 1.0.0 recorded none. The amounts are exact; the stakes' ids suppose no refusal."""
    stakes = [now - before for before, now in pairwise([0, *staked_so_far]) if now > before]
    debits = [
        {"id": f"{row['id']}:stake:{attempt}", "kind": "debit", "amount": amount}
        for attempt, amount in enumerate(stakes, 1)
    ]
    if row["status"] == "void":
        return [*debits, *({**debit, "kind": "rollback"} for debit in debits)]
    credit = {"id": f"{row['id']}:payout", "kind": "credit", "amount": row["payout"]}
    return [*debits, credit] if row["payout"] or row["rake"] else debits
