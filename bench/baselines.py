"""The plain C simulators that the blackjack kernel is held against. They need a compiler, `cc`."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

_HERE = Path(__file__).parent
# What `baseline_count.c` plays, as changes to `strip`.
COUNTED_RULES = {"surrender": False, "shuffle": "cut_card"}
TEXTBOOK = _HERE / "textbook.csv"


@contextmanager
def built(name: str) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        program, source = Path(folder, name), _HERE / f"{name}.c"
        subprocess.run(["cc", "-O3", "-march=native", "-o", program, source, "-lm"], check=True)
        yield program
