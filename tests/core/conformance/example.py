"""The example game, imported from its folder without being installed."""

import sys
from pathlib import Path

FOLDER = Path(__file__).parents[3] / "examples" / "hilo"

sys.path.append(str(FOLDER))
try:
    from upcard_hilo import rules
    from upcard_hilo.game import HiLo
finally:
    sys.path.remove(str(FOLDER))

__all__ = ["FOLDER", "HiLo", "rules"]
