"""The ways in which people write a chart's labels and cells."""

import re
import unicodedata

from upcard_blackjack.strategy.grid import IMPLIED_ROWS, LEGEND, USUAL_ROWS, Row
from upcard_blackjack.strategy.hands import ACE, TEN, VALUES

_ROWS = (*USUAL_ROWS, *IMPLIED_ROWS)
_CARD_VALUES = {str(value): value for value in VALUES[1:]} | {"a": ACE, "ace": ACE, "t": TEN}
_KINDS = {"h": "Hard", "s": "Soft", "p": "Pair"}
_CELLS = {cell.lower(): cell for cell in LEGEND} | {
    "hit": "H",
    "stand": "S",
    "d": "Dh",
    "double": "Dh",
    "sp": "P",
    "split": "P",
    "r": "Rh",
    "su": "Rh",
    "sur": "Rh",
    "surrender": "Rh",
}
_CARD = r"(10|[2-9at])"
_TWO_CARDS = re.compile(rf"(?:(?:pair|soft) ?)?{_CARD}[ ,/-]{{0,2}}{_CARD}")
_PAIR = re.compile(r"(?:p|pairs?)(?: of)? ?(10|[2-9at]|ace)s?")
_TOTALS = re.compile(r"(h|hard|s|soft)? ?([0-9]{1,2})(?: ?(\+)| ?(?:-|to) ?([0-9]{1,2}))?")
_SECTION = re.compile(r"(hard|soft|pair)s?(?: totals?| hands?| splitting)?")


def tidy(text: str) -> str:
    """Without case, padding, or the marks that keep a spreadsheet's cell as text."""
    text = unicodedata.normalize("NFKC", text)
    return " ".join(text.lower().replace("\u2013", "-").split()).strip("'\"= \ufeff\u200b")


def up_card(text: str) -> int | None:
    text = text.removesuffix(".0")
    return ACE if text in ("1", "11") else _CARD_VALUES.get(text)


def letters(text: str) -> str | None:
    """A cell as `LEGEND` spells it."""
    return _CELLS.get(re.sub(r"^([dr])/([hsp])$", r"\1\2", text))


def section(label: str) -> str | None:
    """The kind of row that a heading such as `Soft totals` announces."""
    match = _SECTION.fullmatch(label)
    return _KINDS[match[1][0]] if match else None


def rows_named(label: str, under: str) -> list[Row]:
    """The rows that a label stands for, if any. A bare number is of the kind that it is `under`."""
    if match := _PAIR.fullmatch(
        f"p{label}" if under == "Pair" and label in _CARD_VALUES else label
    ):
        return [Row("Pair", _CARD_VALUES[match[1]])]
    if match := _TWO_CARDS.fullmatch(label):
        low, high = sorted(_CARD_VALUES[card] for card in match.groups())
        if low == high:
            return [Row("Pair", low)]
        if low == ACE:
            return [Row("Soft", high + 11)]
    if match := _TOTALS.fullmatch(label):
        kind = _KINDS[match[1][0]] if match[1] else under
        last = 21 if match[3] else int(match[4] or match[2])
        rows = [Row(kind, total) for total in range(int(match[2]), last + 1)]
        if kind != "Pair" and all(row in _ROWS for row in rows):
            return rows
    return []
