"""Release 1.0.0, installed from git with its own locked dependencies, to run beside this code."""

import subprocess
import sys
from pathlib import Path

VERSION = "1.0.0"
COMMIT = "0f771ee"
_ROOT = Path(__file__).parents[2]


def command() -> tuple[str, ...]:
    """Its `upcard`. The first call installs it, inside this environment's folder."""
    folder = Path(sys.prefix, "releases", VERSION)
    upcard = folder / "bin" / "upcard"
    if not upcard.exists():
        print(f"Installing release {VERSION} in {folder}...", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
        lock = folder / "requirements.lock"
        lock.write_bytes(
            subprocess.check_output(["git", "show", f"{COMMIT}:{lock.name}"], cwd=_ROOT)
        )
        pip = [
            sys.executable,
            "-m",
            "pip",
            "--python",
            str(folder),
            "install",
            "--quiet",
            "--no-deps",
        ]
        subprocess.run([*pip, "--requirement", lock], check=True)
        subprocess.run([*pip, f"git+{_ROOT.as_uri()}@{COMMIT}"], check=True)
    return (str(upcard),)
