"""Wires the game service together."""

from flask import Flask
from marshmallow import Schema
from werkzeug.middleware.proxy_fix import ProxyFix

from upcard.discovery import Plugins
from upcard_game import metrics, recovery
from upcard_game.admin import controls, forwarding, oversight
from upcard_game.host import Host
from upcard_game.routes import players, rounds, tables
from upcard_game.sharing import routes as sharing
from upcard_game.web import pages
from upcard_service.api import Api
from upcard_service.settings import Settings


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings()
    host = Host.from_settings(settings)
    app = build_app(settings, host)
    recovery.start(host)
    return app


def build_app(settings: Settings, host: Host) -> Flask:
    """The application without its background loops."""
    config = host.lobby.config
    api = Api("game", settings, host.database, host.tokens.read)
    for module in (players, tables, rounds, sharing, controls, oversight, forwarding):
        api.mount(module.routes, host)
    if host.dev:
        api.mount(forwarding.dev_routes, host)
    api.standard.open_shapes = _plugin_shapes(config.plugins)
    api.add_gauges(lambda: metrics.gauges(host.database, host.clock()))
    metrics.announce(config)

    origins = pages.read_origins(settings.words("ALLOWED_ORIGINS"))
    pages.serve_pages(api.app, config.plugins, origins)
    pages.allow_origins(api.app, origins)
    if proxies := settings.number("TRUSTED_PROXIES", 0, lowest=0, highest=10):
        api.app.wsgi_app = ProxyFix(api.app.wsgi_app, x_for=proxies, x_proto=1)  # type: ignore[method-assign]
    return api.app


def _plugin_shapes(plugins: Plugins) -> dict[str, dict[str, type[Schema]]]:
    games = plugins.games.values()
    return {
        "view": {f"{game.id}.view": game.view_schema for game in games},
        "event": {f"{game.id}.event": game.event_schema for game in games},
        "args": {
            f"{game.id}.{action}.args": schema
            for game in games
            for action, schema in game.actions.items()
            if schema is not None
        }
        | {"NoArgs": Schema},
    }
