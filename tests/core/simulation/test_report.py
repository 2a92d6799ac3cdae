import csv
import io
import json
import re
from dataclasses import replace

import pytest

from tests.core.simulation.coin import simulate
from upcard.analysis import Chart
from upcard.simulation.report import render
from upcard.simulation.results import from_json


def rows(outcome):
    return list(csv.DictReader(io.StringIO(render(outcome, "csv"))))


def test_the_page_holds_the_figures_and_plots_and_fetches_nothing():
    chart = Chart(["Hand", "2"], [["16", "H"], ["17", "S"]], {"H": "Hit", "S": "Stand"})
    result = replace(from_json(simulate(rules={"solved": True})), chart=chart)
    page = render(result, "html")
    for wanted in (
        f"{result.rtp:.4%}",
        f"{result.ci95[0]:.4%}",
        "90.0000%",
        "Heads rate",
        "chance",
    ):
        assert wanted in page
    assert page.count("<svg") == 3
    assert '<td class="hue-1">S</td>' in page
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", page)


def test_the_sheet_has_a_row_for_each_variant_with_every_digit():
    plain = simulate(sweep={"chance": [10, 60]})
    sheet = rows(from_json(plain))
    assert [row["rule_chance"] for row in sheet] == ["10", "60"]
    assert [float(row["rtp"]) for row in sheet] == [each["rtp"] for each in plain["results"]]
    assert json.loads(render(from_json(plain), "json")) == plain


@pytest.mark.parametrize("table", ["coin", "free-coin"])
@pytest.mark.parametrize("rounds", [1, 2, 300])
@pytest.mark.parametrize("sweep", [{}, {"chance": [0, 100]}, {"strategy": ["flip:2000", "flip"]}])
def test_a_result_with_little_or_no_spread_still_has_a_report(table, rounds, sweep):
    outcome = from_json(simulate(table, rounds=rounds, sweep=sweep))
    assert not re.search(r"\b(nan|inf|None)\b", render(outcome, "html"))
    assert rows(outcome)[0]["rounds"] == str(rounds)


def test_users_text_stays_text():
    plain = simulate(rounds=50, sweep={"chance": [10, 60]})
    for each in (plain, *plain["results"]):
        each["title"] = "=1+1<b>"
    plain["results"][0]["variant"]["chance"] = "<img>"
    page = render(from_json(plain), "html")
    assert "=1+1&lt;b&gt;" in page
    assert "<b>" not in page
    assert "<img>" not in page
    assert rows(from_json(plain))[0]["title"] == "'=1+1<b>"
