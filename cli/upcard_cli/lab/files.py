"""Writes reports and charts. A path is checked before the work, so that no long run is wasted."""

import csv
import io
import os
from collections.abc import Iterable
from pathlib import Path

import typer

from upcard.analysis import Chart
from upcard.errors import BadInput
from upcard.simulation.report import Report, render

_REPORT_FORMATS = {".html": "html", ".htm": "html", ".csv": "csv", ".json": "json"}


def check_writable(path: Path) -> None:
    try:
        if path.is_dir():
            raise BadInput(f"{path}: is a folder; name a file")
        if not path.parent.is_dir():
            raise BadInput(f"{path}: there is no folder {path.parent}")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise BadInput(f"{path}: may not be written")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


def check_reports(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.suffix.lower() not in _REPORT_FORMATS:
            raise BadInput(f"--report: {path} must end in .html, .csv or .json")
        check_writable(path)


def write_reports(paths: Iterable[Path], result: Report) -> None:
    for path in paths:
        _write(path, render(result, _REPORT_FORMATS[path.suffix.lower()]))


def write_chart(path: Path, chart: Chart) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([chart.header, *chart.rows])
    _write(path, text.getvalue())


def _write(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", newline="")
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    typer.echo(f"Wrote {path}", err=True)
