"""The wallet's routes."""

from operator import itemgetter

from upcard.moves import JsonObject
from upcard_service import parsing
from upcard_service.auth import Role
from upcard_service.database import Database
from upcard_service.errors import Code
from upcard_service.routing import Call, Routes
from upcard_service.schemas import (
    NumberedPageQuery,
    RoundMoneyQuery,
    RoundMoneySchema,
    page,
    page_of,
)
from upcard_wallet import ledger, schemas
from upcard_wallet.ledger import SQL

routes = Routes[Database]()

_MOVERS = (Role.OPERATOR, Role.SERVICE)
_ROWS_PER_AUDIT_PAGE = 20_000


@routes.post(
    "/v1/transactions",
    who=_MOVERS,
    body=schemas.TransactionSchema,
    reply=schemas.ReceiptSchema,
    status=201,
    errors=(
        Code.INSUFFICIENT_FUNDS,
        Code.IDEMPOTENCY_CONFLICT,
        Code.ROLLED_BACK,
        Code.BALANCE_TOO_HIGH,
    ),
)
def transact(database: Database, call: Call) -> JsonObject:
    """Moves money, once for each id.

    A repeat is answered as the original was, even if refused. A `reset` sets the balance
    to `amount`.
    """
    return {
        "id": call.body["id"],
        "balance": ledger.transact(database, call.caller.role, call.body),
    }


@routes.post(
    "/v1/transactions/{id}/rollback",
    who=_MOVERS,
    reply=schemas.ReceiptSchema,
    errors=(Code.INSUFFICIENT_FUNDS, Code.NOT_REVERSIBLE),
)
def roll_back(database: Database, call: Call) -> JsonObject:
    """Reverses a transaction, once.

    A rollback that comes first cancels the original in advance.
    """
    transaction_id = call.path["id"]
    return {
        "id": transaction_id,
        "balance": ledger.roll_back(database, call.caller.role, transaction_id),
    }


@routes.get("/v1/players/{id}/balances/{currency}", who=_MOVERS, reply=schemas.BalanceSchema)
def read_balance(database: Database, call: Call) -> JsonObject:
    """A player's balance in one currency."""
    account = parsing.load(schemas.AccountPath, call.path)
    return {"balance": ledger.balance(database, account["id"], account["currency"])}


@routes.get("/v1/players/{id}/balances", who=_MOVERS, reply=page_of(schemas.CurrencyBalanceSchema))
def list_balances(database: Database, call: Call) -> JsonObject:
    """A player's balance in each currency that they have used."""
    return {"items": database.all(SQL["balances"], {"player_id": call.path["id"]}), "next": None}


@routes.get(
    "/v1/players/{id}/entries",
    who=Role.OPERATOR,
    query=schemas.StatementQuery,
    reply=page_of(schemas.EntrySchema),
)
def read_statement(database: Database, call: Call) -> JsonObject:
    """A player's statement, newest first."""
    rows = database.search(SQL["statement"], {**call.query, "player_id": call.path["id"]})
    return page(rows, call.query["limit"], itemgetter("id"))


@routes.get("/v1/accounts", who=Role.OPERATOR, reply=page_of(schemas.TotalsSchema))
def read_totals(database: Database, call: Call) -> JsonObject:
    """What the players, the house, the rake account and the cashier hold. They sum to zero."""
    items = [
        {name: value if name == "currency" else int(value) for name, value in row.items()}
        for row in database.all(SQL["totals"])
    ]
    return {"items": items, "next": None}


@routes.get("/v1/audit/rounds", who=_MOVERS, query=RoundMoneyQuery, reply=page_of(RoundMoneySchema))
def list_round_money(database: Database, call: Call) -> JsonObject:
    """What each round has taken and paid, less what was rolled back."""
    rows = database.search(SQL["round_money"], call.query)
    return page(rows, call.query["limit"], itemgetter("id"))


@routes.get(
    "/v1/audit/faults", who=_MOVERS, query=NumberedPageQuery, reply=page_of(schemas.FaultSchema)
)
def list_faults(database: Database, call: Call) -> JsonObject:
    """Checks a stretch of the ledger against itself. A page may be empty and have a `next`."""
    last = database.sole(SQL["last_number"])["number"]
    after = min(call.query["cursor"] or 0, last)
    up_to = after + _ROWS_PER_AUDIT_PAGE
    faults = database.search(SQL["faults"], {"after": after, "up_to": up_to})
    return {"items": faults[: call.query["limit"]], "next": str(up_to) if up_to < last else None}
