"""History's requests and replies."""

from marshmallow import Schema, fields, validate

from upcard.fields import Choice, Text
from upcard_service.schemas import Currency, Instant, Name, PageQuery, ReplayStepSchema


class _PeriodQuery(Schema):
    table = Text(1, 64, load_default=None)
    since = Instant(data_key="from", load_default=None, metadata={"description": "Inclusive."})
    until = Instant(data_key="to", load_default=None, metadata={"description": "Exclusive."})
    format = Choice("json", "csv", load_default="json")


class SearchQuery(PageQuery, _PeriodQuery):
    player_id = Name(load_default=None)


class DailyQuery(_PeriodQuery):
    currency = Currency(load_default=None)


class RtpQuery(Schema):
    table = Text(1, 64, load_default=None)
    currency = Currency(load_default=None)
    points = fields.Integer(load_default=100, validate=validate.Range(1, 1000))


class SummarySchema(Schema):
    id = fields.String(required=True)
    player_id = fields.String(required=True)
    currency = fields.String(required=True)
    table = fields.String(required=True)
    game = fields.String(required=True)
    status = Choice("settled", "void", required=True)
    forced = fields.Boolean(required=True)
    stake = fields.Integer(required=True)
    staked = fields.Integer(required=True)
    payout = fields.Integer(required=True)
    rake = fields.Integer(required=True)
    score = fields.Integer(required=True, allow_none=True)
    created_at = fields.DateTime(required=True)
    finished_at = fields.DateTime(required=True)


class RecordSchema(SummarySchema):
    game_version = fields.String(required=True)
    rules = fields.Dict(required=True)
    rules_hash = fields.String(required=True)
    max_staked = fields.Integer(required=True)
    commitment = fields.String(required=True)
    client_seed = fields.String(required=True)
    computed_rtp = fields.Float(required=True, allow_none=True)
    ceiling_rtp = fields.Float(required=True, allow_none=True)
    steps = fields.List(fields.Nested(ReplayStepSchema), required=True)


class BatchSchema(Schema):
    records = fields.List(fields.Nested(RecordSchema), required=True)


class RejectionSchema(Schema):
    place = fields.Integer(required=True)
    detail = fields.String(required=True)


class DeliverySchema(Schema):
    stored = fields.List(fields.String(), required=True)
    rejected = fields.List(fields.Nested(RejectionSchema), required=True)


class DaySchema(Schema):
    day = fields.Date(required=True)
    table = fields.String(required=True)
    currency = fields.String(required=True)
    forced = fields.Boolean(required=True)
    rounds = fields.Integer(required=True)
    turnover = fields.Integer(required=True)
    paid = fields.Integer(required=True)
    win = fields.Integer(required=True, metadata={"description": "The house's, apart from rake."})
    rake = fields.Integer(required=True)


class RtpPointSchema(Schema):
    hour = fields.DateTime(required=True)
    rounds = fields.Integer(required=True)
    rtp = fields.Float(required=True)
    band_low = fields.Float(required=True, allow_none=True)
    band_high = fields.Float(required=True, allow_none=True)
    alarm = fields.Boolean(required=True)


class LiveRtpSchema(RtpPointSchema):
    table = fields.String(required=True)
    currency = fields.String(required=True)
    rules_hash = fields.String(required=True)
    computed_rtp = fields.Float(required=True, allow_none=True)
    ceiling_rtp = fields.Float(required=True, allow_none=True)
    stake = fields.Integer(required=True)
    staked = fields.Integer(required=True)
    payout = fields.Integer(required=True)
    points = fields.List(fields.Nested(RtpPointSchema), required=True)
