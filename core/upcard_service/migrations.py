"""Applies a service's numbered SQL files, once each, however many processes try at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import psycopg
from psycopg import sql

from upcard.errors import BadInput
from upcard_service.database import Database

# Shared by every service, because creating a schema writes to a catalogue that they all use.
_LOCK_KEY = int.from_bytes(b"upcard")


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
        connection = psycopg.connect(database_url, autocommit=True, connect_timeout=10)
    except psycopg.ProgrammingError:
        raise BadInput("UPCARD_DATABASE_URL is not a PostgreSQL URL") from None
    except psycopg.OperationalError as error:
        raise BadInput(f"Cannot reach UPCARD_DATABASE_URL: {str(error).strip()}") from None
    with connection:
        connection.execute("SELECT pg_advisory_lock(%s)", (_LOCK_KEY,))
        yield connection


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
            connection.execute(text)
            connection.execute(record, (number,))
    return list(pending)


def applied_up_to(database: Database, service: str) -> int:
    query = sql.SQL("SELECT coalesce(max(number), 0) AS number FROM {}.migrations")
    try:
        return int(database.sole(query.format(sql.Identifier(service)).as_string())["number"])
    except psycopg.errors.UndefinedTable:
        return 0
