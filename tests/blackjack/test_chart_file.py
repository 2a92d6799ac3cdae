import random
import re
from dataclasses import replace

import pytest

from tests.support.agreement import GAME, TABLE_RULES, random_chart
from upcard import BadStrategy, StrategySpec

STRIP = TABLE_RULES["strip"]


def as_csv(chart):
    return "".join(",".join(row) + "\n" for row in [chart.header, *chart.rows])


def read_back(text):
    return as_csv(GAME.chart(STRIP, StrategySpec("csv", text)))


def without_row(text, label):
    return re.sub(rf"{label},.*\n", "", text)


def in_sections(text):
    text = text.replace("Hard 5,", "Hard totals\nHard 5,").replace("Soft 13,", "Soft\nSoft 13,")
    text = text.replace("Pair 2,", "Pairs,2,3,4,5,6,7,8,9,T,A\nPair 2,")
    return re.sub(r"(Hard|Soft|Pair) (\d+|A),", r"\2,", text)


def by_cards(text):
    text = re.sub(r"Soft (\d+)", lambda match: f'"A,{int(match[1]) - 11}"', text)
    return re.sub(r"Pair (\w+)", r"\1-\1", text).replace("Hard ", "")


def with_ranges(text):
    for total in (6, 7, 8, 18, 19, 20):
        text = without_row(text, f"Hard {total}")
    return text.replace("Hard 5", "Hard 5-8").replace("Hard 17", "17+")


def ace_first(text):
    return re.sub(r"(?m)^([^,]*)(,.*)(,\w+)$", r"\1\3\2", text)


@pytest.fixture(scope="module")
def clean():
    return as_csv(GAME.chart(STRIP, StrategySpec("basic")))


@pytest.mark.parametrize("strategy", ["basic", "stick-on:4", "stick-on:12", "stick-on:21"])
def test_an_exported_chart_returns_what_its_strategy_does(strategy):
    spec = StrategySpec(strategy)
    exported = StrategySpec("csv", as_csv(GAME.chart(STRIP, spec)))
    assert GAME.exact(STRIP, exported) == GAME.exact(STRIP, spec)


