"""Walks the tables, one card a step.

Many lanes, each with a shoe and a round of its own, take each step together. A shoe is a count of
each rank, so that dealing and reshuffling are the same arithmetic in every lane, with no branch or
store that depends on a card, and compile to vector instructions. Only a split is played on its own.

numba renews its cache only when this file changes, so all that is compiled in must be defined here.
It also widens every sum to 64 bits: the casts to `int16` are what keep the vectors narrow.
"""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy import float32, int16, int32, uint64
from numpy.typing import NDArray

Cells: TypeAlias = NDArray[np.int16]
Words: TypeAlias = NDArray[np.uint16]
# A machine integer of whatever width numba infers.
Whole: TypeAlias = Any
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

LANES = 128
GENERATORS = 16
RANK_COUNT = 13
WORD_RANGE = 2**16
# No round takes 100 cards, and fewer than one random word in 150 is rejected.
WORDS_FOR_A_ROUND = 128

# A table's row has a cell for each rank, then one for when no card is dealt.
ROW = 16
NO_CARD = RANK_COUNT
NONE = -1
# Positions are numbered: endings, then open positions (the start first), then splits.
SPLIT_ENDED = 0
FIRST_OPEN = 32
FIRST_SPLIT = 0x7000
# The endings of split rounds are counted from `FIRST_OPEN` on, by a number with a digit a hand.
DIGITS = 7
MOST_HANDS = 4
ENDING_NUMBERS = FIRST_OPEN + 3 * DIGITS**MOST_HANDS

# The rows of `lanes`. A shoe is, for each rank, how many cards it has of that rank or lower.
SHOE, SHOE_AT_DEAL = 0, RANK_COUNT
_LEFT = SHOE + RANK_COUNT - 1
POSITION, ROUNDS_TO_PLAY, _CARD, _RAN_OUT, _REPLACED = range(2 * RANK_COUNT, 2 * RANK_COUNT + 5)
# While one lane plays a split: its finished hands' nodes, and its waiting hands' second cards.
_FINISHED, _WAITING, LANE_ROWS = range(_REPLACED + 1, _REPLACED + 4)


class Arrays(NamedTuple):
    positions: Cells
    """The next position, by card."""
    splits: Cells
    """For each split: its first row of `openings`, the dealer's hand, and its first digit."""
    openings: Cells
    """A row for each number of hands: a split hand's node by its second card; `NONE` to resplit."""
    player: Cells
    """The next node, by card; `NONE` if the hand is finished."""
    dealer: Cells
    """The dealer's next hand, by card; `NONE` if the dealer stands."""
    standing: NDArray[np.bool_]
    """Whether a finished node makes the dealer play."""
    digits: NDArray[np.uint8]
    """A finished node's digit, by the dealer's hand."""
    ending_count: int
    copies: int
    """Of each rank, in a fresh shoe."""
    fewest_to_deal: int
    """A shoe with fewer cards is replaced before a deal."""


def _jit(**options: Any) -> Callable[[FunctionT], FunctionT]:
    # Nothing here allocates, so numba's counting of references (`_nrt`) would be pure cost.
    options |= {"error_model": "numpy", "_nrt": False}
    return cast(Callable[[FunctionT], FunctionT], numba.njit(**options))


def _compile(function: FunctionT) -> FunctionT:
    """For what Python calls. The machine code is kept between runs, if any folder is writable."""
    try:
        return _jit(nogil=True, cache=True)(function)
    except RuntimeError:
        warnings.warn(
            "No folder is writable for numba's cache, so every process compiles the blackjack "
            "kernel afresh. Set NUMBA_CACHE_DIR to keep it.",
            stacklevel=1,
        )
        return _jit(nogil=True)(function)


def _part(function: FunctionT) -> FunctionT:
    """Compiled into its callers. Leaving out the ways in from Python and C shortens compiling."""
    return _jit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(function)


@_part
def _at(row: Whole, lane: Whole) -> Whole:
    # An unsigned index spares numba a test for a negative one.
    return uint64(row * LANES + lane)


@_part
def _cell(table: Cells, row: Whole, column: Whole) -> Whole:
    return table[uint64(row * ROW + column)]


