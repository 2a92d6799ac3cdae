"""History's own requests and replies. Those that the game forwards are in `shapes.history`."""

from marshmallow import Schema, fields

from upcard.fields import Choice
from upcard_service import schemas
from upcard_service.shapes.history import WALLETS, RecordSchema, WalletCallSchema


class BatchSchema(Schema):
    records = fields.List(
        fields.Nested(RecordSchema),
        required=True,
        metadata={"description": 'Each may be wrapped, as `{"format": 2, "round": RECORD}`.'},
    )


class RejectionSchema(Schema):
    place = fields.Integer(required=True)
    detail = fields.String(required=True)


class DeliverySchema(Schema):
    stored = fields.List(fields.String(), required=True)
    rejected = fields.List(fields.Nested(RejectionSchema), required=True)


class RoundMoneySchema(schemas.RoundMoneySchema):
    wallet = Choice(*WALLETS, required=True)
    transactions = fields.List(fields.Nested(WalletCallSchema), required=True, allow_none=True)
