"""kombu's pgmq transport, made to suit a worker that shares the platform's database."""

import warnings
from typing import Any

from kombu.transport import pgmq as kombu_pgmq
from pgmq import PGMQueue
from psycopg_pool import ConnectionPool

_LONGEST_WAIT_SECONDS = 0.25
_CONNECT_SECONDS = 2

# kombu hides this notice too, but in a way that fails when two threads connect at once.
warnings.filterwarnings("ignore", r"list_queues\(\) now returns", UserWarning)


class _Client(PGMQueue):  # type: ignore[no-untyped-call]
    def close(self) -> None:
        if self.pool is not None:
            self.pool.close()


class Transport(kombu_pgmq.Transport):
    client: Any

    def _create_pgmq_client(self) -> PGMQueue:
        # Left to make its own pool, pgmq would drop the URL's options, `sslmode` among them.
        pool = ConnectionPool(
            self.client.transport_options["conn_string"],
            kwargs={"connect_timeout": _CONNECT_SECONDS, "tcp_user_timeout": 10_000},
            min_size=1,
            max_size=2,
            timeout=_CONNECT_SECONDS,
            reconnect_timeout=1,
            open=True,
        )
        return _Client(pool=pool, conn_string=None, init_extension=False)

    def drain_events(self, connection: Any, timeout: float | None = None, **_: Any) -> None:
        # Celery acknowledges tasks only between two of these calls, and fetches no more until then.
        wait_seconds = min(timeout or _LONGEST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS)
        super().drain_events(connection, wait_seconds)  # type: ignore[no-untyped-call]
