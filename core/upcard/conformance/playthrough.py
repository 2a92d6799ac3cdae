"""Seeded random play as text. Committed beside a game, it shows any change of rules as a diff."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from textwrap import indent

from upcard.conformance.breach import at
from upcard.conformance.play import FIRST_NOW_MS, Moment, RandomPlayer
from upcard.conformance.probe import Probe, as_json
from upcard.tables import Table

PLAYTHROUGH_STEPS = 25


def playthrough(table: Table, seed: int = 0, steps: int = PLAYTHROUGH_STEPS) -> str:
    game = table.game
    probe = Probe(game, table.typed_rules, Counter())
    moments = islice(RandomPlayer(probe, table, seed, leader=None).moments(), steps)
    title = f"{game.id} version {game.version}, table {table.id}, seed {seed}"
    with at(title):
        return "\n\n".join([title, *("\n".join(_lines(probe, each)) for each in moments)]) + "\n"


def _lines(probe: Probe, moment: Moment) -> Iterator[str]:
    step, seconds = moment.step, (moment.now_ms - FIRST_NOW_MS) / 1000
    args = f" {json.dumps(moment.move.args)}" if moment.move.args else ""
    yield f"{moment.place}{args} at {seconds:.3f} s, {moment.staked} staked"
    if moment.step_number == 0 and len(probe.call("spots")) > 1:
        yield f"  bets {json.dumps(moment.bets)}"
    for event in as_json(step.events, "schemas", "an event"):
        yield f"  event {json.dumps(event)}"
    yield indent(probe.game.describe(probe.view(step.state, moment.now_ms)), "  | ")
    if step.result is None:
        yield f"  offers {json.dumps(probe.call('offers', step.state, moment.now_ms))}"
    else:
        yield f"  pays {step.result.payout}, rake {step.result.rake}"
