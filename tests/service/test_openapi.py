"""schemathesis, and real play, against each service's own OpenAPI document."""

import subprocess
import sys
from pathlib import Path

import pytest
import schemathesis

from tests.support.cases import cases
from tests.support.platform import running_platform
from upcard_service.errors import Code

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_schema_conformance"
)
RUNS = [
    ("game", "player", "--exclude-path-regex=^/v1/admin"),
    ("game", "operator", "--include-path-regex=^/v1/admin"),
    ("wallet", "operator", "--include-path-regex=."),
    ("wallet", "service", "--include-path-regex=^/v1/transactions"),
    ("history", "operator", "--include-path-regex=."),
    ("history", "service", "--include-path-regex=^/v1/records"),
    ("sim", "analyst", "--include-path-regex=."),
]


@pytest.fixture(scope="module")
def target():
    """Its own platform, since generated requests close tables and exclude players."""
    with running_platform(config="games.grid21.enabled = false") as platform:
        for table in ("classic", "club"):
            platform.demo_player().play_one(table)
        yield platform


def test_real_rounds_are_as_the_document_says(target):
    document = schemathesis.openapi.from_url(f"{target.url}/openapi.json")
    player = target.demo_player()
    headers = {"Authorization": f"Bearer {player.token}"}
    for case in cases("blackjack"):
        player.post("/v1/demo/reset")
        round = player.start(case["table"], case["stake"], deck=case["deck"]).ok
        for action in [*(step["action"] for step in case["steps"]), None]:
            for tail in ("",) if action else ("", "/replay", "/proof"):
                operation = document[f"/v1/rounds/{{id}}{tail}"]["GET"]
                reply = operation.Case(path_parameters={"id": round["id"]}).call(headers=headers)
                assert reply.status_code == 200
                operation.validate_response(reply)
            round = player.act(round, action).ok if action else round


@pytest.mark.parametrize(("service", "role", "paths"), RUNS)
def test_no_request_gets_a_500_or_a_reply_outside_the_schema(
    target, tmp_path, service, role, paths
):
    key = target.demo_player().token if role == "player" else target.keys[role]
    command = [
        *(Path(sys.executable).with_name("schemathesis"), "run", paths),
        f"{target.info['urls'][service]}/openapi.json",
        *("--header", f"Authorization: Bearer {key}", "--checks", CHECKS),
        *("--phases=coverage,fuzzing", "--max-examples=15", "--seed=21"),
        *("--generation-database=none", "--suppress-health-check=all", "--warnings=off"),
        # A second request while one reconciliation runs is rightly a 503.
        "--exclude-operation-id=start_reconciliation",
    ]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr


def test_every_error_code_is_in_the_docs():
    text = (Path(__file__).parents[2] / "docs" / "api.md").read_text()
    assert [code.word for code in Code if f"| {code.status} | `{code.word}` |" not in text] == []
