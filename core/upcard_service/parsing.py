"""Reads a request's parts, and refuses early whatever is too large, too deep or unstorable."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec
from flask import Request
from marshmallow import Schema, ValidationError

from upcard.fields import explain
from upcard.moves import JsonObject
from upcard_service.errors import Code, Refusal
from upcard_service.schemas import MAX_NAME_CHARACTERS

MAX_DEPTH = 16
_MOST_FAULTS_SHOWN = 10
_DETAIL_CHARACTERS = 1000


def read_bytes(request: Request, limit_bytes: int) -> bytes:
    """The server has read the body already, and has given its length if the client did not."""
    length = int(request.environ.get("CONTENT_LENGTH") or 0)
    if length > limit_bytes:
        raise Refusal(Code.TOO_LARGE, f"The body is over the limit of {limit_bytes // 1024} KiB.")
    return request.environ["wsgi.input"].read(length) if length else b""


def read_query(request: Request, schema: type[Schema]) -> JsonObject:
    """A filter left blank, as a form sends it, is no filter."""
    return load(schema, {name: value for name, value in request.args.items() if value})


def read_body(raw: bytes, schema: type[Schema]) -> JsonObject:
    """The body is JSON whatever its Content-Type says, so that a plain `curl -d` works."""
    too_deep = Refusal(Code.INVALID_REQUEST, f"The body is nested over {MAX_DEPTH} levels deep.")
    try:
        data = msgspec.json.decode(raw.decode("utf-8-sig").strip() or "{}")
    except RecursionError:
        raise too_deep from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        cause = "it holds a NUL byte" if b"\0" in raw else error
        raise Refusal(Code.INVALID_REQUEST, f"The body is not valid JSON: {cause}.") from None
    if not isinstance(data, dict):
        raise Refusal(Code.INVALID_REQUEST, "The body must be a JSON object.")
    if raw.count(b"[") + raw.count(b"{") > MAX_DEPTH and _depth(data) > MAX_DEPTH:
        raise too_deep
    return load(schema, data)


def read_headers(request: Request, schema: type[Schema]) -> JsonObject:
    names = (field.data_key or name for name, field in _instance(schema).load_fields.items())
    return load(schema, {name: request.headers[name] for name in names if name in request.headers})


def check_path(values: Mapping[str, str]) -> None:
    for name, value in values.items():
        if "\0" in value or len(value) > MAX_NAME_CHARACTERS:
            limit = f"at most {MAX_NAME_CHARACTERS} characters, with no NUL"
            raise Refusal(Code.INVALID_REQUEST, f"{name}: must be {limit}")


def load(schema: type[Schema], data: Mapping[str, Any]) -> JsonObject:
    try:
        loaded: JsonObject = _instance(schema).load(data)
    except ValidationError as error:
        faults = list(explain(error.messages))[:_MOST_FAULTS_SHOWN]
        raise Refusal(Code.INVALID_REQUEST, "; ".join(faults)[:_DETAIL_CHARACTERS]) from None
    return loaded


@cache
def _instance(schema: type[Schema]) -> Schema:
    return schema()


def _depth(data: object) -> int:
    depth, level = 0, [data]
    while level and depth <= MAX_DEPTH:
        depth += 1
        level = [
            child
            for parent in level
            for child in (parent.values() if isinstance(parent, dict) else parent)  # type: ignore[attr-defined]
            if isinstance(child, dict | list)
        ]
    return depth
