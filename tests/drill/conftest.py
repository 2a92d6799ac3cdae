import secrets

import psycopg
import pytest

from tests.support.drill.running import empty_cluster


@pytest.fixture(scope="session")
def migrated_cluster():
    with empty_cluster() as cluster:
        yield cluster


@pytest.fixture
def cluster(migrated_cluster, monkeypatch):
    """PostgreSQL alone, with a fresh copy of one migrated database, since migrating is slow."""
    cluster, name = migrated_cluster, f"drill_{secrets.token_hex(4)}"
    server = cluster.postgres.url.removesuffix("postgres")
    with psycopg.connect(f"{server}template1", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE postgres")
    environment = cluster.environment | {"UPCARD_DATABASE_URL": server + name}
    monkeypatch.setattr(cluster, "environment", environment)
    yield cluster
    for service in set(cluster.parts) - {"postgres"}:
        part = cluster.parts.pop(service)
        part.kill()
        part.log.unlink(missing_ok=True)
    cluster.start("postgres")
