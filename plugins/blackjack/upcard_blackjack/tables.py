"""The shipped tables. A rule that is not named has its default, which is that of `classic`."""

from upcard import JsonObject

_HOUSE = {"designer": "Upcard", "stakes": {"CHIP": {"min": 100, "max": 50_000}}}
_PARLOUR = {"shuffle": "when_low", "double": "any", "double_after_split": True, "split_by": "value"}
_SHOE = {
    "decks": 6,
    "double": "any",
    "double_after_split": True,
    "max_hands": 4,
    "split_aces": "one_card",
}

TABLES: dict[str, JsonObject] = {
    "classic": {
        "title": "Classic",
        "description": "One deck, shuffled every round. Hit, stand or split.",
        **_HOUSE,
    },
    "parlour-easy": {
        "title": "Parlour: Easy",
        "description": "One deck that lasts from round to round. The dealer stands on 16.",
        "rules": {**_PARLOUR, "dealer_stands_on": 16},
        **_HOUSE,
    },
    "parlour-normal": {
        "title": "Parlour: Normal",
        "description": "One deck that lasts from round to round. The dealer stands on 17.",
        "rules": _PARLOUR,
        **_HOUSE,
    },
    "parlour-hard": {
        "title": "Parlour: Hard",
        "description": "One deck that lasts from round to round. The dealer hits soft 17.",
        "rules": {**_PARLOUR, "dealer_hits_soft_17": True},
        **_HOUSE,
    },
    "club": {
        "title": "Club",
        "description": "Six decks and up to four hands. The house takes a share of each win.",
        "rules": {**_SHOE, "rake_percent": 5},
        **_HOUSE,
    },
    "strip": {
        "title": "Strip",
        "description": "Six decks and up to four hands, with surrender and insurance.",
        "rules": {**_SHOE, "split_by": "value", "surrender": True, "insurance": True},
        **_HOUSE,
    },
}
