import json

import pytest
import typer
from typer.testing import CliRunner

from upcard.errors import BadInput
from upcard_cli import rtp


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = typer.Typer()
    app.command()(rtp.rtp)
    return lambda line: CliRunner().invoke(app, line, catch_exceptions=False).stdout


def test_the_default_is_best_play_under_the_rules_set(run):
    found = json.loads(run("classic --set max_hands=1 --json"))
    assert (found["strategy"], found["rules"]["max_hands"]) == ("optimal", 1)
    assert found["rtp"] == pytest.approx(0.98071646, abs=1e-6)
    assert "98.0716" in run("classic --set max_hands=1")


def test_an_exported_chart_reads_back_as_the_same_strategy(run):
    exported = json.loads(run("classic --strategy stick-on:17 --chart mine.csv --json"))
    assert json.loads(run("classic --strategy mine.csv --json"))["rtp"] == exported["rtp"]


def test_a_chart_with_an_unknown_cell_is_refused_by_row_and_column(run, tmp_path):
    run("classic --strategy stick-on:17 --chart mine.csv")
    chart = tmp_path / "mine.csv"
    chart.write_text(chart.read_text().replace(",H,", ",?,", 1))
    with pytest.raises(BadInput, match=r"(?is)row.*column"):
        run("classic --strategy mine.csv")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("clasic", "did you mean classic"),
        ("classic --set decks=9", "from 1 to 8"),
        ("classic --strategy luck", "optimal"),
        ("grid21", "takes no stake"),
        ("grid21-prize", "Try `upcard sim grid21-prize`"),
    ],
)
def test_what_cannot_be_computed_is_refused_with_its_cause(run, line, message):
    with pytest.raises(BadInput, match=message):
        run(line)
