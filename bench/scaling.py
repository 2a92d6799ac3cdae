"""How simulation scales: over two cores, on Celery, beside a huge job, and in memory.

python -m bench.scaling [--rounds 1000000000] [--repeats 3] [--broker URL] [--celery-only]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from tests.support.cluster import Cluster, clean_environment, scratch_folder
from upcard_cli.launcher.parts import UPCARD, Part
from upcard_cli.remote import Remote

TABLE = "classic"
LEAST_SCALING = 0.9
MOST_CELERY_RATIO = 1.15
MOST_SMALL_JOB_SECONDS = 10
MOST_GROWTH = 1.1
MOST_MEGABYTES = 400
_CELERY_PROCESSES = "2"


@dataclass(frozen=True)
class Run:
    command_seconds: float
    simulating_seconds: float
    peak_megabytes: float
    """Of the largest single process: the command, or one of its local workers."""
    figures: tuple[float, float]


def simulate(rounds: int, *options: str, environment: Mapping[str, str] | None = None) -> Run:
    command = [*UPCARD, "sim", TABLE, f"--rounds={rounds}", "--seed=1", "--json", *options]
    started = time.perf_counter()
    with subprocess.Popen(
        command, env={**clean_environment(), **(environment or {})}, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout is not None
        result = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    seconds, figures = time.perf_counter() - started, (result["rtp"], result["std_dev"])
    return Run(seconds, result["seconds"], usage.ru_maxrss * 1024 / 1e6, figures)


def baseline_seconds(program: Path, copies: int, rounds: int) -> float:
    started = time.perf_counter()
    command = [str(program), str(rounds)]
    for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(copies)]:
        process.wait()
    return time.perf_counter() - started


def best_of(repeats: int, *timings: Callable[[], float]) -> list[float]:
    """They take turns, so that a noisy spell costs them all alike."""
    laps = [[timing() for timing in timings] for _ in range(repeats)]
    return [min(seconds) for seconds in zip(*laps, strict=True)]


def verdict(line: str, is_met: bool) -> bool:
    print(f"  {line}: {'met' if is_met else 'MISSED'}", flush=True)
    return is_met


def two_cores(rounds: int, repeats: int) -> bool:
    with scratch_folder() as folder:
        program, source = folder / "baseline_sim", Path(__file__).with_name("baseline_sim.c")
        subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)
        one_copy, two_copies, one_worker, two_workers = best_of(
            repeats,
            partial(baseline_seconds, program, 1, rounds // 10),
            partial(baseline_seconds, program, 2, rounds // 10),
            lambda: simulate(rounds, "--workers=1").simulating_seconds,
            lambda: simulate(rounds, "--workers=2").simulating_seconds,
        )
    theirs, ours = 2 * one_copy / two_copies, one_worker / two_workers
    print(f"Two copies of the baseline play {theirs:.2f} times the rounds of one.")
    print(f"Two workers play {ours:.2f} times those of one: {rounds / two_workers:,.0f} a second.")
    ratio = ours / theirs
    return verdict(f"ratio {ratio:.2f}, target at least {LEAST_SCALING}", ratio >= LEAST_SCALING)


def celery_against_local(remote: list[Run], local: list[Run]) -> list[bool]:
    verdicts = []
    for title, name in (("Whole command", "command_seconds"), ("Simulating", "simulating_seconds")):
        there, here = (min(getattr(run, name) for run in runs) for runs in (remote, local))
        print(f"{title}: {there:.2f} s on Celery, {here:.2f} s locally.")
        line = f"ratio {there / here:.2f}, target at most {MOST_CELERY_RATIO}"
        verdicts.append(verdict(line, there / here <= MOST_CELERY_RATIO))
    are_alike = len({run.figures for run in remote + local}) == 1
    return [*verdicts, verdict("every run gave the same digits", are_alike)]


def beside_a_huge_job(door: Mapping[str, str], repeats: int) -> bool:
    sim = Remote(door["UPCARD_URL"], door["UPCARD_KEY"])
    huge = sim.call("POST", "/v1/simulations", {"table": TABLE, "rounds": 10**11})["id"]
    while sim.call("GET", f"/v1/simulations/{huge}")["rounds_done"] < 10**8:
        time.sleep(0.5)
    seconds = max(simulate(10**6, environment=door).command_seconds for _ in range(repeats))
    was_running = sim.call("DELETE", f"/v1/simulations/{huge}")["status"] == "cancelled"
    print(f"A million rounds beside 1e11: the slowest whole command took {seconds:.1f} s.")
    is_met = was_running and seconds <= MOST_SMALL_JOB_SECONDS
    return verdict(f"target at most {MOST_SMALL_JOB_SECONDS} s", is_met)


def memory(where: str, rounds: int, short_megabytes: float, long_megabytes: float) -> bool:
    print(
        f"Peak memory of a {where} worker: {short_megabytes:.0f} MB at {rounds // 10:,} rounds, "
        f"{long_megabytes:.0f} MB at {rounds:,}."
    )
    is_met = long_megabytes < min(short_megabytes * MOST_GROWTH, MOST_MEGABYTES)
    return verdict(f"target flat, and under {MOST_MEGABYTES} MB", is_met)


def pool_peak_megabytes(worker: Part) -> float:
    peaks = []
    for status in Path("/proc").glob("[0-9]*/status"):
        try:
            fields = dict(line.split(":", 1) for line in status.read_text().splitlines())
        except OSError:
            continue
        if int(fields["PPid"]) == worker.pid and "VmHWM" in fields:
            peaks.append(int(fields["VmHWM"].split()[0]) * 1024 / 1e6)
    return max(peaks)


def on_celery(rounds: int, repeats: int, broker_url: str) -> list[bool]:
    with Cluster.running({"UPCARD_BROKER_URL": broker_url}) as cluster:
        cluster.upcard("migrate", "sim").check_returncode()
        door = {"UPCARD_URL": cluster.add("sim", "sim"), "UPCARD_KEY": cluster.keys["analyst_key"]}
        command = (*UPCARD, "worker", "--concurrency", _CELERY_PROCESSES)
        worker = Part(
            "worker", command, cluster.environment, cluster.folder / "logs" / "worker.log"
        )
        cluster.parts["worker"] = worker
        cluster.start()
        # Twice, so that both processes have loaded the kernel, as in a running platform.
        for _ in range(2):
            simulate(rounds // 10, environment=door)
        short_on_celery = pool_peak_megabytes(worker)
        remote, local = [], []
        for _ in range(repeats):
            remote.append(simulate(rounds, environment=door))
            local.append(simulate(rounds, "--workers=2"))
        long_on_celery = pool_peak_megabytes(worker)
        is_fair = beside_a_huge_job(door, repeats)
    short_locally = simulate(rounds // 10, "--workers=2").peak_megabytes
    return [
        is_fair,
        *celery_against_local(remote, local),
        memory("Celery", rounds, short_on_celery, long_on_celery),
        memory("local", rounds, short_locally, max(run.peak_megabytes for run in local)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=10**9)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--broker", default="", help="an empty Redis of your own; else pgmq")
    parser.add_argument("--celery-only", action="store_true", help="skip scaling over two cores")
    given = parser.parse_args()
    print(f"{given.rounds:,} rounds of {TABLE}; the best of {given.repeats}.", flush=True)
    verdicts = [] if given.celery_only else [two_cores(given.rounds, given.repeats)]
    verdicts += on_celery(given.rounds, given.repeats, given.broker)
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
