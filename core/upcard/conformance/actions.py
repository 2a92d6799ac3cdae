"""Tries every way out of an open state: each action, listed or not, and `finish`."""

from contextlib import suppress
from typing import Any

from upcard.conformance.breach import Breach, at, brief
from upcard.conformance.play import Moment, play_listed, sample_move
from upcard.conformance.probe import Probe
from upcard.conformance.steps import check_money
from upcard.conformance.tape import seeded
from upcard.contract import Turn
from upcard.errors import IllegalMove
from upcard.moves import Move
from upcard.referee import QUIT

_ONE_CHECK = "Do not override offers: let cost alone say what is legal, and at what price."


def answer(probe: Probe, state: Any, action: str, now_ms: int) -> Any:
    """What `cost` says of an action: its price, or the text of its refusal."""
    try:
        return probe.call("cost", state, action, now_ms)
    except IllegalMove as refusal:
        return f"refused ({refusal.reason}: {refusal.detail})"


def check_actions(probe: Probe, moment: Moment, now_ms: int) -> None:
    state = moment.step.state
    offers = probe.call("offers", state, now_ms)
    for action in {**probe.game.actions, **offers}:
        probe.checked["actions"] += 1
        with at(f"then {action}"):
            cost = answer(probe, state, action, now_ms)
            if action in offers:
                _check_listed(probe, moment, action, offers[action], cost, now_ms)
            elif not isinstance(cost, str):
                raise Breach("actions", f"{action} is not listed, but cost allows it", _ONE_CHECK)
    if moment.move.args and moment.move.action in offers:
        # A player will send arguments that have gone stale. They may be refused, but not crash.
        with at(f"then {moment.move.action} again"), suppress(IllegalMove):
            probe.step(state, moment.move, moment.bets, Turn(now_ms, seeded(moment.seed)))


def check_finish(probe: Probe, moment: Moment, now_ms: int) -> None:
    with at("then finish"):
        turn = Turn(now_ms, seeded(f"{moment.seed}:finish"))
        step = probe.step(moment.step.state, Move(QUIT), moment.bets, turn)
        check_money(probe, moment.bets, moment.staked, step.result)


def _check_listed(
    probe: Probe, moment: Moment, action: str, listed: Any, cost: Any, now_ms: int
) -> None:
    if cost != listed:
        problem = f"{action} is listed at {brief(listed)}, but cost gives {cost}"
        raise Breach("actions", problem, _ONE_CHECK)
    if type(cost) is not int or cost < 0:
        fix = "Return a whole number from zero up, or raise IllegalMove."
        raise Breach("money", f"the cost of {action} is {brief(cost)}", fix)
    state, chance = moment.step.state, seeded(f"{moment.seed}:{action}")
    if move := sample_move(probe, state, action, chance):
        step = play_listed(probe, state, move, Turn(now_ms, chance))
        check_money(probe, moment.bets, moment.staked + cost, step.result)
