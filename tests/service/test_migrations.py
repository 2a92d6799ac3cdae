import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import psycopg
import pytest

from tests.support.http import eventually
from upcard_cli.launcher import binaries
from upcard_service import migrations


def test_several_migrations_at_once_apply_each_script_once(database_url):
    def migrate(_):
        with migrations.locked(database_url) as connection:
            return migrations.migrate(connection, "game")

    with ThreadPoolExecutor(6) as pool:
        applied = [number for numbers in pool.map(migrate, range(6)) for number in numbers]
    assert applied == list(migrations.scripts("game"))


def test_a_replica_is_ready_only_on_a_schema_as_new_as_itself(rig):
    rig.sql("INSERT INTO game.migrations (number) VALUES (9999)")
    assert rig.operator.get("/readyz").ok
    rig.sql("DELETE FROM game.migrations")
    assert "upcard migrate" in rig.operator.get("/readyz").json["detail"]


def described(url, service):
    command = [next(binaries.installed()).folder / "pg_dump", "--schema-only", url]
    command += [f"--schema={service}", f"--exclude-table={service}.migrations"]
    lines = subprocess.check_output(command, text=True).splitlines()
    return [line for line in lines if not line.startswith("\\")]


@pytest.mark.parametrize("service", ["wallet", "history", "game", "sim"])
def test_the_schema_file_is_what_the_migrations_build(new_database, service):
    written, migrated = new_database(), new_database()
    with psycopg.connect(written) as connection:
        connection.execute(f"CREATE SCHEMA {service}")
        connection.execute(files(f"upcard_{service}").joinpath("schema.sql").read_text())
    with migrations.locked(migrated) as connection:
        migrations.migrate(connection, service)
    assert described(written, service) == described(migrated, service)


def test_a_migration_does_not_deadlock_with_a_replica_that_is_serving(database_url, monkeypatch):
    scripts = {1: "CREATE TABLE game.a (); CREATE TABLE game.b ()"}
    monkeypatch.setattr(migrations, "scripts", lambda service: scripts)
    with migrations.locked(database_url) as migrating, psycopg.connect(database_url) as serving:
        migrations.migrate(migrating, "game")
        scripts[2] = "ALTER TABLE game.a ADD n integer; ALTER TABLE game.b ADD n integer"
        serving.execute("SELECT FROM game.b")
        with ThreadPoolExecutor(1) as pool:
            applied = pool.submit(migrations.migrate, migrating, "game")
            eventually(lambda: serving.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
            serving.execute("SELECT FROM game.a")
            serving.commit()
            assert applied.result() == [2]
