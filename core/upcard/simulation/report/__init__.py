"""A result, or a sweep's comparison, as one self-contained file."""

import json

from upcard.simulation.report.page import to_html
from upcard.simulation.report.sheet import to_csv
from upcard.simulation.results import Comparison, Result, to_json

MEDIA_TYPES = {"html": "text/html", "csv": "text/csv", "json": "application/json"}


def render(outcome: Result | Comparison, file_format: str) -> str:
    """`file_format` is one of `MEDIA_TYPES`."""
    if file_format == "json":
        return json.dumps(to_json(outcome), indent=2) + "\n"
    return {"html": to_html, "csv": to_csv}[file_format](outcome)
