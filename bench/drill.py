"""Plays every table while the platform is crashed, then checks that no chip went astray."""

import typer

from tests.support.drill.command import main

if __name__ == "__main__":
    typer.run(main)
