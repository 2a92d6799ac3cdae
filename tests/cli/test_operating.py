"""`upcard play`, `admin` and `reconcile` against the running platform."""

import json
import secrets
import subprocess

import psycopg

from tests.support.cluster import clean_environment
from tests.support.http import Player
from tests.support.platform import upcard
from tests.support.rig import ELEVEN_WINS
from upcard_cli.play import read_args


def test_play_resumes_a_round_explains_a_wrong_move_and_pays(platform):
    player = platform.demo_player()
    player.start("strip", deck=ELEVEN_WINS)
    run = platform.upcard("play", "strip", "--token", player.token, input="s\nsplit\nd\n0.001\nq\n")
    assert run.returncode == 0
    for said in (
        "Game in progress",
        "9H ??",
        "could be stand or surrender",
        "Only two cards of one value",
        "Staked 20.00, paid 40.00. Balance 1020.00",
        "Type a stake from 1.00 to 500.00",
    ):
        assert said in run.stdout


def test_play_takes_named_bets_and_gives_each_its_result(platform):
    player = platform.demo_player()
    lines = ["box9=1", "box1_pairs=1", "box1=2 box1_p=900", "1,000", "Box1 = 2, box3=1.50 box1_p=1"]
    typed = "\n".join([*lines, "quit", "q\n"])
    said = platform.upcard("play", "grand", "--token", player.token, input=typed).stdout
    for words in (
        "box1_pairs (1.00 to 50.00)",
        'unknown spot "box9"',
        "needs a bet on box1",
        "Type a bet on box1_pairs from 1.00 to 50.00",
        "write amounts as 1000.50",
        "box3: staked 1.50, paid",
        "Bets [box1=2.00 box3=1.50 box1_pairs=1.00]",
    ):
        assert words in said


def test_words_fill_a_moves_arguments_in_order():
    cells = {"type": "array", "items": {"type": "integer"}}
    schema = {"properties": {"sure": {"type": "boolean"}, "cells": cells}}
    assert read_args(schema, ["yes", "1", "5"]) == {"sure": True, "cells": [1, 5]}


def test_an_operator_funds_limits_excludes_and_voids(platform):
    def admin(*arguments):
        run = platform.upcard("admin", *arguments)
        assert run.returncode == 0, run.stderr
        return run.stdout

    name, why = f"[b]{secrets.token_hex(4)} ?", ("--reason", "line\x1b[2Jone")
    player = Player(platform.url, json.loads(admin("token", name))["token"], name)
    admin("deposit", name, 5000, "--id", name, *why)
    assert json.loads(admin("deposit", name, 5000, "--id", name, *why))["balance"] == 5000
    round = player.start(deck=ELEVEN_WINS).ok
    assert round["id"] in admin("rounds", "--status", "open", "--player", name)
    admin("limits", name, "--daily-loss", 1500, *why)
    assert player.start("club").refusal == (403, "limit_reached")
    admin("exclude", name, *why)
    admin("void", round["id"], *why)
    assert "rollback" in admin("statement", name)
    standing = json.loads(admin("player", name))
    assert (standing["excluded"], standing["balances"][0]["balance"]) == (True, 5000)
    assert "line\\x1b[2Jone" in admin("audit")
    assert f"Did you mean {name}?" in platform.upcard("admin", "exclude", name.upper(), *why).stderr


def test_named_keys_start_a_session_and_read_the_feed_from_where_it_left_off(platform, tmp_path):
    def key(role):
        made = platform.upcard("admin", "keys", "create", role, "--role", role, "--reason", "r")
        return json.loads(made.stdout)

    def admin(key, *arguments):
        return upcard(
            "admin", *arguments, env={"UPCARD_URL": platform.url, "UPCARD_KEY": key["key"]}
        )

    site, reader, name = key("site"), key("feed"), platform.player().id
    session = json.loads(admin(site, "sessions", "start", name).stdout)
    player, feed = Player(platform.url, session["token"], name), ("feed", "--cursor-file")
    assert admin(reader, *feed, tmp_path / "cursor").returncode == 0
    round_id = player.play_one()["id"]
    with subprocess.Popen(
        [*platform.command, "admin", *feed, tmp_path / "cursor", "--follow"],
        env={**clean_environment(), "UPCARD_URL": platform.url, "UPCARD_KEY": reader["key"]},
        stdout=subprocess.PIPE,
    ) as following:
        try:
            item = next(it for it in map(json.loads, following.stdout) if it["id"] == round_id)
            assert item["session_id"] == session["id"]
            assert platform.upcard("admin", "keys", "revoke", reader["id"]).returncode == 0
            assert following.wait(60) == 2
        finally:
            following.kill()
    assert round_id not in platform.upcard("admin", *feed, tmp_path / "cursor").stdout
    assert json.loads(admin(site, "sessions", "end", "--player", name).stdout) == {"ended": 1}


def test_a_finance_key_is_shown_a_players_balances_and_no_more(platform):
    made = platform.upcard("admin", "keys", "create", "books", "--role", "finance", "--reason", "r")
    finance = {"UPCARD_URL": platform.url, "UPCARD_KEY": json.loads(made.stdout)["key"]}
    player = platform.player(balance=700)
    shown = json.loads(upcard("admin", "player", player.id, env=finance).stdout)
    assert [each["balance"] for each in shown.pop("balances")] == [700]
    assert shown == {"player_id": player.id}


def test_a_refusal_and_a_missing_platform_are_one_plain_line(platform, tmp_path):
    refused = platform.upcard("admin", "close", "nowhere", "--reason", "x")
    assert (refused.returncode, refused.stderr) == (
        2,
        "Error: There is no such table. (not_found)\n",
    )
    assert "No platform is running" in upcard("reconcile", "--data-dir", tmp_path).stderr


def test_a_url_outranks_a_data_directory_that_is_only_in_the_environment(platform):
    elsewhere = {"UPCARD_URL": platform.url, "UPCARD_KEY": platform.keys["analyst"]}
    refused = upcard("admin", "audit", env={**elsewhere, "UPCARD_DATA_DIR": str(platform.data_dir)})
    assert "forbidden" in refused.stderr


def test_a_database_that_cannot_be_used_is_one_plain_line(database_url):
    for command, url in (("reseed", database_url), ("migrate", f"{database_url}_absent")):
        refused = upcard(command, env={"UPCARD_DATABASE_URL": url})
        assert (refused.returncode, refused.stderr.count("Traceback")) == (2, 0)
        assert "does not exist" in refused.stderr


def test_reconcile_exits_1_on_a_difference_and_0_without(platform):
    player = platform.player()
    alter = (
        "UPDATE wallet.accounts SET balance = balance + %s WHERE player_id = %s AND kind = 'player'"
    )
    remote = {"UPCARD_URL": platform.url, "UPCARD_KEY": platform.keys["operator"]}
    with psycopg.connect(platform.info["database_url"], autocommit=True) as database:
        database.execute(alter, (7, player.id))
        found = upcard("reconcile", "--json", env=remote)
        database.execute(alter, (-7, player.id))
    (difference,) = json.loads(found.stdout)["differences"]
    assert (found.returncode, difference["kind"]) == (1, "altered_balance")
    assert difference["player_id"] == player.id
    assert platform.upcard("reconcile", "--full").returncode == 0
    assert "Checked only what is new since" in platform.upcard("reconcile", "--new").stdout
