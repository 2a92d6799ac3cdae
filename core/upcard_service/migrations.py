"""Applies a service's numbered SQL files, once each, however many processes try at once."""

import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import psycopg
from psycopg import sql

from upcard.errors import BadInput
from upcard_service.database import Database, refuse_shared_sessions

# Shared by every service, because creating a schema writes to a catalogue that they all use.
_LOCK_KEY = int.from_bytes(b"upcard")
_OLDEST_POSTGRESQL = 15


def scripts(service: str) -> dict[int, str]:
    folder = files(f"upcard_{service}").joinpath("migrations")
    return {
        int(file.name.partition("_")[0]): file.read_text(encoding="utf-8")
        for file in sorted(folder.iterdir(), key=lambda file: file.name)
        if file.name.endswith(".sql")
    }


@contextmanager
def locked(database_url: str) -> Iterator[psycopg.Connection[Any]]:
    """A connection that holds the migration lock. The lock ends with it, even in a crash."""
    try:
        connection = psycopg.connect(
            database_url, autocommit=True, connect_timeout=10, client_encoding="UTF8"
        )
    except psycopg.ProgrammingError:
        raise BadInput("UPCARD_DATABASE_URL is not a PostgreSQL URL") from None
    except psycopg.OperationalError as error:
        raise BadInput(f"Cannot reach UPCARD_DATABASE_URL: {str(error).strip()}") from None
    with connection:
        refuse_shared_sessions(database_url)
        _refuse_unfit(connection)
        # The role's own limits would cut short the wait for the lock, or the building of an index.
        connection.execute("SET statement_timeout = 0; SET lock_timeout = 0; SET timezone = 'UTC'")
        connection.execute("SELECT pg_advisory_lock(%s)", (_LOCK_KEY,))
        yield connection


def _refuse_unfit(connection: psycopg.Connection[Any]) -> None:
    ((encoding, read_only, is_in_use),) = connection.execute(
        "SELECT current_setting('server_encoding'), current_setting('transaction_read_only'),"
        " EXISTS (SELECT FROM pg_tables WHERE tablename = 'migrations' AND schemaname = ANY(%s))",
        (["game", "wallet", "history", "sim"],),
    )
    if connection.info.server_version < _OLDEST_POSTGRESQL * 10_000:
        fault = f"is older than PostgreSQL {_OLDEST_POSTGRESQL}"
    elif read_only == "on":
        fault = "is read-only"
    elif encoding != "UTF8" and not is_in_use:
        # One that is in use is still upgraded, and refuses the characters that it cannot hold.
        fault = f"has the encoding {encoding}. Create it with ENCODING 'UTF8' TEMPLATE template0"
    else:
        return
    raise BadInput(f"The database at UPCARD_DATABASE_URL {fault}.")


def migrate(connection: psycopg.Connection[Any], service: str) -> list[int]:
    """Returns the numbers applied. A schema that is ahead of this release is left alone."""
    schema = sql.Identifier(service)
    # A role may own its schema and lack the right to create one, which IF NOT EXISTS still needs.
    if not connection.execute("SELECT FROM pg_namespace WHERE nspname = %s", (service,)).rowcount:
        connection.execute(sql.SQL("CREATE SCHEMA {}").format(schema))
    connection.execute(
        sql.SQL(
            "CREATE TABLE IF NOT EXISTS {}.migrations"
            " (number integer PRIMARY KEY, applied_at timestamptz NOT NULL DEFAULT now())"
        ).format(schema)
    )
    applied = connection.execute(sql.SQL("SELECT number FROM {}.migrations").format(schema))
    done = {number for (number,) in applied}
    pending = {number: text for number, text in scripts(service).items() if number not in done}
    record = sql.SQL("INSERT INTO {}.migrations (number) VALUES (%s)").format(schema)
    for number, text in pending.items():
        with connection.transaction():
            _lock_tables(connection, service)
            connection.execute(text)
            connection.execute(record, (number,))
    return list(pending)


def _lock_tables(connection: psycopg.Connection[Any], service: str) -> None:
    """Takes them all or none. Taken one by one, they would deadlock with a replica that serves."""
    listed = "SELECT tablename FROM pg_tables WHERE schemaname = %s AND tablename <> 'migrations'"
    tables = [sql.Identifier(service, name) for (name,) in connection.execute(listed, (service,))]
    lock = sql.SQL("SET LOCAL lock_timeout = '100ms'; LOCK {}; SET LOCAL lock_timeout = 0")
    while tables:
        # No one order suits every statement that may be running.
        random.shuffle(tables)
        try:
            with connection.transaction():
                connection.execute(lock.format(sql.SQL(", ").join(tables)))
            return
        except (psycopg.errors.LockNotAvailable, psycopg.errors.DeadlockDetected):
            time.sleep(0.2)


def applied_up_to(database: Database, service: str) -> int:
    query = sql.SQL("SELECT coalesce(max(number), 0) AS number FROM {}.migrations")
    try:
        return int(database.sole(query.format(sql.Identifier(service)).as_string())["number"])
    except psycopg.errors.UndefinedTable:
        return 0
