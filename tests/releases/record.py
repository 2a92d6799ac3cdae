"""Records a release's stored data and public surface, which every later release must still honour.

Run `python -m tests.releases.record` when a release is made, and never change what it wrote.
"""

import inspect
import json
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import typer

import upcard
from tests.support.http import eventually
from tests.support.platform import only_tables, running_platform
from tests.support.rig import EIGHTS
from upcard_cli.launcher import binaries
from upcard_cli.main import app

TABLES = only_tables("club", "parlour-easy", "grid21")
PLAYER = "long-standing"
SERVICES = ("game", "wallet", "history", "sim")


def surface(platform):
    """Every name that a program may rely on, one a line."""
    names = {f"python {name}" for name in upcard.__all__}
    for name, member in inspect.getmembers(upcard.Game, inspect.isfunction):
        if not name.startswith("_"):
            names.add(f"python Game.{name}({', '.join(inspect.signature(member).parameters)})")
    names.update(_flags("upcard", typer.main.get_command(app)))
    for service in SERVICES:
        document = platform.client(service).get("/openapi.json").ok
        for path, operations in document["paths"].items():
            for method, operation in operations.items():
                route = f"{service} {method.upper()} {path}"
                names.update([route, *(f"{route} {it['name']}" for it in operation["parameters"])])
        for name, schema in document["components"]["schemas"].items():
            names.update(f"{service} {name}.{field}" for field in schema.get("properties", ()))
    return names


def _flags(prefix, command):
    for parameter in command.params:
        yield from (f"{prefix} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield f"{prefix} {name}"
        yield from _flags(f"{prefix} {name}", inner)


def _play(platform):
    """Leaves something of every kind in every schema. Returns the paths that read it back."""
    player, operator = platform.player(player_id=PLAYER), platform.client("game", "operator")
    finished, lasting = player.play_one("club"), player.play_one("parlour-easy")
    split = player.act(player.start("club", deck=EIGHTS).ok, "split").ok
    paused = player.act(player.start("grid21", 0).ok, "pause").ok
    limits = {"currency": "CHIP", "daily_loss": 90_000, "reason": "Asked for"}
    assert operator.put(f"/v1/admin/players/{PLAYER}/limits", limits).ok
    job = operator.post("/v1/admin/simulations", {"table": "club", "rounds": 1000, "seed": 1}).ok
    job_path = f"/v1/admin/simulations/{job['id']}"
    eventually(lambda: operator.get(job_path).ok["status"] == "done", 120)
    eventually(lambda: operator.get(f"/v1/admin/history/rounds/{lasting['id']}").status == 200)
    rounds = [f"/v1/rounds/{it['id']}" for it in (finished, lasting, split, paused)]
    return {
        **{path: player.get(path).ok for path in ["/v1/me", *rounds, f"{rounds[0]}/proof"]},
        **{
            path: operator.get(path).ok
            for path in (
                job_path,
                "/v1/admin/audit",
                f"/v1/admin/players/{PLAYER}/entries",
                f"/v1/admin/history/rounds/{finished['id']}",
            )
        },
    }


def main():
    folder = Path(__file__).parent / version("upcard")
    folder.mkdir()
    with running_platform(config=TABLES) as platform:
        replies = _play(platform)
        (folder / "replies.json").write_text(json.dumps(replies, indent=1) + "\n")
        (folder / "surface.txt").write_text("\n".join(sorted(surface(platform))) + "\n")
        command = [next(binaries.installed()).folder / "pg_dump", "--inserts", "--no-owner"]
        command += [*(f"--schema={name}" for name in SERVICES), platform.info["database_url"]]
        dump = subprocess.check_output(command, text=True)
    # Comments and psql's own commands are left out, so that any driver can load it.
    (folder / "database.sql").write_text(re.sub(r"^(--.*|\\.*|)\n", "", dump, flags=re.MULTILINE))


if __name__ == "__main__":
    main()
