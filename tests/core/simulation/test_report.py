import csv
import io
import json
import re
from dataclasses import replace

import pytest

from tests.core.simulation.coin import TABLES, Coin, simulate
from upcard.analysis import Chart
from upcard.simulation.report import render
from upcard.simulation.report.numbers import stakes
from upcard.simulation.results import from_json


def rows(outcome):
    return list(csv.DictReader(io.StringIO(render(outcome, "csv"))))


def test_the_page_holds_the_figures_and_plots_and_fetches_nothing():
    chart = Chart(["Hand", "2"], [["16", "H"], ["17", "S"]], {"H": "Hit", "S": "Stand"})
    result = replace(from_json(simulate(rules={"solved": True})), chart=chart)
    page = render(result, "html")
    for wanted in (
        f">{result.rtp:.1%}<",
        f"{result.ci95[0]:.1%} to",
        "90.0000%",
        "Heads rate",
        "Chance: 45",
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


def page_of(*table, **request):
    return render(from_json(simulate(*table, **request)), "html")


def test_changed_rules_are_in_the_heading():
    heading = re.search("<h1>.*</h1>", page_of(rules={"chance": 50, "solved": False}))[0]
    assert "chance=50" in heading
    assert "solved" not in heading


def test_a_rough_figure_has_few_digits():
    result = from_json(simulate(rounds=150))
    assert re.fullmatch(r"\d+%", result.page().headlines[0].value)


def test_a_sweep_leads_with_the_exact_figure_and_cuts_no_label():
    plain = simulate(rules={"solved": True}, sweep={"chance": [10, 60]})
    for each, end in zip(plain["results"], ("first", "second"), strict=True):
        each["variant"]["chance"] = [{"levels": 2, "pays": 1}] * 6 + [end]
    columns, plot, *_ = from_json(plain).page().blocks
    assert columns.header[:3] == ["chance", "Exact RTP", "Simulated RTP"]
    assert columns.rows[0][0].startswith("(levels 2, pays 1) ")
    assert "first" in plot.svg
    assert "second" in plot.svg


def test_a_lasting_deck_is_not_judged_by_its_fresh_figure():
    page = page_of(rules={"solved": True, "lasting": True})
    assert "Exact RTP of a fresh deck" in page
    assert "side the simulated interval" not in page


def test_a_count_that_stays_at_zero_is_not_a_rate():
    class Counted(Coin):
        counted_marks = ("streak",)

    result = simulate(replace(TABLES["coin"], game=Counted()))
    assert result["marks"]["streak"]["max"] == 0
    assert "streak" not in result["rates"]


def test_the_worst_round_seen_is_told_from_the_worst_possible():
    page = page_of()
    assert re.search("Largest payout seen.*2 stakes", page)
    assert re.search("Largest payout possible.*4 stakes", page)


def test_a_large_amount_is_written_out():
    found = [stakes(amount) for amount in (1, 13 / 3, 999_999.5, 1_234_567)]
    assert found == ["1 stake", "4.33333 stakes", "1,000,000 stakes", "1,234,567 stakes"]


def test_rounds_that_all_end_alike_give_no_interval():
    result = simulate(rules={"chance": 0})
    assert {result["ci95"], *(point["ci95"] for point in result["convergence"])} == {None}
