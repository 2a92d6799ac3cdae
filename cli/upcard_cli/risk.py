"""`upcard risk`: how long a bankroll lasts, and what the house must hold."""

from typing import Annotated

import typer

from upcard_cli import options
from upcard_cli.lab import arguments, failure, files


def risk(
    table: arguments.TableArgument,
    bankroll: Annotated[
        float, typer.Option(metavar="STAKES", help="The player's, in opening stakes.")
    ] = 100,
    rounds: Annotated[str, typer.Option(metavar="N", help="How long play goes on.")] = "1000",
    strategy: arguments.StrategyOption = None,
    set_rules: arguments.SetOption = None,
    stake: arguments.StakeOption = None,
    bets: arguments.BetsOption = None,
    report: arguments.ReportOption = None,
    workers: arguments.WorkersOption = None,
    url: arguments.UrlOption = None,
    as_json: options.JsonOption = False,
    config: options.ConfigOption = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Find a flat bettor's chance of ruin, and what the house must hold."""
    from upcard import lab
    from upcard_cli.lab import display, runners

    files.check_reports(report or ())
    tables = options.config(config)
    with failure.on_plugin_fault():
        result = lab.risk(
            table,
            bankroll=bankroll,
            rounds=arguments.rounds(rounds),
            rules=arguments.rules(set_rules),
            strategy=strategy,
            stake=stake,
            bets=bets,
            config=tables,
            runner=runners.choose(tables, workers, url, data_dir),
        )
    files.write_reports(report or (), result)
    display.show(result, as_json)
