"""A game as the player sees it, for a front end and for the terminal."""

import math
from collections.abc import Iterator
from dataclasses import asdict

from upcard import JsonObject
from upcard.fields import counted
from upcard_grid21.engine import close_grid, missed_hands
from upcard_grid21.hands import CELLS, SIDE
from upcard_grid21.rules import Rules
from upcard_grid21.state import State

_MISSED_IN_TERMINAL = 4


def view(rules: Rules, state: State, now_ms: int) -> JsonObject:
    if state.has_run_out(now_ms):
        state = close_grid(rules, state, now_ms)
    paused = state.phase == "paused"
    return {
        "phase": state.phase,
        "grid": None if paused else list(state.grid),
        "level": state.level,
        "grid_number": state.grid_number,
        "grid_ms": rules.grid_ms(state.level),
        "remaining_ms": state.remaining_ms(now_ms),
        "paused": paused,
        "found": [] if paused else list(map(list, state.found)),
        "hands_found": len(state.found),
        "hands_total": state.hands_total,
        "missed": missed_hands(rules, state) if state.phase in ("ended", "over") else None,
        "level_points": state.level_points,
        "level_result": asdict(state.level_result) if state.level_result else None,
        "levels_cleared": state.levels_cleared,
        "score": state.score,
        "pays": rules.pays(state.levels_cleared),
        "points_to_clear": rules.points_to_clear,
        "adjacency": rules.adjacency,
        "min_cards": rules.min_cards,
        "max_cards": rules.max_cards,
    }


def describe(view: JsonObject) -> str:
    return "\n".join(f"  {line}".rstrip() for line in _lines(view))


def _lines(view: JsonObject) -> Iterator[str]:
    seconds = math.ceil(view["remaining_ms"] / 1000)
    clock = {"playing": f"{seconds} s left", "paused": f"paused with {seconds} s left"}
    status = clock.get(view["phase"], "game over" if view["phase"] == "over" else "grid ended")
    yield f"Level {view['level']}, grid {view['grid_number']}: {status}"
    if view["grid"]:
        for first in CELLS[::SIDE]:
            yield "   ".join(f"{cell:2}:{view['grid'][cell]}" for cell in CELLS[first:][:SIDE])
    yield (
        f"Hands {view['hands_found']} of {view['hands_total']}, "
        f"points {view['level_points']} of {view['points_to_clear']}, score {view['score']}"
    )
    if view["phase"] == "playing" and not view["score"]:
        yield "Name touching cells that total 21, in picking order, like this: claim 0 1 5"
    if missed := view["missed"]:
        listed = [" ".join(map(str, hand)) for hand in missed[:_MISSED_IN_TERMINAL]]
        more = f" and {len(missed) - len(listed)} more" if len(missed) > len(listed) else ""
        yield f"Missed: {', '.join(listed)}{more}"
    if result := view["level_result"]:
        yield _level_line(result)


def _level_line(result: JsonObject) -> str:
    if not result["cleared"]:
        return f"Level {result['level']} not cleared."
    working = f"({result['points_over']} over + {result['seconds_left']} s) x {result['level']}"
    return f"Level {result['level']} cleared. Bonus: {working} = {result['bonus']}"


def describe_rules(rules: Rules) -> dict[str, str]:
    neighbour = "the one before it" if rules.adjacency == "chain" else "any card picked so far"
    prizes = ", ".join(f"{prize.pays}x at level {prize.levels}" for prize in rules.prizes)
    return {
        "adjacency": f"Each card must touch {neighbour}.",
        "min_cards": f"A hand has at least {rules.min_cards} cards.",
        "max_cards": f"A hand has at most {rules.max_cards} cards.",
        "levels": f"The game ends after level {rules.levels}.",
        "grids_per_level": f"A level ends after grid {rules.grids_per_level}.",
        "points_to_clear": f"Clearing a level takes {counted(rules.points_to_clear, 'point')}.",
        "first_level_seconds": f"A grid lasts {rules.first_level_seconds} s at level 1.",
        "seconds_less_per_level": f"Each later level takes {rules.seconds_less_per_level} s off.",
        "pause": "A pause stops the clock and hides the cards." if rules.pause else "No pause.",
        "prizes": f"The highest level cleared pays: {prizes}." if prizes else "No prizes.",
    }
