"""Reads an analyst's chart from CSV, and refuses whatever it would have to guess."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple

from upcard.errors import BadStrategy
from upcard.fields import shown
from upcard_blackjack.strategy import chart_words as words
from upcard_blackjack.strategy.grid import (
    LEGEND,
    UP_CARDS,
    USUAL_ROWS,
    WISHES,
    Grid,
    Row,
    value_name,
)
from upcard_blackjack.strategy.hands import ACE, VALUES

MAX_CHARACTERS = 64 * 1024
_SEPARATORS = ",;\t| "
_FAULTS_SHOWN = 8
_NOTES = ("note", "notes", "comment", "comments")
_YES_OR_NO = {"y": True, "yes": True, "n": False, "no": False}
# A line with this many up-cards is taken for a header, so that a missing one can be named.
_FEWEST_UP_CARDS = 5


class _Line(NamedTuple):
    number: int
    cells: list[str]


def read_chart(text: str) -> Grid:
    if len(text) > MAX_CHARACTERS:
        raise BadStrategy(f"chart: longer than the limit of {MAX_CHARACTERS} characters")
    for separator in _SEPARATORS:
        lines = list(_lines(text, separator))
        if any(_is_header(line) for line in lines):
            return _Reader().read(lines)
    example = ",".join(["Hand", *map(value_name, UP_CARDS)])
    raise BadStrategy(f"chart: no line names the dealer's up-cards, as {example} does")


def _lines(text: str, separator: str) -> Iterator[_Line]:
    text = text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(map(words.tidy, cells)):
                yield _Line(reader.line_num, cells)
    except csv.Error as error:
        raise BadStrategy(f"chart: line {reader.line_num} is not CSV: {error}") from None


def _is_header(line: _Line) -> bool:
    up_cards = {words.up_card(words.tidy(cell)) for cell in line.cells}
    return len(up_cards - {None}) >= _FEWEST_UP_CARDS


class _Reader:
    def __init__(self) -> None:
        self._places: dict[int, int] = {}
        self._label_place = 0
        self._note_places: list[int] = []
        self._section = "Hard"
        self._cells: dict[int, dict[Row, str]] = {up: {} for up in VALUES}
        self._line_of: dict[Row, int] = {}
        self._insures: bool | None = None
        self._faults: list[str] = []

    def read(self, lines: list[_Line]) -> Grid:
        for line in lines:
            if _is_header(line):
                self._read_header(line)
            else:
                self._read_line(line)
        if missing := [str(row) for row in USUAL_ROWS if row not in self._line_of]:
            self._faults.append(f"chart: no row for {', '.join(missing)} (every column is missing)")
        if self._faults:
            more = len(self._faults) - _FAULTS_SHOWN
            rest = [f"chart: and {more} more"] if more > 0 else []
            raise BadStrategy("\n".join(self._faults[:_FAULTS_SHOWN] + rest))
        return Grid(self._cells, bool(self._insures))

    def _read_header(self, line: _Line) -> None:
        where = f"chart: line {line.number}, the header"
        self._places = {}
        others = []
        for place, cell in enumerate(map(words.tidy, line.cells)):
            up = words.up_card(cell)
            if up in self._places:
                raise BadStrategy(f"{where}: column {value_name(up)} is given twice")
            if up is not None:
                self._places[up] = place
            elif cell:
                others.append(place)
        if missing := [value_name(up) for up in UP_CARDS if up not in self._places]:
            raise BadStrategy(f"{where}: no column for the up-card {', '.join(missing)}")
        first = min(self._places.values())
        if first == 0 and not others:
            raise BadStrategy(f"{where}: leave a column for the rows' labels, such as Hand")
        before = [place for place in others if place < first]
        self._label_place = before[-1] if before else first - 1 if first else others[0]
        self._note_places = [place for place in others if self._at(line, place) in _NOTES]
        for place in others:
            if place != self._label_place and place not in self._note_places:
                raise BadStrategy(f"{where}: column {shown(line.cells[place])} is not an up-card")
        self._section = words.section(self._at(line, self._label_place)) or self._section

    def _read_line(self, line: _Line) -> None:
        label = self._at(line, self._label_place)
        if kind := words.section(label):
            self._section = kind
        if not self._places:
            return
        plays = sum(
            words.letters(self._at(line, place)) is not None for place in self._places.values()
        )
        if label.startswith("insur"):
            self._read_insurance(line)
        elif rows := words.rows_named(label, under=self._section):
            self._check_no_stray_cell(line, rows[0])
            for row in rows:
                self._read_row(line, row)
        # Titles, notes and legends say nothing of play, but a line of plays must have a row.
        elif plays > 1:
            typed = shown(self._typed(line, self._label_place))
            self._fault(line, f"row {typed}", "unknown; name rows like Hard 16, Soft 18 or Pair 8")

    def _read_row(self, line: _Line, row: Row) -> None:
        if row in self._line_of:
            self._fault(line, f"row {row}", f"given twice; see line {self._line_of[row]}")
            return
        self._line_of[row] = line.number
        allowed = list(LEGEND if row.kind == "Pair" else ["S"] if row.number == 21 else WISHES)
        for up, place in self._places.items():
            cell = words.letters(self._at(line, place))
            if cell is not None and cell in allowed:
                self._cells[up][row] = cell
                continue
            typed = self._typed(line, place)
            problem = f"{shown(typed)} is not a play here" if typed else "the cell is missing"
            where = f"row {row}, column {value_name(up)}"
            self._fault(line, where, f"{problem}; allowed: {', '.join(allowed)}")

    def _read_insurance(self, line: _Line) -> None:
        answer = _YES_OR_NO.get(self._at(line, self._places[ACE]))
        if self._insures is not None:
            self._fault(line, "row Insurance", "given twice")
        elif answer is None:
            self._fault(line, "row Insurance, column A", "must be Y or N")
        self._insures = bool(answer)

    def _check_no_stray_cell(self, line: _Line, row: Row) -> None:
        known = {self._label_place, *self._note_places, *self._places.values()}
        for place in range(len(line.cells)):
            if place not in known and self._at(line, place):
                problem = f"{shown(line.cells[place])} is under no up-card"
                self._fault(line, f"row {row}", f"{problem}; is there a cell too many?")
                return

    def _fault(self, line: _Line, where: str, problem: str) -> None:
        self._faults.append(f"chart: line {line.number}, {where}: {problem}")

    def _at(self, line: _Line, place: int) -> str:
        return words.tidy(self._typed(line, place))

    @staticmethod
    def _typed(line: _Line, place: int) -> str:
        return line.cells[place].strip() if place < len(line.cells) else ""
