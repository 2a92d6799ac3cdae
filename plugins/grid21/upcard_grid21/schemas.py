"""The shapes of a claim, the view and the events. A hand is its cells, in picking order."""

from typing import Any

from marshmallow import Schema, fields, validate

from upcard.fields import CardField, Choice

_PHASES = ("playing", "paused", "ended", "over")
_EVENTS = {
    "grid_dealt": "level grid_number grid",
    "hand_claimed": "cells points",
    "paused": "",
    "resumed": "",
    "grid_ended": "level grid_number grid missed",
    "level_ended": "result",
    "game_over": "levels_cleared score payout",
}
_LONGEST_CLAIM = 64


def _says(description: str, **options: Any) -> dict[str, Any]:
    return {"metadata": {"description": description}, **options}


def _number(description: str) -> fields.Integer:
    return fields.Integer(**_says(description, required=True))


def _hands(description: str, **options: Any) -> fields.List[Any]:
    return fields.List(fields.List(fields.Integer()), **_says(description, **options))


class Grid21ClaimSchema(Schema):
    # Only the shape is checked here, so that a wrong hand is refused with the game's own reason.
    cells = fields.List(
        fields.Integer(strict=True),
        required=True,
        validate=validate.Length(max=_LONGEST_CLAIM),
        metadata={"description": "Cells from 0 to 15, row by row, in picking order"},
    )


class Grid21LevelResultSchema(Schema):
    level = _number("The level that ended")
    cleared = fields.Boolean(required=True)
    points = _number("Made on the level's grids")
    points_over = _number("Points above those needed to clear it")
    seconds_left = _number("Whole seconds left on its last grid")
    bonus = _number("(points_over + seconds_left) times level if cleared, otherwise 0")


class Grid21ViewSchema(Schema):
    phase = Choice(*_PHASES, **_says("`ended` is between grids; `over` is final", required=True))
    grid = fields.List(
        CardField(),
        **_says("16 cards, row by row; null in a pause", required=True, allow_none=True),
    )
    level = _number("From 1")
    grid_number = _number("Within the level, from 1")
    grid_ms = _number("The time that this grid began with")
    remaining_ms = _number("Runs down only while `phase` is `playing`")
    paused = fields.Boolean(required=True)
    found = _hands("Claimed on this grid, oldest first; empty in a pause", required=True)
    hands_found = _number("How many hands were claimed on this grid")
    hands_total = _number("How many hands this grid holds")
    missed = _hands("Longest first; null until the grid has ended", required=True, allow_none=True)
    level_points = _number("Made on this level so far")
    level_result = fields.Nested(
        Grid21LevelResultSchema,
        **_says("Null until the level's last grid has ended", required=True, allow_none=True),
    )
    levels_cleared = _number("So far")
    score = _number("All points and bonuses so far, this level's included")
    pays = _number("The multiple of the stake won so far")
    points_to_clear = _number("The round's rule")
    adjacency = Choice("chain", "cluster", **_says("The round's rule", required=True))
    min_cards = _number("The round's rule")
    max_cards = _number("The round's rule")


class Grid21EventSchema(Schema):
    fields_by_type = _EVENTS

    type = Choice(*_EVENTS, required=True)
    level = fields.Integer(**_says("grid_dealt, grid_ended"))
    grid_number = fields.Integer(**_says("grid_dealt, grid_ended"))
    grid = fields.List(CardField(), **_says("grid_dealt, grid_ended"))
    cells = fields.List(fields.Integer(), **_says("hand_claimed"))
    points = fields.Integer(**_says("hand_claimed"))
    missed = _hands("grid_ended; after an early `next`, the view no longer holds them")
    result = fields.Nested(Grid21LevelResultSchema, **_says("level_ended"))
    levels_cleared = fields.Integer(**_says("game_over"))
    score = fields.Integer(**_says("game_over"))
    payout = fields.Integer(**_says("game_over"))
