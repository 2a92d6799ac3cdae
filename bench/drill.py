"""Plays every table while the platform is crashed, then checks that no chip went astray."""

import typer

from tests.support.drill.command import main

if __name__ == "__main__":
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
    app.command()(main)
    app()
