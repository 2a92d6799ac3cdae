"""The sim service in this process, on a database of its own, with workers started as needed."""

import base64
import itertools
import json
import secrets
from datetime import timedelta

import pytest

from tests.core.simulation import coin
from tests.support.cluster import clean_environment
from tests.support.http import eventually
from upcard.discovery import discover
from upcard_cli.launcher.parts import UPCARD, Part
from upcard_service import migrations
from upcard_service.database import Database
from upcard_service.settings import Settings
from upcard_sim import broker
from upcard_sim.app import create_app
from upcard_sim.tasks import Runner

KEYS = {role: secrets.token_hex(16) for role in ("analyst", "operator", "service")}


class Lab:
    def __init__(self, database_url, broker_url, folder, python_path):
        with migrations.locked(database_url) as connection:
            migrations.migrate(connection, "sim")
            broker.prepare(database_url, broker_url)
        self.folder = folder
        self.keys = KEYS
        self.environment = {
            **clean_environment(),
            **{f"UPCARD_{role.upper()}_KEY": key for role, key in KEYS.items()},
            "UPCARD_DATABASE_URL": database_url,
            "UPCARD_BROKER_URL": broker_url or "",
            "PYTHONPATH": python_path,
        }
        self.client = create_app(Settings(self.environment)).test_client()
        self.client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {KEYS['analyst']}"
        self.celery = broker.celery_app(Settings(self.environment))
        self.database = Database(database_url)
        self.runner = Runner(self.celery, self.database, discover(), timedelta(minutes=10))
        self._queues = itertools.cycle([broker.SHORT_QUEUE, broker.LONG_QUEUE])
        self.workers = []

    def post(self, headers=None, **request):
        body = {"table": "coin", "rounds": 5_000, "seed": 7, **request}
        return self.client.post("/v1/simulations", json=body, headers=headers)

    def submit(self, **request):
        response = self.post(**request)
        assert response.status_code == 202, response.text
        return response.json["id"]

    def job(self, job_id):
        return self.client.get(f"/v1/simulations/{job_id}").json

    def receive(self):
        """Takes a piece's message from pgmq, from each queue in turn as a worker does."""
        for queue in itertools.islice(self._queues, 2):
            if row := self.database.one("SELECT message FROM pgmq.pop(%s)", [queue]):
                (piece,), _, _ = json.loads(base64.b64decode(row["message"]["body"]))
                return piece
        return None

    def work(self, most=10_000):
        """Does a worker's job in this process."""
        for piece in itertools.islice(iter(self.receive, None), most):
            self.runner.run(piece)

    def start_worker(self, processes, upcard=UPCARD, **environment):
        command = (*upcard, "worker", "--concurrency", str(processes))
        log = self.folder / f"worker-{len(self.workers)}.log"
        worker = Part("worker", command, self.environment | environment, log)
        self.workers.append(worker)
        worker.start()
        return worker

    def result(self, job_id):
        eventually(lambda: self.job(job_id)["finished_at"], 180)
        job = self.job(job_id)
        assert (job["status"], job["rounds_done"]) == ("done", job["rounds_total"]), job
        return coin.timeless(job["result"])


@pytest.fixture
def open_lab(database_url, tmp_path, monkeypatch):
    python_path, labs = coin.install(tmp_path), []
    monkeypatch.syspath_prepend(tmp_path)

    def open_one(broker_url=None, url=database_url):
        labs.append(Lab(url, broker_url, tmp_path, python_path))
        return labs[-1]

    yield open_one
    for lab in labs:
        for worker in lab.workers:
            worker.kill()
        lab.database.close()


@pytest.fixture
def lab(open_lab):
    return open_lab()
