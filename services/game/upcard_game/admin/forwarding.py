"""Passes the back office's requests on to the other services, so that only this one is exposed.

Each of them documents the query, the body and the reply in its own OpenAPI document.
"""

import re
from collections.abc import Callable
from urllib.parse import quote

from flask import Response, request
from marshmallow import INCLUDE, Schema

from upcard_game.admin.context import Admin
from upcard_service.auth import Role
from upcard_service.client import ServiceClient
from upcard_service.errors import Code, Refusal
from upcard_service.routing import Call, Options, Routes, Who

routes = Routes[Admin]()
dev_routes = Routes[Admin]()

REPORT_TIMEOUT_SECONDS = 25.0
_STAFF = (Role.OPERATOR, Role.ANALYST)
_KEPT_HEADERS = ("content-type", "content-disposition", "content-security-policy", "retry-after")


class ForwardedSchema(Schema):
    """Whatever the other service takes."""

    class Meta:
        unknown = INCLUDE


def relay(
    client: ServiceClient, path: str, body: object, *, as_caller: bool, repeatable: bool = True
) -> Response:
    reply = client.send(
        request.method if request.method != "HEAD" else "GET",
        path,
        body,
        query=request.args.to_dict(),
        authorization=request.headers["Authorization"] if as_caller else None,
        timeout_seconds=REPORT_TIMEOUT_SECONDS if request.method == "GET" else None,
        repeatable=repeatable,
        wants_headers=True,
    )
    # The caller was admitted here, so a 401 there is the platform's fault and not theirs.
    if reply.status == 401 or reply.status >= 500:
        raise Refusal(client.unavailable)
    kept = {name: reply.headers[name] for name in _KEPT_HEADERS if name in reply.headers}
    return Response(reply.data, reply.status, {**kept, "Cache-Control": "no-store"})


def _sim(admin: Admin) -> ServiceClient:
    if admin.sim is None:
        raise Refusal(Code.SIM_UNAVAILABLE, "This platform has no sim service.")
    return admin.sim


_CLIENTS: dict[str, Callable[[Admin], ServiceClient]] = {
    "wallet": lambda admin: admin.wallet,
    "history": lambda admin: admin.history,
    "sim": _sim,
}


def _forward(
    into: Routes[Admin], who: Who, method: str, path: str, service: str, target: str
) -> None:
    def handler(admin: Admin, call: Call) -> Response:
        segments = {name: quote(value, safe="") for name, value in call.path.items()}
        return relay(
            _CLIENTS[service](admin),
            target.format_map(segments),
            call.raw_body or None,
            # Sim knows only analysts and services; who else may use it is decided here.
            as_caller=service != "sim",
            repeatable=method != "POST",
        )

    handler.__name__ = f"{method.lower()}_{'_'.join(re.findall('[a-z]+', path[3:]))}"
    handler.__doc__ = f"Forwards to the {service} service's `{method} {target}`."
    options: Options = {
        "media": ("application/json", "text/csv", "text/html"),
        "status": 202 if method == "POST" else 200,
        "errors": (
            Code.NOT_FOUND,
            Code.NOT_READY,
            Code.TOO_LARGE,
            Code.RATE_LIMITED,
            Code[f"{service.upper()}_UNAVAILABLE"],
        ),
    }
    if method == "POST":
        options["unread_body"] = ForwardedSchema
    into.add(method, path, who, options)(handler)


for _who, _method, _path, _service, _target in (
    (Role.OPERATOR, "GET", "/accounts", "wallet", "/accounts"),
    (Role.OPERATOR, "GET", "/players/{id}/balances", "wallet", "/players/{id}/balances"),
    (Role.OPERATOR, "GET", "/players/{id}/entries", "wallet", "/players/{id}/entries"),
    (Role.OPERATOR, "GET", "/history/rounds", "history", "/rounds"),
    (Role.OPERATOR, "GET", "/history/rounds/{id}", "history", "/rounds/{id}"),
    (_STAFF, "GET", "/reports/daily", "history", "/reports/daily"),
    (_STAFF, "GET", "/reports/rtp", "history", "/reports/rtp"),
    (_STAFF, "POST", "/simulations", "sim", "/simulations"),
    (_STAFF, "GET", "/simulations", "sim", "/simulations"),
    (_STAFF, "GET", "/simulations/{id}", "sim", "/simulations/{id}"),
    (_STAFF, "DELETE", "/simulations/{id}", "sim", "/simulations/{id}"),
    (_STAFF, "GET", "/simulations/{id}/report", "sim", "/simulations/{id}/report"),
):
    _forward(routes, _who, _method, f"/v1/admin{_path}", _service, f"/v1{_target}")

_forward(dev_routes, Role.PLAYER, "POST", "/v1/dev/simulations", "sim", "/v1/simulations")
_forward(dev_routes, Role.PLAYER, "GET", "/v1/dev/simulations/{id}", "sim", "/v1/simulations/{id}")
