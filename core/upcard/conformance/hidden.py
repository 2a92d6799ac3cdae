"""Looks for leaks, by playing twins of a round that differ only in what the player cannot see."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from upcard.conformance.actions import answer
from upcard.conformance.breach import Breach, difference
from upcard.conformance.play import Moment
from upcard.conformance.probe import Probe, as_json
from upcard.conformance.tape import Tape, seeded
from upcard.contract import Step, Turn
from upcard.errors import IllegalMove
from upcard.moves import JsonObject
from upcard.referee import START

_DRAWS_CHANGED = 4
_REDRAWS = 30


def check_hidden_in_view(probe: Probe, moment: Moment, now_ms: int) -> None:
    state = moment.step.state
    twin = probe.call("redraw_hidden", state, seeded(f"{moment.seed}:{now_ms}"))
    if twin == state:
        return
    probe.checked["hidden"] += 1
    is_open = moment.step.result is None
    seen, twin_seen = (_seen(probe, each, now_ms, is_open) for each in (state, twin))
    for name in seen:
        if seen[name] != twin_seen[name]:
            problem = f"with other hidden cards, {difference(seen[name], twin_seen[name], name)}"
            fix = "Leave hidden cards out of it. If this is public, redraw_hidden must keep it."
            raise Breach("hidden", problem, fix)


def check_hidden_in_events(probe: Probe, moment: Moment) -> None:
    """Steps that leave different states behind the same view must tell the same events."""
    step, shown = moment.step, _shown(probe, moment.step, moment.now_ms)
    for twin, drew_differently in _twin_steps(probe, moment):
        if twin.state == step.state or _shown(probe, twin, moment.now_ms) != shown:
            continue
        probe.checked["hidden"] += 1
        told, twin_told = (as_json(each.events, "schemas", "an event") for each in (step, twin))
        if told != twin_told:
            problem = f"with other hidden cards, {difference(told, twin_told, 'events')}"
            fix = "Leave hidden cards out of events. If this is public, show it in the view too."
            raise Breach("hidden", problem, fix)
        if drew_differently and step.result is None:
            _require_redraw(probe, moment)


def _seen(probe: Probe, state: Any, now_ms: int, is_open: bool) -> JsonObject:
    actions = probe.game.actions if is_open else ()
    costs = {action: answer(probe, state, action, now_ms) for action in actions}
    return {"view": probe.view(state, now_ms), "cost": costs}


def _shown(probe: Probe, step: Step[Any], now_ms: int) -> object:
    result = step.result
    return probe.view(step.state, now_ms), result and (result.payout, result.rake, result.score)


def _twin_steps(probe: Probe, moment: Moment) -> Iterator[tuple[Step[Any], bool]]:
    """The step again: with other cards hidden before it, and with single draws in it changed."""
    chance = seeded(f"{moment.seed}:twins")
    twins: list[tuple[Any, int | None]] = []
    if moment.move.action != START:
        twins.append((probe.call("redraw_hidden", moment.before, chance), None))
    places = list(range(len(moment.draws)))
    while places and len(twins) < _DRAWS_CHANGED:
        twins.append((moment.before, places.pop(chance.below(len(places)))))
    for before, changed in twins:
        tape = Tape(f"{moment.seed}:{changed}", moment.draws, changed)
        # Arguments can fit one set of hidden cards and not another, as a guess does.
        with suppress(IllegalMove):
            step = probe.step(before, moment.move, moment.bets, Turn(moment.now_ms, tape))
            yield step, changed is not None


def _require_redraw(probe: Probe, moment: Moment) -> None:
    """A `redraw_hidden` that does nothing would blind the check on views."""
    state, chance = moment.step.state, seeded(f"{moment.seed}:redraws")
    if all(probe.call("redraw_hidden", state, chance) == state for _ in range(_REDRAWS)):
        problem = "this step drew something that the view hides, but redraw_hidden changes nothing"
        raise Breach("hidden", problem, "Make redraw_hidden deal every hidden card again.")
