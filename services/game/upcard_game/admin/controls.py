"""What an operator can do. None of it stands between a player and a payout."""

from dataclasses import asdict
from functools import partial

from flask import Response

from upcard.fields import unknown_name
from upcard.moves import JsonObject
from upcard_game import audit
from upcard_game.admin import forwarding, oversight, schemas
from upcard_game.admin.context import SQL, Admin
from upcard_game.players import protection
from upcard_game.tables.lobby import ALL_PLAY
from upcard_service.auth import Role
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Routes

routes = Routes[Admin]()

_closure = partial(
    routes.post, who=Role.OPERATOR, body=schemas.ReasonSchema, reply=schemas.ClosuresSchema
)


@routes.get("/v1/admin/closures", who=Role.OPERATOR, reply=schemas.ClosuresSchema)
def read_closures(admin: Admin, call: Call) -> JsonObject:
    """What the operator has closed."""
    closures = admin.lobby.closures()
    return {"play_closed": ALL_PLAY in closures, "closed_tables": sorted(closures - {ALL_PLAY})}


@_closure("/v1/admin/tables/{id}/close")
def close_table(admin: Admin, call: Call) -> JsonObject | Response:
    """Stops new rounds at a table. Open rounds still finish."""
    return _set_closure(admin, call, "close", admin.lobby.table(call.path["id"]).id)


@_closure("/v1/admin/tables/{id}/open")
def open_table(admin: Admin, call: Call) -> JsonObject | Response:
    """Allows new rounds at a table again."""
    return _set_closure(admin, call, "open", admin.lobby.table(call.path["id"]).id)


@_closure("/v1/admin/play/close")
def close_play(admin: Admin, call: Call) -> JsonObject | Response:
    """Stops new rounds everywhere. Open rounds still finish."""
    return _set_closure(admin, call, "close", ALL_PLAY)


@_closure("/v1/admin/play/open")
def open_play(admin: Admin, call: Call) -> JsonObject | Response:
    """Allows new rounds again, except at tables that were closed one by one."""
    return _set_closure(admin, call, "open", ALL_PLAY)


@routes.get("/v1/admin/players/{id}", who=Role.OPERATOR, reply=schemas.StandingSchema)
def read_standing(admin: Admin, call: Call) -> JsonObject:
    """A player's exclusion and limits."""
    player_id, now = call.path["id"], admin.clock()
    owner = {"player_id": player_id, "now": now}
    limits = []
    with admin.database.transaction() as connection:
        exclusion = connection.execute(protection.SQL["exclusion"], owner).fetchone()
        for row in connection.execute(SQL["limited_currencies"], owner).fetchall():
            used = protection.usage(connection, player_id, row["currency"], now)
            by_kind = protection.read_limits(connection, player_id, row["currency"], now)
            limits += [
                {**row, "kind": kind, **asdict(limit), "used": used[kind]}
                for kind, limit in by_kind.items()
                if limit.amount is not None
            ]
    return {
        "player_id": player_id,
        "excluded": exclusion is not None,
        "excluded_until": exclusion["until"] if exclusion else None,
        "limits": limits,
    }


@routes.put(
    "/v1/admin/players/{id}/exclusion",
    who=Role.OPERATOR,
    body=schemas.ExclusionSchema,
    reply=schemas.StandingSchema,
)
def set_exclusion(admin: Admin, call: Call) -> JsonObject | Response:
    """Excludes a player at once, or with `excluded: false` lets them back."""
    action, until = "exclude" if call.body["excluded"] else "readmit", call.body["until"]
    if until is not None and until <= admin.clock():
        raise Refusal(Code.INVALID_REQUEST, "until: must lie in the future")
    with admin.database.transaction() as connection:
        connection.execute(SQL[action], {"player_id": call.path["id"], "until": until})
        audit.record(connection, admin.clock(), call, action, call.path["id"])
    return read_standing(admin, call)


@routes.put(
    "/v1/admin/players/{id}/limits",
    who=Role.OPERATOR,
    body=schemas.LimitsSchema,
    reply=schemas.StandingSchema,
)
def set_limits(admin: Admin, call: Call) -> JsonObject | Response:
    """Sets daily limits. A tighter one holds at once, and a looser one after 24 hours."""
    currency = _declared(admin, call.body["currency"])
    with admin.database.transaction() as connection:
        protection.change_limits(connection, call.path["id"], currency, call.body, admin.clock())
        audit.record(connection, admin.clock(), call, "set_limits", call.path["id"])
    return read_standing(admin, call)


@routes.post(
    "/v1/admin/transactions",
    who=Role.OPERATOR,
    body=schemas.CashSchema,
    media=("application/json",),
    status=201,
    errors=(Code.INSUFFICIENT_FUNDS, Code.IDEMPOTENCY_CONFLICT, Code.WALLET_UNAVAILABLE),
)
def move_cash(admin: Admin, call: Call) -> Response:
    """Sends the wallet a deposit or a withdrawal, and notes the request in the audit trail."""
    _declared(admin, call.body["currency"])
    # Noted first: a request that then fails is a smaller harm than money moved with no trace.
    with admin.database.transaction() as connection:
        audit.record(
            connection, admin.clock(), call, f"request_{call.body['kind']}", call.body["player_id"]
        )
    body = {name: value for name, value in call.body.items() if name not in ("reason", "by")}
    return forwarding.relay(admin.wallet, "/v1/transactions", body, as_caller=True)


@routes.post(
    "/v1/admin/rounds/{id}/void",
    who=Role.OPERATOR,
    body=schemas.ReasonSchema,
    reply=schemas.OwnedRoundSchema,
    errors=(Code.ROUND_FINISHED, Code.WALLET_UNAVAILABLE, Code.BUSY),
)
def void_round(admin: Admin, call: Call) -> JsonObject:
    """Ends an open round, returns its stakes and retires its seed."""
    round_id = call.path["id"]
    note = partial(audit.record, at=admin.clock(), call=call, action="void", subject=round_id)
    round = admin.rounds.void(round_id, note)
    return oversight.owned(round, admin.archive.store.step(round.id, round.step))


def _set_closure(admin: Admin, call: Call, verb: str, table_id: str) -> JsonObject | Response:
    action = f"{verb}_play" if table_id == ALL_PLAY else f"{verb}_table"
    with admin.database.transaction() as connection:
        connection.execute(SQL[verb], {"table_id": table_id})
        audit.record(connection, admin.clock(), call, action, table_id)
    return read_closures(admin, call)


def _declared(admin: Admin, currency: str) -> str:
    currencies = admin.lobby.config.currencies
    if currency not in currencies:
        raise Refusal(Code.INVALID_REQUEST, unknown_name("currency", currency, currencies))
    return currency
