"""Deals the same cards to the blackjack kernel and the live engine, and compares what they pay."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from upcard import Card, Json, Money, Strategy, StrategySpec, Stream, Tally, Turn, new_shoe
from upcard.cards import DECK, RANKS
from upcard.stream import SeededStream
from upcard.tables import default_tables
from upcard_blackjack.game import Blackjack
from upcard_blackjack.kernel.compiled import WORD_RANGE
from upcard_blackjack.kernel.simulator import BlackjackKernel
from upcard_blackjack.rules import Rules
from upcard_blackjack.strategy.grid import LEGEND, USUAL_ROWS, WISHES

GAME = Blackjack()
TABLE_RULES: dict[str, Rules] = {
    name: table.typed_rules for name, table in default_tables(GAME).items()
}
_SHUFFLED_SHARE = 0.1
_RANK_PLACES = {card: RANKS.index(card[0]) for card in DECK}


class Disagreement(Exception):
    pass


@dataclass(frozen=True)
class Case:
    rules: Rules
    spec: StrategySpec
    stake: int
    seed: int


class WordStream(Stream):
    """Deals to the engine the card that the kernel picks with the same word."""

    def __init__(self, words: Iterator[int]) -> None:
        super().__init__()
        self._words = words

    def below(self, bound: int) -> int:
        while (place := next(self._words) // (WORD_RANGE // bound)) >= bound:
            pass
        return place

    def deal(self, shoe: list[Card]) -> Card:
        shoe.sort(key=_RANK_PLACES.__getitem__)
        return shoe.pop(self.below(len(shoe)))


def random_rules(chance: random.Random) -> Rules:
    return Rules(
        decks=chance.choice([1, 1, 1, *range(2, 9)]),
        shuffle=chance.choice(["every_round", "when_low"]),
        dealer_stands_on=chance.choice([16, 17, 18]),
        dealer_hits_soft_17=chance.random() < 0.5,
        double=chance.choice(["none", "any", "9-11", "10-11"]),
        double_after_split=chance.random() < 0.5,
        split_by=chance.choice(["rank", "value"]),
        max_hands=chance.randint(1, 4),
        split_aces=chance.choice(["play", "one_card"]),
        surrender=chance.random() < 0.5,
        insurance=chance.random() < 0.5,
        blackjack_pays=f"{chance.randint(1, 9)}:{chance.randint(1, 7)}",
        rake_percent=chance.choice([0, 5, chance.randint(1, 3000) / 100]),
    )


def random_chart(chance: random.Random) -> StrategySpec:
    """Reckless play, which reaches the corners of the rules far more often than good play does."""
    lines = ["Hand,2,3,4,5,6,7,8,9,10,A", f"Insurance{',' * 10}{chance.choice('YYN')}"]
    for row in USUAL_ROWS:
        cells = [*LEGEND, *"P" * 20] if row.kind == "Pair" else list(WISHES)
        lines.append(",".join([str(row), *chance.choices(cells, k=10)]))
    return StrategySpec("csv", "\n".join(lines))


def case_number(number: int, seed: int = 0) -> Case:
    """Of each twelve cases, six are the shipped tables and six have random rules."""
    chance = random.Random(f"{seed}:{number}")
    tables = list(TABLE_RULES.values())
    place = number % (2 * len(tables))
    named = ["basic", "optimal", f"stick-on:{chance.randint(12, 21)}"]
    spec = StrategySpec(chance.choice(named)) if chance.random() < 0.6 else random_chart(chance)
    rules = tables[place] if place < len(tables) else random_rules(chance)
    return Case(
        rules, spec, chance.choice([100, 101, chance.randint(1, 50_000)]), chance.getrandbits(32)
    )


def engine_round(
    case: Case, strategy: Strategy, stream: Stream, carry: Json, seen: Counter[str]
) -> tuple[Tally, Json]:
    """One round by the ordinary contract. What happened in it is counted in `seen`."""
    rules, turn, staked = case.rules, Turn(0, stream), case.stake
    step = GAME.start(rules, case.stake, carry, turn)
    while step.result is None:
        offers = GAME.offers(rules, step.state, 0)
        move = strategy(GAME.view(rules, step.state, 0), offers)
        staked += offers[move.action]
        seen[move.action] += 1
        step = GAME.act(rules, step.state, move, turn)
    result, state = step.result, step.state
    seen["rounds"] += 1
    seen["rounds from a used deck"] += carry is not None
    seen["rounds of four hands"] += len(state.hands) == 4
    seen["decks that ran out"] += state.ran_out
    seen["decks that ran out in a split round"] += state.ran_out and len(state.hands) > 1
    money = Money(staked, result.payout, result.rake)
    return Tally(Counter([money]), Counter(result.marks.items())), result.carry


def compare_run(case: Case, rounds: int) -> Counter[str]:
    """Consecutive rounds, so that a deck can last. Marks are compared as well as money."""
    words = np.random.default_rng(case.seed).integers(
        WORD_RANGE, size=32 * rounds + 512, dtype=np.uint16
    )
    seat = BlackjackKernel(case.rules, case.spec, case.stake).seats(1, iter([words]))
    strategy, stream = GAME.strategy(case.rules, case.spec), WordStream(iter(words.tolist()))
    seen: Counter[str] = Counter()
    carry = None
    for number in range(rounds):
        live, carry = engine_round(case, strategy, stream, carry, seen)
        if (fast := seat.play(1)) != live:
            raise Disagreement(f"round {number} of {case}: engine {live}, kernel {fast}")
    return seen


def compare_shuffled(case: Case, rounds: int) -> Counter[str]:
    kernel = GAME.kernel(case.rules, case.spec, case.stake)
    strategy, chance = GAME.strategy(case.rules, case.spec), random.Random(case.seed)
    shoe = new_shoe(case.rules.decks)
    seen: Counter[str] = Counter()
    for _ in range(rounds):
        chance.shuffle(shoe)
        live, _ = engine_round(case, strategy, SeededStream(0, forced=shoe), None, seen)
        if (fast := kernel.play(shoe)) not in live.endings:
            raise Disagreement(f"{case} on {' '.join(shoe[:40])}: engine {live}, kernel {fast}")
    return seen


def compare(case: Case, rounds: int) -> Counter[str]:
    shuffled = int(rounds * _SHUFFLED_SHARE)
    return compare_run(case, rounds - shuffled) + compare_shuffled(case, shuffled)
