import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from upcard_service.shapes.sim import SimulationSchema
from upcard_sim import jobs


def gauge(lab, name):
    return float(re.search(rf"^{name} (.+)$", lab.client.get("/metrics").text, re.M)[1])


def test_a_job_goes_from_queued_to_done_and_has_reports(lab):
    job = lab.post(rounds=5e3, rules={"Chance": 50}).json
    assert (job["status"], job["rounds_done"], job["result"]) == ("queued", 0, None)
    assert (job["rounds"], job["rules"], job["strategy"]) == (5_000, {"chance": 50}, "flip")
    report = f"/v1/simulations/{job['id']}/report"
    assert lab.client.get(report).json["code"] == "not_ready"
    lab.work(most=15)
    job = lab.job(job["id"])
    assert job["status"] == "running"
    assert 0 < job["rounds_done"] < 5_000
    lab.work()
    job = lab.job(job["id"])
    assert SimulationSchema().validate(job) == {}
    assert (job["status"], job["rtp"]) == ("done", job["result"]["rtp"])
    assert lab.client.get(report).mimetype == "text/html"
    assert lab.client.get(report, headers={"Accept": "text/csv"}).text.startswith("table,")
    assert lab.client.get(f"{report}?format=json").json == job["result"]
    assert lab.client.delete(f"/v1/simulations/{job['id']}").json == job


def test_a_bad_request_queues_nothing(lab):
    for given, cause in [
        ({"rounds": 0}, "rounds"),
        ({"rounds": 1.5}, "rounds"),
        ({"rounds": True}, "rounds"),
        ({"rounds": 10**9}, "at most 25,595,904"),
        ({"table": "coins"}, "did you mean coin"),
        ({"strategy": "luck"}, "unknown strategy"),
        ({"strategy": ["flip"]}, "must be a name"),
        ({"rules": {"chance": 101}}, "chance"),
        ({"sweep": {"chance": 5}}, "sweep"),
        ({"sweep": {"strategy": ["flip", "luck"]}}, "unknown strategy"),
        ({"table": "classic", "rules": {"decks": 9}}, "decks"),
        ({"table": "classic", "strategy": {"csv": "Hand,2,3\n16,H,?"}}, "chart"),
    ]:
        response = lab.post(**given)
        assert (response.status_code, response.json["code"]) == (422, "invalid_request"), given
        assert cause in response.json["detail"]
    assert lab.client.get("/v1/simulations").json["items"] == []
    assert lab.receive() is None


def test_only_the_analyst_and_service_keys_open_the_routes(lab):
    def status(key):
        headers = {"Authorization": f"Bearer {key}"}
        return lab.client.get("/v1/simulations", headers=headers).status_code

    assert [status(key) for key in (*lab.keys.values(), "a-player")] == [200, 403, 200, 401]


def test_jobs_are_listed_newest_first_by_page_and_by_status(lab):
    first, second, third = (lab.submit() for _ in range(3))
    lab.client.delete(f"/v1/simulations/{second}")

    def listed(query):
        page = lab.client.get(f"/v1/simulations?{query}").json
        return [job["id"] for job in page["items"]], page["next"]

    ids, cursor = listed("limit=2")
    assert ids == [third, second]
    assert listed(f"limit=2&cursor={cursor}") == ([first], None)
    assert listed("status=cancelled") == ([second], None)
    assert lab.client.delete("/v1/simulations/nothing").status_code == 404


def test_the_queue_has_a_limit(lab, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_UNFINISHED_JOBS", 1)
    job_id = lab.submit()
    assert lab.post().json["code"] == "rate_limited"
    lab.client.delete(f"/v1/simulations/{job_id}")
    assert lab.post().status_code == 202


def test_a_repeated_key_gives_the_same_job_even_when_the_queue_is_full(lab, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_UNFINISHED_JOBS", 1)
    key = {"Idempotency-Key": "monday"}
    with ThreadPoolExecutor(4) as pool:
        first, *repeats = pool.map(lambda _: lab.post(key, seed=None).json, range(4))
    assert repeats == [first] * 3
    assert [piece["kind"] for piece in iter(lab.receive, None)] == ["plan", "analysis"]
    assert lab.post(key, seed=1).json["code"] == "idempotency_conflict"
    assert lab.post({"Idempotency-Key": "tuesday"}, seed=None).json["code"] == "rate_limited"


def test_a_job_without_progress_shows_as_stalled(lab):
    assert gauge(lab, "upcard_simulation_stalled_seconds") == 0
    lab.submit()
    lab.database.run("UPDATE sim.jobs SET progressed_at = now() - interval '1 hour'")
    assert gauge(lab, "upcard_simulation_stalled_seconds") == pytest.approx(3_700, abs=100)
    lab.work(most=1)
    assert gauge(lab, "upcard_simulation_stalled_seconds") < 3_600
    lab.work()
    assert gauge(lab, "upcard_simulation_stalled_seconds") == 0
