import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from tests.history.records import History, record
from tests.support.http import eventually
from upcard_service import migrations

STORE_AS_RELEASED = (
    "INSERT INTO history.rounds SELECT * FROM json_populate_recordset(NULL::history.rounds, %s)"
)


def read(history, after="", limit=50):
    page = history.get(f"/v1/feed?after={after}&limit={limit}").ok
    return [item["id"] for item in page["items"]], page["next"]


def test_the_feed_gives_each_round_once_in_order_of_arrival(alone):
    nothing, cursor = read(alone)
    late, early = record(finished_at="2031-01-01T00:00:00Z"), record()
    for each in (late, early, late):
        alone.store(each)
    first, cursor = read(alone, cursor, 1)
    second, cursor = read(alone, cursor, 1)
    assert (nothing, first, second) == ([], [late["id"]], [early["id"]])
    assert read(alone, cursor) == ([], cursor)


def test_a_batch_that_commits_late_is_not_passed_over(alone):
    slow, quick = record(), record(table="other")
    with ThreadPoolExecutor() as pool, psycopg.connect(alone.url) as writer:
        writer.execute(STORE_AS_RELEASED, (json.dumps([slow]),))
        storing = pool.submit(alone.store, quick)
        waiting = "SELECT FROM pg_locks WHERE NOT granted"
        eventually(lambda: storing.done() or writer.execute(waiting).rowcount)
        seen, cursor = read(alone)
        writer.commit()
        storing.result()
    assert seen + read(alone, cursor)[0] == [slow["id"], quick["id"]]


def test_a_cursor_from_before_a_restore_is_refused_rather_than_skipping_rounds(alone):
    alone.store(record(), record())
    assert alone.get("/v1/feed?after=1-lost").refusal == (409, "unknown_cursor")
    assert alone.get("/v1/feed?after=soon").refusal == (422, "invalid_request")


def test_an_item_has_its_session_and_transactions(alone):
    calls = [
        {"id": "a", "kind": "debit", "amount": 100},
        {"id": "b", "kind": "credit", "amount": 0},
    ]
    more = {"session_id": "s", "wallet": "operator", "transactions": calls, "bets": {"main": 100}}
    alone.store(record(**more))
    (item,) = alone.get("/v1/feed").ok["items"]
    assert item.items() >= {**more, "transactions_derived": False}.items()


def test_rounds_stored_by_the_first_release_are_fed_with_derived_transactions(
    database_url,
):
    rounds = {
        "free": (record((0,)), []),
        "lost": (record(), [("stake:1", "debit", 100)]),
        "split": (
            record((100, 100, 200), payout=390),
            [("stake:1", "debit", 100), ("stake:2", "debit", 100), ("payout", "credit", 390)],
        ),
        "unopened": (record(status="void", staked=0, steps=[]), []),
        "void": (
            record(status="void", payout=100),
            [("stake:1", "debit", 100), ("stake:1", "rollback", 100)],
        ),
    }
    with closing(History(database_url)) as history:
        with pytest.MonkeyPatch.context() as patch:
            released = {1: migrations.scripts("history")[1]}
            patch.setattr(migrations, "scripts", lambda _: released)
            history.migrate()
        stored = [{**each, "id": name} for name, (each, _) in rounds.items()]
        history.database.run(STORE_AS_RELEASED, (json.dumps(stored),))
        history.migrate()
        items = history.get("/v1/feed").ok["items"]
    assert {(item["wallet"], item["transactions_derived"]) for item in items} == {("upcard", True)}
    assert [[tuple(call.values()) for call in item["transactions"]] for item in items] == [
        [(f"{name}:{suffix}", kind, amount) for suffix, kind, amount in calls]
        for name, (_, calls) in rounds.items()
    ]
