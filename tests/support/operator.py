"""The example operator's site and wallet, served from this process or from another."""

import base64
import logging
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from flask import Flask
from werkzeug.serving import make_server

from tests.support.cluster import scratch_folder
from upcard_cli.launcher.parts import LOOPBACK, Part, is_free, url_of

EXAMPLE = Path(__file__).parents[2] / "examples" / "operator"
sys.path.append(str(EXAMPLE))

from operator_site import build_app  # noqa: E402
from operator_site.wallet import Wallet as Wallet  # noqa: E402


def new_secret() -> str:
    return f"whsec_{base64.b64encode(secrets.token_bytes(32)).decode()}"


@dataclass(frozen=True)
class Site:
    app: Flask
    wallet: Wallet
    secret: str
    port: int

    @property
    def url(self) -> str:
        """To a browser this is another site than the platform's, which is at 127.0.0.1."""
        return f"http://localhost:{self.port}"

    @property
    def wallet_url(self) -> str:
        return f"{url_of(self.port)}/wallet"

    @property
    def env(self) -> dict[str, str]:
        """What the game service needs in order to use it."""
        return {
            "UPCARD_OPERATOR_WALLET_URL": self.wallet_url,
            "UPCARD_OPERATOR_WALLET_SECRET": self.secret,
            "UPCARD_ALLOWED_ORIGINS": self.url,
        }

    def join(self, upcard_url: str, key: str, profile: str = "default") -> None:
        """Only signing in and out need this."""
        self.app.config.update(UPCARD_URL=upcard_url, UPCARD_KEY=key, PROFILE=profile)


def serve_site(part: Part, port: int, database: Path) -> None:
    """Makes `part` the example in a process of its own, with the secret in its environment."""
    serving = ("--interface", "wsgi", "--factory", "--blocking-threads", "8", "--port", str(port))
    part.command = (sys.executable, "-m", "granian", *serving, "operator_site:create_app")
    part.environment = {**part.environment, "SITE_DATABASE": str(database)}
    part.process_options = {"cwd": EXAMPLE}
    part.is_ready = lambda: not is_free(port)


@contextmanager
def running_site(wallet_type: type[Wallet] = Wallet) -> Iterator[Site]:
    with scratch_folder() as folder:
        wallet, secret = wallet_type(folder / "site.db"), new_secret()
        app = build_app(wallet, secret)
        logging.getLogger("werkzeug").setLevel(logging.WARNING)
        server = make_server(LOOPBACK, 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield Site(app, wallet, secret, server.port)
        finally:
            server.shutdown()
