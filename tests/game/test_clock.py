"""A replica's own clock decides nothing."""

import time
from contextlib import closing
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from upcard_game.clock import DatabaseClock
from upcard_service.database import Database


@pytest.mark.parametrize("jump_seconds", [3600, -3600])
def test_the_clock_follows_the_database(database_url, monkeypatch, jump_seconds):
    with closing(Database(database_url)) as database:
        clock, monotonic = DatabaseClock(database), time.monotonic
        before = datetime.now(UTC)
        clock()
        jumped = SimpleNamespace(monotonic=lambda: monotonic() + jump_seconds)
        monkeypatch.setattr("upcard_game.clock.time", jumped)
        assert (clock() - before).total_seconds() == pytest.approx(jump_seconds, abs=60)
        clock.synchronise()
        assert (clock() - before).total_seconds() == pytest.approx(0, abs=60)
