"""The commands against a real platform, through either of its doors."""

import json

from tests.core.simulation.coin import timeless

SMALL = ("grid21", "--rounds", "6", "--seed", "5", "--sweep", "strategy=pace:1,pace:2", "--json")


def printed(done):
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_sweep_is_the_same_here_and_through_the_game_service(platform, tmp_path):
    local = printed(platform.upcard("sim", *SMALL))
    report = tmp_path / "report.json"
    remote = printed(platform.upcard("sim", *SMALL, "--url", platform.url, "--report", report))
    assert timeless(remote) == timeless(local)
    assert json.loads(report.read_text()) == remote


def test_a_detached_job_can_be_found_and_followed(platform):
    job_id = printed(platform.upcard("sim", *SMALL, "--detach"))["id"]
    assert "Mean levels cleared" in platform.upcard("jobs", "show", job_id, "--wait").stdout
    assert job_id in platform.upcard("jobs", "list", "--status", "done").stdout


def test_a_cancelled_job_has_no_report(platform, tmp_path):
    request = {"table": "grid21", "rounds": 100_000}
    job_id = platform.client("sim", "analyst").post("/v1/simulations", request).ok["id"]
    assert "cancelled" in platform.upcard("jobs", "cancel", job_id).stdout
    refused = platform.upcard("jobs", "show", job_id, "--report", tmp_path / "report.html")
    assert refused.returncode == 1
    assert "has no result" in refused.stderr
