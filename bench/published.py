"""Holds long blackjack simulations against published figures, and against `baseline_count.c`.

    python -m bench.published [--rounds 1000000000] [--seed 0]

A figure agrees if it is within three standard errors, plus any allowance for what its source
rounded or played differently. It exits with 1 if one does not.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from math import hypot, sqrt
from pathlib import Path
from typing import NamedTuple

from bench.baselines import COUNTED_RULES, TEXTBOOK, built
from upcard import lab

_SPREAD = {1: 1, 2: 4, 3: 8, 4: 12}
# The published chart. `basic` stands on a long 16 against a ten, which raises the covariance.
_CHART = Path(__file__).parents[1] / "tests/cases/charts/00-reference.csv"
# A count drifts slowly, so a shoe's rounds are worth only about one independent look at it.
_ROUNDS_A_SHOE = 43


class Figure(NamedTuple):
    name: str
    found: float
    expected: float
    error: float
    allowance: float = 0.0

    @property
    def agrees(self) -> bool:
        return abs(self.found - self.expected) <= 3 * self.error + self.allowance


def _cut_card(rounds: int, seed: int) -> Figure:
    """Hugues Hoppe's, for six decks, a dealer who hits soft 17, and surrender."""
    run = lab.simulate("pit", rounds=rounds, seed=seed)
    assert run.exact and run.rtp and run.std_dev
    added, error = 100 * (run.exact.rtp - run.rtp), 100 * run.std_dev / sqrt(rounds)
    return Figure("Points of house edge that a cut card adds", added, 0.026, error, 0.002)


def _boxes(rounds: int, seed: int) -> Iterator[Figure]:
    """The Wizard of Odds', for six decks, standing on soft 17, surrender and resplit aces."""
    rules = {"split_aces": "resplit", "boxes": 2}
    one, two = (
        lab.simulate("strip", rules=rules, strategy=_CHART, bets=bets, rounds=rounds, seed=seed)
        for bets in ({"box1": 100}, {"box1": 100, "box2": 100})
    )
    assert one.std_dev and two.std_dev
    # Two boxes' deviation is per the two stakes together.
    variance, of_both, error = one.std_dev**2, (2 * two.std_dev) ** 2, 3 / sqrt(rounds)
    yield Figure("A box's variance", variance, 1.303, error, 0.001)
    yield Figure("The covariance of two boxes", of_both / 2 - variance, 0.479, error, 0.001)


def _counting(rounds: int, seed: int) -> Iterator[Figure]:
    with built("baseline_count") as program:
        *lines, last = subprocess.check_output([program, str(rounds)], text=True).splitlines()
    shares = {int(line.split()[1]): float(line.split()[3]) for line in lines}
    theirs = dict(zip(last.split()[::2], map(float, last.split()[1::2]), strict=True))
    ours = lab.simulate(
        "strip",
        rules=COUNTED_RULES,
        strategy=TEXTBOOK,
        count="hi-lo",
        spread=_SPREAD,
        rounds=rounds,
        seed=seed,
    ).counting
    assert ours and ours.sd_per_100
    per_round = hypot(1, 1) / sqrt(rounds)
    per_shoe, spread = per_round * sqrt(_ROUNDS_A_SHOE), ours.sd_per_100
    yield Figure("A counter's mean bet", ours.mean_bet, theirs["mean_bet"], 2 * per_shoe)
    yield Figure("Win per 100", ours.win_per_100, theirs["win_per_100"], 10 * spread * per_round)
    yield Figure("Deviation per 100", spread, theirs["sd_per_100"], spread * per_shoe)
    for row in ours.true_counts:
        if row.true_count in (-1, 0, 3):
            name = f"Share of true count {row.true_count:+}"
            yield Figure(name, row.share, shares[row.true_count], 0.2 * per_shoe)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares simulations with others' figures.")
    parser.add_argument("--rounds", type=int, default=1_000_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rounds, seed = options.rounds, options.seed
    figures = [_cut_card(rounds, seed), *_boxes(rounds // 10, seed), *_counting(rounds // 2, seed)]
    for each in figures:
        found = f"{each.found:.4f} ± {each.error:.4f}, against {each.expected:.4f}"
        print(f"{'agrees ' if each.agrees else 'DIFFERS'}  {each.name}: {found}")
    sys.exit(0 if all(each.agrees for each in figures) else 1)


if __name__ == "__main__":
    main()
