"""Limits how often each player may do something, as a token bucket in this process."""

import math
from collections import OrderedDict

from upcard_game.clock import Clock
from upcard_service.errors import Code, Refusal

_PLAYERS_REMEMBERED = 10_000


class RateLimit:
    def __init__(self, per_second: float, burst: int, clock: Clock, detail: str) -> None:
        self._cost_seconds = 1 / per_second
        self._burst_seconds = (burst - 1) / per_second
        self._clock = clock
        self._detail = detail
        # When each player's bucket will be full again, least recently used first.
        self._full_at: OrderedDict[str, float] = OrderedDict()

    def is_reached(self, player_id: str) -> bool:
        return self._wait_seconds(player_id) > 0

    def check(self, player_id: str) -> None:
        if (seconds := self._wait_seconds(player_id)) > 0:
            raise Refusal(Code.RATE_LIMITED, self._detail, retry_after_seconds=math.ceil(seconds))

    def count(self, player_id: str) -> None:
        since = max(self._full_at.pop(player_id, 0), self._clock().timestamp())
        self._full_at[player_id] = since + self._cost_seconds
        if len(self._full_at) > _PLAYERS_REMEMBERED:
            self._full_at.popitem(last=False)

    def _wait_seconds(self, player_id: str) -> float:
        return self._full_at.get(player_id, 0) - self._burst_seconds - self._clock().timestamp()
