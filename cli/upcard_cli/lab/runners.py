"""Where a command simulates: on a platform's workers given a URL, else on this machine's cores."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import NoReturn

import typer

from upcard.config import Config
from upcard.lab.runs import OnCores, Runner
from upcard.moves import JsonObject
from upcard.simulation.orders import Request
from upcard.simulation.results import Comparison, Result
from upcard_cli import options
from upcard_cli.lab import display, failure


def choose(
    config: Config | Path | None, workers: int | None, url: str | None, data_dir: Path | None
) -> Runner:
    def on_cores(table: str, request: Request) -> Result | Comparison:
        tables = config if isinstance(config, Config) else options.config(config)
        with display.progress_bar() as on_progress:
            return OnCores(tables, workers, on_progress)(table, request)

    def on_platform(table: str, request: Request) -> Result | Comparison:
        from upcard_cli.lab.simulations import Simulations

        if workers:
            typer.echo("Warning: --workers is ignored, as the platform has its own.", err=True)
        simulations = Simulations(data_dir, url)
        job = simulations.submit(_body(table, request))
        try:
            with display.progress_bar() as on_progress:
                job = simulations.follow(job, on_progress)
        except KeyboardInterrupt:
            typer.echo(f"Job {job['id']} is {simulations.cancel(job['id'])['status']}.", err=True)
            raise
        return failure.result_of(job)

    return on_platform if url or os.environ.get("UPCARD_URL") else on_cores


def detached(url: str | None, data_dir: Path | None, as_json: bool) -> Runner:
    """Queues the job, prints it and ends the command."""

    def queue(table: str, request: Request) -> NoReturn:
        from upcard_cli.lab.simulations import Simulations

        job = Simulations(data_dir, url).submit(_body(table, request))
        if as_json:
            display.show_json(job)
        else:
            typer.echo(job["id"])
        raise typer.Exit

    return queue


def _body(table: str, request: Request) -> JsonObject:
    # An older platform refuses a field that it does not know, even a null one.
    given = {name: value for name, value in asdict(request).items() if value is not None}
    return {"table": table, "rounds": None, **given}
