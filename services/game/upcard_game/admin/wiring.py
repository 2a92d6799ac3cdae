"""Mounts the operator's routes."""

from upcard_game.admin import controls, forwarding, oversight
from upcard_game.admin.context import Admin as Admin
from upcard_service.api import Api


def mount(api: Api, admin: Admin, is_dev: bool) -> None:
    for module in (controls, oversight, forwarding):
        api.mount(module.routes, admin)
    if is_dev:
        api.mount(forwarding.dev_routes, admin)
