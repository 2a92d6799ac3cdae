"""Seeded random play as text. Committed beside a game, it shows any change of rules as a diff."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from textwrap import indent

from upcard.conformance.breach import at
from upcard.conformance.checked_game import CheckedGame, as_json
from upcard.conformance.play import FIRST_NOW_MS, PlayedStep, RandomPlayer
from upcard.tables import Table

PLAYTHROUGH_STEPS = 25


def playthrough(table: Table, seed: int = 0, steps: int = PLAYTHROUGH_STEPS) -> str:
    game = table.game
    checked = CheckedGame(game, table.typed_rules, Counter())
    played = islice(RandomPlayer(checked, table, seed, strategy=None).steps(), steps)
    title = f"{game.id} version {game.version}, table {table.id}, seed {seed}"
    with at(title):
        return "\n\n".join([title, *("\n".join(_lines(checked, each)) for each in played)]) + "\n"


def _lines(checked: CheckedGame, played: PlayedStep) -> Iterator[str]:
    step, seconds = played.step, (played.now_ms - FIRST_NOW_MS) / 1000
    args = f" {json.dumps(played.move.args)}" if played.move.args else ""
    yield f"{played.place}{args} at {seconds:.3f} s, {played.staked} staked"
    if played.step_number == 0 and len(checked.call("spots")) > 1:
        yield f"  bets {json.dumps(played.bets)}"
    for event in as_json(step.events, "schemas", "an event"):
        yield f"  event {json.dumps(event)}"
    yield indent(checked.game.describe(checked.view(step.state, played.now_ms)), "  | ")
    if step.result is None:
        yield f"  offers {json.dumps(checked.call('offers', step.state, played.now_ms))}"
    else:
        yield f"  pays {step.result.payout}, rake {step.result.rake}"
