"""Prometheus metrics. Where there are several workers, each counts in a file, and any sums them."""

import os
from collections.abc import Callable, Sequence
from functools import cache

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

from engine.store import Conflict

MEDIA_TYPE = "text/plain"

disable_created_metrics()  # type: ignore[no-untyped-call]

_REGISTRY = CollectorRegistry()
_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10)

_REQUESTS = Counter(
    "nightledger_requests",
    "Requests answered.",
    ["operation", "status", "code"],
    registry=_REGISTRY,
)
_REQUEST_SECONDS = Histogram(
    "nightledger_request_seconds",
    "Time to the first byte of the reply.",
    ["kind"],
    buckets=_BUCKETS,
    registry=_REGISTRY,
)
_APPENDS = Counter(
    "nightledger_appends", "Appends to the log, by how they ended.", ["outcome"], registry=_REGISTRY
)
_WRITE_SECONDS = Histogram(
    "nightledger_write_seconds",
    "Time to make a group of appends durable.",
    buckets=_BUCKETS,
    registry=_REGISTRY,
)

_WRITTEN, _CONFLICTED, _FAILED = map(_APPENDS.labels, ("written", "conflict", "failed"))


@cache
def request_meter(operation: str, status: int, code: str, reads: bool) -> Callable[[float], None]:
    """What counts one sort of request, given its seconds. No label comes from the caller."""
    count = _REQUESTS.labels(operation, status, code).inc
    time = _REQUEST_SECONDS.labels("read" if reads else "write").observe

    def meter(seconds: float) -> None:
        count()
        time(seconds)

    return meter


def count_appends(errors: Sequence[Exception | None], seconds: float) -> None:
    _WRITE_SECONDS.observe(seconds)
    _WRITTEN.inc(errors.count(None))
    for error in filter(None, errors):
        (_CONFLICTED if isinstance(error, Conflict) else _FAILED).inc()


def exposition() -> bytes:
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(_REGISTRY)
    return generate_latest(MultiProcessCollector(None))  # type: ignore[no-untyped-call]
