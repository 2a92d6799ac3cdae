"""Makes a restored database safe to deal from.

Between the backup and the failure, seeds that the backup holds as secret may have been published.
"""

from datetime import UTC, datetime

from upcard_game import audit
from upcard_game.rounds.store import fresh_seed
from upcard_service.database import Database, Row, load_queries

_SQL = load_queries(__package__)
_SEATS_AT_A_TIME = 1000


def reseed(database: Database, reason: str) -> tuple[int, list[Row]]:
    """Returns how many seats got new seeds, and the rounds that were open in the backup."""
    seats = 0
    with database.transaction() as connection:
        connection.execute("SET LOCAL statement_timeout = 0")
        connection.execute(_SQL["lock_for_restore"])
        with connection.cursor("seats") as reader, connection.cursor() as writer:
            reader.execute(_SQL["seats_to_reseed"])
            while batch := reader.fetchmany(_SEATS_AT_A_TIME):
                seeded = [
                    {**seat, "server_seed": fresh_seed(), "next_seed": fresh_seed()}
                    for seat in batch
                ]
                writer.executemany(_SQL["reseed"], seeded)
                seats += len(batch)
        open_rounds = connection.execute(_SQL["end_restored_seeds"]).fetchall()
        details = {"seats": seats, "open_rounds": len(open_rounds)}
        audit.record_command(connection, datetime.now(UTC), "reseed", "*", reason, details)
    return seats, sorted(open_rounds, key=lambda round: str(round["id"]))
