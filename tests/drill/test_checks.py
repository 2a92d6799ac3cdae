"""Each of the drill's checks can fail. The broken drill shows that only of the money's."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from tests.support.drill import wire
from tests.support.drill.audit import Audit
from tests.support.drill.feed import FeedReader
from tests.support.drill.operator import Site, closing_breaches
from tests.support.drill.stage import Stage
from tests.support.drill.tally import Tally
from tests.support.drill.witness import Witness

START = wire.request("POST", "/v1/rounds", "token", {"table": "classic"}, key="key")
ROUND = {"id": "r", "step": 1, "staked": 5, "events": [], "view": {"card": "AS"}, "balance": 1}
RECORD = {"id": "r", "player_id": "bot", "staked": 5, "payout": 10}


def witnessed(*replies):
    tally = Tally()
    witness = Witness(tally)
    for status, body in replies:
        witness.see(START, wire.Message(b"HTTP/1.1 %d" % status, json.dumps(body).encode()))
    return tally.failures


def test_a_repeat_may_show_another_balance_or_be_put_off():
    assert witnessed((201, ROUND), (503, {}), (201, ROUND | {"balance": 2})) == []


@pytest.mark.parametrize(
    ("second", "failure"),
    [
        ((500, {}), "answered with a 500"),
        ((201, ROUND | {"view": {"card": "KS"}}), "showed other cards"),
        ((201, ROUND | {"id": "another"}), "showed other cards"),
        ((403, {"detail": "site-session-1 is blocked"}), "gave away the operator's session"),
        ((409, {"code": "round_in_progress"}), "accepted, and then refused"),
    ],
)
def test_a_wrong_reply_is_a_failure(second, failure):
    (found,) = witnessed((201, ROUND), second)
    assert failure in found


def audit_of(records=(RECORD,), reported=1, settling=()):
    """Of a platform that says this, when one bot has played one round."""

    async def operate(service, method, path):
        answers = {
            "status=settling": {"items": settling},
            "/admin/rounds": {"items": []},
            "/reports/daily": {"items": [{"rounds": reported}]},
            "/audit/rounds": {"items": records, "next": None},
        }
        return next(answer for part, answer in answers.items() if part in path)

    async def balance():
        return 5

    tally = Tally()
    tally.tables["classic"] = 1
    cluster = SimpleNamespace(urls={"g": ""}, upcard=lambda *_, url: SimpleNamespace(returncode=0))
    proxies = {"game": SimpleNamespace(replicas=[SimpleNamespace(name="g")])}
    stage = SimpleNamespace(tally=tally, operate=operate, cluster=cluster, proxies=proxies)
    bot = SimpleNamespace(player_id="bot", account=5, balance=balance, told={"r": (5, 10)})
    return Audit(stage, [bot]), tally


@pytest.mark.parametrize(
    ("platform", "failures"),
    [
        ({}, 0),
        ({"records": []}, 1),
        ({"records": [RECORD, RECORD]}, 1),
        ({"records": [RECORD, RECORD | {"id": "unplayed"}]}, 1),
        ({"records": [RECORD | {"payout": 0}]}, 2),
        ({"reported": 2}, 1),
    ],
)
def test_history_must_hold_each_round_once_as_it_was_told(platform, failures):
    audit, tally = audit_of(**platform)
    asyncio.run(audit.run())
    assert len(tally.failures) == failures


@pytest.mark.parametrize(
    ("platform", "cause"),
    [({"settling": [{"id": "r"}]}, "r, which is settling"), ({"reported": 0}, "lacks 1 rounds")],
)
def test_the_audit_never_passes_while_work_is_left(platform, cause):
    audit, _ = audit_of(**platform)
    with pytest.raises(TimeoutError):
        asyncio.run(asyncio.wait_for(audit.run(), 0.1))
    assert cause in audit.waiting_for


@pytest.mark.parametrize(
    ("calls", "breaches"),
    [
        ("debit debit rollback credit!", 0),
        ("rollback! refused", 0),
        ("refused", 0),
        ("debit", 1),
        ("debit rollback", 1),
        ("debit credit! rollback", 1),
        ("debit rollback! credit!", 1),
    ],
)
def test_a_round_must_have_one_closing_call_and_it_must_come_last(calls, breaches):
    rows = [
        {
            "round_id": "r",
            "kind": word.strip("!").replace("refused", "debit"),
            "moved": -1 * (word == "debit"),
            "round_closed": word.endswith("!"),
        }
        for word in calls.split()
    ]
    assert len(closing_breaches(rows)) == breaches


@pytest.fixture
def stage(tmp_path):
    return Stage(SimpleNamespace(folder=tmp_path, environment={"UPCARD_DATABASE_URL": ""}), 1)


def test_a_debit_for_an_absent_player_or_a_changed_repeat_is_a_failure(stage):
    Site(stage).tokens["bot"] = "token"
    see, call = stage.proxies["operator"].on_call, {"player_id": "bot", "transaction_id": "t"}
    for kind, session in (("credit", "a"), ("credit", "a"), ("credit", "b"), ("debit", "a")):
        see("game-1", wire.request("POST", f"/wallet/{kind}", "", call | {"session": session}))
    assert stage.tally.failures == [
        "the credit t was repeated with another body",
        "game-1 sent the debit t while its player was away",
    ]


ITEM = RECORD | {"transactions": [{"kind": "debit", "amount": 5}, {"kind": "credit", "amount": 10}]}


@pytest.mark.parametrize(
    ("items", "breaches"),
    [([ITEM], 0), ([], 1), ([ITEM, ITEM], 1), ([ITEM | {"transactions": []}], 1)],
)
def test_the_feed_must_give_each_round_once_with_its_money(stage, items, breaches):
    async def operate(service, method, path):
        return {"items": [] if "after=end" in path else items, "next": "end"}

    stage.operate = operate
    reader = FeedReader(stage)
    reader.finish()
    asyncio.run(reader.run())
    assert len(reader.breaches({"r": (5, 10)})) == breaches
