"""How often the live RTP alarm trips on honest tables, and on one that overpays by 5%.

Each run is 100,000 best-play rounds, drawn from the kernel's own distribution of endings, and is
checked after every 100 rounds.
"""

import argparse

from tests.support.rtp_alarm import STAKES, Table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", default="classic")
    parser.add_argument("--honest-runs", type=int, default=1000)
    arguments = parser.parse_args()
    table, runs = Table(arguments.table), arguments.honest_runs // len(STAKES)
    for place, name in enumerate(STAKES):
        seeds = range(place * runs, (place + 1) * runs)
        honest = sum(table.trips(seed, name) for seed in seeds)
        caught = sum(table.trips(seed, name, overpay=0.05) for seed in seeds[:100])
        print(f"stakes {name}: {honest} of {runs} honest runs trip it;", end=" ")
        print(f"{caught} of {len(seeds[:100])} that overpay by 5% do")


if __name__ == "__main__":
    main()
