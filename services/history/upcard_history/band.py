"""How far above best play a table's live return may stray by luck alone.

Let x be a round's net result less what best play expects of its stake. On an honest table no player
has an expectation above zero, whatever the stakes. If x >= -c and 0 < rate < 1/c, then

    exp(rate * sum(x) - sum(x**2) * (-log(1 - rate*c) - rate*c) / c**2)

is at most a non-negative supermartingale (the empirical Bernstein bound), so by Ville's inequality
it passes 1/p with probability at most p, however long and however often it is watched. The false
alarm rate is shared among a fixed ladder of rates, and the tightest of their bounds is used.

Rake's rounding and the mix of bets give each round its own expectation. Their mean by stake makes
sum(x) exact, and stands in for them in sum(x**2), which a round's spread far outweighs.
"""

import math
from dataclasses import dataclass

FALSE_ALARM_RATE = 0.001
# Per minor unit, down to what the largest possible stakes need.
_RATES = [2 ** (-rung / 2) for rung in range(2, 130)]
_EVIDENCE = math.log(len(_RATES) / FALSE_ALARM_RATE)


@dataclass(frozen=True)
class Sums:
    """Over a table's rounds: `stake` is the opening stake, and `net` the payout less all staked."""

    stake: float
    net: float
    stake_squared: float
    net_squared: float
    net_times_stake: float
    max_staked: float
    """The most that any one of the rounds could have lost, as known when it began."""

    @property
    def rtp(self) -> float:
        return 1 + self.net / self.stake


def margin(sums: Sums, ceiling_rtp: float) -> float:
    """The distance from `ceiling_rtp` to the top of the band, as a fraction of opening stakes."""
    edge = ceiling_rtp - 1
    squares = sums.net_squared - 2 * edge * sums.net_times_stake + edge**2 * sums.stake_squared
    worst_loss = max(sums.max_staked * max(1, ceiling_rtp), 1)
    luck = min(
        (_EVIDENCE + max(squares, 0) * _curvature(rate * worst_loss) / worst_loss**2) / rate
        for rate in _RATES
        if rate * worst_loss < 1
    )
    return luck / sums.stake


def is_above(sums: Sums, ceiling_rtp: float) -> bool:
    return sums.rtp > ceiling_rtp + margin(sums, ceiling_rtp)


def _curvature(share: float) -> float:
    # The difference loses all precision for a tiny share, where this bound on it is as good.
    return -math.log1p(-share) - share if share > 1e-4 else share**2 / (2 * (1 - share))
