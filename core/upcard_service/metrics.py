"""Prometheus metrics, summed over a replica's worker processes."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from upcard_service.errors import Refusal

CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"
LATENCY_BUCKETS = (0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

_REQUESTS = Counter(
    "upcard_http_requests_total", "Requests answered.", ["component", "method", "route", "status"]
)
_LATENCY = Histogram(
    "upcard_http_request_duration_seconds",
    "Time taken to answer a request.",
    ["component", "method", "route"],
    buckets=LATENCY_BUCKETS,
)
_SHED = Counter(
    "upcard_shed_requests_total",
    "Requests refused before they began.",
    ["component", "lane", "reason"],
)


def count_shed(service: str, lane: str, reason: str) -> None:
    _SHED.labels(service, lane, reason).inc()


@dataclass(frozen=True)
class Gauge:
    """One sample, read from the database during a scrape."""

    name: str
    help: str
    value: float
    labels: Mapping[str, str] = field(default_factory=dict)


class RequestMetrics:
    def __init__(self, service: str) -> None:
        # Finding a child by its labels costs more than counting does.
        self._requests = cache(lambda *labels: _REQUESTS.labels(service, *labels))
        self._latency = cache(lambda *labels: _LATENCY.labels(service, *labels))

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._requests(method, route, status).inc()
        self._latency(method, route).observe(seconds)


def render(gauge_readers: Iterable[Callable[[], list[Gauge]]]) -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    registry.register(_Gauges(gauge_readers))
    return generate_latest(registry)


class _Gauges(Collector):
    def __init__(self, readers: Iterable[Callable[[], list[Gauge]]]) -> None:
        self._readers = readers

    def collect(self) -> Iterator[Metric]:
        families: dict[str, GaugeMetricFamily] = {}
        for read in self._readers:
            try:
                gauges = read()
            except Refusal:
                # With the database down the counters matter most, so the scrape goes on.
                continue
            for gauge in gauges:
                family = GaugeMetricFamily(gauge.name, gauge.help, labels=list(gauge.labels))
                family = families.setdefault(gauge.name, family)
                family.add_metric(list(gauge.labels.values()), gauge.value)
        yield from families.values()
