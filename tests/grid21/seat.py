"""One game through the referee, on a clock that the test moves."""

import pytest

from upcard import IllegalMove, Move
from upcard.referee import Position, Referee, read_move
from upcard.tables import default_tables
from upcard_grid21.game import Grid21
from upcard_grid21.solver import solve

GAME = Grid21()
TABLES = default_tables(GAME)
# Holds 79 hands worth 259 points.
RICH = "AC 4H 9C TH 6C 3C 8D 2S 4D 3H 8C 4S JS 8S JH 5D"


class Seat:
    def __init__(self, table="grid21", stake=0, grid=RICH, seed=b"seed", **rules):
        """Every grid is `grid`, unless that is None."""
        self.table = TABLES[table].with_rules(rules)
        self.now_ms = 1_000_000
        self._referee = Referee(GAME, self.table.rules, stake, seed, "")
        forced = grid.split() * 45 if grid else []
        position = Position(None, GAME.state_version, 0, forced, 0)
        self.last = self._referee.play(position, Move("start"), self.now_ms)

    @property
    def view(self):
        return self._referee.look(self.last.position, self.now_ms)[0]

    @property
    def offers(self):
        return list(self._referee.look(self.last.position, self.now_ms)[1])

    @property
    def hands(self):
        return solve(self.table.typed_rules, self.view["grid"])

    def wait(self, milliseconds):
        self.now_ms += milliseconds

    def play(self, action, *cells):
        args = {"cells": list(cells)} if action == "claim" else {}
        move = read_move(GAME, action, args) if action in GAME.actions else Move(action)
        self.last = self._referee.play(self.last.position, move, self.now_ms)
        return self.last

    def refusal(self, action, *cells):
        with pytest.raises(IllegalMove) as refused:
            self.play(action, *cells)
        return refused.value.reason

    def score(self, points):
        """Makes exactly this many points on the grid."""
        for hand in self.hands:
            rest = points - (len(hand) - 1)
            if rest == 0 or rest >= 2:
                self.play("claim", *hand)
                points = rest
        assert points == 0

    def reach_third_grid(self, points):
        self.score(points)
        self.play("next")
        self.play("next")
