"""Shows progress on standard error, and results on standard output."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeAlias

import typer
from rich import progress
from rich.console import Console
from rich.table import Table

from upcard.moves import JsonObject
from upcard.simulation.orders import describe_variant
from upcard.simulation.report import figures
from upcard.simulation.results import Comparison, Result, from_json

# Takes what is happening, the rounds played so far and the rounds to play in all.
OnProgress: TypeAlias = Callable[[str, int, int], None]

_REDRAW_SECONDS = 0.1
_PIPE_WIDTH = 200


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    console = Console(stderr=True)
    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.completed:,.0f} rounds"),
        progress.TimeRemainingColumn(),
        console=console,
        # Redrawing by itself would take a thread, and a process that forks should have none.
        auto_refresh=False,
        transient=True,
        disable=not console.is_terminal,
    )
    task, drawn_at, drawn_stage = bar.add_task("Starting", total=None), 0.0, ""

    def update(stage: str, rounds_done: int, rounds: int) -> None:
        nonlocal drawn_at, drawn_stage
        bar.update(task, description=stage, completed=rounds_done, total=rounds)
        if stage != drawn_stage or time.monotonic() - drawn_at > _REDRAW_SECONDS:
            bar.refresh()
            drawn_at, drawn_stage = time.monotonic(), stage

    with bar:
        yield update


def show_json(data: JsonObject) -> None:
    typer.echo(json.dumps(data))


def show_result(plain: JsonObject) -> None:
    outcome = from_json(plain)
    if isinstance(outcome, Comparison):
        _show_comparison(outcome)
    else:
        _show_single(outcome)


def show_figures(title: str, *groups: Iterable[figures.Figure]) -> None:
    grid = Table.grid(padding=(0, 2))
    grid.add_column()
    grid.add_column(justify="right", style="bold")
    grid.add_column(style="dim")
    for group in filter(None, groups):
        grid.add_row()
        for figure in group:
            grid.add_row(*figure)
    _console().print(title, style="bold")
    _console().print(grid)


def show_notes(notes: Iterable[str]) -> None:
    for note in notes:
        _console().print(f"\n{note}")


def show_columns(columns: Mapping[str, Sequence[str]], text_columns: int) -> None:
    """The first `text_columns` are set to the left, and the rest, being numbers, to the right."""
    table = Table(box=None, pad_edge=False)
    for place, heading in enumerate(columns):
        justify_left = place < text_columns
        table.add_column(heading, justify="left" if justify_left else "right", overflow="fold")
    for row in zip(*columns.values(), strict=True):
        table.add_row(*row)
    _console().print(table)


def _show_single(result: Result) -> None:
    show_figures(
        f"{result.title} ({result.table})",
        figures.returns(result) + figures.means(result),
        figures.rates(result),
        figures.money(result),
        figures.provenance(result),
    )
    show_notes([f"Rules: {describe_variant(result.rules)}", *figures.notes(result)])


def _show_comparison(comparison: Comparison) -> None:
    each = f"{comparison.results[0].rounds:,} rounds each, seed {comparison.seed}"
    _console().print(f"{comparison.title} ({comparison.table}): {each}\n", style="bold")
    show_columns(figures.comparison_columns(comparison), text_columns=len(comparison.sweep))
    show_notes(dict.fromkeys(note for one in comparison.results for note in figures.notes(one)))


def _console() -> Console:
    # Titles and rules are users' text, so nothing in them may be taken for rich's markup.
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _PIPE_WIDTH
    return console
