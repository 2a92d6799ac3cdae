"""The example games, which ship no table of their own."""

import os
from pathlib import Path

EXAMPLES = [Path(__file__).parents[2] / "examples" / name for name in ("hilo", "baccarat")]


def with_example_games(site: Path) -> dict[str, str]:
    """Variables under which a platform finds them, as if they were installed in `site`."""
    record = site / "upcard_examples-1.0.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Name: upcard-examples\nVersion: 1.0.0\n")
    (record / "entry_points.txt").write_text(
        "[upcard.games]\nhilo = upcard_hilo.game:HiLo\nbaccarat = upcard_baccarat:Baccarat\n"
    )
    return {"PYTHONPATH": os.pathsep.join(map(str, [site, *EXAMPLES]))}
