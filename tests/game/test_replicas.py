"""Two game replicas as real processes, and the services around them going away."""

import os
import secrets
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.cluster import Cluster, family
from tests.support.http import Client, Player, eventually
from tests.support.platform import only_tables
from tests.support.rig import ELEVEN_WINS, TWENTY_WINS, metric


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    tables = tmp_path_factory.mktemp("tables") / "tables.toml"
    tables.write_text(only_tables("classic", "strip", "grid21"))
    settings = {"UPCARD_DEMO": "true", "UPCARD_DEV": "true", "UPCARD_CONFIG": str(tables)}
    with Cluster.running(settings) as running:
        urls = {f"{name.upper()}_URL": running.add(name, name) for name in ("wallet", "history")}
        running.add("first", "game", **urls)
        running.add("second", "game", WORKERS="2", **urls)
        running.start()
        yield running


@pytest.fixture
def player(cluster):
    made = Client(cluster.urls["first"]).post("/v1/demo/players").ok
    yield Player(cluster.urls["first"], made["token"], made["player_id"])
    cluster.start()


def on_both(cluster, player, send):
    replicas = [player.at(cluster.urls[name]) for name in ("first", "second")] * 10
    with ThreadPoolExecutor(len(replicas)) as pool:
        return list(pool.map(send, replicas))


def entries(cluster, player):
    wallet = Client(cluster.urls["wallet"], cluster.keys["operator_key"])
    listed = wallet.get(f"/v1/players/{player.id}/entries").ok["items"]
    return [(entry["kind"], entry["amount"]) for entry in reversed(listed)][1:]


def test_one_double_sent_twenty_times_at_once_draws_one_card_and_takes_one_stake(cluster, player):
    def settlements():
        pages = (Client(cluster.urls[name]).get("/metrics").text for name in ("first", "second"))
        return sum(metric(page, "upcard_settlements_total") for page in pages)

    round, before = player.start("strip", deck=ELEVEN_WINS).ok, settlements()
    for reply in on_both(cluster, player, lambda replica: replica.act(round, "double")):
        assert reply.ok["view"]["hands"][0]["cards"] == ["6S", "5D", "KS"]
    assert entries(cluster, player) == [("stake", -1000), ("stake", -1000), ("payout", 4000)]
    assert settlements() == before + 1


def test_one_key_sent_twenty_times_at_once_starts_one_round(cluster, player):
    replies = on_both(cluster, player, lambda replica: replica.start(key="k", deck=TWENTY_WINS))
    assert len({reply.ok["id"] for reply in replies}) == 1
    assert entries(cluster, player) == [("stake", -1000)]


def test_twenty_keys_at_once_open_one_round(cluster, player):
    replies = on_both(cluster, player, lambda replica: replica.start(deck=TWENTY_WINS))
    assert sorted(reply.status for reply in replies) == [201] + [409] * 19


def test_of_different_moves_at_once_only_one_is_played(cluster, player):
    round = player.start("strip", deck=ELEVEN_WINS).ok
    moves = ("double", "stand", "surrender", "hit")
    replies = on_both(cluster, player, lambda replica: replica.act(round, secrets.choice(moves)))
    assert {reply.status for reply in replies} <= {200, 409}
    (money,) = {(it.json["staked"], it.json["payout"]) for it in replies if it.status == 200}
    assert player.balance == 100_000 - money[0] + money[1]


@pytest.mark.parametrize(("action", "status"), [("hit", 200), ("stand", 409), ("split", 409)])
def test_a_replica_does_not_trust_its_memory_of_a_round(cluster, player, action, status):
    round = player.start(deck="2S 9H 3D 8C 4S 5S").ok
    moved = player.at(cluster.urls["second"]).act(round, "hit").ok
    reply = player.act(round, action)
    assert (reply.status, reply.json.get("code", "stale_step")) == (status, "stale_step")
    assert player.read(round) == moved


def test_play_goes_on_while_history_is_down_and_history_catches_up(cluster, player):
    cluster.parts["history"].kill()
    played = {player.play_one()["id"] for _ in range(5)}
    cluster.start("history")
    history = Client(cluster.urls["history"], cluster.keys["operator_key"])
    search = f"/v1/rounds?player_id={player.id}"
    eventually(lambda: {each["id"] for each in history.get(search).ok["items"]} == played)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["dead", "hung"])
def test_without_the_wallet_free_moves_work_and_payouts_arrive_later(cluster, player, how):
    round = player.start(deck=TWENTY_WINS).ok
    wallet = cluster.parts["wallet"]
    os.killpg(wallet.pid, how)
    assert player.start("strip", key="k", deck=TWENTY_WINS).refusal == (503, "wallet_unavailable")
    stood = player.act(round, "stand").ok
    assert (stood["status"], stood["balance"]) == ("settling", None)
    wallet.kill()
    cluster.start("wallet")
    eventually(lambda: player.read(round)["status"] == "settled")
    eventually(lambda: player.start("strip", key="k", deck=TWENTY_WINS).status == 201)
    assert player.balance == 100_000


def test_without_the_database_the_answer_is_a_503_and_the_round_is_there_after(cluster, player):
    round = player.start(deck=TWENTY_WINS).ok
    cluster.parts["postgres"].stop()
    assert player.act(round, "stand").refusal == (503, "database_unavailable")
    probes = [player.get(path).status for path in ("/healthz", "/readyz", "/metrics")]
    assert probes == [200, 503, 200]
    cluster.start("postgres")
    eventually(lambda: player.act(round, "stand").status == 200)
    eventually(lambda: player.balance == 101_000)


def test_the_game_service_never_loads_numpy_or_numba(cluster, player):
    player.play_one()
    player.play_one("grid21", 0)
    player.get("/v1/tables")
    if not Path("/proc/self/maps").exists():
        pytest.skip("this needs Linux's /proc")
    processes = family(cluster.parts["first"].pid)
    maps = "".join(Path(f"/proc/{pid}/maps").read_text() for pid in processes)
    assert "psycopg" in maps
    assert "numpy" not in maps
