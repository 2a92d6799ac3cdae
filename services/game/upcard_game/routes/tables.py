"""The lobby, and a player's seed at each table."""

from dataclasses import asdict
from functools import cache

from upcard.contract import AnyGame
from upcard.moves import JsonObject
from upcard.tables import Table
from upcard_game import schemas, seating
from upcard_game.host import Host
from upcard_game.lobby import ALL_PLAY
from upcard_service import openapi
from upcard_service.auth import Role
from upcard_service.errors import Code
from upcard_service.routing import ANYONE, Call, Routes
from upcard_service.schemas import page_of

routes = Routes[Host]()


@routes.get("/v1/config", who=ANYONE, reply=schemas.ConfigSchema)
def read_config(host: Host, call: Call) -> JsonObject:
    """The currencies, and whether demo and dev modes are on."""
    currencies = host.lobby.config.currencies
    return {
        "currencies": {code: {"decimals": decimals} for code, decimals in currencies.items()},
        "demo": host.demo,
        "dev": host.dev,
    }


@routes.get("/v1/tables", who=ANYONE, reply=page_of(schemas.TableSchema))
def list_tables(host: Host, call: Call) -> JsonObject:
    """Every table, with its rules, limits and computed return."""
    closures = host.lobby.closures()
    items = [
        _describe(host, table, is_closed=bool(closures & {table.id, ALL_PLAY}))
        for table in host.lobby.config.tables.values()
    ]
    return {"items": items, "next": None}


@routes.get(
    "/v1/tables/{id}/commitment",
    who=Role.PLAYER,
    reply=schemas.CommitmentSchema,
    errors=(Code.BUSY, Code.GAME_UNAVAILABLE),
)
def read_commitment(host: Host, call: Call) -> JsonObject:
    """The SHA-256 of the seed that will deal the player's next round here."""
    return {"commitment": seating.next_commitment(host, call.caller, call.path["id"])}


@routes.post(
    "/v1/tables/{id}/reshuffle",
    who=Role.PLAYER,
    reply=schemas.CommitmentSchema,
    errors=(Code.ROUND_IN_PROGRESS, Code.BUSY),
)
def reshuffle(host: Host, call: Call) -> JsonObject:
    """Ends a lasting deck, which reveals its seed, and gives the next commitment."""
    return {"commitment": seating.reshuffle(host, call.caller, call.path["id"])}


def _describe(host: Host, table: Table, is_closed: bool) -> JsonObject:
    game, advertised = table.game, host.lobby.advertised(table)
    open_in = [code for code in table.stakes if not (is_closed or host.lobby.why_shut(table, code))]
    return {
        "id": table.id,
        "game": game.id,
        "title": table.title,
        "description": table.description,
        "designer": table.designer,
        "rules": table.rules,
        "stakes": {code: asdict(limits) for code, limits in table.stakes.items()},
        "open": bool(open_in),
        "open_in": open_in,
        "timeout_seconds": table.timeout_seconds,
        "actions": _argument_schemas(game),
        "script": f"/games/{game.id}/{game.script.name}" if game.script else None,
        "rtp": advertised.get("rtp"),
        "rtp_strategy": advertised.get("strategy"),
        "rtp_method": advertised.get("method"),
        "rtp_note": advertised.get("note"),
        "rtp_by_strategy": advertised.get("by_strategy", {}),
    }


@cache
def _argument_schemas(game: AnyGame) -> JsonObject:
    return {
        action: openapi.json_schema(schema) if schema else None
        for action, schema in game.actions.items()
    }
