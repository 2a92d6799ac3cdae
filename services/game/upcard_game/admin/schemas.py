"""The requests and replies of the operators' routes."""

from typing import Any

from marshmallow import Schema, ValidationError, fields, validate, validates_schema

from upcard.fields import Choice, Flag, Text
from upcard.moves import JsonObject
from upcard_game.players.protection import KINDS
from upcard_game.players.schemas import PlayerSchema
from upcard_game.rounds.schemas import RoundSchema, RoundsQuery
from upcard_service.schemas import Amount, Currency, Instant, Name, NumberedPageQuery


class ReasonSchema(Schema):
    reason = Text(1, 500, required=True)
    by = Text(1, 100, load_default=None, metadata={"description": "Who is acting, by name."})

    @validates_schema
    def _says_something(self, data: JsonObject, **_: Any) -> None:
        if not data["reason"].strip():
            raise ValidationError("must not be blank", "reason")


class ExclusionSchema(ReasonSchema):
    excluded = Flag(load_default=True)
    until = Instant(load_default=None)


class LimitsSchema(ReasonSchema):
    currency = Currency(required=True)
    daily_stake = Amount(allow_none=True, metadata={"description": "Null lifts the limit."})
    daily_loss = Amount(allow_none=True, metadata={"description": "Null lifts the limit."})

    @validates_schema
    def _names_a_limit(self, data: JsonObject, **_: Any) -> None:
        if not data.keys() & set(KINDS):
            raise ValidationError("give daily_stake, daily_loss or both")


class CashSchema(ReasonSchema, PlayerSchema):
    id = Name(required=True)
    kind = Choice("deposit", "withdrawal", required=True)
    amount = Amount(1, required=True)


class ClosuresSchema(Schema):
    play_closed = fields.Boolean(required=True)
    closed_tables = fields.List(fields.String(), required=True)


class LimitSchema(Schema):
    currency = fields.String(required=True)
    kind = Choice(*KINDS, required=True)
    amount = fields.Integer(required=True, allow_none=True)
    next_amount = fields.Integer(required=True, allow_none=True)
    next_at = fields.DateTime(required=True, allow_none=True)
    used = fields.Integer(required=True)


class StandingSchema(Schema):
    player_id = fields.String(required=True)
    excluded = fields.Boolean(required=True)
    excluded_until = fields.DateTime(required=True, allow_none=True)
    limits = fields.List(fields.Nested(LimitSchema), required=True)


class KeyHolderSchema(Schema):
    role = Choice("operator", "analyst", required=True)
    fingerprint = fields.String(required=True)


class AnyRoundsQuery(RoundsQuery):
    player_id = Name(load_default=None)
    currency = Currency(load_default=None)


class OwnedRoundSchema(RoundSchema):
    player_id = fields.String(required=True)
    moved_at = fields.DateTime(required=True)
    deadline_at = fields.DateTime(required=True, allow_none=True)


class AuditQuery(NumberedPageQuery):
    subject = Text(1, 128, load_default=None)


class AuditEntrySchema(Schema):
    id = fields.Integer(required=True)
    at = fields.DateTime(required=True)
    actor = fields.String(
        required=True, metadata={"description": "The key's role and fingerprint."}
    )
    by = fields.String(required=True, allow_none=True)
    action = fields.String(required=True)
    subject = fields.String(required=True)
    reason = fields.String(required=True)
    details = fields.Dict(required=True)


class DifferenceSchema(Schema):
    kind = fields.String(required=True)
    round_id = fields.String(required=True, allow_none=True)
    player_id = fields.String(required=True, allow_none=True)
    currency = fields.String(required=True, allow_none=True)
    detail = fields.String(required=True)


class ReconciliationSchema(Schema):
    id = fields.Integer(required=True)
    status = fields.String(required=True, validate=validate.OneOf(["running", "done", "failed"]))
    started_at = fields.DateTime(required=True)
    updated_at = fields.DateTime(required=True)
    rounds_checked = fields.Integer(required=True)
    rounds_in_progress = fields.Integer(required=True)
    differences = fields.List(fields.Nested(DifferenceSchema), required=True)
    stopped_early = fields.Boolean(required=True)
    error = fields.String(required=True, allow_none=True)
