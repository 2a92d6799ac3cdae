"""Playing over HTTP, against the real platform."""

import hashlib
import json

import pytest
import urllib3

from tests.support.cases import cases
from tests.support.http import eventually
from tests.support.rig import EIGHTS, ELEVEN_WINS, TWENTY_WINS, metric


@pytest.fixture
def player(platform):
    return platform.demo_player()


@pytest.mark.parametrize("case", cases("blackjack"), ids=lambda case: case["name"])
def test_a_worked_round(player, case):
    round = player.start(case["table"], case["stake"], deck=case["deck"]).ok
    for step in case["steps"]:
        assert sorted(offer["action"] for offer in round["actions"]) == step["legal"]
        assert round["view"]["dealer"]["cards"][1] is None
        round = player.act(round, step["action"]).ok
    assert (round["status"], round["forced"], round["actions"]) == ("settled", True, [])
    assert [hand["cards"] for hand in round["view"]["hands"]] == case["hands"]
    assert round["view"]["dealer"]["cards"] == case["dealer"]
    assert "hole_revealed" in [event["type"] for event in round["events"]]
    assert all(round[name] == case[name] for name in ("staked", "payout", "rake"))
    assert round["balance"] == player.balance == 100_000 - case["staked"] + case["payout"]


def test_a_round_reaches_history_and_the_metrics(platform, player):
    def settlements():
        text = platform.client().get("/metrics").text
        return metric(text, "upcard_settlements_total", table="club", outcome="win")

    before = settlements()
    round = player.act(player.start("club", deck=ELEVEN_WINS).ok, "double").ok
    assert settlements() == before + 1
    history = platform.client("history", "operator")
    eventually(lambda: history.get(f"/v1/rounds?player_id={player.id}").ok["items"])
    record = history.get(f"/v1/rounds/{round['id']}").ok
    assert (record["staked"], record["payout"], record["rake"]) == (2000, 3900, 100)
    assert record["rules"] == round["rules"]
    assert record["steps"] == player.get(f"/v1/rounds/{round['id']}/replay").ok["items"]
    assert [step["action"] for step in record["steps"]] == ["start", "double"]


def test_a_key_sent_again_gives_the_first_step_with_the_current_status(player):
    first = player.start(key="k", deck=TWENTY_WINS).ok
    player.act(first, "stand")
    again = player.start(key="k", deck=TWENTY_WINS).ok
    assert all(again[name] == first[name] for name in ("id", "step", "view", "events", "staked"))
    assert (again["status"], again["balance"]) == ("settled", 101_000)
    assert player.start(key="k", stake=2000).refusal == (409, "idempotency_conflict")


def test_keys_are_per_player_and_a_refused_one_is_not_used_up(platform, player):
    poor = platform.player(500)
    assert player.start(key="k").ok
    promised = poor.get("/v1/tables/classic/commitment").ok["commitment"]
    assert poor.start(key="k").refusal == (402, "insufficient_funds")
    assert poor.get("/v1/rounds").ok["items"] == []
    assert poor.start(key="k", stake=500, commitment=promised).ok["stake"] == 500


def test_a_move_sent_again_draws_no_card_and_another_move_is_refused(player):
    round = player.start(deck="2S 9H 3D 8C 4S 5S").ok
    hit = player.act(round, "hit").ok
    assert player.act(round, "hit").ok == hit
    assert player.act(round, "stand").refusal == (409, "stale_step")
    assert player.act({**hit, "step": 9}, "stand").refusal == (409, "stale_step")
    assert player.read(round) == hit


def test_an_illegal_move_gives_its_reason_and_uses_no_step(player):
    round = player.start(deck=ELEVEN_WINS).ok
    for action, reason in [("split", "not_a_pair"), ("quit", "unknown_action")]:
        refused = player.act(round, action)
        assert (*refused.refusal, refused.json["reason"]) == (409, "illegal_action", reason)
    assert player.act(round, "hit", card="AS").refusal == (422, "invalid_request")
    finished = player.act(round, "hit").ok
    assert player.act(finished, "hit").json["reason"] == "round_over"


