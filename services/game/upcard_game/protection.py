"""A player's exclusion and daily limits. They stop new stakes, never a payout or a free move."""

from dataclasses import asdict, dataclass
from datetime import datetime, timedelta

from upcard.moves import JsonObject
from upcard_game.rounds import Round, first_id_at
from upcard_game.store import Guard
from upcard_service.database import Connection, load_queries
from upcard_service.errors import Code, Refusal

SQL = load_queries(__package__, "protection.sql")
DAY = timedelta(hours=24)
KINDS = ("daily_stake", "daily_loss")


@dataclass(frozen=True)
class Limit:
    """An amount of None is no limit."""

    amount: int | None = None
    next_amount: int | None = None
    next_at: datetime | None = None

    def at(self, now: datetime) -> "Limit":
        return Limit(self.next_amount) if self.next_at and self.next_at <= now else self

    def changed_to(self, amount: int | None, now: datetime) -> "Limit":
        """A tighter limit holds at once, and a looser one a day after it was first asked for."""
        current = self.at(now)
        if current.amount is None or (amount is not None and amount <= current.amount):
            return Limit(amount)
        if current.next_at and current.next_amount == amount:
            return current
        return Limit(current.amount, amount, now + DAY)


def guard(round: Round, cost: int, now: datetime) -> Guard:
    """Checks that the player may stake `cost`, for which an intent has just been written."""

    def check(connection: Connection) -> None:
        owner = {"player_id": round.player_id, "currency": round.currency, "now": now}
        if connection.execute(SQL["exclusion"], owner).fetchone():
            raise Refusal(Code.PLAYER_EXCLUDED)
        # The rows stay locked, so that stakes at two tables cannot both take the last of a limit.
        limits = read_limits(connection, round.player_id, round.currency, now)
        amounts = {kind: each.amount for kind, each in limits.items() if each.amount is not None}
        if amounts and cost:
            used = usage(connection, round.player_id, round.currency, now)
            for kind, amount in amounts.items():
                if used[kind] > amount:
                    left = max(amount - used[kind] + cost, 0)
                    name = kind.replace("_", " ")
                    raise Refusal(Code.LIMIT_REACHED, f"The {name} limit leaves {left} to stake.")

    return check


def read_limits(
    connection: Connection, player_id: str, currency: str, now: datetime
) -> dict[str, Limit]:
    rows = connection.execute(SQL["lock_limits"], {"player_id": player_id, "currency": currency})
    stored = {row.pop("kind"): row for row in rows}
    return {kind: Limit(**stored.get(kind, {})).at(now) for kind in KINDS}


def change_limits(
    connection: Connection, player_id: str, currency: str, amounts: JsonObject, now: datetime
) -> None:
    owner = {"player_id": player_id, "currency": currency}
    connection.execute(SQL["ensure_limits"], {**owner, "kinds": list(KINDS)})
    for kind, limit in read_limits(connection, player_id, currency, now).items():
        if kind in amounts:
            changed = asdict(limit.changed_to(amounts[kind], now))
            connection.execute(SQL["set_limit"], {**owner, "kind": kind, **changed})


def usage(connection: Connection, player_id: str, currency: str, now: datetime) -> JsonObject:
    """Over rounds begun in the last 24 hours. An open round counts as lost until it ends."""
    since = {"player_id": player_id, "currency": currency, "first_id": first_id_at(now - DAY)}
    (row,) = connection.execute(SQL["usage"], since).fetchall()
    return row
