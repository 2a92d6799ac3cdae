"""Installs pip into a virtual environment, for a Python that has no `ensurepip`."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

WHEEL = "pip-25.2-py3-none-any.whl"
SHA256 = "6d67a2b4e7f14d8b31b8b52648866fa717f45a1eb70e83002f4331d07e953717"


def main(python: str) -> None:
    index = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/") + "/pip/"
    with urlopen(index, timeout=60) as page:
        link = re.search(rf'href="([^"#]*{re.escape(WHEEL)})', page.read().decode())
    if link is None:
        sys.exit(f"{index} does not list {WHEEL}. Install python3-venv, and run this again.")
    with urlopen(urljoin(index, link[1]), timeout=60) as download:
        content = download.read()
    if hashlib.sha256(content).hexdigest() != SHA256:
        sys.exit(f"{WHEEL} does not have the expected hash.")
    with tempfile.TemporaryDirectory() as folder:
        wheel = Path(folder) / WHEEL
        wheel.write_bytes(content)
        subprocess.run([python, wheel / "pip", "install", "--quiet", wheel], check=True)


if __name__ == "__main__":
    main(sys.argv[1])
