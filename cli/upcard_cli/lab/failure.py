"""Ends a command whose input was sound, but whose work could not be done."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

import typer

from upcard.errors import PluginFault
from upcard.moves import JsonObject
from upcard.simulation.results import Comparison, Result, from_json


def fail(message: str) -> NoReturn:
    typer.echo(message, err=True)
    raise typer.Exit(1)


@contextmanager
def on_plugin_fault() -> Iterator[None]:
    try:
        yield
    except PluginFault as fault:
        fail(f"The game failed: {fault}")


def result_of(job: JsonObject) -> Result | Comparison:
    if job["status"] != "done":
        cause = f": {job['error']}" if job["error"] else "."
        fail(f"Job {job['id']} has no result. Its status is {job['status']}{cause}")
    return from_json(job["result"])
