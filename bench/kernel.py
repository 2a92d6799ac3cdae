"""Times the blackjack kernel beside `baseline_sim.c`, one thread each, and the exact analyser.

    python -m bench.kernel [--rounds 100000000] [--repeats 3]

Times are CPU time, and each figure is the median of the repeats, which take turns. It needs a C
compiler, `cc`, and exits with 1 if a target is missed.
"""

import argparse
import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

from upcard import Kernel, StrategySpec, Tally
from upcard.tables import default_tables
from upcard_blackjack.game import Blackjack

_GAME = Blackjack()
_RULES = {name: table.typed_rules for name, table in default_tables(_GAME).items()}
# The least that `basic` must reach, as a multiple of the baseline's rounds a second.
_TARGETS = {"classic": 1.5, "strip": 1.0, "club": None, "parlour-normal": None}
_EXACT_TARGET_SECONDS = 2.0
_STAKE = 100


def _baseline_rate(program: Path, rounds: int) -> float:
    printed = subprocess.run([program, str(rounds)], check=True, capture_output=True, text=True)
    return float(printed.stdout.split()[1])


def _kernel_rate(kernel: Kernel, seed: int, rounds: int) -> float:
    tally = Tally()
    began = time.thread_time()
    for chunk, left in enumerate(range(rounds, 0, -kernel.chunk_rounds)):
        tally.add(kernel.simulate(seed, chunk, min(left, kernel.chunk_rounds)))
    return tally.rounds / (time.thread_time() - began)


def _rates(rounds: int, repeats: int) -> dict[str, float]:
    kernels = {name: _GAME.kernel(_RULES[name], StrategySpec("basic"), _STAKE) for name in _TARGETS}
    # The first call compiles, or loads what was compiled.
    kernels["classic"].simulate(0, 0, 1)
    rates: dict[str, list[float]] = {name: [] for name in ("baseline", *kernels)}
    with tempfile.TemporaryDirectory() as folder:
        program, source = Path(folder, "baseline_sim"), Path(__file__).with_name("baseline_sim.c")
        subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)
        for seed in range(repeats):
            rates["baseline"].append(_baseline_rate(program, rounds))
            for name, kernel in kernels.items():
                rates[name].append(_kernel_rate(kernel, seed, rounds))
    return {name: median(each) for name, each in rates.items()}


def _exact_seconds(tables: list[str], strategies: list[str]) -> float:
    began = time.thread_time()
    for table in tables:
        for strategy in strategies:
            _GAME.exact(_RULES[table], StrategySpec(strategy))
    return time.thread_time() - began


def _cold_exact_seconds(tables: list[str], strategies: list[str]) -> float:
    """In a new process, so that nothing is cached and loading NumPy counts too."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_exact_seconds, tables, strategies).result()


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def main() -> None:
    parser = argparse.ArgumentParser(description="Times the blackjack kernel and analyser.")
    parser.add_argument("--rounds", type=int, default=100_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    rates = _rates(options.rounds, options.repeats)
    met = []
    for name, rate in rates.items():
        ratio = rate / rates["baseline"]
        line = f"{name:<16}{rate / 1e6:6.1f} million rounds a second  {ratio:.2f}x"
        if target := _TARGETS.get(name):
            met.append(ratio >= target)
            line += f"  (target {target}x: {_verdict(met[-1])})"
        print(line)
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")

    seconds = median(_cold_exact_seconds(["strip"], ["optimal"]) for _ in range(options.repeats))
    met.append(seconds < _EXACT_TARGET_SECONDS)
    print(f"Exact strip: {seconds:.2f} s  (target {_EXACT_TARGET_SECONDS} s: {_verdict(met[-1])})")
    seconds = _cold_exact_seconds(list(_RULES), ["optimal", *_GAME.advertised_strategies])
    print(f"Every figure that the {len(_RULES)} tables advertise: {seconds:.2f} s")
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
