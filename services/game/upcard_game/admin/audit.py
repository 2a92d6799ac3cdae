"""The audit trail. An entry is written in the same transaction as the change that it explains."""

from psycopg.types.json import Json

from upcard_game.host import Host
from upcard_service.database import Connection, load_queries
from upcard_service.routing import Call

SQL = load_queries(__package__)


def record(connection: Connection, host: Host, call: Call, action: str, subject: str) -> None:
    details = {name: value for name, value in call.body.items() if name not in ("reason", "by")}
    entry = {
        "at": host.clock(),
        "actor": f"{call.caller.role}:{call.caller.name}",
        "by": call.body["by"],
        "action": action,
        "subject": subject,
        "reason": call.body["reason"],
        "details": Json(details),
    }
    connection.execute(SQL["record"], entry)
