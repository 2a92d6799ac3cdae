"""How long the request in hand may still take, so that no wait outlasts its caller's."""

import time
from collections.abc import Callable
from contextvars import ContextVar

from msgspec import Struct

TIMEOUT_HEADER = "X-Timeout-Ms"
"""How long the caller will wait. It can only shorten a request's deadline."""

# Work that has begun, such as recording a stake that was taken, still gets a chance to end.
_SHORTEST_WAIT_SECONDS = 1.0


class Deadline(Struct, frozen=True):
    at: float
    """By `time.monotonic`."""
    client_has_gone: Callable[[], bool]


current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


def clip(seconds: float) -> float:
    """`seconds`, or less if the request's deadline comes sooner."""
    deadline = current.get()
    if deadline is None:
        return seconds
    return min(seconds, max(deadline.at - time.monotonic(), _SHORTEST_WAIT_SECONDS))


def client_has_gone() -> bool:
    """Kept up to date only in a lane that `watches_client`."""
    deadline = current.get()
    return deadline is not None and deadline.client_has_gone()
