"""The picture that a link preview shows: the result on the left, the cards on the right."""

import io
import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from operator import itemgetter

from PIL import Image, ImageDraw

from upcard.cards import Card
from upcard_game.sharing.drawing import CARD_ASPECT, draw_card, font
from upcard_game.sharing.summary import Group, Summary

SIZE_PX = (1200, 630)
# Pillow does not smooth the edges of shapes, so the picture is drawn larger and then reduced.
_ZOOM = 2
_PAGE, _FELT, _INK, _MUTED, _ACCENT = "#0b2825", "#16504a", "#f4f7f2", "#abc7c1", "#f5c657"
_TEXT_LEFT, _TEXT_WIDTH = 128, 920
_FELT_BOX = (1140, 80, 2320, 1180)
_FELT_PADDING, _LABEL_HEIGHT, _GAP = 56, 76, 36
_WIDEST_CARD = 230
_FAN_STEP = 0.58
_LONGEST_FAN = 11
_BLOCK_STEP = 1.08
_MOST_IN_A_ROW, _MOST_ROWS = 4, 5


@lru_cache(maxsize=128)
def render(summary: Summary) -> bytes:
    picture = Image.new("RGB", (SIZE_PX[0] * _ZOOM, SIZE_PX[1] * _ZOOM), _PAGE)
    pen = ImageDraw.Draw(picture)
    # The font has little beyond ASCII, and would draw boxes for the rest.
    title = summary.title if summary.title.isascii() else summary.table_id
    _write(pen, "UPCARD", 190, 52, _ACCENT)
    _write(pen, " ".join(title.split()), 500, 80, _MUTED)
    _write(pen, summary.headline, 680, 150, _INK)
    _write(pen, summary.detail, 800, 52, _MUTED)
    footnote = "A forced deal, for development" if summary.is_forced else "Dealt by a fair shuffle"
    _write(pen, footnote, 1110, 46, _ACCENT if summary.is_forced else _MUTED)
    pen.rounded_rectangle(_FELT_BOX, 64, _FELT)
    _draw_groups(pen, summary.groups or (("", ()),))
    png = io.BytesIO()
    picture.reduce(_ZOOM).save(png, "PNG")
    return png.getvalue()


def _write(pen: ImageDraw.ImageDraw, text: str, baseline: int, size_px: int, colour: str) -> None:
    """Text that is too long for its column gets smaller."""
    length = pen.textlength(text, font(size_px))
    fitted_px = min(size_px, int(size_px * _TEXT_WIDTH / max(length, 1)))
    bold_px = fitted_px // 50
    pen.text((_TEXT_LEFT, baseline), text, colour, font(fitted_px), "ls", stroke_width=bold_px)


def _draw_groups(pen: ImageDraw.ImageDraw, groups: tuple[Group, ...]) -> None:
    rows = list(_rows(groups))[:_MOST_ROWS]
    left, top, right, bottom = _FELT_BOX
    across, middle = right - left - 2 * _FELT_PADDING, (left + right) / 2
    row_height = (bottom - top - 2 * _FELT_PADDING) / len(rows)
    for place, (name, hands) in enumerate(rows):
        layouts = [_lay(hand) for hand in hands]
        spans = [max((x for _, x, _ in layout), default=0) + 1 for layout in layouts]
        depth = max((y for layout in layouts for _, _, y in layout), default=0) + CARD_ASPECT
        gaps = _GAP * (len(hands) - 1)
        width = min(_WIDEST_CARD, (across - gaps) / sum(spans), (row_height - 100) / depth)
        y = top + _FELT_PADDING + (place + 0.5) * row_height + (_LABEL_HEIGHT - depth * width) / 2
        if name.isascii():
            pen.text((middle, y - 30), name.upper()[:30], _MUTED, font(38), "ms")
        x = middle - (sum(spans) * width + gaps) / 2
        for layout, span in zip(layouts, spans, strict=True):
            for card, across_widths, down_widths in layout:
                draw_card(pen, card, x + across_widths * width, y + down_widths * width, width)
            x += span * width + _GAP


def _rows(groups: tuple[Group, ...]) -> Iterator[tuple[str, list[tuple[Card, ...]]]]:
    """Groups with one name share a row, or equal rows if there are many. The first has the name."""
    for name, named in groupby(groups, itemgetter(0)):
        hands = [cards for _, cards in named]
        across = math.ceil(len(hands) / math.ceil(len(hands) / _MOST_IN_A_ROW))
        for first in range(0, len(hands), across):
            yield "" if first else name, hands[first : first + across]


def _lay(cards: tuple[Card, ...]) -> list[tuple[Card, float, float]]:
    """Each card's place, in card widths: a fan, or a square block if there are many."""
    if len(cards) <= _LONGEST_FAN:
        return [(card, place * _FAN_STEP, 0) for place, card in enumerate(cards)]
    columns = math.ceil(math.sqrt(len(cards)))
    row_step = CARD_ASPECT + _BLOCK_STEP - 1
    return [
        (card, place % columns * _BLOCK_STEP, place // columns * row_step)
        for place, card in enumerate(cards)
    ]
