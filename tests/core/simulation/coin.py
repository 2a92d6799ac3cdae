"""A game small enough that its return is plain to see: a biased coin at even money."""

import itertools
import os
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from marshmallow import Schema

from upcard import BadStrategy, Exact, Game, IllegalMove, Move, Result, Step, lab
from upcard.config import Config
from upcard.discovery import Plugins
from upcard.fields import Choice, Flag, RulesSchema, Whole
from upcard.simulation.report import to_json
from upcard.tables import default_tables

DEADLINE_MS = 1_000
ROUNDS_BEFORE_THE_GATE = 500
_rounds_started = itertools.count()


@dataclass(frozen=True)
class Rules:
    chance: int
    lasting: bool
    solved: bool
    fault: str


class CoinRulesSchema(RulesSchema):
    chance = Whole(0, 100, load_default=45)
    lasting = Flag(load_default=False)
    solved = Flag(load_default=False)
    fault = Choice("none", "raise", "overpay", "crash", load_default="none")


@dataclass(frozen=True)
class State:
    stake: int
    streak: int


class Coin(Game):
    id = "coin"
    version = "1"
    rules_type = Rules
    state_type = State
    rules_schema = CoinRulesSchema
    view_schema = event_schema = Schema
    actions = dict.fromkeys(("flip", "double", "dither"))
    tables = {  # noqa: RUF012
        "coin": {"title": "Coin", "stakes": {"CHIP": {"min": 1, "max": 100}}},
        "free-coin": {"title": "Free Coin", "stakes": {"CHIP": {"min": 0, "max": 0}}},
    }
    default_strategy = best_strategy = "flip"
    advertised_strategies = ("double",)

    def start(self, rules, stake, carry, turn):
        _wait_at_the_gate()
        return Step(State(stake, carry or 0))

    def cost(self, rules, state, action, now_ms):
        if action not in self.actions:
            raise IllegalMove("unknown_action")
        return state.stake if action == "double" else 0

    def act(self, rules, state, move, turn):
        if move.action == "dither":
            return Step(state)
        if rules.fault == "raise":
            raise ZeroDivisionError("the coin landed on its edge")
        if rules.fault == "crash":
            os.kill(os.getpid(), signal.SIGKILL)
        won = turn.stream.below(100) < rules.chance
        times = 99 if rules.fault == "overpay" else 4 if move.action == "double" else 2
        result = Result(
            payout=won * times * state.stake,
            score=turn.stream.below(500),
            marks={"heads": int(won), "streak": state.streak, "took_ms": turn.now_ms},
            carry=state.streak + 1 if rules.lasting else None,
        )
        return Step(state, result=result)

    def finish(self, rules, state, turn):
        return Step(state, result=Result(0, marks={"took_ms": turn.now_ms}))

    def view(self, rules, state, now_ms):
        return {}

    def max_payout(self, rules, stake):
        return 4 * stake

    def max_staked(self, rules, stake):
        return 2 * stake

    def deadline_ms(self, rules, state):
        return DEADLINE_MS

    def deck_lasts(self, rules):
        return rules.lasting

    def redraw_hidden(self, rules, state, stream):
        return state

    def strategy(self, rules, spec):
        """An action, and after a colon how long the player waits before it."""
        action, _, wait_ms = (spec.csv or spec.name).strip().partition(":")
        if action not in (*self.actions, "cheat"):
            raise BadStrategy(f"unknown strategy {action}; allowed: flip, double")
        return lambda view, offers: Move(action, wait_ms=int(wait_ms or 0))

    def chunk_rounds(self, rules, spec):
        return 256

    def exact(self, rules, spec):
        edge = (2 * rules.chance - 100) / 100
        return Exact(1 + edge * (2 if spec.name == "double" else 1)) if rules.solved else None


def _wait_at_the_gate():
    """While the folder `COIN_GATE` exists, a process stops in mid-chunk and leaves its id there."""
    if "COIN_GATE" in os.environ and next(_rounds_started) == ROUNDS_BEFORE_THE_GATE:
        gate = Path(os.environ["COIN_GATE"])
        if gate.exists():
            (gate / str(os.getpid())).touch()
        while gate.exists():
            time.sleep(0.02)


TABLES = default_tables(Coin())


def install(folder):
    """Makes `folder` an installed package that provides the game. Returns a PYTHONPATH."""
    record = folder / "coin-1.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: coin\nVersion: 1\n")
    (record / "entry_points.txt").write_text(f"[upcard.games]\ncoin = {__name__}:Coin\n")
    return os.pathsep.join([str(folder), str(Path(__file__).parents[3])])


def config_of(*tables):
    return Config({"CHIP": 2}, {table.id: table for table in tables}, Plugins())


def simulate(table="coin", workers=1, **request):
    chosen = TABLES[table] if isinstance(table, str) else table
    request = {"rounds": 5_000, "seed": 7, **request}
    return to_json(lab.simulate(chosen.id, config=config_of(chosen), workers=workers, **request))


def timeless(result):
    """All of a result that its seed decides."""
    kept = {name: value for name, value in result.items() if name != "seconds"}
    return kept | {"results": [timeless(each) for each in result.get("results", ())]}
