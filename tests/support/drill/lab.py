"""The sim service, a worker, and an analyst who runs the same seeded job whenever asked."""

import asyncio

from tests.support.drill.stage import Stage
from tests.support.drill.tally import Surprise
from upcard.moves import JsonObject
from upcard_cli.launcher.parts import UPCARD, Part

# Grid 21 needs no compiling, which would be most of a new worker's work on blackjack.
_JOB: JsonObject = {"table": "grid21-prize", "strategy": "pace:1.5", "rounds": 200}
_FIGURES = ("rounds", "rtp", "std_dev", "rtp_per_total_staked")
_POLL_SECONDS = 0.05


class Lab:
    def __init__(self, stage: Stage) -> None:
        self._stage = stage

    async def open(self) -> str:
        """Returns the worker's name."""
        migration = await asyncio.to_thread(self._stage.cluster.upcard, "migrate", "sim")
        migration.check_returncode()
        _, worker = await asyncio.gather(self._stage.add_replica("sim"), self.add_worker())
        return worker

    async def add_worker(self) -> str:
        cluster, name = self._stage.cluster, self._stage.new_name("worker")
        log = cluster.folder / "logs" / f"{name}.log"
        cluster.parts[name] = Part(
            name,
            (*UPCARD, "worker", "--concurrency", "1"),
            {**cluster.environment, "UPCARD_LOG_LEVEL": "info"},
            log,
            is_ready=lambda: "worker ready" in log.read_text(),
        )
        await self._stage.bring_up(name)
        return name

    async def submit(self) -> str:
        order = {**_JOB, "seed": self._stage.seed}
        return str((await self._stage.operate("sim", "POST", "/v1/simulations", order))["id"])

    async def job_in_hand(self) -> str:
        """Returns a job of which some rounds have been played, and some have not."""
        while True:
            job_id = await self.submit()
            while not (job := await self._read(job_id))["rounds_done"]:
                await asyncio.sleep(_POLL_SECONDS)
            if job["rounds_done"] < _JOB["rounds"]:
                return job_id

    async def figures(self, job_id: str) -> JsonObject:
        while (job := await self._read(job_id))["status"] != "done":
            await asyncio.sleep(_POLL_SECONDS)
        self._stage.tally.play["simulation"] += 1
        return {name: job["result"][name] for name in _FIGURES}

    async def _read(self, job_id: str) -> JsonObject:
        job: JsonObject = await self._stage.operate("sim", "GET", f"/v1/simulations/{job_id}")
        if job["status"] not in ("queued", "running", "done"):
            raise Surprise(f"simulation {job_id} is {job['status']}: {job.get('error')}")
        return job
