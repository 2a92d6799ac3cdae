"""`upcard sim`: simulates a table, on this machine's cores or on a platform's workers."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from upcard.errors import BadInput
from upcard.moves import JsonObject
from upcard.simulation.orders import Request, read_request
from upcard_cli import options
from upcard_cli.lab import arguments, failure, files

MAX_WORKERS = 256


def sim(
    table: arguments.TableArgument,
    rounds: Annotated[
        str | None,
        typer.Option(metavar="N", help="Such as 1e9 or 1_000_000.", show_default="suits the game"),
    ] = None,
    strategy: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="A name or a CSV chart.", show_default="the game's"),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="Fixes every digit of the result.", show_default="random"),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_WORKERS, help="Local processes.", show_default="one a core"),
    ] = None,
    set_rules: arguments.SetOption = None,
    sweep: Annotated[
        list[str] | None,
        typer.Option(metavar="RULE=A,B", help="Compare values of a rule, or of `strategy`."),
    ] = None,
    report: arguments.ReportOption = None,
    url: Annotated[
        str | None, typer.Option(help="Run on the platform whose sim or game service this is.")
    ] = None,
    detach: Annotated[
        bool, typer.Option("--detach", help="Queue the job on the platform, and print its id.")
    ] = False,
    as_json: options.JsonOption = False,
    config: options.ConfigOption = None,
    data_dir: options.DataDirOption = None,
) -> None:
    """Simulate a table: on a platform's workers given a URL, else on this machine's cores."""
    from upcard_cli.lab import display

    if detach and report:
        raise BadInput("--report needs the result. With --detach, use `upcard jobs show --report`.")
    files.check_reports(report or ())
    request = Request(
        rules=arguments.rules(set_rules),
        strategy=arguments.strategy(strategy),
        rounds=None if rounds is None else arguments.rounds(rounds),
        seed=seed,
        sweep=arguments.sweep(sweep),
    )
    if url or detach or os.environ.get("UPCARD_URL"):
        if workers:
            typer.echo("Warning: --workers is ignored, as the platform has its own.", err=True)
        answer = _on_platform({"table": table, **asdict(request)}, data_dir, url, detach)
    else:
        answer = _on_cores(table, request, config, workers)
    try:
        files.write_reports(report or (), answer)
    finally:
        # Neither a full disk nor a closed pipe may cost the other copy of a long run's result.
        if as_json:
            display.show_json(answer)
        elif detach:
            typer.echo(answer["id"])
        else:
            display.show_result(answer)


def _on_cores(
    table_id: str, request: Request, config: Path | None, workers: int | None
) -> JsonObject:
    from upcard.machine import usable_cores
    from upcard_cli.lab import cores, display

    table = options.config(config).table(table_id.lower())
    with failure.on_plugin_fault():
        orders = read_request(table, request)
        with display.progress_bar() as on_progress:
            return cores.run(table.game, orders, workers or usable_cores(), on_progress)


def _on_platform(
    request: JsonObject, data_dir: Path | None, url: str | None, detach: bool
) -> JsonObject:
    """The job if detached, else its result."""
    from upcard_cli.lab import display
    from upcard_cli.lab.simulations import Simulations

    simulations = Simulations(data_dir, url)
    job = simulations.submit(request)
    if detach:
        return job
    try:
        with display.progress_bar() as on_progress:
            job = simulations.follow(job, on_progress)
    except KeyboardInterrupt:
        typer.echo(f"Job {job['id']} is {simulations.cancel(job['id'])['status']}.", err=True)
        raise
    return failure.result_of(job)
