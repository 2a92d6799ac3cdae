import csv
import json
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

from upcard.errors import BadInput
from upcard_cli import explain, risk, rtp, sim

CHARTS = Path(__file__).parents[1] / "cases" / "charts"
SHORT_CHART, FILLED_IN = CHARTS / "01-obvious-rows-left-out.csv", "filled in as hit: Hard 5"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line, command=rtp.rtp, stream="stdout"):
        app = typer.Typer()
        app.command()(command)
        runner = CliRunner(env={"UPCARD_URL": None, "UPCARD_CONFIG": None})
        return getattr(runner.invoke(app, line, catch_exceptions=False), stream)

    return run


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
        ("classic --strategy basic --strategy mine.csv", "basic is a name"),
        ("classic --strategy mine.md", "mine.md: No such file"),
        ("classic --strategy ~draft.csv", "~draft.csv: No such file"),
        ("classic --stake 0", "stake: must be from 1"),
        ("classic --sweep decks=1,2 --chart mine.csv", "cannot go with --sweep"),
        ("classic --set boxes=3 --sweep decks=4,6", "without the swept values.*Sweep the rules"),
        ("grid21", "takes no stake"),
        ("grid21-prize", "Try `upcard sim grid21-prize`"),
    ],
)
def test_what_cannot_be_computed_is_refused_with_its_cause(run, line, message):
    with pytest.raises(BadInput, match=message):
        run(line)


def test_a_chart_in_three_files_is_one_strategy(run):
    parts = " ".join(f"--strategy {path}" for path in sorted(CHARTS.glob("15*")))
    assert "99.666784%" in run(f"strip {parts}")


def test_a_charts_note_and_its_dearest_mistake_are_printed(run):
    shown = run(f"strip --strategy {next(CHARTS.glob('18*'))}")
    assert "Ds, which stands, would gain" in shown
    assert shown.index("Soft 18 v 3") < shown.index("Soft 18 v 5")


@pytest.mark.parametrize("command", [rtp.rtp, sim.sim])
def test_a_sweep_says_what_was_filled_into_its_chart(run, command):
    assert FILLED_IN in run(f"strip --strategy {SHORT_CHART} --sweep decks=6 --rounds 9", command)


@pytest.mark.parametrize("command", [rtp.rtp, sim.sim])
def test_a_sweep_of_strategies_names_the_file_behind_each_label(run, command):
    line = f"classic --set max_hands=1 --sweep strategy=basic,{SHORT_CHART} --rounds 9 --json"
    _, label = json.loads(run(line, command))["sweep"]["strategy"]
    assert run(line, command, "stderr") == f"{label} is {SHORT_CHART}\n"


def test_each_spot_has_its_own_return(run):
    spots = json.loads(run("grand --json"))["spots"]
    assert len(spots) == 9
    assert spots["box3_pairs"]["rtp"] == pytest.approx(0.95903614, abs=1e-8)


def test_a_sheet_is_written_in_each_format(run, tmp_path):
    run("classic --set max_hands=1 --rounds 1e5 --report a.html --report a.csv --report a.json")
    rtp = json.loads((tmp_path / "a.json").read_text())["rtp"]
    assert f"{rtp:.4%}" in (tmp_path / "a.html").read_text()
    with (tmp_path / "a.csv").open() as file:
        cells = {(row["section"], row["column"]): row["value"] for row in csv.DictReader(file)}
    assert float(cells["Each bet", "RTP"]) == rtp


def test_explain_and_risk_print_their_figures(run):
    assert "-0.534676" in run("strip T,6 v T", explain.explain)
    line = f"strip --set decks=8 --strategy {SHORT_CHART} --bankroll 100 --rounds 5000 --json"
    found = json.loads(run(line, risk.risk))
    assert found["ruin"] == pytest.approx(0.28, abs=0.005)
    assert FILLED_IN in found["note"]