@_part
def _deal(lanes: Cells, lane: int, word: Whole) -> Whole:
    """Takes the card that `word` picks, or gives `NO_CARD` if the lane is idle.

    Each card has an equal run of words, and the few words left over pick none, so there is no bias.
    Floats are exact at this size, and vectors can divide them.
    """
    left = lanes[_at(_LEFT, lane)]
    words_a_card = np.floor(float32(WORD_RANGE) / float32(left))
    place: Whole = int16(int32(float32(word) / words_a_card))
    place = place if lanes[_at(ROUNDS_TO_PLAY, lane)] else left
    card = int16(NO_CARD)
    for rank in range(RANK_COUNT):
        up_to_rank = lanes[_at(SHOE + rank, lane)]
        loses_one = int16(place < up_to_rank)
        lanes[_at(SHOE + rank, lane)] = up_to_rank - loses_one
        card = int16(card - loses_one)
    return card


@_part
def _set_if(lanes: Cells, row: int, lane: int, condition: Whole, value: Whole) -> None:
    """By arithmetic, which the compiler will not turn into a branch."""
    old = lanes[_at(row, lane)]
    lanes[_at(row, lane)] = old ^ ((old ^ int16(value)) & -int16(condition))


@_part
def _replace_shoes(lanes: Cells, copies: int, fewest_to_deal: int) -> None:
    """Gives a fresh shoe to each lane whose round is over, unless its own can last."""
    for lane in range(LANES):
        is_over = lanes[_at(POSITION, lane)] < FIRST_OPEN
        is_low = lanes[_at(_LEFT, lane)] < int16(fewest_to_deal)
        lanes[_at(_REPLACED, lane)] = is_over & (is_low | (lanes[_at(_RAN_OUT, lane)] != 0))
        _set_if(lanes, _RAN_OUT, lane, is_over, 0)
    for rank in range(RANK_COUNT):
        for lane in range(LANES):
            _set_if(lanes, SHOE + rank, lane, lanes[_at(_REPLACED, lane)], copies * (rank + 1))


@_part
def _keep_lasting_shoes(lanes: Cells, copies: int) -> None:
    for lane in range(LANES):
        lanes[_at(_REPLACED, lane)] = lanes[_at(_LEFT, lane)] == 0
        lanes[_at(_RAN_OUT, lane)] |= lanes[_at(_REPLACED, lane)]
    for rank in range(RANK_COUNT):
        for lane in range(LANES):
            discards = _discards(lanes, lane, rank, copies)
            _set_if(lanes, SHOE + rank, lane, lanes[_at(_REPLACED, lane)], discards)
        for lane in range(LANES):
            is_over = lanes[_at(POSITION, lane)] < FIRST_OPEN
            _set_if(lanes, SHOE_AT_DEAL + rank, lane, is_over, lanes[_at(SHOE + rank, lane)])


@_part
def _discards(lanes: Cells, lane: int, rank: int, copies: int) -> Whole:
    """When a shoe runs out, all that it held at the deal is on the table. This is the rest."""
    return int16(copies * (rank + 1) - lanes[_at(SHOE_AT_DEAL + rank, lane)])


@_part
def _deal_alone(lanes: Cells, lane: int, words: Words, word: int, copies: int) -> tuple[Whole, int]:
    if lanes[_at(_LEFT, lane)] == 0:
        lanes[_at(_RAN_OUT, lane)] = 1
        for rank in range(RANK_COUNT):
            lanes[_at(SHOE + rank, lane)] = _discards(lanes, lane, rank, copies)
    while True:
        card = _deal(lanes, lane, words[word])
        word += 1
        if card != NO_CARD:
            return card, word


@_part
def _play_split(
    arrays: Arrays, lanes: Cells, lane: int, words: Words, word: int
) -> tuple[int, int]:
    """The number of the round's ending, and the next word."""
    split = lanes[_at(POSITION, lane)] - FIRST_SPLIT
    first_opening, dealer = _cell(arrays.splits, split, 0), _cell(arrays.splits, split, 1)
    hands, finished, node, dealer_plays = 1, 0, NONE, False
    while finished < hands:
        if finished:
            card = lanes[_at(_WAITING, hands - finished - 1)]
            node = _cell(arrays.openings, first_opening + hands, card)
        while node == NONE:
            hands += 1
            card, word = _deal_alone(lanes, lane, words, word, arrays.copies)
            node = _cell(arrays.openings, first_opening + hands, card)
            card, word = _deal_alone(lanes, lane, words, word, arrays.copies)
            lanes[_at(_WAITING, hands - finished - 2)] = card
        while _cell(arrays.player, node, 0) != NONE:
            card, word = _deal_alone(lanes, lane, words, word, arrays.copies)
            node = _cell(arrays.player, node, card)
        lanes[_at(_FINISHED, finished)] = node
        finished += 1
        dealer_plays |= arrays.standing[node]
    while dealer_plays and _cell(arrays.dealer, dealer, 0) != NONE:
        card, word = _deal_alone(lanes, lane, words, word, arrays.copies)
        dealer = _cell(arrays.dealer, dealer, card)
    number = _cell(arrays.splits, split, 2)
    for hand in range(hands):
        number = number * DIGITS + arrays.digits[lanes[_at(_FINISHED, hand)], dealer]
    return FIRST_OPEN + number, word