def test_a_split_that_the_wallet_cannot_cover_works_after_a_deposit(platform):
    player = platform.player(1500)
    round = player.start("club", deck=EIGHTS).ok
    assert player.act(round, "split").refusal == (402, "insufficient_funds")
    assert player.read(round) == round
    platform.deposit(player, 500)
    split = player.act(round, "split").ok
    assert (len(split["view"]["hands"]), split["balance"]) == (2, 0)


def test_one_round_is_open_at_a_table_and_me_says_where(player):
    round = player.start("club", 700, deck=EIGHTS).ok
    player.act(round, "split")
    refused = player.start("club")
    assert (*refused.refusal, refused.json["round_id"]) == (409, "round_in_progress", round["id"])
    assert player.post("/v1/demo/reset").refusal == (409, "round_in_progress")
    me = player.get("/v1/me").ok
    assert me["open_rounds"] == [{"id": round["id"], "table": "club", "status": "open"}]
    assert me["last_stakes"] == {"club": 700}
    assert player.quit(round).ok == player.quit(round).ok
    assert player.get("/v1/me").ok["last_stakes"] == {"club": 700}
    assert player.post("/v1/demo/reset").ok == {"balance": 100_000}


def test_another_players_round_is_not_found(platform, player):
    round = player.start(deck=EIGHTS).ok
    for other in (platform.demo_player(), platform.player(0, "EUR", player.id)):
        assert other.act(round, "stand").refusal == (404, "not_found")
        assert other.quit(round).refusal == (404, "not_found")
        for tail in ("", "/replay", "/proof"):
            assert other.get(f"/v1/rounds/{round['id']}{tail}").refusal == (404, "not_found")


def test_rounds_and_replays_are_paged(player):
    played = [player.play_one(deck=TWENTY_WINS)["id"] for _ in range(3)]
    first = player.get("/v1/rounds?limit=2").ok
    rest = player.get(f"/v1/rounds?limit=2&cursor={first['next']}").ok
    assert [each["id"] for each in first["items"] + rest["items"]] == played[::-1]
    assert rest["next"] is None
    replay = f"/v1/rounds/{played[0]}/replay?limit=1"
    last = player.get(f"{replay}&cursor={player.get(replay).ok['next']}").ok
    assert (last["items"][0]["action"], last["next"]) == ("quit", None)


def test_the_seed_is_promised_first_and_shown_last(player):
    promised = player.get("/v1/tables/classic/commitment").ok["commitment"]
    round = player.start(commitment=promised, client_seed="größe", deck=EIGHTS).ok
    assert round["fairness"] == {
        "commitment": promised,
        "client_seed": "größe",
        "server_seed": None,
    }
    assert player.proof(round).refusal == (409, "seed_in_use")
    following = player.get("/v1/tables/classic/commitment").ok["commitment"]
    seed = player.quit(round).ok["fairness"]["server_seed"]
    assert hashlib.sha256(bytes.fromhex(seed)).hexdigest() == promised != following
    assert player.start(commitment=promised).refusal == (409, "stale_commitment")
    assert player.start(commitment=following).ok


def test_a_lasting_deck_keeps_its_seed_until_no_card_can_come_from_it(player):
    rounds = [player.play_one("parlour-normal", 100, client_seed="first")]
    while rounds[-1]["fairness"]["server_seed"] is None:
        assert player.proof(rounds[0]).refusal == (409, "seed_in_use")
        rounds.append(player.play_one("parlour-normal", 100, client_seed="ignored"))
    assert len(rounds) > 5
    assert {player.read(each)["fairness"]["server_seed"] for each in rounds} == {
        rounds[-1]["fairness"]["server_seed"]
    }
    proof = player.proof(rounds[-1]).ok
    assert [each["id"] for each in proof["earlier_rounds"]] == [each["id"] for each in rounds[:-1]]
    assert proof["client_seed"] == "first"
    assert len(set(proof["dealt"][0]["cards"])) == len(proof["dealt"][0]["cards"]) > 48


