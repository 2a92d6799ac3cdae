"""Each of the drill's checks can fail. The broken drill shows that only of the money's."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from tests.support.drill import wire
from tests.support.drill.audit import Audit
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
            "/balances/": {"balance": 5},
        }
        return next(answer for part, answer in answers.items() if part in path)

    tally = Tally()
    tally.tables["classic"] = 1
    cluster = SimpleNamespace(urls={"g": ""}, upcard=lambda *_, url: SimpleNamespace(returncode=0))
    proxies = {"game": SimpleNamespace(replicas=[SimpleNamespace(name="g")])}
    stage = SimpleNamespace(tally=tally, operate=operate, cluster=cluster, proxies=proxies)
    bot = SimpleNamespace(player_id="bot", account=5, told={"r": (5, 10)})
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
