import pytest

from upcard.config import read_config
from upcard.discovery import Plugins, discover
from upcard.errors import BadInput

PLUGINS = discover()
FILE = """
[currencies.EUR]
decimals = 2

[tables.high-limit]
game = "blackjack"
extends = "strip"
title = "High Limit"
rules = { decks = 8, dealer_hits_soft_17 = true, split_by = "rank" }
stakes.EUR = { min = 2500, max = 500000 }
"""


def read(text, plugins=PLUGINS):
    return read_config(plugins, text.encode() if isinstance(text, str) else text, "tables.toml")


def test_a_table_takes_what_it_leaves_out_from_the_one_it_extends():
    config = read(FILE)
    table = config.tables["high-limit"]
    changes = {"decks": 8, "dealer_hits_soft_17": True, "split_by": "rank"}
    assert table.rules == config.tables["strip"].rules | changes
    assert list(table.stakes) == ["EUR"]
    assert config.currencies == {"CHIP": 2, "EUR": 2}


def test_the_waiver_is_never_inherited():
    config = read('[tables.strip]\nallow_player_edge = true\n[tables.x]\nextends = "strip"')
    assert config.tables["strip"].allow_player_edge
    assert not config.tables["x"].allow_player_edge


def test_games_and_tables_can_be_switched_off():
    tables = read("games.grid21.enabled = false\ntables.club.enabled = false").tables
    assert {table.game.id for table in tables.values()} == {"blackjack"}
    assert "club" not in tables
    assert "strip" in tables


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + FILE.encode(),
        FILE.encode("utf-16"),
        FILE.replace("\n", "\r\n").encode(),
        FILE.replace("\n", "\r").encode(),
        FILE.replace("decks", "Decks").replace('"rank"', '"RANK"').replace("EUR", "eur").encode(),
        FILE.replace("tables.high", "Tables.High").replace('"strip"', '"Strip"').encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    assert read(saved) == read(FILE)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (FILE.replace("decks", "deks"), ["high-limit.rules", "deks", "mean decks", "max_hands"]),
        (FILE.replace('"rank"', '"rnak"'), ["rules.split_by", "rank, value", "rnak"]),
        (FILE.replace("= 8", "= 9"), ["rules.decks", "1 to 8"]),
        (FILE.replace("= 8", "= true"), ["rules.decks", "whole number"]),
        (FILE.replace("= true", '= "yes"'), ["dealer_hits_soft_17", "true or false"]),
        (FILE.replace("decks = 8", "decks = 8, DECKS = 2"), ["decks is given twice"]),
        (FILE.replace("decks = 8", 'blackjack_pays = "3:0"'), ["blackjack_pays", "3:2"]),
        (FILE.replace("decks = 8", "rake_percent = 0.125"), ["rake_percent", "two decimals"]),
        (FILE.replace("decks = 8", "rake_percent = nan"), ["rake_percent"]),
        (FILE.replace("title", "titel"), ["titel", "mean title"]),
        (FILE.replace("stakes.EUR", "stakes.USD"), ["USD", "currencies.USD"]),
        (FILE.replace("2500", "2500000"), ["stakes.EUR", "above max"]),
        (FILE.replace("2500", "25.00"), ["stakes.EUR.min", "whole number"]),
        (FILE.replace('"strip"', '"stirp"'), ["extends", "mean strip"]),
        (FILE.replace('"blackjack"', '"poker"'), ["game", "poker", "blackjack"]),
        (FILE.replace('"blackjack"', '"grid21"'), ["strip is a blackjack table"]),
        ('tables.a.extends = "b"\ntables.b.extends = "a"', ["loop"]),
        ('tables.a.game = "blackjack"', ["tables.a.stakes"]),
        ('tables."a b".extends = "strip"', ["cannot be a table's id"]),
        ("[table.a]", ["unknown section", "mean tables"]),
        ("currencies.CHIP.decimals = 0", ["must be 2"]),
        ("x = = 1", ["not valid TOML", "line 1"]),
        ("x = " + "[" * 5000, ["nested too deeply"]),
        (b"# caf\xe9", ["line 1 is not UTF-8"]),
        (b"#" * 2_000_000, ["limit"]),
    ],
    ids=range(25),
)
def test_a_fault_is_named_with_its_file_and_key(text, expected):
    with pytest.raises(BadInput) as raised:
        read(text)
    for words in ["tables.toml", *expected]:
        assert words in str(raised.value)


def test_a_plugin_that_failed_costs_only_its_own_tables():
    plugins = Plugins({"blackjack": PLUGINS.games["blackjack"]}, {"grid21": "ImportError"})
    broken = '[tables.a]\ngame = "grid21"\n[tables.b]\nextends = "grid21-prize"\n'
    tables = read(FILE + broken + "[games.grid21]\nenabled = false", plugins).tables
    assert "high-limit" in tables
    assert not {"a", "b"} & tables.keys()