def test_reshuffling_retires_a_lasting_deck_but_not_under_an_open_round(player):
    done = player.play_one("parlour-hard", 100)
    following = player.post("/v1/tables/parlour-hard/reshuffle").ok["commitment"]
    assert player.proof(done).ok["server_seed"]
    assert player.start("parlour-hard", commitment=following, deck=EIGHTS).ok
    assert player.post("/v1/tables/parlour-hard/reshuffle").refusal == (409, "round_in_progress")


def start_body(**changes):
    return json.dumps({"table": "classic", "stake": 1000, **changes}).encode()


BAD_BODIES = {
    "negative": (start_body(stake=-1), 422, "stake"),
    "fractional": (start_body(stake=100.5), 422, "whole number"),
    "boolean": (start_body(stake=True), 422, "whole number"),
    "text": (start_body(stake="1000"), 422, "whole number"),
    "huge": (start_body(stake=10**30), 422, "stake"),
    "endless": (b'{"table":"classic","stake":' + b"9" * 9000 + b"}", 422, "range"),
    "over the limit": (start_body(stake=50_001), 422, "1.00 CHIP to 500.00 CHIP"),
    "NUL in text": (start_body(client_seed="a\0b"), 422, "NUL"),
    "NUL in a name": (start_body(table="a\0b"), 422, "NUL"),
    "NUL byte": (b'{"table": "a\0"}', 422, "NUL"),
    "surrogate": (start_body(client_seed="\ud800"), 422, "JSON"),
    "not UTF-8": (b'{"table": "\xff"}', 422, "JSON"),
    "deep": (b'{"deck":' + b"[" * 50 + b"]" * 50 + b"}", 422, "nested"),
    "very deep": (b"[" * 60_000, 422, "nested"),
    "large": (start_body(client_seed="x" * 70_000), 413, "64 KiB"),
    "not an object": (b"[]", 422, "object"),
    "unknown field": (start_body(steak=1), 422, "steak"),
    "no such card": (start_body(deck=["1S"]), 422, "deck.0"),
    "a card twice": (start_body(deck=["AS", "AS"]), 422, "fewer of AS"),
    "no such table": (start_body(table="x"), 404, "table"),
}


@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_request_is_refused_with_its_cause(player, name):
    body, status, cause = BAD_BODIES[name]
    reply = player.post("/v1/rounds", body, {"Idempotency-Key": "k"})
    assert reply.refusal[0] == status
    assert cause in reply.json["detail"]
    assert player.balance == 100_000


def test_a_start_needs_a_key(player):
    assert "Idempotency-Key" in player.post("/v1/rounds", start_body()).json["detail"]


@pytest.mark.parametrize(("padding", "status"), [(0, 201), (70_000, 413)])
def test_a_chunked_body_is_read_up_to_the_same_limit(platform, player, padding, status):
    reply = urllib3.request(
        "POST",
        f"{platform.url}/v1/rounds",
        body=iter([start_body(), b" " * padding]),
        headers={"Authorization": f"Bearer {player.token}", "Idempotency-Key": "k"},
    )
    assert reply.status == status


def test_logs_follow_a_request_across_services_and_hold_no_secret(platform, player):
    body = {"table": "club", "stake": 1000, "deck": EIGHTS.split()}
    sent = {"Idempotency-Key": "k", "X-Request-Id": f"trace-{player.id}"}
    seed = player.quit(player.post("/v1/rounds", body, sent).ok).ok["fairness"]["server_seed"]
    for service in ("game", "wallet"):
        text = (platform.data_dir / "logs" / f"{service}.log").read_text()
        lines = [json.loads(line) for line in text.split("\n")[:-1]]
        assert [
            line["service"] for line in lines if line["request_id"] == sent["X-Request-Id"]
        ] == [service]
        for secret in (seed, player.token, '"TC"', *platform.keys.values()):
            assert secret not in text
