"""Deposits, withdrawals and statements, which only the bundled wallet has."""

from contextlib import suppress
from dataclasses import dataclass

from flask import Response
from psycopg.types.json import Jsonb

from upcard.bets import major_units
from upcard.config import Config
from upcard.moves import JsonObject
from upcard_game import audit
from upcard_game.admin import schemas
from upcard_game.admin.forwarding import Upstream
from upcard_game.admin.players import require_declared
from upcard_game.clock import Clock
from upcard_service.auth import Role
from upcard_service.client import path_of
from upcard_service.database import Database, load_queries
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Routes
from upcard_service.schemas import page_of
from upcard_service.shapes import wallet as shapes

_SQL = load_queries(__package__)
_CASHIERS = (Role.OPERATOR, Role.FINANCE)
# The wallet gives the same request the same refusal for ever.
_REFUSALS = (
    Code.INSUFFICIENT_FUNDS,
    Code.BALANCE_TOO_HIGH,
    Code.IDEMPOTENCY_CONFLICT,
    Code.ROLLED_BACK,
)


@dataclass(frozen=True)
class Cashier:
    config: Config
    database: Database
    wallet: Upstream
    clock: Clock

    def require_in_ledger(self, currency: str | None) -> None:
        if currency in self.config.operator_currencies:
            detail = f"{currency} is kept in the operator's own wallet, and so are its deposits,"
            raise Refusal(Code.INVALID_REQUEST, f"{detail} withdrawals and statements.")
        self.wallet.require()


routes = Routes[Cashier]()


@routes.post(
    "/v1/admin/transactions",
    who=_CASHIERS,
    body=schemas.CashSchema,
    reply=schemas.ReceiptSchema,
    status=201,
    errors=(*_REFUSALS, Code.NOT_FOUND, Code.WALLET_UNAVAILABLE),
)
def move_cash(cashier: Cashier, call: Call) -> Response:
    """Sends the wallet a deposit or a withdrawal, which it makes once for each id.

    The audit trail has one entry for it however often it is sent, and shows its outcome.
    """
    asked = audit.details_of(call)
    require_declared(cashier.config, asked["currency"])
    cashier.require_in_ledger(asked["currency"])
    noted = {"request": Jsonb(asked)}
    # Noted first: a request that then fails is a smaller harm than money moved with no trace.
    with cashier.database.transaction() as connection:
        if connection.execute(_SQL["add_cash_request"], noted).rowcount:
            action = f"request_{asked['kind']}"
            audit.record(connection, cashier.clock(), call, action, asked["player_id"])
    reply = cashier.wallet.relay(call, "/v1/transactions", asked)
    answer = reply.get_json(silent=True) or {}
    refusal = next((code for code in _REFUSALS if code.word == answer.get("code")), None)
    if refusal or reply.status_code < 300:
        outcome = refusal.word if refusal else "accepted"
        # The outcome then stays unknown here until the request is sent again.
        with suppress(Refusal):
            cashier.database.run(_SQL["resolve_cash_request"], {**noted, "outcome": outcome})
    if refusal is Code.INSUFFICIENT_FUNDS and "balance" in answer:
        raise _not_covered(answer, cashier.config.currencies[asked["currency"]])
    return reply


@routes.get(
    "/v1/admin/players/{id}/unresolved", who=_CASHIERS, reply=page_of(schemas.CashRequestSchema)
)
def list_unresolved_cash(cashier: Cashier, call: Call) -> JsonObject:
    """A player's deposits and withdrawals that the wallet has not answered. Send each again."""
    rows = cashier.database.all(_SQL["unresolved_cash"], call.path)
    return {"items": [row["request"] for row in rows], "next": None}


@routes.get(
    "/v1/admin/players/{id}/entries",
    who=_CASHIERS,
    query=shapes.StatementQuery,
    reply=page_of(shapes.EntrySchema),
    media=("text/csv",),
    errors=(Code.TOO_LARGE, Code.WALLET_UNAVAILABLE),
)
def get_admin_players_id_entries(cashier: Cashier, call: Call) -> Response:
    """A player's statement, newest first. As CSV it gives every page, up to 50,000 entries."""
    cashier.require_in_ledger(call.query["currency"])
    return cashier.wallet.relay(call, path_of("v1", "players", call.path["id"], "entries"))


def _not_covered(problem: JsonObject, decimals: int) -> Refusal:
    figures = {name: problem[name] for name in ("amount", "balance", "currency")}
    amount, balance = (
        major_units(problem[name], decimals, problem["currency"]) for name in ("amount", "balance")
    )
    detail = f"The balance does not cover {amount}: it was {balance}."
    return Refusal(Code.INSUFFICIENT_FUNDS, detail, **figures)
