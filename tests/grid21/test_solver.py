import json
from pathlib import Path

import pytest

from upcard import IllegalMove
from upcard.stream import SeededStream
from upcard_grid21.hands import CELLS, check_hand, deal_grid, points
from upcard_grid21.rules import Rules
from upcard_grid21.solver import solve

CASES = json.loads((Path(__file__).parents[1] / "cases" / "grid21.json").read_text())
ADJACENCIES = ["chain", "cluster"]


@pytest.mark.parametrize("adjacency", ADJACENCIES)
@pytest.mark.parametrize("case", CASES, ids=lambda case: "".join(case["grid"][:3]))
def test_the_solver_matches_the_worked_grids(case, adjacency):
    hands, expected = solve(Rules(adjacency=adjacency), case["grid"]), case[adjacency]
    assert (len(hands), sum(map(points, hands))) == (expected["count"], expected["points"])
    if "hands" in expected:
        assert sorted(map(sorted, hands)) == expected["hands"]


def every_claim(rules, grid, picked=()):
    """Tries every order, with the referee of claims alone."""
    for cell in CELLS:
        cells = (*picked, cell)
        try:
            check_hand(Rules(rules.adjacency, 1, rules.max_cards), grid, cells)
        except IllegalMove as refusal:
            if refusal.reason == "not_21" and int(refusal.detail.split()[-1][:-1]) < 21:
                yield from every_claim(rules, grid, cells)
        else:
            if len(cells) >= rules.min_cards:
                yield frozenset(cells)


@pytest.mark.parametrize("adjacency", ADJACENCIES)
@pytest.mark.parametrize(("seed", "sizes"), [(1, (2, 7)), (2, (2, 7)), (3, (3, 4)), (4, (4, 8))])
def test_the_solver_lists_exactly_the_hands_that_may_be_claimed(adjacency, seed, sizes):
    rules = Rules(adjacency, *sizes)
    grid = deal_grid(SeededStream(seed, forced=["KS", "AS"]))
    hands = solve(rules, grid)
    assert set(map(frozenset, hands)) == set(every_claim(rules, grid))
    assert len(set(map(frozenset, hands))) == len(hands)


@pytest.mark.parametrize("adjacency", ADJACENCIES)
def test_every_hand_is_listed_in_an_order_that_is_accepted_longest_first(adjacency):
    rules, stream = Rules(adjacency=adjacency), SeededStream(0)
    for grid in (deal_grid(stream) for _ in range(200)):
        hands = solve(rules, grid)
        assert hands == sorted(hands, key=len, reverse=True)
        for hand in hands:
            check_hand(rules, grid, hand)
