"""The shapes of the view and the events, for the OpenAPI document."""

from marshmallow import Schema, fields

from upcard.fields import CardField, Choice

_OUTCOMES = ("blackjack", "win", "push", "loss", "bust", "surrender")
_EVENTS = (
    "card_dealt",
    "insurance_offered",
    "insured",
    "insurance_declined",
    "stood",
    "doubled",
    "split",
    "surrendered",
    "bust",
    "hand_active",
    "reshuffled",
    "hole_revealed",
    "hand_settled",
)


class BlackjackDealerSchema(Schema):
    cards = fields.List(CardField(allow_none=True), required=True)
    total = fields.Integer(required=True)


class BlackjackHandSchema(Schema):
    cards = fields.List(CardField(), required=True)
    total = fields.Integer(required=True)
    soft = fields.Boolean(required=True)
    stake = fields.Integer(required=True)
    outcome = Choice(*_OUTCOMES, required=True, allow_none=True)
    payout = fields.Integer(required=True, allow_none=True)
    rake = fields.Integer(required=True)


class BlackjackInsuranceSchema(Schema):
    stake = fields.Integer(required=True)
    payout = fields.Integer(required=True)


class BlackjackViewSchema(Schema):
    dealer = fields.Nested(BlackjackDealerSchema, required=True)
    hands = fields.List(fields.Nested(BlackjackHandSchema), required=True)
    active = fields.Integer(required=True, allow_none=True)
    insurance = fields.Nested(BlackjackInsuranceSchema, required=True, allow_none=True)


class BlackjackEventSchema(Schema):
    type = Choice(*_EVENTS, required=True)
    to = Choice("player", "dealer")
    hand = fields.Integer()
    card = CardField(allow_none=True)
    total = fields.Integer()
    stake = fields.Integer()
    outcome = Choice(*_OUTCOMES)
    payout = fields.Integer()
    rake = fields.Integer()
