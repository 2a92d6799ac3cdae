"""Every route of every service, with every kind of credential and with none."""

import re

import pytest

from tests.support.http import Client

OPERATOR, ANALYST, SERVICE, PLAYER = {"operator"}, {"analyst"}, {"service"}, {"player"}
ANYONE = None
STANDARD = [("/(healthz|readyz|metrics|openapi.json|docs)", ANYONE)]

# Written out apart from the code. The first pattern that fits a path says who may call it.
WHO = {
    "game": [
        ("/v1/(config|tables|demo/players)", ANYONE),
        ("/share/.*", ANYONE),
        ("/v1/admin/(me|reports/.*|simulations.*)", OPERATOR | ANALYST),
        ("/v1/admin/.*", OPERATOR),
        ("/v1/(me|demo/reset|tokens/refresh|tables/.*|rounds.*|dev/.*)", PLAYER),
    ],
    "wallet": [
        ("/v1/(accounts|players/.*/entries)", OPERATOR),
        ("/v1/(transactions.*|players/.*/balances.*|audit/.*)", OPERATOR | SERVICE),
    ],
    "history": [
        ("/v1/records", SERVICE),
        ("/v1/rounds.*", OPERATOR),
        ("/v1/reports/.*", OPERATOR | ANALYST),
        ("/v1/(feed|audit/.*)", OPERATOR | SERVICE),
    ],
    "sim": [("/v1/simulations.*", ANALYST | SERVICE)],
}


@pytest.mark.parametrize("service", WHO)
def test_each_credential_opens_only_its_own_routes(platform, service):
    url, token = platform.info["urls"][service], platform.demo_player().token
    credentials = {
        **platform.keys,
        "player": token,
        "none": None,
        "wrong": "x" * 64,
        "forged": token.rpartition(".")[0] + "." + "A" * 43,
    }
    paths = Client(url).get("/openapi.json").ok["paths"]
    assert len(paths) > len(STANDARD) + 5
    for path, operations in paths.items():
        who = next(who for pattern, who in STANDARD + WHO[service] if re.fullmatch(pattern, path))
        for method in operations:
            for name, credential in credentials.items():
                reply = Client(url, credential).request(method.upper(), re.sub("{.*?}", "x", path))
                is_known = name in platform.keys or (name, service) == ("player", "game")
                if who is ANYONE or name in who:
                    assert reply.status not in (401, 403, 500), (method, path, name)
                else:
                    expected = (403, "forbidden") if is_known else (401, "unauthenticated")
                    assert reply.refusal == expected, (method, path, name)


@pytest.mark.parametrize("service", WHO)
def test_the_docs_page_needs_nothing_from_outside(platform, service):
    client = platform.client(service)
    links = re.findall('(?:src|href)="(.*?)"', client.get("/docs").text)
    assert [client.get(f"/{link}").status for link in links] == [200] * 3


def test_only_what_a_page_loads_is_served_from_a_plugins_folder(platform):
    client = platform.client()
    assert client.get("/games/blackjack/table.js").status == 200
    for path in ("/games/blackjack/%2e%2e/rules.py", "/web/%2e%2e/app.py", "/web/%00.js"):
        assert client.get(path).refusal == (404, "not_found")
