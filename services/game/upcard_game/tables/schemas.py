"""The replies of the lobby's routes."""

from marshmallow import Schema, fields

from upcard.fields import Choice


class DecimalsSchema(Schema):
    decimals = fields.Integer(required=True)


class ConfigSchema(Schema):
    currencies = fields.Dict(values=fields.Nested(DecimalsSchema), required=True)
    demo = fields.Boolean(required=True)
    dev = fields.Boolean(required=True)
    allowed_origins = fields.List(fields.String(), required=True)


class StakeLimitsSchema(Schema):
    min = fields.Integer(required=True)
    max = fields.Integer(required=True)


class SpotSchema(Schema):
    id = fields.String(required=True)
    title = fields.String(required=True)
    kind = fields.String(required=True)
    needs = fields.String(required=True, allow_none=True)
    stakes = fields.Dict(values=fields.Nested(StakeLimitsSchema), required=True)
    rtp = fields.Float(required=True, allow_none=True)


class TableSchema(Schema):
    id = fields.String(required=True)
    game = fields.String(required=True)
    title = fields.String(required=True)
    description = fields.String(required=True)
    designer = fields.String(required=True, allow_none=True)
    rules = fields.Dict(required=True)
    stakes = fields.Dict(values=fields.Nested(StakeLimitsSchema), required=True)
    spots = fields.List(fields.Nested(SpotSchema), required=True)
    open = fields.Boolean(required=True)
    open_in = fields.List(fields.String(), required=True)
    shut = fields.Dict(
        values=fields.String(), required=True, metadata={"description": "Why, by currency."}
    )
    timeout_seconds = fields.Integer(required=True)
    actions = fields.Dict(
        required=True, metadata={"description": "Each action's JSON schema of arguments, or null."}
    )
    script = fields.String(required=True, allow_none=True)
    rtp = fields.Float(required=True, allow_none=True)
    rtp_strategy = fields.String(required=True, allow_none=True)
    rtp_method = Choice("exact", "simulated", required=True, allow_none=True)
    rtp_note = fields.String(required=True, allow_none=True)
    rtp_by_strategy = fields.Dict(values=fields.Float(), required=True)
