import pytest

from upcard.discovery import discover

PLUGINS = {
    "raises": ("raise RuntimeError('no luck')", "no luck"),
    "exits": ("raise SystemExit(1)", "SystemExit"),
    "not a game": ("class Made: pass", "not a subclass"),
    "another id": ("class Made(Toy): pass", "entry point is named"),
    "host's action": ("class Made(Toy): id = 'extra'; actions = {'quit': None}", "reserves"),
    "taken table": ("class Made(Toy): id = 'extra'; tables = {'strip': {}}", "already has"),
    "bad table": ("class Made(Toy): id = 'extra'; tables = {'x': {'rules': 1}}", "tables.x"),
    "bad version": ("class Made(Toy): id = 'extra'; version = 2", "version"),
}


@pytest.mark.parametrize("fault", PLUGINS)
def test_a_plugin_that_cannot_load_is_named_and_the_rest_load(fault, tmp_path, monkeypatch):
    source, cause = PLUGINS[fault]
    module = f"plugin_{list(PLUGINS).index(fault)}"
    (tmp_path / f"{module}.py").write_text(f"from tests.support.toy import Toy\n{source}\n")
    info = tmp_path / "extra-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: extra\nVersion: 1\n")
    (info / "entry_points.txt").write_text(f"[upcard.games]\nextra = {module}:Made\n")
    monkeypatch.syspath_prepend(tmp_path)
    plugins = discover()
    assert cause in plugins.faults["extra"]
    assert {"blackjack", "grid21"} <= plugins.games.keys()
    assert "extra" not in plugins.games
