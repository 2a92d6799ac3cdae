"""The example games, imported from their folders without being installed."""

import sys
from pathlib import Path

FOLDER = Path(__file__).parents[3] / "examples" / "hilo"
BACCARAT_FOLDER = FOLDER.with_name("baccarat")

sys.path += [str(FOLDER), str(BACCARAT_FOLDER)]
try:
    from upcard_baccarat import Baccarat
    from upcard_hilo import rules
    from upcard_hilo.game import HiLo, one_call
finally:
    sys.path.remove(str(FOLDER))
    sys.path.remove(str(BACCARAT_FOLDER))

__all__ = ["BACCARAT_FOLDER", "FOLDER", "Baccarat", "HiLo", "one_call", "rules"]
