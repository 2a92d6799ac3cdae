"""Worked cases, computed by models independent of this code."""

import json
from pathlib import Path


def cases(name):
    path = Path(__file__).parents[1] / "cases" / f"{name}.json"
    return json.loads(path.read_text(encoding="utf-8"))
