from dataclasses import replace

import pytest

from tests.support.agreement import GAME, TABLE_RULES
from upcard import BadStrategy, StrategySpec, Turn
from upcard.stream import SeededStream

# The textbook chart for several decks, standing on soft 17, with doubling after a split and late
# surrender. Textbooks say Rh for 16 against a ten, but only hands of three cards or more reach that
# second letter, and on the whole they do better to stand.
STRIP_BASIC = """
Hard 8   H  H  H  H  H  H  H  H  H  H
Hard 9   H  Dh Dh Dh Dh H  H  H  H  H
Hard 10  Dh Dh Dh Dh Dh Dh Dh Dh H  H
Hard 11  Dh Dh Dh Dh Dh Dh Dh Dh Dh H
Hard 12  H  H  S  S  S  H  H  H  H  H
Hard 13  S  S  S  S  S  H  H  H  H  H
Hard 15  S  S  S  S  S  H  H  H  Rh H
Hard 16  S  S  S  S  S  H  H  Rh Rs Rh
Hard 17  S  S  S  S  S  S  S  S  S  S
Soft 13  H  H  H  Dh Dh H  H  H  H  H
Soft 15  H  H  Dh Dh Dh H  H  H  H  H
Soft 17  H  Dh Dh Dh Dh H  H  H  H  H
Soft 18  S  Ds Ds Ds Ds S  S  H  H  H
Soft 19  S  S  S  S  S  S  S  S  S  S
Pair 2   P  P  P  P  P  P  H  H  H  H
Pair 4   H  H  H  P  P  H  H  H  H  H
Pair 5   Dh Dh Dh Dh Dh Dh Dh Dh H  H
Pair 6   P  P  P  P  P  H  H  H  H  H
Pair 8   P  P  P  P  P  P  P  P  P  P
Pair 9   P  P  P  P  P  S  P  P  S  S
Pair 10  S  S  S  S  S  S  S  S  S  S
Pair A   P  P  P  P  P  P  P  P  P  P
"""


def basic_rows(table, **changes):
    chart = GAME.chart(replace(TABLE_RULES[table], **changes), StrategySpec("basic"))
    return {row[0]: list(row[1:]) for row in chart.rows}


def moves(table, strategy, cards):
    """What a strategy does in a round that begins with these cards."""
    rules, turn = TABLE_RULES[table], Turn(0, SeededStream(0, cards.split()))
    play, made = GAME.strategy(rules, StrategySpec(strategy)), []
    step = GAME.start(rules, 100, None, turn)
    while step.result is None:
        move = play(GAME.view(rules, step.state, 0), GAME.offers(rules, step.state, 0))
        made.append(move.action)
        step = GAME.act(rules, step.state, move, turn)
    return made


def test_basic_is_the_textbook_chart():
    expected = {line[:8].strip(): line[8:].split() for line in STRIP_BASIC.strip().splitlines()}
    rows = basic_rows("strip")
    assert {label: rows[label] for label in expected} == expected


def test_basic_follows_the_dealer_who_hits_soft_17():
    rows = basic_rows("strip", dealer_hits_soft_17=True)
    against_ace = [rows[label][-1] for label in ("Hard 11", "Hard 15", "Hard 17", "Pair 8")]
    assert against_ace == ["Dh", "Rh", "Rs", "Rp"]


def test_basic_names_no_play_that_the_table_forbids():
    cells = {cell for row in basic_rows("classic", max_hands=1).values() for cell in row}
    assert cells == {"H", "S"}


def test_optimal_tells_apart_two_hands_of_one_total():
    ten_and_two, seven_and_five = "TS 4H 2D 9C 9S", "7S 4H 5D 9C 9S"
    assert moves("classic", "optimal", ten_and_two) == ["hit"]
    assert moves("classic", "optimal", seven_and_five) == ["stand"]
    assert moves("classic", "basic", ten_and_two) == moves("classic", "basic", seven_and_five)


def test_stick_on_hits_below_its_total_and_never_splits_or_insures():
    assert moves("strip", "stick-on:17", "8S AH 8D 9C AS") == ["decline", "hit", "stand"]
    assert moves("strip", " Stick-On:18", "AS 9H 6D 9C AS") == ["hit", "stand"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("basik", r"did you mean basic\?.*optimal, basic, stick-on:N, csv"),
        ("", "unknown strategy"),
        ("stick-on", "from 4 to 21"),
        ("stick-on:22", "from 4 to 21"),
        ("stick-on:-1", "from 4 to 21"),
        ("stick-on:17.5", "from 4 to 21"),
        ("csv", "needs the text of a chart"),
    ],
)
def test_every_hook_refuses_an_unknown_strategy(name, message):
    for hook in (GAME.strategy, GAME.exact, GAME.chart, lambda *args: GAME.kernel(*args, 100)):
        with pytest.raises(BadStrategy, match=message):
            hook(TABLE_RULES["classic"], StrategySpec(name))
