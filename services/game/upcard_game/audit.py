"""The audit trail. An entry is written in the same transaction as the change that it explains."""

from datetime import datetime

from psycopg.types.json import Json

from upcard.moves import JsonObject
from upcard_service.database import Connection
from upcard_service.routing import Call

_INSERT = """
    INSERT INTO game.audit (at, actor, by, action, subject, reason, details)
    VALUES (%s, %s, %s, %s, %s, %s, %s)
"""


def record(
    connection: Connection,
    at: datetime,
    call: Call,
    action: str,
    subject: str,
    details: JsonObject | None = None,
) -> None:
    """Notes a request. Its details are the rest of its body, unless they are given."""
    if details is None:
        details = {name: value for name, value in call.body.items() if name not in ("reason", "by")}
    caller = call.caller
    by = caller.name if caller.is_named_key else call.body.get("by")
    actor, reason = f"{caller.role}:{caller.name}", call.body.get("reason", "")
    connection.execute(_INSERT, (at, actor, by, action, subject, reason, Json(details)))


def record_command(
    connection: Connection,
    at: datetime,
    action: str,
    subject: str,
    reason: str,
    details: JsonObject,
) -> None:
    """Notes what a command did straight on the database, with no key."""
    connection.execute(_INSERT, (at, "database", None, action, subject, reason, Json(details)))
