import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from tests.support.agreement import (
    GAME,
    TABLE_RULES,
    Case,
    Disagreement,
    case_number,
    compare,
    compare_run,
    random_chart,
)
from upcard import StrategySpec, Tally, new_shoe
from upcard_blackjack.kernel import compiled
from upcard_blackjack.kernel.simulator import random_words

BASIC = StrategySpec("basic")
# No payout or rake at this stake has a fraction to drop.
STAKE = 200_000
CORNERS = replace(TABLE_RULES["parlour-hard"], max_hands=4, surrender=True, insurance=True)


def reckless_chart(seed):
    spec = random_chart(random.Random(seed))
    return replace(spec, csv=spec.csv.replace(",N\n", ",Y\n"))


@pytest.mark.parametrize("number", range(12))
def test_the_kernel_pays_what_the_engine_pays(number):
    assert compare(case_number(number), 1_000)["rounds"] == 1_000


@pytest.mark.parametrize("split_by", ["rank", "value"])
def test_they_agree_through_resplits_insurance_and_a_deck_that_runs_out(split_by):
    rules = replace(CORNERS, split_by=split_by, rake_percent=2.75)
    seen = compare_run(Case(rules, reckless_chart(0), stake=333, seed=1), 12_000)
    rare = ("insure", "surrender", "double", "rounds of four hands")
    assert all(seen[name] for name in (*rare, "decks that ran out in a split round"))


def test_the_comparison_notices_a_kernel_with_other_rules(monkeypatch):
    case = Case(TABLE_RULES["parlour-normal"], StrategySpec("stick-on:17"), 100, 0)
    start = GAME.start
    monkeypatch.setattr(
        GAME, "start", lambda rules, stake, _, turn: start(rules, stake, None, turn)
    )
    with pytest.raises(Disagreement):
        compare_run(case, 100)


@pytest.mark.parametrize("shuffle", ["every_round", "when_low"])
def test_lanes_side_by_side_play_as_one_does_alone(shuffle):
    kernel = GAME.kernel(replace(CORNERS, shuffle=shuffle), StrategySpec("stick-on:17"), 100)
    words = np.random.default_rng(0).integers(2**16, size=(5_000, compiled.LANES), dtype=np.uint16)
    apart = Tally()
    for lane in words.T:
        apart.add(kernel.seats(1, iter([lane.copy()])).play(500))
    together = kernel.seats(compiled.LANES, iter([words.ravel()])).play(500 * compiled.LANES)
    assert together == apart


@pytest.mark.parametrize(
    ("rules", "spec"),
    [
        (TABLE_RULES["classic"], StrategySpec("optimal")),
        (TABLE_RULES["club"], BASIC),
        (TABLE_RULES["strip"], BASIC),
        (replace(CORNERS, shuffle="every_round", split_by="rank"), reckless_chart(1)),
        (replace(CORNERS, shuffle="every_round", max_hands=3, double="9-11"), reckless_chart(2)),
    ],
    ids=["classic", "club", "strip", "reckless-by-rank", "reckless-by-value"],
)
def test_the_simulated_return_and_deviation_are_the_exact_ones(rules, spec):
    exact, tally = (
        GAME.exact(rules, spec),
        GAME.kernel(rules, spec, STAKE).simulate(1, 0, 20_000_000),
    )
    nets = np.array([(money.payout - money.staked) / STAKE for money in tally.endings])
    shares = np.array(list(tally.endings.values())) / tally.rounds
    mean = shares @ nets
    variance, fourth = shares @ (nets - mean) ** 2, shares @ (nets - mean) ** 4
    assert abs(1 + mean - exact.rtp) < 4 * (variance / tally.rounds) ** 0.5
    assert abs(variance - exact.std_dev**2) < 4 * ((fourth - variance**2) / tally.rounds) ** 0.5


@pytest.mark.parametrize("table", ["strip", "parlour-normal"])
@pytest.mark.parametrize("rounds", [0, 1, 127, 129, 50_001])
def test_a_chunk_has_just_the_rounds_asked_for_each_with_every_mark(table, rounds):
    tally = GAME.kernel(TABLE_RULES[table], BASIC, 100).simulate(0, 0, rounds)
    marked = Counter()
    for (name, _), count in tally.marks.items():
        marked[name] += count
    assert tally.rounds == rounds
    assert marked == Counter(natural=rounds, split=rounds, double=rounds)


def test_a_seed_and_a_chunk_fix_the_result_and_no_other_pair_shares_it():
    kernel = GAME.kernel(TABLE_RULES["strip"], BASIC, 100)
    pairs = [(0, 0), (0, 1), (1, 0), (2**32, 0), (2**63, 7)]
    tallies = [kernel.simulate(*pair, 10_000) for pair in pairs]
    assert [kernel.simulate(*pair, 10_000) for pair in reversed(pairs)] == tallies[::-1]
    assert all(tallies.count(tally) == 1 for tally in tallies)


def test_the_generator_gives_the_published_sequence_of_xoshiro256_plus_plus():
    state = np.repeat(np.array([1, 2, 3, 4], dtype=np.uint64), compiled.GENERATORS)
    out = np.empty((6, compiled.GENERATORS), dtype=np.uint64)
    compiled.fill_randomly(state, out.ravel())
    published = [
        41943041,
        58720359,
        3588806011781223,
        3591011842654386,
        9228616714210784205,
        9973669472204895162,
    ]
    assert out.T.tolist() == [published] * compiled.GENERATORS


def test_a_stream_never_repeats_itself():
    batches = [batch.view(np.uint64).copy() for batch in islice(random_words(0, 0), 3)]
    assert len(np.unique(batches)) == sum(map(len, batches))


@pytest.mark.parametrize("decks", [1, 6, 7])
def test_every_rank_is_picked_by_equally_many_words(decks):
    kernel = GAME.kernel(replace(CORNERS, decks=decks), StrategySpec("stick-on:17"), 100)
    seats = kernel.seats(compiled.LANES, iter([np.zeros(0, dtype=np.uint16)]))
    # With words for just one step, each lane deals one card.
    words = np.zeros(compiled.LANES * (1 + compiled.WORDS_FOR_A_ROUND), dtype=np.uint16)
    counts, taken = np.zeros(compiled.ENDING_NUMBERS, dtype=np.int64), 0
    for first in range(0, compiled.WORD_RANGE, compiled.LANES):
        lanes = seats._lanes.copy()
        lanes[compiled.ROUNDS_TO_PLAY] = 1
        words[: compiled.LANES] = range(first, first + compiled.LANES)
        compiled.play_rounds(seats._tables.arrays, lanes.ravel(), compiled.LANES, words, 0, counts)
        taken += (seats._lanes - lanes)[: compiled.RANK_COUNT].sum(axis=1)
    words_a_rank = compiled.WORD_RANGE // (52 * decks) * 4 * decks
    assert np.diff(taken, prepend=0).tolist() == [words_a_rank] * compiled.RANK_COUNT


def test_play_refuses_what_is_not_a_whole_shoe():
    kernel = GAME.kernel(TABLE_RULES["classic"], StrategySpec("stick-on:17"), 100)
    with pytest.raises(ValueError, match="not a whole shoe"):
        kernel.play(new_shoe()[1:])
