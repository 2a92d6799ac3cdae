"""Builds a service's OpenAPI document from its routes' declarations."""

import inspect
from collections.abc import Mapping
from importlib.metadata import version
from itertools import groupby
from typing import Any

from apispec import APISpec
from apispec.ext.marshmallow import MarshmallowPlugin
from marshmallow import Schema, fields

from upcard.moves import JsonObject
from upcard_service.errors import Code
from upcard_service.routing import Route
from upcard_service.schemas import MAX_NAME_CHARACTERS, ProblemSchema

_OPENAPI_VERSION = "3.0.3"


class OpenShape(fields.Dict):
    """A JSON object whose shape belongs to a plugin. `SystemRoutes.open_shapes` lists them."""

    def __init__(self, shape: str, **options: Any) -> None:
        super().__init__(**options)
        self.shape = shape


def document(
    service: str, routes: list[Route], open_shapes: Mapping[str, Mapping[str, type[Schema]]]
) -> JsonObject:
    plugin = MarshmallowPlugin()
    spec = APISpec(f"Upcard {service}", version("upcard"), _OPENAPI_VERSION, [plugin])
    spec.components.security_scheme("bearer", {"type": "http", "scheme": "bearer"})

    def describe_open_shape(_: object, field: fields.Field[Any], **__: Any) -> JsonObject:
        names = open_shapes.get(field.shape, {}) if isinstance(field, OpenShape) else {}
        choices = [{"$ref": f"#/components/schemas/{name}"} for name in names]
        return {"anyOf": choices} if choices else {}

    converter: Any = plugin.converter
    converter.add_attribute_function(describe_open_shape)
    for shapes in open_shapes.values():
        for name, schema in shapes.items():
            # A subclass for each name, since a plugin may use one schema for several actions.
            spec.components.schema(name, schema=type(name, (schema,), {}))
    for route in routes:
        spec.path(route.path, operations={route.method.lower(): _operation(route)})
    return dict(spec.to_dict())


def json_schema(schema: type[Schema]) -> JsonObject:
    """One schema by itself, with nothing left as a reference."""
    plugin = MarshmallowPlugin(schema_name_resolver=lambda _: "")
    APISpec("", "", _OPENAPI_VERSION, [plugin])
    converter: Any = plugin.converter
    return dict(converter.schema2jsonschema(schema()))


def _operation(route: Route) -> JsonObject:
    options = route.options
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n")
    segment = {"type": "string", "minLength": 1, "maxLength": MAX_NAME_CHARACTERS}
    parameters: list[JsonObject] = [
        {"in": "path", "name": name, "required": True, "schema": segment}
        for name in route.path_names
    ]
    if "query" in options:
        parameters.append({"in": "query", "schema": options["query"]})
    if "headers" in options:
        parameters.append({"in": "header", "schema": options["headers"]})
    operation: JsonObject = {
        "operationId": route.handler.__name__,
        "summary": summary,
        "description": f"For: {', '.join(route.who) or 'anyone'}.\n{description}".strip(),
        "x-roles": [str(role) for role in route.who],
        "security": [{"bearer": []}] if route.who else [],
        "parameters": parameters,
        "responses": {str(options.get("status", 200)): _success(route), **_problems(route)},
    }
    if body := options.get("body") or options.get("unread_body"):
        content = {"application/json": {"schema": body}}
        needed = any(field.required for field in body().fields.values())
        operation["requestBody"] = {"required": needed, "content": content}
    return operation


def _success(route: Route) -> JsonObject:
    content: JsonObject = {media: {} for media in route.options.get("media", ())}
    if "reply" in route.options:
        content["application/json"] = {"schema": route.options["reply"]}
    return {"description": "Done.", "content": content}


def _problems(route: Route) -> JsonObject:
    codes = {Code.INVALID_REQUEST, Code.DATABASE_UNAVAILABLE, *route.options.get("errors", ())}
    if route.who:
        codes |= {Code.UNAUTHENTICATED, Code.FORBIDDEN}
    if route.path_names:
        codes.add(Code.NOT_FOUND)
    if route.method != "GET":
        codes.add(Code.TOO_LARGE)
    in_order = (code for code in Code if code in codes)
    return {
        str(status): {
            "description": ", ".join(f"`{code.word}`" for code in group),
            "content": {"application/problem+json": {"schema": ProblemSchema}},
        }
        for status, group in groupby(in_order, key=lambda code: code.status)
    }
