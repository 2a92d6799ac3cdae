"""The shipped tables."""

from upcard import JsonObject

TABLES: dict[str, JsonObject] = {
    "grid21": {
        "title": "Grid 21",
        "description": "Find the 21s among sixteen cards before the clock runs out. Free to play.",
        "designer": "Upcard",
        "stakes": {"CHIP": {"min": 0, "max": 0}},
    },
    "grid21-prize": {
        "title": "Grid 21: Prize",
        "description": "No pause. The more levels you clear, the bigger the prize.",
        "designer": "Upcard",
        "rules": {
            "pause": False,
            "prizes": [
                {"levels": 2, "pays": 1},
                {"levels": 4, "pays": 2},
                {"levels": 7, "pays": 5},
                {"levels": 10, "pays": 10},
            ],
        },
        "stakes": {"CHIP": {"min": 100, "max": 5000}},
    },
}
