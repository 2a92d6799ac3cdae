"""Plays one round for play chips, and follows it into the wallet and history.

Reads UPCARD_URL and UPCARD_OPERATOR_KEY, and takes the first table unless an argument names one.
It uses only the API, so it suits any release's image.
"""

import json
import os
import secrets
import sys
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

URL = os.environ["UPCARD_URL"]
OPERATOR_KEY = os.environ["UPCARD_OPERATOR_KEY"].replace(",", " ").split()[0]
# A new player each time, so that a run that was cut short leaves nothing in the next one's way.
RUN = f"helm-test-{secrets.token_hex(6)}"
PLAYER = {"player_id": RUN, "currency": "CHIP"}
GIVE_UP_AT = time.monotonic() + 90


def pause(waiting_for: str) -> None:
    if time.monotonic() > GIVE_UP_AT:
        sys.exit(f"Gave up waiting for {waiting_for}")
    time.sleep(0.25)


def call(key: str, path: str, body: object = None, retry_on: int = 503) -> Any:
    headers = {
        "Authorization": f"Bearer {key}",
        "Content-Type": "application/json",
        "Idempotency-Key": RUN,
    }
    request = Request(URL + path, None if body is None else json.dumps(body).encode(), headers)
    while True:
        try:
            with urlopen(request, timeout=10) as reply:
                return json.load(reply)
        except HTTPError as error:
            problem = f"{path}: {error.code} {error.read().decode()}"
            if error.code not in (503, retry_on):
                sys.exit(problem)
            pause(problem)
        except OSError as error:
            pause(f"{path}: {error}")


def main() -> None:
    if os.environ.get("HAS_CHIPS") == "false":
        tables = [it["id"] for it in call(OPERATOR_KEY, "/v1/tables")["items"] if it["open_in"]]
        if not tables:
            sys.exit("No table is open in any currency.")
        print(f"Open: {', '.join(tables)}. With no bundled wallet, no round was played.")
        return
    token = call(OPERATOR_KEY, "/v1/admin/tokens", PLAYER)["token"]
    tables = [each for each in call(token, "/v1/tables")["items"] if "CHIP" in each["open_in"]]
    if not tables:
        sys.exit("No table is open in CHIP, and this test never stakes a real currency.")
    table = {each["id"]: each for each in tables}[sys.argv[1]] if sys.argv[1:] else tables[0]
    stake = table["stakes"]["CHIP"]["min"]
    funds = 10 * max(stake, 1)
    deposit = {**PLAYER, "id": RUN, "kind": "deposit", "amount": funds, "reason": "helm test"}
    call(OPERATOR_KEY, "/v1/admin/transactions", deposit)

    round = call(token, "/v1/rounds", {"table": table["id"], "stake": stake})
    path = f"/v1/rounds/{round['id']}"
    while round["status"] != "settled":
        pause(f"a round that is {round['status']} to settle")
        round = call(token, f"{path}/quit", {}) if round["status"] == "open" else call(token, path)

    balance, due = call(token, "/v1/me")["balance"], funds - round["staked"] + round["payout"]
    if balance != due:
        sys.exit(f"The balance is {balance}, and should be {due}.")
    call(OPERATOR_KEY, f"/v1/admin/history/rounds/{round['id']}", retry_on=404)
    money = f"staked {round['staked']}, paid {round['payout']}"
    print(f"Round {round['id']} at {table['id']} settled: {money}.")


main()
