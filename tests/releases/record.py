"""Records a release's stored data and public surface, which every later release must still honour.

Run `python -m tests.releases.record` when a release is made, and never change what it wrote.
"""

import json
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

from tests.releases import surface
from tests.releases.surface import SERVICES
from tests.support.http import eventually
from tests.support.platform import only_tables, running_platform
from tests.support.rig import EIGHTS
from upcard_cli.launcher import binaries

TABLES = only_tables("club", "parlour-easy", "grid21")
PLAYER = "long-standing"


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


def _write(path, names):
    path.write_text("\n".join(sorted(names)) + "\n")


def main():
    folder = Path(__file__).parent / version("upcard")
    folder.mkdir()
    with running_platform(config=TABLES) as platform:
        replies = _play(platform)
        (folder / "replies.json").write_text(json.dumps(replies, indent=1) + "\n")
        _write(folder / "surface.txt", surface.interfaces(platform))
        _write(folder / "names.txt", surface.names())
        command = [next(binaries.installed()).folder / "pg_dump", "--inserts", "--no-owner"]
        command += [*(f"--schema={name}" for name in SERVICES), platform.info["database_url"]]
        dump = subprocess.check_output(command, text=True)
        platform.upcard("reconcile").check_returncode()
        _write(folder / "metrics.txt", surface.metrics(platform))
    # Comments and psql's own commands are left out, so that any driver can load it.
    (folder / "database.sql").write_text(re.sub(r"^(--.*|\\.*|)\n", "", dump, flags=re.MULTILINE))


if __name__ == "__main__":
    main()
