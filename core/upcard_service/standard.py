"""The routes that every service has: probes, metrics, its OpenAPI document and its docs page."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from flask import Flask, Response, send_from_directory
from marshmallow import Schema
from swagger_ui_bundle import swagger_ui_path

from upcard.moves import JsonObject
from upcard_service import metrics, migrations, openapi
from upcard_service.database import Database
from upcard_service.errors import Code, Refusal
from upcard_service.routing import ANYONE, Call, Route, Routes
from upcard_service.schemas import StatusSchema

QUIET_PATHS = frozenset({"/healthz", "/readyz", "/metrics"})

_DOCS_PAGE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Upcard {service} API</title>
<link rel="icon" href="docs/favicon-32x32.png"><link rel="stylesheet" href="docs/swagger-ui.css">
<div id="api"></div><script src="docs/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({{url: "openapi.json", dom_id: "#api", validatorUrl: null}})</script></html>
"""


@dataclass
class Standard:
    service: str
    database: Database
    routes: list[Route] = field(default_factory=list)
    gauge_readers: list[Callable[[], list[metrics.Gauge]]] = field(default_factory=list)
    open_shapes: dict[str, dict[str, type[Schema]]] = field(default_factory=dict)
    """For each `openapi.open_shape` name, the schemas that the installed plugins give it."""

    @cached_property
    def document(self) -> JsonObject:
        return openapi.document(self.service, self.routes, self.open_shapes)

    @cached_property
    def latest_migration(self) -> int:
        return max(migrations.scripts(self.service))

    @staticmethod
    def serve_docs_assets(app: Flask) -> None:
        app.add_url_rule(
            "/docs/<file>", "docs", lambda file: send_from_directory(swagger_ui_path, file)
        )


standard_routes = Routes[Standard]()


@standard_routes.get("/healthz", who=ANYONE, reply=StatusSchema)
def health(standard: Standard, call: Call) -> JsonObject:
    """Whether the process is alive. It asks nothing of any other part."""
    return {"status": "ok"}


@standard_routes.get("/readyz", who=ANYONE, reply=StatusSchema)
def readiness(standard: Standard, call: Call) -> JsonObject:
    """Whether the database answers and has this release's migrations."""
    if migrations.applied_up_to(standard.database, standard.service) < standard.latest_migration:
        raise Refusal(Code.DATABASE_UNAVAILABLE, "The schema is behind. Run `upcard migrate`.")
    return {"status": "ready"}


@standard_routes.get("/metrics", who=ANYONE, media=("text/plain",))
def scrape(standard: Standard, call: Call) -> Response:
    """Prometheus metrics."""
    return Response(metrics.render(standard.gauge_readers), content_type=metrics.CONTENT_TYPE)


@standard_routes.get("/openapi.json", who=ANYONE, media=("application/json",))
def specification(standard: Standard, call: Call) -> JsonObject:
    """This document."""
    return standard.document


@standard_routes.get("/docs", who=ANYONE, media=("text/html",))
def docs(standard: Standard, call: Call) -> Response:
    """This document as a page, on which requests can be tried."""
    return Response(_DOCS_PAGE.format(service=standard.service), mimetype="text/html")
