"""The wallet's balances and statements."""

from enum import StrEnum

from marshmallow import Schema, fields

from upcard.fields import Choice
from upcard_service.schemas import Currency, NumberedPageQuery, PeriodQuery


class Kind(StrEnum):
    DEPOSIT = "deposit"
    WITHDRAWAL = "withdrawal"
    STAKE = "stake"
    PAYOUT = "payout"
    GRANT = "grant"
    RESET = "reset"


class CurrencyBalanceSchema(Schema):
    balance = fields.Integer(required=True)
    currency = fields.String(required=True)


class StatementQuery(NumberedPageQuery, PeriodQuery):
    currency = Currency(load_default=None)


class EntrySchema(Schema):
    id = fields.Integer(required=True)
    transaction_id = fields.String(required=True)
    currency = fields.String(required=True)
    kind = Choice(*Kind, "rollback", required=True)
    amount = fields.Integer(required=True, metadata={"description": "Negative for a debit."})
    balance = fields.Integer(required=True)
    rake = fields.Integer(required=True)
    round_id = fields.String(required=True, allow_none=True)
    created_at = fields.DateTime(required=True)


class TotalsSchema(Schema):
    currency = fields.String(required=True)
    players = fields.Integer(required=True)
    house = fields.Integer(required=True)
    rake = fields.Integer(required=True)
    cashier = fields.Integer(required=True)
