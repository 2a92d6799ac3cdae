"""Share links, and the card for views of any shape."""

import io

import pytest
from PIL import Image

from upcard.cards import DECK
from upcard_game.sharing.card import render
from upcard_game.sharing.summary import MOST_GROUPS, Summary, card_groups


def test_cards_are_found_wherever_a_view_keeps_them():
    view = {
        "dealer": {"cards": ["9H", None], "total": 9},
        "hands": [{"cards": ["8S", "TD"]}, {"cards": ["8D"], "outcome": "win"}],
        "top_card": "AS",
        "found": [[0, 1]],
    }
    assert list(card_groups(view)) == [
        ("dealer", ("9H",)),
        ("hands", ("8S", "TD")),
        ("hands", ("8D",)),
        ("top card", ("AS",)),
    ]


@pytest.mark.parametrize(
    "groups",
    [
        (),
        tuple(("hands", DECK[:11]) for _ in range(MOST_GROUPS)),
        tuple((f"{'pile' * 20}{number}", DECK[:16]) for number in range(MOST_GROUPS)),
    ],
)
def test_nothing_runs_off_the_card(groups):
    summary = Summary("t", "W" * 80, f"Won {10**13:,} chips", "Staked " * 20, False, groups)
    picture = Image.open(io.BytesIO(render(summary)))
    for edge in ((0, 0, 1200, 30), (0, 600, 1200, 630), (1170, 0, 1200, 630), (540, 0, 565, 630)):
        assert len(picture.crop(edge).getcolors(2**24)) == 1


def test_a_link_that_was_cut_short_gives_a_person_a_page_and_a_program_a_problem(rig):
    page = rig.operator.get("/share/0a1b", {"Accept": "text/html,*/*"})
    assert (page.status, "cut short" in page.text) == (404, True)
    assert rig.operator.get("/share/0a1b").refusal == (404, "not_found")
