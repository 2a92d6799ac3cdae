"""PostgreSQL through a pool. A statement commits by itself unless it is in `transaction()`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, TypeAlias

import msgspec
import psycopg
from psycopg.rows import DictRow, dict_row
from psycopg.types.json import set_json_dumps, set_json_loads
from psycopg_pool import ConnectionPool

from upcard_service.errors import Code, Refusal
from upcard_service.settings import Settings

Row: TypeAlias = dict[str, Any]
Parameters: TypeAlias = Mapping[str, Any] | None
Connection: TypeAlias = psycopg.Connection[DictRow]

_WAIT_SECONDS = 2
_SESSION = (
    "SET timezone = 'UTC'; SET statement_timeout = '20s'; SET jit = off;"
    # A prepared statement keeps its plan, and one made for a tiny table would scan it as it grew.
    " SET enable_seqscan = off;"
    # A replica whose machine vanishes would otherwise keep its locks until TCP gave up, hours on.
    " SET idle_in_transaction_session_timeout = '20s'"
)


def load_queries(package: str, file: str = "queries.sql") -> dict[str, str]:
    """The statements of a package's SQL file. Each follows a line `-- name: its_name`."""
    text = files(package).joinpath(file).read_text(encoding="utf-8")
    _, *parts = re.split(r"^-- name: (\w+)\n", text, flags=re.MULTILINE)
    return dict(zip(parts[::2], parts[1::2], strict=True))


class Database:
    def __init__(self, url: str, max_connections: int = 8) -> None:
        self._pool: ConnectionPool[Connection] = ConnectionPool(
            url,
            connection_class=psycopg.Connection[DictRow],
            kwargs={
                "autocommit": True,
                "row_factory": dict_row,
                "connect_timeout": _WAIT_SECONDS,
                # A server that vanishes without closing its sockets must not hold a thread.
                "tcp_user_timeout": 10_000,
                "keepalives_idle": 10,
            },
            configure=_configure,
            min_size=1,
            max_size=max_connections,
            timeout=_WAIT_SECONDS,
            # The pool's own retries back off for minutes. Giving up early leaves the retrying to
            # the next request, which finds a restarted server at once.
            reconnect_timeout=1,
            open=True,
        )

    @classmethod
    def from_settings(cls, settings: Settings) -> "Database":
        return cls(settings.database_url, settings.number("DATABASE_CONNECTIONS", 8, highest=1000))

    def one(self, query: str, parameters: Parameters = None) -> Row | None:
        with self._connection() as connection:
            return connection.execute(query, parameters).fetchone()

    def sole(self, query: str, parameters: Parameters = None) -> Row:
        """For a statement that always gives exactly one row."""
        (row,) = self.all(query, parameters)
        return row

    def all(self, query: str, parameters: Parameters = None) -> list[Row]:
        with self._connection() as connection:
            return connection.execute(query, parameters).fetchall()

    def search(self, query: str, parameters: Parameters = None) -> list[Row]:
        """For optional filters: planned afresh each time, so that the unused ones fall away."""
        with self._connection() as connection:
            return connection.execute(query, parameters, prepare=False).fetchall()

    def run(self, query: str, parameters: Parameters = None) -> int:
        """Returns how many rows the statement changed."""
        with self._connection() as connection:
            return connection.execute(query, parameters).rowcount

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Never hold one across a call to another service."""
        with self._connection() as connection, connection.transaction():
            yield connection

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        connection = None
        try:
            connection = self._pool.getconn()
            yield connection
        except psycopg.Error as error:
            if connection is not None and _is_spent(connection, error):
                # Every idle connection is likely to be as useless as this one.
                self._pool.drain()
            elif not isinstance(error, psycopg.OperationalError):
                raise
            raise Refusal(Code.DATABASE_UNAVAILABLE) from error
        finally:
            if connection is not None:
                self._pool.putconn(connection)


def _is_spent(connection: Connection, error: psycopg.Error) -> bool:
    """After a restart, a failover, or a migration that changed a prepared statement's columns."""
    return (
        connection.broken
        or isinstance(error, psycopg.errors.ReadOnlySqlTransaction)
        # Its SQLSTATE is shared with other faults, and its message may be translated.
        or error.diag.source_function == "RevalidateCachedQuery"
    )


def _configure(connection: Connection) -> None:
    set_json_dumps(msgspec.json.encode, connection)
    set_json_loads(msgspec.json.decode, connection)
    connection.execute(_SESSION)
