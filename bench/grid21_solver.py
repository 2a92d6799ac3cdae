"""How many random grids the solver lists every hand of, per second of one core.

Usage: python -m bench.grid21_solver [GRIDS]
"""

import statistics
import sys
import time

from upcard.stream import SeededStream
from upcard_grid21.hands import deal_grid, points
from upcard_grid21.rules import Rules
from upcard_grid21.solver import solve

TARGET_GRIDS_PER_SECOND = 5000


def measure(adjacency: str, grid_count: int) -> float:
    rules, stream = Rules(adjacency=adjacency), SeededStream(21)
    grids = [deal_grid(stream) for _ in range(grid_count)]
    began = time.process_time()
    solve(rules, grids[0])
    first_seconds = time.process_time() - began
    for grid in grids[1:]:
        solve(rules, grid)
    rate = grid_count / (time.process_time() - began)

    solved = [solve(rules, grid) for grid in grids[:4000]]
    hands = statistics.mean(map(len, solved))
    worth = statistics.mean(sum(map(points, grid_hands)) for grid_hands in solved)
    print(
        f"{adjacency:8} {rate:7,.0f} grids a second, the first call's {first_seconds * 1000:.0f} ms"
        f" included; a grid holds {hands:.1f} hands worth {worth:.0f} points"
    )
    return rate


def main() -> None:
    grid_count = int(sys.argv[1]) if len(sys.argv) > 1 else 50_000
    slowest = min(measure(adjacency, grid_count) for adjacency in ("chain", "cluster"))
    if slowest < TARGET_GRIDS_PER_SECOND:
        sys.exit(f"Below the target of {TARGET_GRIDS_PER_SECOND:,} grids a second")


if __name__ == "__main__":
    main()
