"""What happens to a serving replica's connections when others migrate, or when it vanishes."""

from contextlib import closing

import psycopg
import pytest

from tests.support.http import eventually
from upcard_service.database import Database
from upcard_service.errors import Code, Refusal


@pytest.fixture
def database(database_url):
    with closing(Database(database_url, 1)) as database:
        database.run("CREATE TABLE rounds AS SELECT 1 AS id")
        yield database


@pytest.fixture
def other(database_url):
    with psycopg.connect(database_url, autocommit=True) as connection:
        yield connection


def test_a_migration_that_adds_a_column_costs_a_serving_replica_one_retry(database, other):
    # Often enough for the statement to be prepared, with the columns that it has now.
    for _ in range(10):
        database.sole("SELECT * FROM rounds")
    other.execute("ALTER TABLE rounds ADD COLUMN added integer")
    with pytest.raises(Refusal) as refused:
        database.sole("SELECT * FROM rounds")
    assert refused.value.code is Code.DATABASE_UNAVAILABLE
    assert database.sole("SELECT * FROM rounds") == {"id": 1, "added": None}


def test_a_replica_that_falls_silent_in_a_transaction_loses_its_locks(database, other):
    limit = "idle_in_transaction_session_timeout"
    assert database.sole(f"SHOW {limit}")[limit] != "0"
    with pytest.raises(Refusal) as refused, database.transaction() as connection:
        connection.execute(f"UPDATE rounds SET id = 2; SET LOCAL {limit} = '10ms'")
        eventually(lambda: other.execute("SELECT FROM rounds FOR UPDATE SKIP LOCKED").rowcount)
        connection.execute("SELECT")
    assert refused.value.code is Code.DATABASE_UNAVAILABLE
    assert database.sole("SELECT id FROM rounds") == {"id": 1}


def test_a_statements_own_fault_is_not_taken_for_an_outage(database):
    with pytest.raises(psycopg.errors.FeatureNotSupported):
        database.all("SELECT count(*) FROM rounds FOR UPDATE")
