from concurrent.futures import ThreadPoolExecutor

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
