"""Closes and opens a table, or all play. Open rounds still finish, and are paid."""

from dataclasses import dataclass
from functools import partial

from upcard.moves import JsonObject
from upcard_game import audit
from upcard_game.admin import schemas
from upcard_game.clock import Clock
from upcard_game.tables.lobby import ALL_PLAY, Lobby
from upcard_service.auth import Role
from upcard_service.database import Database, load_queries
from upcard_service.routing import Call, Routes

_SQL = load_queries(__package__)


@dataclass(frozen=True)
class Closures:
    database: Database
    lobby: Lobby
    clock: Clock

    def read(self) -> JsonObject:
        closed = self.lobby.closures()
        return {"play_closed": ALL_PLAY in closed, "closed_tables": sorted(closed - {ALL_PLAY})}

    def change(self, call: Call, verb: str) -> JsonObject:
        table_id = self.lobby.table(call.path["id"]).id if call.path else ALL_PLAY
        action = f"{verb}_table" if call.path else f"{verb}_play"
        with self.database.transaction() as connection:
            connection.execute(_SQL[verb], {"table_id": table_id})
            audit.record(connection, self.clock(), call, action, table_id)
        return self.read()


routes = Routes[Closures]()
_control = partial(
    routes.post, who=Role.OPERATOR, body=schemas.ReasonSchema, reply=schemas.ClosuresSchema
)


@routes.get("/v1/admin/closures", who=Role.OPERATOR, reply=schemas.ClosuresSchema)
def read_closures(closures: Closures, call: Call) -> JsonObject:
    """What the operator has closed."""
    return closures.read()


@_control("/v1/admin/tables/{id}/close")
def close_table(closures: Closures, call: Call) -> JsonObject:
    """Stops new rounds at a table. Open rounds still finish."""
    return closures.change(call, "close")


@_control("/v1/admin/tables/{id}/open")
def open_table(closures: Closures, call: Call) -> JsonObject:
    """Allows new rounds at a table again."""
    return closures.change(call, "open")


@_control("/v1/admin/play/close")
def close_play(closures: Closures, call: Call) -> JsonObject:
    """Stops new rounds everywhere. Open rounds still finish."""
    return closures.change(call, "close")


@_control("/v1/admin/play/open")
def open_play(closures: Closures, call: Call) -> JsonObject:
    """Allows new rounds again, except at tables that were closed one by one."""
    return closures.change(call, "open")