def test_an_analysts_chart_is_exported_as_written_with_every_letter_explained():
    spec = random_chart(random.Random(1))
    text = re.sub(r"Insurance.*", "Insurance,N,N,N,N,N,N,N,N,N,Y", spec.csv)
    chart = GAME.chart(STRIP, StrategySpec("csv", text))
    assert sorted(as_csv(chart).splitlines()) == sorted(text.splitlines())
    assert set(chart.legend) == {cell for row in chart.rows for cell in row[1:]}


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "sep=;\n" + text.replace(",", ";"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", " |\u00a0"),
        lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
        lambda text: "My chart, 6 decks\n\n" + text.replace("\n", ",,\n,,,\n") + "H,Hit\nS,Stand\n",
        lambda text: re.sub(r"(?m)^(?=.)", ",", text),
        lambda text: text.replace(",A\n", ",A,Notes\n").replace("P\n", "P,always\n"),
        lambda text: text.replace("Dh", "D").replace("Rh", "R").replace(",P", ",SP"),
        lambda text: text.replace("Hand", ""),
        lambda text: text + "17 or more,Stand,always\nKey,Hit,Stay\n",
        lambda text: text.replace(",", " "),
        lambda text: re.sub(r"(?m)^(.+)$", r"|\1|", text.replace("A\n", "A\n---,---\n", 1)).replace(
            ",", "|"
        ),
        str.upper,
        str.lower,
        in_sections,
        by_cards,
        with_ranges,
        ace_first,
    ],
)
def test_a_chart_as_people_save_it_reads_as_the_clean_one(clean, save):
    assert save(clean) != clean
    assert read_back(save(clean)) == clean


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Hard 12,H,H,S", "Hard 12,H,,S", "line 9, row Hard 12, column 3: the cell is missing"),
        ("Hard 12,H,H,S", "Hard 12,H,S", "row Hard 12, column A: the cell is missing"),
        ("Hard 12,H,H,S", "Hard 12,H,H,H,S", 'row Hard 12: "H" is under no up-card'),
        ("Soft 18,S", "Soft 18,X", 'row Soft 18, column 2: "X" is not a play here'),
        ("Hard 16,S", "Hard 16,P", 'row Hard 16, column 2: "P" is not a play here'),
        ("Hard 14", "Hard 13", "line 11, row Hard 13: given twice; see line 10"),
        ("Hard 20", "Hard 17+", "row Hard 17: given twice"),
        ("Pair 8", "08-Aug", 'row "08-Aug": unknown'),
        ("Hard 5,", "Hard 21,", 'row Hard 21, column 2: "H" is not a play here; allowed: S\n'),
        ("Hand,2,3", "Hand,2,2", "column 2 is given twice"),
        (",10,A", ",10", "no column for the up-card A"),
        (",10,A", ",10,A,X", 'column "X" is not an up-card'),
        (",10,A", ",10,A,K", "row Hard 5, column K: the cell is missing"),
        ("Hard 16,S", "Hard 16,N", 'row Hard 16, column 2: "N" is not a play here'),
        ("Pair 2,P", "Pair 2,split/hit", 'row Pair 2, column 2: "split/hit" is not a play here'),
        ("Hard 5,H,H,H,H,H,H,H,H,H,H", "5,1,2,3,4,1,1,1,1,1,1", 'Hard 5, column 2: "1" is not a'),
        ("Soft 13", "13", "see line 10, and put soft totals under a heading Soft"),
        ("Pair 8,P,P,P,P,P,P,P,P", "Pair 8,P,P,P,P,P,P,P,Y/N", "column 9: Y/N cannot fall back"),
        ("Hand,2", "2", "leave a column for the rows' labels"),
        ("Pair A", "Insurance", "row Insurance, column A: must be Y or N"),
    ],
)
def test_a_fault_is_refused_by_row_and_column(clean, old, new, message):
    with pytest.raises(BadStrategy, match=re.escape(message)):
        read_back(clean.replace(old, new))


def test_a_row_that_is_left_out_is_refused_unless_it_is_obvious_and_noted(clean):
    for line in clean.splitlines()[1:]:
        label = line.split(",")[0]
        spec = StrategySpec("csv", without_row(clean, label))
        if label in ("Hard 5", "Hard 20", "Soft 20", "Pair 5", "Pair 10"):
            assert read_back(spec.csv) == clean
            assert f": {label}." in GAME.chart(STRIP, spec).note
            continue
        with pytest.raises(BadStrategy, match=f"no row for {label} "):
            read_back(spec.csv)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no line names the dealer's up-cards"),
        ("H," * 40_000, "longer than the limit"),
        ("Dealer" + ",16" * 5000 + "\n2,H" * 5000, "limit of 100 columns"),
        ("Dealer" + ",16" * 50 + "\n2,H" * 5000, "limit of 20000 rows"),
    ],
    ids=["empty", "huge", "wide", "long"],
)
def test_what_is_no_chart_is_refused(text, message):
    with pytest.raises(BadStrategy, match=message):
        read_back(text)


@pytest.mark.parametrize(("double_after_split", "meaning"), [(True, "P"), (False, "H")])
def test_ph_splits_only_where_the_table_doubles_after_a_split(clean, double_after_split, meaning):
    rules = replace(STRIP, double_after_split=double_after_split)
    charts = [clean.replace("Pair 2,P", f"Pair 2,{cell}") for cell in ("Ph", meaning)]
    conditional, plain = (GAME.exact(rules, StrategySpec("csv", text)) for text in charts)
    assert conditional == plain


def test_the_chart_of_optimal_says_that_it_is_basics():
    optimal, basic = (GAME.chart(STRIP, StrategySpec(name)) for name in ("optimal", "basic"))
    assert (optimal.rows, basic.note) == (basic.rows, None)
    assert "basic's chart" in optimal.note
