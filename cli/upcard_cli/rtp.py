"""`upcard rtp`: a table's exact return."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from upcard.errors import BadInput
from upcard_cli import options
from upcard_cli.lab import arguments, failure, files


def rtp(
    table: arguments.TableArgument,
    strategy: arguments.StrategyOption = None,
    set_rules: arguments.SetOption = None,
    stake: arguments.StakeOption = None,
    sweep: arguments.SweepOption = None,
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the strategy's chart as CSV.")
    ] = None,
    report: arguments.ReportOption = None,
    rounds: arguments.RoundsOption = None,
    seed: Annotated[int, typer.Option(metavar="N", help="For a sheet's simulated figures.")] = 0,
    workers: arguments.WorkersOption = None,
    url: arguments.UrlOption = None,
    as_json: options.JsonOption = False,
    config: options.ConfigOption = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Compute a table's exact return, by default under best play. --report writes a maths sheet."""
    from upcard import lab
    from upcard_cli.lab import display, runners

    if chart and sweep:
        raise BadInput("--chart writes one strategy's chart, so it cannot go with --sweep")
    if chart:
        files.check_writable(chart)
    files.check_reports(report or ())
    swept = arguments.sweep(sweep)
    tables = options.config(config)
    with failure.on_plugin_fault():
        result = lab.rtp(
            table,
            rules=arguments.rules(set_rules),
            strategy=strategy,
            stake=stake,
            sweep=swept or None,
            chart=bool(chart),
            sheet=bool(report),
            rounds=None if rounds is None else arguments.rounds(rounds),
            seed=seed,
            config=tables,
            workers=workers,
            runner=runners.choose(tables, workers, url, data_dir),
        )
    if chart and isinstance(result, lab.Rtp):
        if result.chart is None:
            raise BadInput(f"--chart: {result.game} has no chart of the strategy {result.strategy}")
        files.write_chart(chart, result.chart)
    files.write_reports(report or (), result)
    if isinstance(result, lab.Rtp) and result.method == "exact" and not as_json:
        # The sheet is for the file. So is the chart that came with it, and that chart's note.
        result = replace(result, sheet=None, chart=result.chart if chart or strategy else None)
    display.show(result, as_json)
    display.show_chart_files(swept, result)
