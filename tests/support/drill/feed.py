"""A reader of the feed that runs throughout the drill, and now and then loses its memory."""

import asyncio
from collections import Counter

from tests.support.drill.stage import Stage
from upcard.moves import JsonObject

_RESTART_SHARE = 0.05
_SAVE_SHARE = 0.3
_POLL_SECONDS = 0.2
_SIGNS = {"debit": -1, "credit": 1, "rollback": 1}


class FeedReader:
    """It saves its cursor together with what it has read, as a warehouse's loader does."""

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._random = stage.random("feed")
        self._saved: list[JsonObject] = []
        self._cursor = ""
        self._is_last_pass = False

    async def run(self) -> None:
        while not await self._read_until_restart():
            self._stage.tally.play["feed reader restarted"] += 1

    def finish(self) -> None:
        """`run` ends once it has read all that history holds now."""
        self._is_last_pass = True

    def breaches(self, told: dict[str, tuple[int, int]]) -> list[str]:
        """`told` is what each round staked and paid, by its id."""
        seen = Counter(item["id"] for item in self._saved)
        found = [
            f"the feed gave round {id} {seen[id]} times" for id in {*told, *seen} if seen[id] != 1
        ]
        for item in self._saved:
            staked, payout = told.get(item["id"], (0, 0))
            net = sum(_SIGNS[each["kind"]] * each["amount"] for each in item["transactions"])
            if (item["staked"], item["payout"], net) != (staked, payout, payout - staked):
                found.append(
                    f"round {item['id']} staked {staked} and paid {payout}; the feed has {item}"
                )
        return found

    async def _read_until_restart(self) -> bool:
        cursor, unsaved = self._cursor, []
        while self._random.random() >= _RESTART_SHARE:
            was_last_pass = self._is_last_pass
            query = f"limit={self._random.choice((1, 20, 200))}" + (cursor and f"&after={cursor}")
            page = await self._stage.operate("game", "GET", f"/v1/admin/feed?{query}")
            cursor = page["next"]
            unsaved += page["items"]
            if not page["items"] or self._random.random() < _SAVE_SHARE:
                self._cursor, self._saved, unsaved = cursor, self._saved + unsaved, []
            if not page["items"]:
                if was_last_pass:
                    return True
                await asyncio.sleep(_POLL_SECONDS)
        return False
