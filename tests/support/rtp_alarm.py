"""Seeded runs of best-play rounds, held against the live RTP alarm."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from upcard.analysis import StrategySpec
from upcard.files import load_config
from upcard_history import band

ROUNDS = 100_000
CHECK_EVERY = 100
_UNIT = 1_000_000
_POOL_ROUNDS = 200_000_000

Floats = NDArray[np.float64]
STAKES: dict[str, Callable[[np.random.Generator], Floats]] = {
    "equal": lambda _: np.full(ROUNDS, 1000.0),
    "100 to 50,000": lambda random: np.exp(random.uniform(np.log(100), np.log(50_000), ROUNDS)),
}


class Table:
    def __init__(self, table_id: str, pool_rounds: int = _POOL_ROUNDS) -> None:
        table = load_config(None).table(table_id)
        game, rules = table.game, table.typed_rules
        best = StrategySpec(game.best_strategy or "")
        kernel, exact = game.kernel(rules, best, _UNIT), game.exact(rules, best)
        assert kernel is not None and exact is not None
        endings = kernel.simulate(seed=21, chunk=0, rounds=pool_rounds).endings
        self.rtp = exact.rtp
        self._most_staked = game.max_staked(rules, _UNIT) / _UNIT
        self._staked = np.array([money.staked for money in endings]) / _UNIT
        self._payout = np.array([money.payout for money in endings]) / _UNIT
        self._chance = np.array(list(endings.values())) / endings.total()

    def trips(self, seed: int, stakes_name: str, overpay: float = 0) -> bool:
        random = np.random.default_rng(seed)
        stakes = STAKES[stakes_name](random).round()
        ending = random.choice(len(self._chance), ROUNDS, p=self._chance)
        net = (self._payout[ending] * (1 + overpay) - self._staked[ending]) * stakes
        return any(band.is_above(sums, self.rtp) for sums in self._checks(stakes, net))

    def _checks(self, stakes: Floats, net: Floats) -> Iterator[band.Sums]:
        running = [np.cumsum(each) for each in (stakes, net, stakes**2, net**2, net * stakes)]
        running.append(np.maximum.accumulate(stakes) * self._most_staked)
        for row in np.array(running).T[CHECK_EVERY - 1 :: CHECK_EVERY].tolist():
            yield band.Sums(*row)
