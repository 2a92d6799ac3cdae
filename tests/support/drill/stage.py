"""The platform under test: its replicas, and a proxy in front of each service."""

import asyncio
import time
from collections import Counter
from http import HTTPStatus
from random import Random
from typing import Any
from urllib.parse import urlsplit

from tests.support.cluster import Cluster
from tests.support.drill import wire
from tests.support.drill.proxy import Proxy
from tests.support.drill.tally import Surprise, Tally
from tests.support.drill.wire import Message, Replica, Unanswered
from tests.support.drill.witness import Witness

REPLICAS = {"wallet": 2, "history": 1, "game": 2}
_START_SECONDS = 120
_POLL_SECONDS = 0.1
_RECONNECT_SECONDS = 0.25


def service_of(name: str) -> str:
    return name.partition("-")[0]


class Stage:
    def __init__(self, cluster: Cluster, seed: int) -> None:
        self.cluster = cluster
        self.tally = Tally()
        self.seed = seed
        witness = Witness(self.tally)
        self.proxies = {
            service: Proxy(self.random(service), self.tally, witness.see, service != "game")
            for service in (*REPLICAS, "sim")
        }
        self._numbers: Counter[str] = Counter()

    def random(self, purpose: str) -> Random:
        return Random(f"{self.seed}:{purpose}")

    async def open(self) -> None:
        services = [service for service, count in REPLICAS.items() for _ in range(count)]
        await asyncio.gather(*map(self.add_replica, services))

    def close(self) -> None:
        for proxy in self.proxies.values():
            proxy.close()

    def new_name(self, service: str) -> str:
        self._numbers[service] += 1
        return f"{service}-{self._numbers[service]}"

    async def add_replica(self, service: str) -> None:
        """It is given requests once it is ready."""
        name = self.new_name(service)
        called = ("wallet", "history") if service == "game" else ()
        urls = {f"{each.upper()}_URL": await self.proxies[each].listen(name) for each in called}
        port = urlsplit(self.cluster.add(name, service, **urls)).port
        assert port is not None
        await self.bring_up(name)
        self.proxies[service].replicas.append(Replica(name, port))

    async def bring_up(self, name: str) -> None:
        """Starts it as often as it takes, as a supervisor would."""
        part = self.cluster.parts[name]
        give_up_at = time.monotonic() + _START_SECONDS
        while not (part.is_running and await asyncio.to_thread(part.is_ready)):
            if time.monotonic() > give_up_at:
                raise Surprise(f"{name} did not start. Its log ends:\n{part.last_words()}")
            if not part.is_running:
                # Never from another thread: a part ends with the thread that started it.
                part.start()
            await asyncio.sleep(_POLL_SECONDS)

    async def send(self, service: str, request: Message, dawdle_seconds: float = 0) -> Message:
        """Sends the same request again after a 503 or no reply, and after nothing else."""
        while True:
            try:
                reply = await self.proxies[service].carry(request)
            except Unanswered:
                self.tally.retries["no reply"] += 1
                await asyncio.sleep(_RECONNECT_SECONDS + dawdle_seconds)
                continue
            if reply.status != HTTPStatus.SERVICE_UNAVAILABLE:
                return reply
            problem, wait_seconds = reply.json(), reply.header("Retry-After")
            if not (problem["retryable"] and wait_seconds):
                raise Surprise(f"{request.line} got a 503 that does not say when to try again")
            self.tally.retries[problem["code"]] += 1
            await asyncio.sleep(int(wait_seconds) + dawdle_seconds)

    async def operate(self, service: str, method: str, path: str, data: object = None) -> Any:
        """A request of the operator's, or for sim the analyst's, which must be accepted."""
        key = self.cluster.keys["analyst_key" if service == "sim" else "operator_key"]
        request = wire.request(method, path, key, data)
        return accepted(request, await self.send(service, request))


def accepted(request: Message, reply: Message) -> Any:
    if not reply.is_accepted:
        raise Surprise(f"{request.line} {request.body.decode()} got {reply.body.decode()}")
    return reply.json()
