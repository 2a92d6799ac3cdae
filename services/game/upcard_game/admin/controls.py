"""What an operator can do. None of it stands between a player and a payout."""

from contextlib import suppress
from dataclasses import asdict
from functools import partial

from flask import Response

from upcard.fields import unknown_name
from upcard.moves import JsonObject
from upcard_game import protection
from upcard_game.admin import audit, forwarding, oversight, schemas
from upcard_game.admin.audit import SQL
from upcard_game.games import GameAbsent, GameFailed
from upcard_game.host import Host
from upcard_game.lobby import ALL_PLAY
from upcard_game.retrying import until_first
from upcard_game.rounds import Round, Status
from upcard_game.schemas import TokenSchema
from upcard_game.store import Overtaken
from upcard_service.auth import Caller, Role
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Routes

routes = Routes[Host]()

_closure = partial(
    routes.post, who=Role.OPERATOR, body=schemas.ReasonSchema, reply=schemas.ClosuresSchema
)


@routes.post(
    "/v1/admin/tokens", who=Role.OPERATOR, body=schemas.PlayerSchema, reply=TokenSchema, status=201
)
def issue_token(host: Host, call: Call) -> JsonObject:
    """Gives a token that plays one player's account in one currency."""
    currency = _declared(host, call.body["currency"])
    return host.tokens.issue(Caller(Role.PLAYER, call.body["player_id"], currency))


@routes.get("/v1/admin/closures", who=Role.OPERATOR, reply=schemas.ClosuresSchema)
def read_closures(host: Host, call: Call) -> JsonObject:
    """What the operator has closed."""
    closures = host.lobby.closures()
    return {"play_closed": ALL_PLAY in closures, "closed_tables": sorted(closures - {ALL_PLAY})}


@_closure("/v1/admin/tables/{id}/close")
def close_table(host: Host, call: Call) -> JsonObject | Response:
    """Stops new rounds at a table. Open rounds still finish."""
    return _set_closure(host, call, "close", host.lobby.table(call.path["id"]).id)


@_closure("/v1/admin/tables/{id}/open")
def open_table(host: Host, call: Call) -> JsonObject | Response:
    """Allows new rounds at a table again."""
    return _set_closure(host, call, "open", host.lobby.table(call.path["id"]).id)


@_closure("/v1/admin/play/close")
def close_play(host: Host, call: Call) -> JsonObject | Response:
    """Stops new rounds everywhere. Open rounds still finish."""
    return _set_closure(host, call, "close", ALL_PLAY)


@_closure("/v1/admin/play/open")
def open_play(host: Host, call: Call) -> JsonObject | Response:
    """Allows new rounds again, except at tables that were closed one by one."""
    return _set_closure(host, call, "open", ALL_PLAY)


@routes.get("/v1/admin/players/{id}", who=Role.OPERATOR, reply=schemas.StandingSchema)
def read_standing(host: Host, call: Call) -> JsonObject:
    """A player's exclusion and limits."""
    player_id, now = call.path["id"], host.clock()
    owner = {"player_id": player_id, "now": now}
    limits = []
    with host.database.transaction() as connection:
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
def set_exclusion(host: Host, call: Call) -> JsonObject | Response:
    """Excludes a player at once, or with `excluded: false` lets them back."""
    action, until = "exclude" if call.body["excluded"] else "readmit", call.body["until"]
    if until is not None and until <= host.clock():
        raise Refusal(Code.INVALID_REQUEST, "until: must lie in the future")
    with host.database.transaction() as connection:
        connection.execute(SQL[action], {"player_id": call.path["id"], "until": until})
        audit.record(connection, host, call, action, call.path["id"])
    return read_standing(host, call)


@routes.put(
    "/v1/admin/players/{id}/limits",
    who=Role.OPERATOR,
    body=schemas.LimitsSchema,
    reply=schemas.StandingSchema,
)
def set_limits(host: Host, call: Call) -> JsonObject | Response:
    """Sets daily limits. A tighter one holds at once, and a looser one after 24 hours."""
    currency = _declared(host, call.body["currency"])
    with host.database.transaction() as connection:
        protection.change_limits(connection, call.path["id"], currency, call.body, host.clock())
        audit.record(connection, host, call, "set_limits", call.path["id"])
    return read_standing(host, call)


@routes.post(
    "/v1/admin/transactions",
    who=Role.OPERATOR,
    body=schemas.CashSchema,
    media=("application/json",),
    status=201,
    errors=(Code.INSUFFICIENT_FUNDS, Code.IDEMPOTENCY_CONFLICT, Code.WALLET_UNAVAILABLE),
)
def move_cash(host: Host, call: Call) -> Response:
    """Sends the wallet a deposit or a withdrawal, and notes the request in the audit trail."""
    _declared(host, call.body["currency"])
    # Noted first: a request that then fails is a smaller harm than money moved with no trace.
    with host.database.transaction() as connection:
        audit.record(connection, host, call, f"request_{call.body['kind']}", call.body["player_id"])
    body = {name: value for name, value in call.body.items() if name not in ("reason", "by")}
    return forwarding.relay(host.wallet.client, "/v1/transactions", body, as_caller=True)


@routes.post(
    "/v1/admin/rounds/{id}/void",
    who=Role.OPERATOR,
    body=schemas.ReasonSchema,
    reply=schemas.OwnedRoundSchema,
    errors=(Code.ROUND_FINISHED, Code.WALLET_UNAVAILABLE, Code.BUSY),
)
def void_round(host: Host, call: Call) -> JsonObject:
    """Ends an open round, returns its stakes and retires its seed."""

    def attempt() -> Round:
        round = host.store.get(call.path["id"])
        if round.status is Status.VOID:
            return round
        # An opening that was never confirmed has dealt nothing, and needs no resolving. A round
        # that its game cannot take further is the very kind that needs voiding.
        with suppress(GameAbsent, GameFailed):
            if round.step and host.settlement.catch_up(round) is not round:
                raise Overtaken
        if round.is_finished:
            raise Refusal(Code.ROUND_FINISHED, "Only an open round can be voided.")
        note = partial(audit.record, host=host, call=call, action="void", subject=round.id)
        return host.settlement.void(round, guard=note)

    round = until_first(attempt)
    return oversight.owned(round, host.store.step(round.id, round.step))


def _set_closure(host: Host, call: Call, verb: str, table_id: str) -> JsonObject | Response:
    action = f"{verb}_play" if table_id == ALL_PLAY else f"{verb}_table"
    with host.database.transaction() as connection:
        connection.execute(SQL[verb], {"table_id": table_id})
        audit.record(connection, host, call, action, table_id)
    return read_closures(host, call)


def _declared(host: Host, currency: str) -> str:
    currencies = host.lobby.config.currencies
    if currency not in currencies:
        raise Refusal(Code.INVALID_REQUEST, unknown_name("currency", currency, currencies))
    return currency
