"""`upcard explain`: why a move is best."""

from typing import Annotated

import typer

from upcard_cli import options
from upcard_cli.lab import arguments, failure


def explain(
    table: arguments.TableArgument,
    situation: Annotated[
        list[str], typer.Argument(metavar="SITUATION", help='In the game\'s words: "T,6 v T".')
    ],
    set_rules: arguments.SetOption = None,
    as_json: options.JsonOption = False,
    config: options.ConfigOption = None,
) -> None:
    """Show what each action is worth in one situation."""
    from upcard import lab
    from upcard_cli.lab import display

    rules = arguments.rules(set_rules)
    with failure.on_plugin_fault():
        result = lab.explain(table, " ".join(situation), rules=rules, config=options.config(config))
    display.show(result, as_json)
