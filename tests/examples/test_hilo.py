"""The example, installed as a user installs it, though into a folder of the test's own."""

import json
import subprocess
import sys
import tomllib

import pytest

from tests.core.conformance.example import FOLDER, rules
from tests.support.http import eventually
from tests.support.platform import only_tables, running_platform, upcard
from upcard.cards import DECK
from upcard.stream import SeededStream


def install(target):
    command = ["pip", "install", "--quiet", "--no-deps", "--target", target, FOLDER]
    subprocess.run([sys.executable, "-m", *command], check=True)


@pytest.fixture(scope="module")
def platform(tmp_path_factory):
    """Started without the game, and restarted once it is installed."""
    site = tmp_path_factory.mktemp("site")
    with running_platform(config=only_tables("classic"), env={"PYTHONPATH": str(site)}) as running:
        assert "hilo" not in tables_of(running)
        install(site)
        running.restart()
        yield running


def tables_of(platform):
    return {table["id"]: table for table in platform.client().get("/v1/tables").ok["items"]}


def test_a_round_is_played_settled_recorded_and_verified(platform, tmp_path):
    assert tables_of(platform)["hilo"]["open"]
    player = platform.player(balance=1_000)
    round = player.start("hilo", 1_000, deck="7S KD").ok
    round = player.act(player.act(round, "higher").ok, "collect").ok
    eventually(lambda: player.read(round)["status"] == "settled")
    assert round["payout"] == player.balance == 1_000 * 51 * 96 // 2_400

    history = platform.client("history", "operator")
    eventually(lambda: history.get(f"/v1/rounds/{round['id']}").status == 200)
    assert history.get(f"/v1/rounds/{round['id']}").json["payout"] == round["payout"]
    (tmp_path / "proof.json").write_bytes(player.proof(player.play_one("hilo", 100)).data)
    verified = platform.upcard("verify", tmp_path / "proof.json")
    assert verified.returncode == 0, verified.stdout + verified.stderr


def test_the_workers_simulate_it(platform):
    sim = platform.client("sim", "analyst")
    request = {"table": "hilo", "strategy": "one-call", "rounds": 10_000, "seed": 1}
    path = f"/v1/simulations/{sim.post('/v1/simulations', request).ok['id']}"
    eventually(lambda: sim.get(path).ok["status"] not in ("queued", "running"), 120)
    low, high = sim.get(path).ok["result"]["ci95"]
    assert low < 0.96 < high < 1


def test_the_commands_check_it_and_give_its_return(platform):
    checked = upcard("check", "hilo", "--steps", 50, env=platform.env)
    assert (checked.returncode, "hilo passes: 50 steps" in checked.stdout) == (0, True)
    assert json.loads(upcard("rtp", "hilo", "--json", env=platform.env).stdout)["rtp"] == 0.96


@pytest.mark.parametrize("call", ["higher", "lower"])
@pytest.mark.parametrize("showing", ["2S", "7H", "QC"])
def test_every_call_returns_the_declared_share(showing, call):
    stake, one_call = 10**9, rules.Rules(max_calls=1)
    states = [rules.State(stake, showing, card) for card in DECK if card != showing]
    paid = sum(rules.play(one_call, state, call, SeededStream(0)).result.payout for state in states)
    assert paid / (51 * stake) == pytest.approx(0.96)


def test_installing_it_cannot_fetch_another_package_called_upcard():
    assert tomllib.loads((FOLDER / "pyproject.toml").read_text())["project"]["dependencies"] == []


def test_its_rules_take_under_120_lines():
    assert len((FOLDER / "upcard_hilo" / "rules.py").read_text().splitlines()) < 120
