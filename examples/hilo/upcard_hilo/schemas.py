"""What an operator may set, and what a front end may expect."""

from marshmallow import Schema, fields

from upcard.fields import CardField, Choice, RulesSchema, Whole
from upcard_hilo.rules import Rules


class HiLoRulesSchema(RulesSchema):
    return_percent = Whole(50, 100, load_default=Rules.return_percent)
    max_calls = Whole(1, 5, load_default=Rules.max_calls)


class HiLoViewSchema(Schema):
    showing = CardField(required=True)
    pot = fields.Integer(required=True)
    calls = fields.Integer(required=True)


class HiLoEventSchema(Schema):
    type = Choice("card_shown", "settled", required=True)
    card = CardField()
