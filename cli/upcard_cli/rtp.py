"""`upcard rtp`: a table's exact return."""

import time
from pathlib import Path
from typing import Annotated

import typer

from upcard.analysis import Chart, Exact, StrategySpec
from upcard.errors import BadInput
from upcard.moves import JsonObject
from upcard.simulation.faults import blamed
from upcard.simulation.orders import Request, describe_variant, read_request
from upcard.tables import Table
from upcard_cli import options
from upcard_cli.lab import arguments, failure, files


def rtp(
    table: arguments.TableArgument,
    strategy: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="A name or a CSV chart.", show_default="best play"),
    ] = None,
    set_rules: arguments.SetOption = None,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the strategy's chart as CSV.")
    ] = None,
    as_json: options.JsonOption = False,
    config: options.ConfigOption = None,
) -> None:
    """Compute a table's exact return."""
    from importlib.metadata import version

    if chart:
        files.check_writable(chart)
    chosen = options.config(config).table(table.lower()).with_rules(arguments.rules(set_rules))
    with failure.on_plugin_fault(), blamed(chosen.game):
        started = time.perf_counter()
        given = arguments.strategy(strategy) or chosen.game.best_strategy
        spec = read_request(chosen, Request(strategy=given))[0].strategy
        exact = _exact(chosen, spec)
        seconds = time.perf_counter() - started
        if chart:
            files.write_chart(chart, _chart(chosen, spec))
    found = {
        "table": chosen.id,
        "title": chosen.title,
        "game": chosen.game.id,
        "game_version": chosen.game.version,
        "version": version("upcard"),
        "rules": chosen.rules,
        "strategy": spec.name,
        "rtp": exact.rtp,
        "std_dev": exact.std_dev,
        "note": exact.note,
        "seconds": round(seconds, 6),
    }
    _show(found, as_json)


def _exact(table: Table, spec: StrategySpec) -> Exact:
    instead = f"Try `upcard sim {table.id}`."
    if table.is_free:
        raise BadInput(f"{table.id} takes no stake, so it has no return. {instead}")
    if exact := table.game.exact(table.typed_rules, spec):
        return exact
    raise BadInput(f"{table.game.id} has no exact analysis of the strategy {spec.name}. {instead}")


def _chart(table: Table, spec: StrategySpec) -> Chart:
    if chart := table.game.chart(table.typed_rules, spec):
        return chart
    raise BadInput(f"--chart: {table.game.id} has no chart of the strategy {spec.name}")


def _show(found: JsonObject, as_json: bool) -> None:
    from upcard.simulation.report.figures import Figure, number, percent
    from upcard_cli.lab import display

    if as_json:
        display.show_json(found)
        return
    figures = [
        Figure("Exact RTP", percent(found["rtp"], 6), "per opening stake"),
        Figure("House edge", percent(1 - found["rtp"], 6)),
        Figure("Standard deviation", number(found["std_dev"], 5), "opening stakes"),
        Figure("Strategy", found["strategy"]),
    ]
    display.show_figures(f"{found['title']} ({found['table']})", figures)
    display.show_notes(filter(None, [f"Rules: {describe_variant(found['rules'])}", found["note"]]))
