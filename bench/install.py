"""Installs into empty environments, from the wheel and from a git URL, and plays a round."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path
from urllib.request import urlopen

from tests.support.cluster import clean_environment, scratch_folder

ROOT = Path(__file__).resolve().parents[1]
_SECONDS = 300


def install_and_play(folder: Path, source: str) -> str:
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", source], check=True)
    upcard, data = folder / "venv/bin/upcard", folder / "data"
    environment = {**clean_environment(), "UPCARD_DATA_DIR": str(data)}
    with subprocess.Popen(
        [upcard, "up", "--port", "0"], cwd=folder, env=environment, stdout=subprocess.DEVNULL
    ) as platform:
        try:
            give_up_at = time.monotonic() + _SECONDS
            while not (data / "platform.json").exists():
                if platform.poll() is not None or time.monotonic() > give_up_at:
                    raise RuntimeError(f"the platform installed from {source} did not start")
                time.sleep(0.2)
            url = json.loads((data / "platform.json").read_text())["urls"]["game"]
            for page in ("/", "/admin", "/games/blackjack/table.js", "/games/grid21/table.js"):
                urlopen(url + page).close()
            played = subprocess.check_output(
                [upcard, "play"], input="10\nquit\n", cwd=folder, env=environment, text=True
            )
        finally:
            platform.terminate()
    (result,) = re.findall("Staked .*", played)
    return str(result)


def main() -> None:
    with scratch_folder() as built:
        build = [sys.executable, "-m", "build", "--outdir", str(built), str(ROOT)]
        subprocess.run(build, check=True, stdout=subprocess.DEVNULL)
        (wheel,) = built.glob("*.whl")
        for name, source in (("wheel", str(wheel)), ("git URL", f"git+{ROOT.as_uri()}")):
            with scratch_folder() as folder:
                print(f"{name}: {install_and_play(folder, source)}", flush=True)


if __name__ == "__main__":
    main()
