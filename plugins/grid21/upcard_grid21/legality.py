"""Which actions the rules allow. None costs anything."""

from upcard import IllegalMove
from upcard_grid21.rules import Rules
from upcard_grid21.state import State


def check_action(rules: Rules, state: State, action: str, now_ms: int) -> None:
    if state.phase == "over":
        raise IllegalMove("round_over", "The game is over.")
    if action == "resume" and state.phase != "paused":
        raise IllegalMove("not_paused", "The game is not paused.")
    if action == "pause" and not rules.pause:
        raise IllegalMove("pause_not_allowed", "This table has no pause.")
    if action in ("claim", "pause", "end") and state.phase == "ended":
        raise IllegalMove("grid_ended", "This grid has ended.")
    if action in ("claim", "pause") and state.phase == "paused":
        raise IllegalMove("paused", "The game is paused.")
    if action == "claim" and state.has_run_out(now_ms):
        raise IllegalMove("time_up", "Time is up.")
    # A pause gets no grace: each resume would start the grace afresh, for ever.
    if action == "pause" and state.remaining_ms(now_ms) == 0:
        raise IllegalMove("time_up", "Time is up.")
