"""The wallet's own requests and replies. Those that the game forwards are in `shapes.wallet`."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validates_schema

from upcard.fields import Choice
from upcard.moves import JsonObject
from upcard_service.schemas import Amount, Currency, Name
from upcard_service.shapes.wallet import Kind


class TransactionSchema(Schema):
    id = Name(required=True)
    player_id = Name(required=True)
    currency = Currency(required=True)
    kind = Choice(*Kind, required=True)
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
