"""Walks the tables, one card a step.

Several lanes, each with a shoe and a round of its own, take their steps in turn. No branch of the
main loop depends on a card, so the processor overlaps the lanes and never has to guess. Rare events
(a split, an empty shoe) leave that loop, and their round is finished on its own.

numba renews its cache only when this file changes, so all that is compiled in must be defined here.
Indices are unsigned, which spares a test for a negative one at every look-up.
"""

import logging
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Numbers: TypeAlias = NDArray[np.uint16]
Ranks: TypeAlias = NDArray[np.uint8]
FunctionT = TypeVar("FunctionT", bound=Callable[..., Any])

ROW = 16
NONE = 0xFFFF
# Positions are numbered: endings, then open positions (the start first), then splits.
FIRST_OPEN = 32
FIRST_SPLIT = 0xF000
DIGITS = 7
MOST_HANDS = 4
# The endings of split rounds are numbered from `FIRST_OPEN` on.
ENDING_NUMBERS = FIRST_OPEN + 3 * DIGITS**MOST_HANDS
# No round takes 100 cards, and fewer than one random word in 150 is rejected.
WORDS_FOR_A_ROUND = 128

# The columns of `lanes`: where the round stands, the cards left, and those left when it began.
POSITION, LEFT, LEFT_AT_START = range(3)


class Arrays(NamedTuple):
    """The first five have `ROW` cells a row. A card is the place of its rank."""

    positions: Numbers
    """The next position, by card."""
    splits: Numbers
    """For each split: its first row of `openings`, the dealer's hand, and its first digit."""
    openings: Numbers
    """A row for each number of hands: a split hand's node by its second card; `NONE` to resplit."""
    player: Numbers
    """The next node, by card; `NONE` if the hand is finished."""
    dealer: Numbers
    """The dealer's next hand, by card; `NONE` if the dealer stands."""
    standing: NDArray[np.bool_]
    """Whether a finished node makes the dealer play."""
    digits: NDArray[np.uint8]
    """A finished node's digit, by the dealer's hand."""
    fewest_to_deal: int
    """A shoe with fewer cards is replaced before the next deal."""


def _compile(function: FunctionT) -> FunctionT:
    try:
        return cast(FunctionT, numba.njit(cache=True, nogil=True, _nrt=False)(function))
    except RuntimeError:
        if function.__name__ == "play_rounds":
            logging.getLogger(__name__).warning(
                "No folder is writable for numba's cache, so every process compiles the blackjack "
                "kernel afresh. Set NUMBA_CACHE_DIR to keep it."
            )
        return cast(FunctionT, numba.njit(nogil=True, _nrt=False)(function))


def _inline(function: FunctionT) -> FunctionT:
    return cast(FunctionT, numba.njit(inline="always")(function))


@_inline
def _cell(table: Numbers, row: int, column: int) -> int:
    return np.int64(table[np.uint64(row * ROW + column)])


@_inline
def _take(shoes: Ranks, place: int, top: int) -> int:
    """One step of a Fisher-Yates shuffle. Dealt cards gather above those left, last dealt lowest."""
    card = shoes[np.uint64(place)]
    shoes[np.uint64(place)] = shoes[np.uint64(top)]
    shoes[np.uint64(top)] = card
    return np.int64(card)


# The cells of `scratch`, for a round that is finished on its own.
_WORD, _BOTTOM, _LEFT, _SHOE_START, _SHOE_END, _TABLE_END, _WAITING = range(7)
_FINISHED = _WAITING + MOST_HANDS
SCRATCH_CELLS = _FINISHED + MOST_HANDS


@_compile
def _draw(shoes: Ranks, words: Numbers, scratch: NDArray[np.int64]) -> int:
    if scratch[_LEFT] == 0:
        # The cards of earlier rounds lie above those of this one, and become the shoe.
        scratch[_BOTTOM] = scratch[_TABLE_END]
        scratch[_LEFT] = scratch[_SHOE_END] - scratch[_TABLE_END]
    left = scratch[_LEFT]
    while True:
        # Lemire's method: scale a random word, and reject the few that would favour some places.
        product = np.int64(words[np.uint64(scratch[_WORD])]) * left
        scratch[_WORD] += 1
        if product & 0xFFFF >= left or product & 0xFFFF >= 0x10000 % left:
            break
    scratch[_LEFT] = left - 1
    return _take(shoes, scratch[_BOTTOM] + (product >> 16), scratch[_BOTTOM] + left - 1)


