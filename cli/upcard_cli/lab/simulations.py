"""The platform's simulations, reached through the sim service or through the game service."""

import secrets
import time
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from urllib.parse import quote

from upcard.errors import BadInput
from upcard.moves import JsonObject
from upcard_cli import remote

_UNFINISHED = {"queued": "Waiting for a worker", "running": "Simulating"}
_POLL_SECONDS = 0.2
_RESTART_SECONDS = 60


class Simulations:
    def __init__(self, data_dir: Path | None, url: str | None) -> None:
        self._remote = remote.find("analyst", data_dir, url, service="sim")
        self._path = "/v1/simulations"
        try:
            self.page(limit=1)
        except remote.Refused as refusal:
            if refusal.status != HTTPStatus.NOT_FOUND:
                raise
            self._path = "/v1/admin/simulations"

    def submit(self, request: JsonObject) -> JsonObject:
        key = {"Idempotency-Key": secrets.token_hex(16)}
        return self._remote.call("POST", self._path, request, headers=key)

    def page(self, limit: int, cursor: str | None = None, status: str | None = None) -> JsonObject:
        query = {"limit": limit, "cursor": cursor, "status": status}
        return self._remote.call("GET", self._path, query=query)

    def read(self, job_id: str) -> JsonObject:
        return self._remote.call("GET", self._path_of(job_id))

    def cancel(self, job_id: str) -> JsonObject:
        return self._remote.call("DELETE", self._path_of(job_id))

    def follow(self, job: JsonObject, on_progress: Callable[[str, int, int], None]) -> JsonObject:
        """Returns the job once it has ended. The service may restart in the meantime."""
        answered_at = time.monotonic()
        while job["status"] in _UNFINISHED:
            on_progress(_UNFINISHED[job["status"]], job["rounds_done"], job["rounds_total"])
            time.sleep(_POLL_SECONDS)
            try:
                job, answered_at = self.read(job["id"]), time.monotonic()
            except BadInput as error:
                is_final = isinstance(error, remote.Refused) and error.status < 500
                if is_final or time.monotonic() - answered_at > _RESTART_SECONDS:
                    raise BadInput(f"{error} Try `upcard jobs show {job['id']}` later.") from None
        return job

    def _path_of(self, job_id: str) -> str:
        if not job_id.strip(" ."):
            raise BadInput("Give a job's id. `upcard jobs list` shows them.")
        return f"{self._path}/{quote(job_id.strip(), safe='', errors='replace')}"
