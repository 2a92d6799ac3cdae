"""The wallet's requests and replies."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema

from upcard.fields import Choice
from upcard.moves import JsonObject
from upcard_service.schemas import Amount, Currency, Name, NumberedPageQuery
from upcard_wallet.ledger import KINDS


class TransactionSchema(Schema):
    id = Name(required=True)
    player_id = Name(required=True)
    currency = Currency(required=True)
    kind = Choice(*KINDS, required=True)
    amount = Amount(required=True)
    round_id = Name(load_default=None)
    rake = Amount(load_default=0)

    @validates_schema
    def _fits_its_kind(self, data: JsonObject, **_: Any) -> None:
        if data["kind"] != "payout" and data["rake"]:
            raise ValidationError("only a payout has rake", "rake")
        if data["kind"] != "payout" and not data["amount"]:
            raise ValidationError(f"a {data['kind']} must be of at least 1", "amount")


class ReceiptSchema(Schema):
    id = fields.String(required=True)
    balance = fields.Integer(required=True, allow_none=True)


class AccountPath(Schema):
    id = fields.String(required=True)
    currency = Currency(required=True)


class BalanceSchema(Schema):
    balance = fields.Integer(required=True)


class CurrencyBalanceSchema(BalanceSchema):
    currency = fields.String(required=True)


class StatementQuery(NumberedPageQuery):
    currency = Currency(load_default=None)


class EntrySchema(Schema):
    id = fields.Integer(required=True)
    transaction_id = fields.String(required=True)
    currency = fields.String(required=True)
    kind = Choice(*KINDS, "rollback", required=True)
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


class FaultSchema(Schema):
    kind = fields.String(required=True)
    player_id = fields.String(required=True)
    currency = fields.String(required=True)
    detail = fields.String(required=True)