@_compile
def _play_split(
    arrays: Arrays, split: int, shoes: Ranks, words: Numbers, scratch: NDArray[np.int64]
) -> int:
    first_opening = _cell(arrays.splits, split, 0)
    hands, waiting, finished = 1, 0, 0
    node, dealer_plays = NONE, False
    while True:
        while node == NONE:
            hands += 1
            second = _draw(shoes, words, scratch)
            scratch[_WAITING + waiting] = _draw(shoes, words, scratch)
            waiting += 1
            node = _cell(arrays.openings, first_opening + hands, second)
        while _cell(arrays.player, node, 0) != NONE:
            node = _cell(arrays.player, node, _draw(shoes, words, scratch))
        scratch[_FINISHED + finished] = node
        finished += 1
        dealer_plays |= arrays.standing[node]
        if waiting == 0:
            break
        waiting -= 1
        node = _cell(arrays.openings, first_opening + hands, scratch[_WAITING + waiting])
    dealer = _cell(arrays.splits, split, 1)
    while dealer_plays and _cell(arrays.dealer, dealer, 0) != NONE:
        dealer = _cell(arrays.dealer, dealer, _draw(shoes, words, scratch))
    number = _cell(arrays.splits, split, 2)
    for hand in range(hands):
        number = number * DIGITS + arrays.digits[scratch[_FINISHED + hand], dealer]
    return FIRST_OPEN + number


@_compile
def _finish_round(
    arrays: Arrays, position: int, shoes: Ranks, words: Numbers, scratch: NDArray[np.int64]
) -> int:
    while position < FIRST_SPLIT:
        position = _cell(arrays.positions, position, _draw(shoes, words, scratch))
        if position < FIRST_OPEN:
            return position
    return _play_split(arrays, position - FIRST_SPLIT, shoes, words, scratch)


@_compile
def play_rounds(
    arrays: Arrays,
    shoes: Ranks,
    lanes: NDArray[np.int64],
    words: Numbers,
    word: int,
    endings: Numbers,
    scratch: NDArray[np.int64],
) -> tuple[int, int]:
    """Plays until `endings` is nearly full (quite full, for one lane) or `words` is nearly spent.

    Returns how many endings it wrote, and the next word.
    """
    positions, fewest_to_deal = arrays.positions, arrays.fewest_to_deal
    lane_count = len(lanes) // 4
    shoe_size = len(shoes) // lane_count
    last_word = len(words) - lane_count * WORDS_FOR_A_ROUND
    ended = 0
    while ended + lane_count <= len(endings) and word <= last_word:
        lane = 0
        bottom = 0
        while lane < len(lanes):
            position, left = 0, 0
            while lane < len(lanes):
                position, left = lanes[np.uint64(lane + POSITION)], lanes[np.uint64(lane + LEFT)]
                product = np.int64(words[np.uint64(word)]) * left
                if product & 0xFFFF <= left:
                    break
                word += 1
                left -= 1
                position = _cell(
                    positions, position, _take(shoes, bottom + (product >> 16), bottom + left)
                )
                if position >= FIRST_SPLIT:
                    break
                is_over = (position - FIRST_OPEN) >> 63
                endings[np.uint64(ended)] = position
                ended -= is_over
                left += (shoe_size - left) & is_over & ((left - fewest_to_deal) >> 63)
                lanes[np.uint64(lane + POSITION)] = position
                lanes[np.uint64(lane + LEFT)] = left
                lanes[np.uint64(lane + LEFT_AT_START + 1 + is_over)] = left
                lane += 4
                bottom += shoe_size
            else:
                break
            scratch[_WORD], scratch[_BOTTOM], scratch[_LEFT] = word, bottom, left
            scratch[_SHOE_END] = bottom + shoe_size
            scratch[_TABLE_END] = bottom + lanes[lane + LEFT_AT_START]
            endings[ended] = _finish_round(arrays, position, shoes, words, scratch)
            ended += 1
            word, left = scratch[_WORD], scratch[_LEFT]
            if scratch[_BOTTOM] != bottom or left < fewest_to_deal:
                left = shoe_size
            lanes[lane + POSITION] = FIRST_OPEN
            lanes[lane + LEFT] = lanes[lane + LEFT_AT_START] = left
            lane += 4
            bottom += shoe_size
    return ended, word


@_compile
def count_endings(endings: Numbers, counts: NDArray[np.int64]) -> None:
    for ending in endings:
        counts[ending] += 1
