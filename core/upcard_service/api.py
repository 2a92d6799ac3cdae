"""A Flask application with what every service has: guards, problems, logs, metrics and probes."""

import logging
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import msgspec
from flask import Flask, Request, Response, request
from werkzeug.exceptions import HTTPException, MethodNotAllowed

from upcard.errors import BadInput
from upcard_service import logs, metrics, parsing
from upcard_service.auth import Authenticator, Caller, Role, TokenReader
from upcard_service.database import Database
from upcard_service.errors import Code, Refusal
from upcard_service.routing import MAX_BODY_BYTES, Call, ContextT, Route, Routes
from upcard_service.settings import Settings
from upcard_service.standard import QUIET_PATHS, Standard, standard_routes

_log = logging.getLogger(__name__)
_NOBODY = Caller(Role.PLAYER, "")
_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"})
_STARTED = "upcard.started"


class _WholeReplies(Flask):
    """granian sends a list in one write, and streams anything else at several times the cost."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> list[bytes]:
        body: Any = self.wsgi_app(environ, start_response)
        with closing(body):
            return list(body)


class Api:
    def __init__(
        self,
        service: str,
        settings: Settings,
        database: Database,
        read_token: TokenReader | None = None,
    ) -> None:
        self.app = _WholeReplies(f"upcard_{service}", static_folder=None)
        self.app.url_map.merge_slashes = False
        self.standard = Standard(service, database)
        self._authenticator = Authenticator(settings, read_token)
        self._metrics = metrics.RequestMetrics(service)
        self.app.before_request(_begin)
        self.app.after_request(self._end)
        self.app.register_error_handler(Exception, _problem)
        self.mount(standard_routes, self.standard)
        self.standard.serve_docs_assets(self.app)

    def mount(self, routes: Routes[ContextT], context: ContextT) -> None:
        for route in routes.all:
            self._authenticator.expect(route.who)
            self.standard.routes.append(route)
            self.app.add_url_rule(
                route.path.replace("{", "<").replace("}", ">"),
                endpoint=f"{route.method} {route.path}",
                view_func=partial(self._serve, route, context),
                methods=[route.method],
            )

    def add_gauges(self, read: Callable[[], list[metrics.Gauge]]) -> None:
        """`read` runs at each scrape, so a worker that has died leaves no value behind."""
        self.standard.gauge_readers.append(read)

    def _serve(self, route: Route, context: Any, /, **path: str) -> Response:
        current: Request = request._get_current_object()  # type: ignore[attr-defined]
        authorization = current.environ.get("HTTP_AUTHORIZATION", "")
        caller = self._authenticator.admit(authorization, route.who) if route.who else _NOBODY
        parsing.check_path(path)
        options = route.options
        limit_bytes = options.get("max_body_bytes", MAX_BODY_BYTES)
        parsing.check_length(current.content_length or 0, limit_bytes)
        has_body = "body" in options or "unread_body" in options
        raw = parsing.read_bytes(current, limit_bytes) if has_body else b""
        call = Call(
            caller,
            path,
            parsing.read_query(current, options["query"]) if "query" in options else {},
            parsing.read_headers(current, options["headers"]) if "headers" in options else {},
            parsing.read_body(raw, options["body"]) if "body" in options else {},
            raw,
        )
        reply = route.handler(context, call)
        if isinstance(reply, Response):
            return reply
        return json_response(reply, options.get("status", 200))

    def _end(self, response: Response) -> Response:
        current: Request = request._get_current_object()  # type: ignore[attr-defined]
        seconds = time.perf_counter() - current.environ[_STARTED]
        # The template, never the path: ids would make labels without number.
        route = current.url_rule.rule if current.url_rule else "unmatched"
        route = route.replace("<", "{").replace(">", "}")
        method = current.method if current.method in _METHODS else "other"
        self._metrics.observe(method, route, response.status_code, seconds)
        if route not in QUIET_PATHS:
            logs.event(
                _log,
                logging.INFO,
                "request",
                method=method,
                route=route,
                status=response.status_code,
                duration_ms=round(seconds * 1000, 1),
            )
        response.headers.add(logs.REQUEST_ID_HEADER, logs.request_id.get())
        response.headers.add("X-Content-Type-Options", "nosniff")
        return response


def json_response(data: object, status: int = 200, media: str = "application/json") -> Response:
    return Response(msgspec.json.encode(data), status, _NO_STORE, content_type=media)


_NO_STORE = [("Cache-Control", "no-store")]


def _begin() -> None:
    environ = request.environ
    environ[_STARTED] = time.perf_counter()
    logs.begin_request(environ.get("HTTP_X_REQUEST_ID"))


def _problem(error: Exception) -> Response:
    refusal = _as_refusal(error)
    response = json_response(refusal.problem(), refusal.code.status, "application/problem+json")
    if refusal.code.retryable:
        response.headers["Retry-After"] = str(refusal.retry_after_seconds)
    if refusal.code is Code.UNAUTHENTICATED:
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    if refusal.code is Code.INTERNAL_ERROR:
        logs.event(_log, logging.ERROR, "request failed", error=error)
    elif refusal.code is Code.DATABASE_UNAVAILABLE:
        logs.event(_log, logging.WARNING, "database unavailable", cause=str(error.__cause__)[:200])
    return response


def _as_refusal(error: Exception) -> Refusal:
    if isinstance(error, Refusal):
        return error
    if isinstance(error, BadInput):
        return Refusal(Code.INVALID_REQUEST, str(error))
    if isinstance(error, HTTPException) and error.code and error.code < 500:
        known = {404: Code.NOT_FOUND, 405: Code.METHOD_NOT_ALLOWED, 413: Code.TOO_LARGE}
        return Refusal(known.get(error.code, Code.INVALID_REQUEST))
    return Refusal(Code.INTERNAL_ERROR)
