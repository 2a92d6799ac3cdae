"""A bot claims every hand of a 15-level prize game over HTTP, and times each claim.

Usage: python -m bench.grid21_game
"""

import secrets
import statistics
import sys
import time
from collections import defaultdict

import urllib3

from tests.support.cluster import Cluster
from upcard import JsonObject
from upcard_grid21.rules import Rules
from upcard_grid21.solver import solve

RULES = Rules()
STAKE = 100
MOST_SLOWDOWN = 2
# Now and then a level holds too few points for anybody to clear it.
_TRIES = 3
_SETTLE_SECONDS = 30


class Bot:
    def __init__(self, url: str) -> None:
        self._url = url
        self._pool = urllib3.PoolManager(retries=False, timeout=30)
        self._token = ""
        self._token = self.call("POST", "/v1/demo/players").json()["token"]
        self.claim_seconds: defaultdict[int, list[float]] = defaultdict(list)

    def call(self, method: str, path: str, body: object = None) -> urllib3.BaseHTTPResponse:
        headers = {"Idempotency-Key": secrets.token_hex(8)}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        reply = self._pool.request(method, self._url + path, json=body, headers=headers)
        if reply.status >= 300:
            sys.exit(f"{method} {path}: {reply.status} {reply.data.decode()}")
        return reply

    def play(self, levels: int) -> JsonObject:
        """Quits once `levels` are cleared, if the game goes on."""
        self.claim_seconds.clear()
        opening = {"table": "grid21-prize", "stake": STAKE}
        game: JsonObject = self.call("POST", "/v1/rounds", opening).json()
        while game["status"] == "open":
            for hand in solve(RULES, game["view"]["grid"]):
                if game["view"]["remaining_ms"] < 1000:
                    break
                began = time.perf_counter()
                game = self._act(game, "claim", {"cells": hand})
                self.claim_seconds[game["view"]["level"]].append(time.perf_counter() - began)
            game = self._act(game, "next", {})
            if game["status"] == "open" and game["view"]["levels_cleared"] == levels:
                game = self.call("POST", f"/v1/rounds/{game['id']}/quit").json()
        give_up_at = time.monotonic() + _SETTLE_SECONDS
        while game["status"] != "settled" and time.monotonic() < give_up_at:
            time.sleep(0.1)
            game = self.call("GET", f"/v1/rounds/{game['id']}").json()
        return game

    def replay(self, game: JsonObject) -> list[JsonObject]:
        path = f"/v1/rounds/{game['id']}/replay"
        page = self.call("GET", path).json()
        steps: list[JsonObject] = page["items"]
        while page["next"] is not None:
            page = self.call("GET", f"{path}?cursor={page['next']}").json()
            steps += page["items"]
        return steps

    def _act(self, game: JsonObject, action: str, args: JsonObject) -> JsonObject:
        move = {"step": game["step"], "action": action, "args": args}
        played: JsonObject = self.call("POST", f"/v1/rounds/{game['id']}/actions", move).json()
        return played


def whole_game(bot: Bot) -> JsonObject:
    for _ in range(_TRIES):
        game = bot.play(RULES.levels)
        if game["view"]["levels_cleared"] == RULES.levels:
            return game
    sys.exit(f"No game of {_TRIES} cleared level {RULES.levels}")


def measure(cluster: Cluster, url: str) -> list[str]:
    """Prints the figures, and returns what fell short."""
    bot = Bot(url)
    # A cold server would slow level 1, and so flatter the comparison.
    bot.play(levels=1)
    game = whole_game(bot)
    steps = bot.replay(game)
    proof = cluster.folder / "proof.json"
    proof.write_bytes(bot.call("GET", f"/v1/rounds/{game['id']}/proof").data)
    verified = cluster.upcard("verify", str(proof))
    first, last = (statistics.median(bot.claim_seconds[level]) for level in (1, RULES.levels))

    print(f"game: {game['status']}, score {game['view']['score']:,}, paid {game['payout']}")
    print(f"replay: {len(steps):,} steps; proof: {proof.stat().st_size // 1024} KiB")
    print(f"verify: {(verified.stdout + verified.stderr).strip()}")
    print(f"median claim: {first * 1000:.2f} ms at level 1, {last * 1000:.2f} ms at level 15")
    print(f"ratio: {last / first:.2f}")
    held = {
        "it did not settle": game["status"] == "settled",
        "its replay ends in another view": steps[-1]["view"] == game["view"],
        "its proof does not verify": verified.returncode == 0,
        f"claims slowed more than {MOST_SLOWDOWN} times": last <= MOST_SLOWDOWN * first,
    }
    return [problem for problem, is_met in held.items() if not is_met]


def main() -> None:
    with Cluster.running({"UPCARD_DEMO": "true"}) as cluster:
        wallet_url, history_url = cluster.add("wallet", "wallet"), cluster.add("history", "history")
        url = cluster.add("game", "game", WALLET_URL=wallet_url, HISTORY_URL=history_url)
        cluster.start()
        if problems := measure(cluster, url):
            sys.exit(f"Failed: {'; '.join(problems)}")


if __name__ == "__main__":
    main()
