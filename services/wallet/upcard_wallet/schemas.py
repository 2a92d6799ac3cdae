"""The wallet's own requests and replies. Those that the game forwards are in `shapes.wallet`."""

from typing import Annotated

import msgspec
from marshmallow import Schema, fields

from upcard.errors import BadInput
from upcard.fields import Choice
from upcard.referee import MAX_AMOUNT
from upcard_service import parsing
from upcard_service.schemas import (
    CURRENCY_PATTERN,
    MAX_NAME_CHARACTERS,
    NAME_PATTERN,
    Amount,
    Currency,
    Name,
)
from upcard_service.shapes.wallet import Kind

_Name = Annotated[str, msgspec.Meta(pattern=NAME_PATTERN, max_length=MAX_NAME_CHARACTERS)]
_Amount = Annotated[int, msgspec.Meta(ge=0, le=MAX_AMOUNT)]


class Transaction(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: _Name
    player_id: _Name
    currency: Annotated[str, msgspec.Meta(pattern=CURRENCY_PATTERN)]
    kind: Kind
    amount: _Amount
    round_id: _Name | None = None
    rake: _Amount = 0


class TransactionSchema(Schema):
    id = Name(required=True)
    player_id = Name(required=True)
    currency = Currency(required=True)
    kind = Choice(*Kind, required=True)
    amount = Amount(required=True)
    round_id = Name(load_default=None)
    rake = Amount(load_default=0)


def read_transaction(body: bytes) -> Transaction:
    try:
        transaction = msgspec.json.decode(body, type=Transaction)
    except (ValueError, msgspec.DecodeError):
        # The schema costs thirty times as much, but forgives more and says what is wrong.
        transaction = Transaction(**parsing.read_body(body, TransactionSchema))
    if transaction.kind is not Kind.PAYOUT:
        if transaction.rake:
            raise BadInput("rake: only a payout has rake")
        if not transaction.amount:
            raise BadInput(f"amount: a {transaction.kind} must be of at least 1")
    return transaction


class ReceiptSchema(Schema):
    id = fields.String(required=True)
    balance = fields.Integer(required=True, allow_none=True)


class AccountPath(Schema):
    id = fields.String(required=True)
    currency = Currency(required=True)


class BalanceSchema(Schema):
    balance = fields.Integer(required=True)
