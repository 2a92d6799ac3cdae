"""Runs every check on each of a game's tables, and stops at the first breach."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from upcard.conformance import actions, hidden, steps
from upcard.conformance.best_play import check_best_play
from upcard.conformance.breach import Breach, at
from upcard.conformance.play import Moment, RandomPlayer, wait_ms
from upcard.conformance.probe import Probe, crashes_as
from upcard.conformance.simulators import check_simulators, load_strategy
from upcard.conformance.tape import seeded
from upcard.conformance.upgrades import check_upgrades
from upcard.contract import AnyGame
from upcard.discovery import checked_tables, discover
from upcard.errors import BadInput
from upcard.fields import unknown_name
from upcard.referee import HOST_ACTIONS
from upcard.tables import DEFAULT_TIMEOUT_SECONDS, Table

DEFAULT_STEPS = 500
_DECLARATIONS = ("id", "version", "state_type", "view_schema", "event_schema", "tables")


@dataclass(frozen=True)
class Report:
    """What a game that passed was put through."""

    tables: list[str]
    checked: Counter[str] = field(default_factory=Counter)
    """How many cases each of `CHECKS` had. With none, the check does not apply."""
    played: Counter[str] = field(default_factory=Counter)
    """How often each action was played."""


def installed_game(game_id: str) -> AnyGame:
    plugins = discover()
    if game_id in plugins.faults:
        raise BadInput(f"{game_id} failed to load: {plugins.faults[game_id]}")
    if game_id not in plugins.games:
        problem = unknown_name("game", game_id, plugins.games)
        raise BadInput(f"{problem}. A game is found once its package is installed")
    return plugins.games[game_id]


def conformance_test(game: str | AnyGame, **options: Any) -> Callable[[], None]:
    """A test function for pytest. `game` and `options` are those of `check_game`."""

    def test_conformance() -> None:
        check_game(game, **options)

    return test_conformance


def check_game(
    game: str | AnyGame,
    *,
    seed: int = 0,
    steps: int = DEFAULT_STEPS,
    tables: Iterable[Table] | None = None,
) -> Report:
    """Plays `steps` at each table: the game's own, unless others are given. Raises `Breach`."""
    if isinstance(game, str):
        game = installed_game(game)
    with at(f"{getattr(game, 'id', type(game).__name__)}, seed {seed}"):
        own_tables = _check_declarations(game)
        chosen = own_tables if tables is None else list(tables)
        report = Report([table.id for table in chosen], Counter(["declarations"]))
        for table in chosen:
            with at(f"table {table.id}"):
                _check_table(
                    Probe(game, table.typed_rules, report.checked), table, seed, steps, report
                )
        check_upgrades(Probe(game, own_tables[0].typed_rules, report.checked))
    return report


def _check_declarations(game: AnyGame) -> list[Table]:
    def breach(problem: str) -> Breach:
        return Breach("declarations", problem, "Correct the attributes of the Game subclass.")

    if missing := [name for name in _DECLARATIONS if not getattr(game, name, None)]:
        raise breach(f"it does not declare {', '.join(missing)}")
    if not hasattr(game, "actions"):
        raise breach("it does not declare actions")
    if reserved := HOST_ACTIONS.intersection(game.actions):
        raise breach(f"the host reserves the action names {', '.join(sorted(reserved))}")
    if game.script is not None and not game.script.is_file():
        raise breach(f"its script {game.script} does not exist")
    with crashes_as("declarations", "loading its tables"):
        return checked_tables(game)


def _check_table(probe: Probe, table: Table, seed: int, step_count: int, report: Report) -> None:
    name = probe.game.default_strategy or probe.game.best_strategy
    leader = load_strategy(probe, name) if name else None
    for moment in islice(RandomPlayer(probe, table, seed, leader).moments(), step_count):
        report.played[moment.move.action] += 1
        with at(moment.place):
            _check_step(probe, moment)
    check_simulators(probe, f"{seed}:{table.id}", step_count)
    if not table.is_free:
        check_best_play(probe, f"{seed}:{table.id}", step_count)


def _check_step(probe: Probe, moment: Moment) -> None:
    step = moment.step
    steps.check_storage(probe, step.state)
    steps.check_repeatable(probe, moment)
    steps.check_money(probe, moment.bets, moment.staked, step.result)
    steps.check_events(probe, step)
    steps.check_view(probe, step.state, moment.now_ms)
    hidden.check_hidden_in_view(probe, moment, moment.now_ms)
    hidden.check_hidden_in_events(probe, moment)
    if step.result is None:
        _check_while_open(probe, moment)


def _check_while_open(probe: Probe, moment: Moment) -> None:
    """With a clock, what is shown and allowed changes between steps."""
    waited_ms = wait_ms(seeded(f"{moment.seed}:wait"))
    now_ms = moment.now_ms + waited_ms
    with at(f"{waited_ms} ms later"):
        steps.check_view(probe, moment.step.state, now_ms)
        hidden.check_hidden_in_view(probe, moment, now_ms)
        actions.check_actions(probe, moment, now_ms)
        actions.check_finish(probe, moment, now_ms)
    with at("a day later"):
        actions.check_finish(probe, moment, moment.now_ms + 1000 * DEFAULT_TIMEOUT_SECONDS)
