"""The operator's controls. None of them blocks a payout."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from tests.support.http import Client, Player
from tests.support.rig import EIGHTS, ELEVEN_WINS, KEYS, TWENTY_WINS
from upcard import proof
from upcard.errors import BadInput
from upcard_blackjack.game import Blackjack

WHY = {"reason": "a test"}
LOSES = "KS 9H 7D KC"


def limit(rig, player, **amounts):
    body = {**WHY, "currency": player.currency, **amounts}
    return rig.operator.put(f"/v1/admin/players/{player.id}/limits", body).ok


@pytest.mark.parametrize("scope", ["tables/strip", "play"])
def test_a_closure_stops_new_rounds_and_lets_open_ones_finish(rig, scope):
    player = rig.player()
    round = player.start("strip", key="k", deck=ELEVEN_WINS).ok
    assert rig.operator.post(f"/v1/admin/{scope}/close", WHY).ok
    assert player.start("strip", key="k", deck=ELEVEN_WINS).ok["id"] == round["id"]
    assert player.act(round, "double").ok["balance"] == 102_000
    assert player.start("strip").refusal == (409, "table_closed")
    is_open = {table["id"]: table["open"] for table in player.get("/v1/tables").ok["items"]}
    assert (is_open["strip"], is_open["classic"]) == (False, scope != "play")
    assert rig.operator.post(f"/v1/admin/{scope}/open", WHY).ok
    assert player.start("strip").ok


def test_exclusion_stops_every_new_stake_at_once_and_no_payout(rig):
    player = rig.player()
    round = player.start("strip", deck=TWENTY_WINS).ok
    path = f"/v1/admin/players/{player.id}/exclusion"
    assert rig.operator.put(path, WHY).ok["excluded"]
    assert player.act(round, "split").refusal == (403, "player_excluded")
    assert player.start().refusal == (403, "player_excluded")
    assert player.act(round, "stand").ok["balance"] == 101_000
    assert not rig.operator.put(path, {**WHY, "excluded": False}).ok["excluded"]
    assert player.start().ok


def test_an_exclusion_may_end_by_itself(rig):
    player = rig.player()
    until = (rig.now() + timedelta(days=2)).isoformat()
    assert rig.operator.put(f"/v1/admin/players/{player.id}/exclusion", {**WHY, "until": until}).ok
    assert player.start().status == 403
    rig.wait(days=2)
    assert player.start().ok


def test_the_stake_limit_counts_earlier_rounds_and_doubles(rig):
    player = rig.player()
    player.play_one(deck=TWENTY_WINS)
    limit(rig, player, daily_stake=2500)
    round = player.start("strip", deck=ELEVEN_WINS).ok
    assert player.act(round, "double").refusal == (403, "limit_reached")
    assert player.act(round, "hit").ok["payout"] == 2000
    assert "leaves 5.00 CHIP" in player.start(stake=501).json["detail"]
    assert player.play_one(stake=500)
    rig.wait(hours=24)
    assert player.start(stake=2500).ok


def test_the_loss_limit_is_net_of_wins_and_counts_open_rounds_as_lost(rig):
    player = rig.player()
    limit(rig, player, daily_loss=1000)
    player.play_one(deck=TWENTY_WINS)
    player.play_one(deck=LOSES)
    assert player.start(deck=EIGHTS).ok
    assert player.start("club", 100).refusal == (403, "limit_reached")


def test_two_tables_cannot_both_take_the_last_of_a_limit(rig):
    player = rig.player()
    limit(rig, player, daily_stake=1000)
    tables = ["classic", "club", "strip", "parlour-easy", "parlour-hard", "toy"]
    with ThreadPoolExecutor(len(tables)) as pool:
        statuses = sorted(pool.map(lambda table: player.start(table).status, tables))
    assert statuses == [201] + [403] * 5


@pytest.mark.parametrize("looser", [5000, None])
def test_a_limit_loosens_only_after_a_day(rig, looser):
    player = rig.player()
    limit(rig, player, daily_stake=500)
    (standing,) = limit(rig, player, daily_stake=looser)["limits"]
    assert (standing["amount"], standing["next_amount"]) == (500, looser)
    rig.wait(hours=23, minutes=59)
    limit(rig, player, daily_stake=looser)
    assert player.start().refusal == (403, "limit_reached")
    rig.wait(minutes=2)
    assert player.start().ok


def test_tightening_holds_at_once_and_cancels_a_loosening(rig):
    player = rig.player()
    for amount in (2000, 9000, 500):
        limit(rig, player, daily_loss=amount)
    rig.wait(days=2)
    assert player.start().refusal == (403, "limit_reached")


def test_a_void_returns_every_stake_and_retires_the_seed(rig):
    player = rig.player(2000)
    round = player.act(player.start("strip", deck=EIGHTS).ok, "split").ok
    assert player.act(round, "double").status == 402
    path = f"/v1/admin/rounds/{round['id']}/void"
    assert rig.operator.get("/v1/admin/rounds?status=open").ok["items"][0]["id"] == round["id"]
    assert rig.operator.post(path, WHY).ok == rig.operator.post(path, WHY).ok
    voided = player.read(round)
    assert (voided["status"], voided["balance"], voided["payout"]) == ("void", 2000, 2000)
    proof.verify(proof.read_proof(player.proof(round).data), {"blackjack": Blackjack()})
    assert player.start("strip").ok["fairness"]["commitment"] != round["fairness"]["commitment"]
    assert [entry["action"] for entry in rig.operator.get("/v1/admin/audit").ok["items"]] == [
        "void",
        "issue_token",
    ]
    rig.deliver()
    assert rig.reconcile() == []


def test_a_decided_round_cannot_be_voided_and_is_paid_whatever_is_switched_off(rig):
    rig.deploy(TOKEN_SECONDS="60")
    player = rig.player()
    round = player.start(deck=TWENTY_WINS).ok
    rig.wallet.is_down = True
    assert player.act(round, "stand").ok["status"] == "settling"
    rig.wallet.is_down = False
    void = rig.operator.post(f"/v1/admin/rounds/{round['id']}/void", WHY)
    assert void.refusal == (409, "round_finished")
    assert rig.operator.post("/v1/admin/play/close", WHY).ok
    assert rig.operator.put(f"/v1/admin/players/{player.id}/exclusion", WHY).ok
    limit(rig, player, daily_stake=0)
    rig.wait(minutes=2)
    assert player.get("/v1/me").refusal == (401, "unauthenticated")
    rig.recover()
    assert rig.balance(player) == 101_000


def test_every_control_needs_a_reason_and_leaves_a_trace(rig):
    assert "reason" in rig.operator.post("/v1/admin/play/close", {"reason": " "}).json["detail"]
    assert rig.operator.post("/v1/admin/tables/club/close", {"reason": "audit", "by": "ops"}).ok
    cash = {"id": "c", "player_id": "p", "currency": "CHIP", "kind": "deposit", "amount": 5}
    assert rig.operator.post("/v1/admin/transactions", cash | WHY).ok["balance"] == 5
    deposit, closure = rig.operator.get("/v1/admin/audit").ok["items"]
    assert (deposit["action"], deposit["details"]) == ("request_deposit", cash)
    assert (closure["action"], closure["subject"]) == ("close_table", "club")
    assert (closure["reason"], closure["by"]) == ("audit", "ops")
    assert closure["actor"] == "operator:" + rig.operator.get("/v1/admin/me").ok["fingerprint"]


REAL_MONEY = """
currencies.EUR.decimals = 2
[tables.classic]
stakes.CHIP = { min = 0, max = 0 }
[tables.fair]
extends = "classic"
stakes.EUR = { min = 1, max = 1000 }
[tables.generous]
extends = "fair"
rules.blackjack_pays = "2:1"
[tables.lasting]
extends = "fair"
rules.shuffle = "when_low"
[tables.waived]
extends = "lasting"
allow_player_edge = true
[tables.unknown]
extends = "toy"
stakes.EUR = { min = 1, max = 1000 }
"""


def test_real_currency_needs_a_known_return_below_100_percent(rig):
    def open_in_euros():
        tables = Client(rig).get("/v1/tables").ok["items"]
        return {table["id"] for table in tables if "EUR" in table["open_in"]}

    shipped = ("club", "strip", "parlour-easy", "parlour-normal", "parlour-hard")
    rig.deploy("".join(f"tables.{name}.enabled = false\n" for name in shipped) + REAL_MONEY)
    assert open_in_euros() == {"waived"}
    rig.game.lobby.compute_missing_returns()
    assert open_in_euros() == {"fair", "waived"}
    player = rig.player(currency="EUR")
    assert player.start("fair").ok
    for table in ("generous", "lasting", "unknown", "classic"):
        assert player.start(table).refusal == (409, "table_closed")
    assert "play currency" in player.start("waived", deck=EIGHTS).json["detail"]


def test_forced_deals_and_demo_players_are_off_by_default(rig):
    rig.deploy(DEV="", DEMO="")
    assert rig.player().start(deck=EIGHTS).refusal == (422, "invalid_request")
    assert Client(rig).post("/v1/demo/players").refusal == (403, "forbidden")
    assert rig.player().post("/v1/dev/simulations").status == 404
    with pytest.raises(BadInput, match="loopback"):
        rig.deploy(HOST="0.0.0.0")


def test_only_a_demo_player_can_reset(rig):
    assert rig.player(5).post("/v1/demo/reset").refusal == (403, "forbidden")


def test_demo_players_are_rationed_by_address(rig):
    def sign_up(address):
        return Client(rig).post("/v1/demo/players", headers={"X-Forwarded-For": address})

    rig.deploy(DEMO_PLAYERS_PER_MINUTE="2")
    assert [sign_up(f"192.0.2.{n}").status for n in range(3)] == [201, 201, 429]
    assert 1 <= int(sign_up("192.0.2.9").headers["Retry-After"]) <= 61
    rig.deploy(DEMO_PLAYERS_PER_MINUTE="2", TRUSTED_PROXIES="1")
    assert [sign_up(f"2001:db8::{n}").status for n in range(3)] == [201, 201, 429]
    assert sign_up("192.0.2.1").status == 201


def test_a_token_can_be_refreshed_until_it_expires(rig):
    rig.deploy(TOKEN_SECONDS="")
    player = rig.player()
    rig.wait(minutes=59)
    fresh = Player(rig, player.post("/v1/tokens/refresh").ok["token"], player.id)
    rig.wait(minutes=2)
    assert player.post("/v1/tokens/refresh").status == 401
    assert fresh.balance == 100_000


def test_keys_and_token_secrets_rotate_with_no_moment_at_which_either_fails(rig):
    old_secret, new_secret, new_key = "o" * 20, "n" * 20, "k" * 20
    rig.deploy(TOKEN_SECRET=old_secret)
    before = rig.player(0)
    rig.deploy(
        TOKEN_SECRET=f"{new_secret},{old_secret}", OPERATOR_KEY=f"{new_key},{KEYS['operator']}"
    )
    during = rig.player(0)
    assert before.get("/v1/me").status == Client(rig, new_key).get("/v1/admin/me").status == 200
    rig.deploy(TOKEN_SECRET=new_secret, OPERATOR_KEY=new_key)
    assert before.get("/v1/me").status == rig.operator.get("/v1/admin/me").status == 401
    assert during.get("/v1/me").ok


@pytest.mark.parametrize("key", ["", "short", KEYS["analyst"]])
def test_a_missing_weak_or_shared_key_stops_start_up(rig, key):
    with pytest.raises(BadInput, match=r"(?i)operator.key"):
        rig.deploy(OPERATOR_KEY=key)


def test_only_listed_origins_may_call_and_never_the_operators_routes(rig):
    def allowed(origin, path="/v1/rounds"):
        reply = Client(rig).request("OPTIONS", path, headers={"Origin": origin})
        return reply.headers.get("Access-Control-Allow-Origin")

    assert allowed("https://a.example") is None
    rig.deploy(ALLOWED_ORIGINS="https://a.example/, https://b.example")
    assert allowed("https://a.example") == "https://a.example"
    assert allowed("https://c.example") is None
    assert allowed("https://a.example", "/v1/admin/tokens") is None
