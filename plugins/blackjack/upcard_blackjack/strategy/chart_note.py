"""What an analyst should know about how their chart was read."""

from dataclasses import replace

from upcard_blackjack.exact.rounds import exact_return
from upcard_blackjack.rules import Rules
from upcard_blackjack.strategy.chart_file import Reading, reading_of, total_row
from upcard_blackjack.strategy.grid import Row

# What a plain D or R is read as, and what its writer may have meant on a hand that usually stands.
_STANDING = {"Dh": "Ds", "Rh": "Rs"}
_STANDS_FROM = {"Hard": 17, "Soft": 18}
_LEAST_GAIN_SHOWN = 5e-7


def chart_note(rules: Rules, text: str) -> str | None:
    reading = reading_of(text)
    gains = (_gain_by_standing(rules, reading, cell) for cell in _STANDING)
    return " ".join([*reading.notes, *filter(None, gains)]) or None


def _gain_by_standing(rules: Rules, reading: Reading, cell: str) -> str | None:
    grid = reading.grid
    doubtful = [
        (row, up)
        for row, up in reading.bare_cells
        if grid.cells[up][row] == cell and _usually_stands(row)
    ]
    if not doubtful:
        return None
    cells = {up: dict(column) for up, column in grid.cells.items()}
    for row, up in doubtful:
        cells[up][row] = _STANDING[cell]
    as_read, standing = (
        exact_return(rules, each.policy(rules)).rtp for each in (grid, replace(grid, cells=cells))
    )
    gain = standing - as_read
    if gain < _LEAST_GAIN_SHOWN:
        return None
    rows = ", ".join(map(str, sorted({row for row, _ in doubtful})))
    return (
        f"A plain {cell[0]} on {rows} is read as {cell}, which hits when that is not allowed. "
        f"{_STANDING[cell]}, which stands, would gain {100 * gain:.4f} points of RTP."
    )


def _usually_stands(row: Row) -> bool:
    kind, total = total_row(row) if row.kind == "Pair" else row
    return total >= _STANDS_FROM[kind]
