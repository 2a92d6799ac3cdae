"""Checks that the blackjack kernel and the live engine pay the same on every round.

    python -m bench.agreement [--rounds 1000000] [--seed 0]

The rounds are spread over the shipped tables and random rules, bets, strategies and counting
systems. Where the kernel keeps a shoe, the engine is dealt the cards that it dealt, round after
round, and must use them all and shuffle when it does. Elsewhere both get one shuffled shoe. It
exits with 1 if any round differs.
"""

import argparse
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

from tests.support.agreement import Disagreement, case_number, compare

_ROUNDS_A_CASE = 8_000


def main() -> None:
    parser = argparse.ArgumentParser(description="Compares the blackjack kernel with the engine.")
    parser.add_argument("--rounds", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    sizes = [min(_ROUNDS_A_CASE, left) for left in range(options.rounds, 0, -_ROUNDS_A_CASE)]
    cases = [case_number(number, options.seed) for number in range(len(sizes))]
    with ProcessPoolExecutor() as pool:
        try:
            seen = sum(pool.map(compare, cases, sizes), Counter[str]())
        except Disagreement as error:
            pool.shutdown(cancel_futures=True)
            sys.exit(f"They differ at {error}")
    rounds, rule_sets = seen.pop("rounds", 0), len({case.rules for case in cases})
    print(f"The kernel and the engine agree on {rounds:,} rounds, under {rule_sets} sets of rules.")
    for name, count in sorted(seen.items()):
        print(f"{count:>12,}  {name}")


if __name__ == "__main__":
    main()
