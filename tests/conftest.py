"""Fixtures that run the real thing.

`platform` is one `upcard up --dev` that all tests share, with EUR declared. Use a new player in
each test, and leave its processes and its closures as you found them. A test that needs to stop,
kill or reconfigure a platform starts its own with `tests.support.platform.running_platform`.
`rig` is the services in this process, with faults to order (`tests.support.rig`).
`database_url` is an empty database of a test's own. `tests.support.cluster` runs single parts.
"""

import os
import secrets

import psycopg
import pytest
from hypothesis import settings

from tests.support.cluster import scratch_folder
from tests.support.platform import running_platform
from tests.support.rig import Rig
from upcard_cli.launcher import parts
from upcard_cli.launcher.postgres import LocalPostgres

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# As `upcard` does for itself. A maths library's threads would only spin beside the other tests.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

SHARED_CONFIG = """
[currencies.EUR]
decimals = 2
"""


@pytest.fixture(scope="session")
def platform():
    with running_platform(config=SHARED_CONFIG) as running:
        yield running


@pytest.fixture(scope="session")
def new_database():
    """Makes an empty database, and returns its URL."""
    with scratch_folder() as folder:
        server = LocalPostgres(folder, parts.free_ports(1)[0], secrets.token_hex(8))
        part = server.part()
        # No test crashes this server, and flushing its hundreds of databases is slow.
        part.command = (*part.command, "--fsync=off")

        def create():
            name = f"test_{secrets.token_hex(6)}"
            with psycopg.connect(server.url, autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"{server.url.removesuffix('postgres')}{name}"

        try:
            part.start()
            parts.wait_until_ready([part])
            yield create
        finally:
            part.stop()


@pytest.fixture
def database_url(new_database):
    url = new_database()
    yield url
    # Dropped now, its files need never reach the disk, and deleting those that have is slow.
    server, _, name = url.rpartition("/")
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def rig(database_url):
    built = Rig(database_url)
    yield built
    built.close()
