"""Wires the wallet service together."""

from flask import Flask

from upcard_service.api import Api
from upcard_service.database import Database
from upcard_service.settings import Settings
from upcard_wallet.routes import routes


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings()
    database = Database.from_settings(settings)
    api = Api("wallet", settings, database)
    api.mount(routes, database)
    return api.app
