"""Builds the image, and plays a round and a simulation on it as the user that it names.

    sudo python -m bench.image [--base IMAGE]

Needs buildah, and no daemon. Without --base it needs no image registry either: debootstrap makes
a Debian base. It then adds the example game as the guide says, and plays that too.
"""

import argparse
import json
import os
import shutil
import signal
import ssl
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tests.support.cluster import Cluster, clean_environment, scratch_folder
from tests.support.deployment import guides
from tests.support.deployment.chart import CHART, ROOT
from upcard_cli.launcher import parts
from upcard_cli.launcher.parts import Part

_SERVICES = ("wallet", "history", "sim", "game")


@dataclass(frozen=True)
class Buildah:
    """Keeps its images in `folder`, and needs nothing of the kernel but chroot."""

    folder: Path

    @property
    def command(self) -> list[str]:
        places = [f"--root={self.folder}/images", f"--runroot={self.folder}/run"]
        return ["buildah", "--storage-driver=vfs", *places]

    def __call__(self, *arguments: str | Path) -> str:
        done = subprocess.run([*self.command, *arguments], capture_output=True, text=True)
        if done.returncode:
            sys.exit(f"buildah {arguments[0]} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return done.stdout.strip()

    def build(self, tag: str, context: Path, argument: str) -> str:
        """Returns a container of the new image."""
        self("bud", "--isolation=chroot", f"--build-arg={argument}", f"--tag={tag}", context)
        return self("from", tag)

    def run(self, container: str, environment: Mapping[str, str], *command: str) -> list[str]:
        """The arguments that run a command in a container. They name no user."""
        variables = [f"--env={name}={value}" for name, value in environment.items()]
        return ["run", "--isolation=chroot", *variables, container, "--", *command]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", help="an image with Python, or a folder that debootstrap made")
    base = parser.parse_args().base
    with scratch_folder() as folder:
        buildah = Buildah(folder)
        if base is None or Path(base).is_dir():
            base = _import_base(buildah, Path(base) if base else _bootstrap(folder / "debian"))
        container = buildah.build("upcard:trial", ROOT, f"BASE={base}")
        _check_user(buildah, container)
        _play(buildah, container, "classic")

        (dockerfile,) = guides.blocks("deployment.md", "Add a game", "dockerfile")
        context = shutil.copytree(ROOT / "examples" / "hilo", folder / "game")
        (context / "Dockerfile").write_text(dockerfile)
        container = buildah.build("upcard:trial-hilo", context, "UPCARD=upcard:trial")
        _check_user(buildah, container)
        _play(buildah, container, "hilo")


def _bootstrap(tree: Path) -> Path:
    packages = "--include=python3,python3-venv,ca-certificates"
    command = ["debootstrap", "--variant=minbase", packages, "bookworm", str(tree)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return tree


def _import_base(buildah: Buildah, tree: Path) -> str:
    container = buildah("from", "scratch")
    buildah("copy", container, tree, "/")
    # It trusts what this machine trusts, so that pip works behind a proxy that signs for PyPI.
    if authorities := os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile:
        buildah(
            "copy", container, Path(authorities).resolve(), "/etc/ssl/certs/ca-certificates.crt"
        )
    buildah("commit", "--rm", container, "upcard-base")
    return "localhost/upcard-base"


def _check_user(buildah: Buildah, container: str) -> None:
    user = buildah(*buildah.run(container, {}, "id", "--user"))
    writable = buildah(*buildah.run(container, {}, "find", "/opt/upcard", "-writable"))
    size = buildah(*buildah.run(container, {}, "du", "--summarize", "-m", "/opt/upcard")).split()[0]
    print(f"{container}: runs as user {user}; adds {size} MB to its base", flush=True)
    if user == "0" or writable:
        sys.exit(f"The image runs as root, or can change its own code: {writable[:200]}")


def _play(buildah: Buildah, container: str, table: str) -> None:
    with scratch_folder() as folder:
        cluster = Cluster(folder)
        ports = dict(zip(_SERVICES, parts.free_ports(len(_SERVICES)), strict=True))
        settings = {name: it for name, it in cluster.environment.items() if "UPCARD_" in name}
        settings |= {f"UPCARD_{name.upper()}_URL": parts.url_of(it) for name, it in ports.items()}
        settings |= {"UPCARD_HOST": parts.LOOPBACK, "UPCARD_URL": settings["UPCARD_GAME_URL"]}
        settings |= {"UPCARD_KEY": cluster.keys["operator_key"], "UPCARD_CONCURRENCY": "1"}
        running = [cluster.postgres.part()]

        def inside(*command: str) -> str:
            return buildah(*buildah.run(container, settings, *command))

        def start(part: Part, *command: str, **own: str) -> None:
            part.command = [*buildah.command, *buildah.run(container, settings | own, *command)]
            part.environment, part.stop_signal = clean_environment(), signal.SIGKILL
            running.append(part)
            part.start()

        try:
            running[0].start()
            parts.wait_until_ready(running)
            inside("upcard", "migrate")
            for name, port in ports.items():
                part = parts.service_part(name, name, port, {}, folder)
                start(part, "upcard", "serve", name, UPCARD_PORT=str(port))
            start(Part("worker", (), {}, folder / "worker.log"), "upcard", "worker")
            parts.wait_until_ready(running)
            script = (CHART / "files" / "play_round.py").read_text(encoding="utf-8")
            print(f"  {inside('python3', '-c', script, table)}")
            url = f"--url={settings['UPCARD_URL']}"
            result = json.loads(inside("upcard", "sim", table, "--rounds=20000", url, "--json"))
            print(f"  A worker simulated {result['rounds']:,} rounds of {table}.")
            print(f"  {inside('upcard', 'reconcile')}", flush=True)
        finally:
            for part in reversed(running):
                part.stop()


if __name__ == "__main__":
    main()
