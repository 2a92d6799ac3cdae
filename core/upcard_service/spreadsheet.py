"""Rows as a CSV download."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from flask import Response

from upcard.moves import JsonObject
from upcard.spreadsheet import to_csv
from upcard_service.errors import Code, Refusal

MOST_EXPORTED_ROWS = 50_000
_PAGE_ROWS = 2000


def csv_response(name: str, columns: Sequence[str], rows: Iterable[JsonObject]) -> Response:
    cells = ([row[column] for column in columns] for row in rows)
    # The BOM is what makes Excel read the file as UTF-8.
    text = "\ufeff" + to_csv(chain([columns], cells), csv.QUOTE_NONNUMERIC)
    disposition = {"Content-Disposition": f'attachment; filename="{name}.csv"'}
    return Response(text, headers=disposition, mimetype="text/csv")


def every_page(
    read_page: Callable[[JsonObject], JsonObject], query: JsonObject
) -> Iterator[JsonObject]:
    """The items from the query's cursor on, for an export."""
    query = {**query, "limit": _PAGE_ROWS}
    for _ in range(MOST_EXPORTED_ROWS // _PAGE_ROWS):
        found = read_page(query)
        yield from found["items"]
        if found["next"] is None:
            return
        query["cursor"] = found["next"]
    detail = f"Over {MOST_EXPORTED_ROWS:,} rows match. Narrow the search to export it."
    raise Refusal(Code.TOO_LARGE, detail)
