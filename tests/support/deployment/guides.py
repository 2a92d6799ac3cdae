"""Takes commands from the operator's guides, so that what is checked is what is written."""

import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from tests.support.cluster import clean_environment
from tests.support.deployment.chart import ROOT


def blocks(page: str, heading: str, language: str = "sh") -> list[str]:
    """The code blocks between a heading and the next."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    section = re.split(r"^##+ (.*)\n", text, flags=re.MULTILINE)
    body = section[section.index(heading) + 1]
    return re.findall(rf"^```{language}\n(.*?)^```", body, flags=re.MULTILINE | re.DOTALL)


def run(script: str, environment: Mapping[str, str], folder: Path) -> str:
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        env={**clean_environment(), **environment},
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise RuntimeError(f"{script}\nexited {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def administrator(database_url: str) -> dict[str, str]:
    """The variables that the guides ask an operator to set for PostgreSQL's own tools."""
    url = urlsplit(database_url)
    found = {"HOST": url.hostname, "PORT": url.port, "USER": url.username, "PASSWORD": url.password}
    return {f"PG{name}": str(value) for name, value in found.items()}
