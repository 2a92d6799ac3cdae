"""How often the live RTP alarm trips on honest tables, and on one that overpays by 5%.

Each run is 100,000 best-play rounds, drawn from the kernel's own distribution of endings, and is
checked after every 100 rounds.
"""

import argparse
from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from upcard.analysis import StrategySpec
from upcard_history import band
from upcard_service.settings import load_config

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", default="classic")
    parser.add_argument("--honest-runs", type=int, default=1000)
    arguments = parser.parse_args()
    table, runs = Table(arguments.table), arguments.honest_runs // len(STAKES)
    for place, name in enumerate(STAKES):
        seeds = range(place * runs, (place + 1) * runs)
        honest = sum(table.trips(seed, name) for seed in seeds)
        caught = sum(table.trips(seed, name, overpay=0.05) for seed in seeds[:100])
        print(f"stakes {name}: {honest} of {runs} honest runs trip it;", end=" ")
        print(f"{caught} of {len(seeds[:100])} that overpay by 5% do")


if __name__ == "__main__":
    main()