@_part
def _first_to_split(lanes: Cells) -> int:
    """Or `LANES` if there is none. Looking at every lane is quicker than stopping at the first."""
    first = int16(LANES)
    for lane in range(LANES):
        is_split = lanes[_at(POSITION, lane)] >= FIRST_SPLIT
        first = min(first, int16(lane) if is_split else int16(LANES))
    return int(first)


@_part
def _play_splits(
    arrays: Arrays, lanes: Cells, words: Words, word: int, counts: NDArray[np.int64]
) -> int:
    while True:
        lane = _first_to_split(lanes)
        if lane == LANES:
            return word
        ending, word = _play_split(arrays, lanes, lane, words, word)
        counts[ending] += 1
        lanes[_at(POSITION, lane)] = SPLIT_ENDED


@_part
def _count_endings(lanes: Cells, ending_count: int, counts: NDArray[np.int64]) -> bool:
    """Returns whether any lane has a round still to play."""
    for ending in range(SPLIT_ENDED + 1, ending_count):
        count = int16(0)
        for lane in range(LANES):
            count = int16(count + (lanes[_at(POSITION, lane)] == int16(ending)))
        counts[ending] += count
    to_play = int16(0)
    for lane in range(LANES):
        lanes[_at(ROUNDS_TO_PLAY, lane)] -= lanes[_at(POSITION, lane)] < FIRST_OPEN
        to_play = int16(to_play | lanes[_at(ROUNDS_TO_PLAY, lane)])
    return bool(to_play)


@_compile
def play_rounds(
    arrays: Arrays, lanes: Cells, in_use: int, words: Words, word: int, counts: NDArray[np.int64]
) -> tuple[bool, int]:
    """Plays until the first `in_use` lanes have played their rounds, or `words` is nearly spent.

    Adds to `counts`, and returns whether rounds remain, and the next word.
    """
    positions = arrays.positions
    rounds_remain = True
    while rounds_remain and word + LANES + in_use * WORDS_FOR_A_ROUND <= len(words):
        for lane in range(LANES):
            lanes[_at(_CARD, lane)] = _deal(lanes, lane, words[uint64(word + lane)])
        word += in_use
        for lane in range(LANES):
            position, card = lanes[_at(POSITION, lane)], lanes[_at(_CARD, lane)]
            lanes[_at(POSITION, lane)] = _cell(positions, position, card)
        word = _play_splits(arrays, lanes, words, word, counts)
        _replace_shoes(lanes, arrays.copies, arrays.fewest_to_deal)
        if arrays.fewest_to_deal < RANK_COUNT * arrays.copies:
            _keep_lasting_shoes(lanes, arrays.copies)
        rounds_remain = _count_endings(lanes, arrays.ending_count, counts)
    return rounds_remain, word


@_part
def _rotate(bits: Whole, by: int) -> Whole:
    return (bits << uint64(by)) | (bits >> uint64(64 - by))


@_compile
def fill_randomly(state: NDArray[np.uint64], out: NDArray[np.uint64]) -> None:
    """Blackman and Vigna's xoshiro256++: several generators side by side, which write in turn."""
    for start in range(0, len(out), GENERATORS):
        for one in range(GENERATORS):
            a, b = state[one], state[one + GENERATORS]
            c, d = state[one + 2 * GENERATORS] ^ a, state[one + 3 * GENERATORS]
            out[uint64(start + one)] = _rotate(a + d, 23) + a
            d ^= b
            state[one], state[one + GENERATORS] = a ^ d, b ^ c
            state[one + 2 * GENERATORS] = c ^ (b << uint64(17))
            state[one + 3 * GENERATORS] = _rotate(d, 45)
