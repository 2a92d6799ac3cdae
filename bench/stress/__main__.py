"""Runs each case on a platform of its own, and exits with 1 if any target is missed."""

import argparse
import asyncio
import resource
import sys

from bench import traffic
from bench.stress import neighbours
from bench.stress.overload import overload
from bench.stress.trial import Trial
from tests.support import release
from upcard_cli.launcher.parts import UPCARD

CASES = {
    case.__name__: case
    for case in (
        overload,
        neighbours.uploads,
        neighbours.lock,
        neighbours.cards,
        neighbours.backlog,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)}; all by default"
    )
    parser.add_argument("--scale", type=float, default=1, help="shortens the longest cases")
    parser.add_argument("--release", action="store_true", help=f"run {release.VERSION} instead")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"there is no case {', '.join(unknown)}")
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    command, misses = release.command() if options.release else UPCARD, 0
    for name in options.cases or CASES:
        print(f"{name}: {CASES[name].__doc__}", flush=True)
        with traffic.platform({"UPCARD_DEV": "true"}, command) as cluster:
            trial = Trial(cluster, options.scale)
            asyncio.run(CASES[name](trial))
        misses += trial.misses
    sys.exit(1 if misses else 0)


if __name__ == "__main__":
    main()
