"""A small operator: its own wallet, its own sign-in, and Upcard's client in a frame."""

import os
import secrets
from pathlib import Path

from flask import Flask

from operator_site.pages import CURRENCY, OPENING_BALANCE, pages
from operator_site.wallet import Wallet, wallet_routes


def create_app() -> Flask:
    wallet = Wallet(Path(os.environ["SITE_DATABASE"]))
    wallet.open_account("tester", CURRENCY, OPENING_BALANCE)
    app = build_app(wallet, os.environ["UPCARD_OPERATOR_WALLET_SECRET"])
    app.config.from_prefixed_env("SITE", loads=str)
    return app


def build_app(wallet: Wallet, secret: str) -> Flask:
    """Its pages need `UPCARD_URL` and `UPCARD_KEY` in its config, and may have `PROFILE`."""
    app = Flask(__name__)
    app.config.update(SECRET_KEY=secrets.token_hex(32), SESSION_COOKIE_SAMESITE="Lax")
    app.register_blueprint(wallet_routes(wallet, secret), url_prefix="/wallet")
    app.register_blueprint(pages(wallet))
    return app
