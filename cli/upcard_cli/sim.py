"""`upcard sim`: simulates a table, on this machine's cores or on a platform's workers."""

from typing import Annotated, Any

import typer

from upcard.errors import BadInput
from upcard_cli import options
from upcard_cli.lab import arguments, failure, files


def _counting(metavar: str, description: str) -> Any:
    return typer.Option(metavar=metavar, help=description, rich_help_panel="Counting")


def sim(
    table: arguments.TableArgument,
    rounds: arguments.RoundsOption = None,
    strategy: arguments.StrategyOption = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Fixes every digit of the result.", show_default="random"),
    ] = None,
    workers: arguments.WorkersOption = None,
    set_rules: arguments.SetOption = None,
    sweep: arguments.SweepOption = None,
    stake: arguments.StakeOption = None,
    bets: arguments.BetsOption = None,
    count: Annotated[
        str | None, _counting("NAME|TAGS", "A counting system, such as hi-lo, or its tags.")
    ] = None,
    spread: Annotated[
        str | None, _counting("TC:UNITS,...", "The bet from each true count up: 1:1,2:4,3:8.")
    ] = None,
    deviations: Annotated[
        str | None, _counting("NAME|FILE", "Plays that follow the count: illustrious-18, or a CSV.")
    ] = None,
    reshuffle_below: Annotated[
        int | None, _counting("TC", "Ask for a fresh deck at any lower true count.")
    ] = None,
    report: arguments.ReportOption = None,
    url: arguments.UrlOption = None,
    detach: Annotated[
        bool, typer.Option("--detach", help="Queue the job on the platform, and print its id.")
    ] = False,
    as_json: options.JsonOption = False,
    config: options.ConfigOption = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Simulate a table: on a platform's workers given a URL, else on this machine's cores."""
    from upcard import lab
    from upcard_cli.lab import display, runners

    if detach and report:
        raise BadInput("--report needs the result. With --detach, use `upcard jobs show --report`.")
    files.check_reports(report or ())
    swept = arguments.sweep(sweep)
    with failure.on_plugin_fault():
        result = lab.simulate(
            table,
            rules=arguments.rules(set_rules),
            strategy=strategy,
            rounds=None if rounds is None else arguments.rounds(rounds),
            seed=seed,
            sweep=swept or None,
            stake=stake,
            bets=bets,
            count=count,
            spread=spread,
            deviations=deviations,
            reshuffle_below=reshuffle_below,
            runner=(
                runners.detached(url, data_dir, as_json)
                if detach
                else runners.choose(config, workers, url, data_dir)
            ),
        )
    try:
        files.write_reports(report or (), result)
    finally:
        # Neither a full disk nor a closed pipe may cost the other copy of a long run's result.
        display.show(result, as_json)
    display.show_chart_files(swept, result)
