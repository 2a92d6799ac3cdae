"""The sim service's requests and replies."""

from typing import Any

from marshmallow import Schema, fields

from upcard.fields import Choice, Text, Whole
from upcard.simulation.orders import (
    MAX_CSV_CHARACTERS,
    MAX_NAME_CHARACTERS,
    MAX_ROUNDS,
    MAX_SEED,
    MAX_VARIANTS,
)
from upcard.simulation.report import MEDIA_TYPES
from upcard_service.schemas import NumberedPageQuery
from upcard_sim.jobs import STATUSES

_NAME_OR_CHART = [
    {"type": "string", "maxLength": MAX_NAME_CHARACTERS, "nullable": True},
    {
        "type": "object",
        "properties": {"csv": {"type": "string", "maxLength": MAX_CSV_CHARACTERS}},
        "required": ["csv"],
        "additionalProperties": False,
    },
]


def _about(description: str, **more: object) -> dict[str, object]:
    return {"description": description, **more}


class _Rounds(Whole):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> int:
        # JSON readers take 1e9 for a fraction.
        is_whole = isinstance(value, float) and value.is_integer() and value <= MAX_ROUNDS
        return super()._deserialize(int(value) if is_whole else value, attr, data, **kwargs)


class SimulationRequestSchema(Schema):
    table = Text(1, 64, required=True, metadata={"example": "classic"})
    rules = fields.Dict(load_default=None, metadata=_about("Changes to the table's rules."))
    strategy = fields.Raw(
        load_default=None,
        metadata=_about("A name or a chart; by default, the game's.", anyOf=_NAME_OR_CHART),
    )
    rounds = _Rounds(
        1,
        MAX_ROUNDS,
        required=True,
        allow_none=True,
        metadata=_about("For each variant. Null picks a number that suits the game."),
    )
    seed = Whole(0, MAX_SEED, load_default=None, metadata=_about("By default, a random one."))
    sweep = fields.Dict(
        values=fields.List(fields.Raw(allow_none=True)),
        load_default=None,
        metadata=_about(
            f"Rules, or `strategy`, each with a list of values: up to {MAX_VARIANTS} combinations."
        ),
    )


class SimulationSummarySchema(Schema):
    id = fields.String(required=True)
    status = Choice(*STATUSES, required=True)
    table = fields.String(required=True)
    rules = fields.Dict(required=True, metadata=_about("The rules that the request changed."))
    strategy = fields.String(required=True, allow_none=True, metadata=_about("Null if swept."))
    sweep = fields.Dict(required=True)
    seed = fields.Integer(required=True)
    rounds = fields.Integer(required=True, metadata=_about("For each variant."))
    rounds_total = fields.Integer(required=True)
    rounds_done = fields.Integer(required=True, metadata=_about("Out of `rounds_total`."))
    rtp = fields.Float(required=True, allow_none=True, metadata=_about("That of `result`, if any."))
    error = fields.String(required=True, allow_none=True, metadata=_about("Why the job failed."))
    created_at = fields.DateTime(required=True)
    started_at = fields.DateTime(required=True, allow_none=True)
    finished_at = fields.DateTime(required=True, allow_none=True)


class SimulationSchema(SimulationSummarySchema):
    result = fields.Dict(
        required=True,
        allow_none=True,
        metadata=_about("Once done, the object that `upcard sim --json` prints."),
    )


class SimulationQuery(NumberedPageQuery):
    status = Choice(*STATUSES, load_default=None)


class ReportQuery(Schema):
    format = Choice(
        *MEDIA_TYPES, load_default=None, metadata=_about("By default as `Accept` asks, else HTML.")
    )
