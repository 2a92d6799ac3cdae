"""Every name that a program may rely on, one a line, as this code has them."""

import inspect
import json
import re
from importlib import import_module

import typer
from prometheus_client.parser import text_string_to_metric_families

import upcard
from tests.support.deployment.chart import CHART, ROOT
from upcard_cli.main import app

SERVICES = ("game", "wallet", "history", "sim")
MODULES = ("upcard", "upcard.fields", "upcard.cards", "upcard.analysis", "upcard.conformance")
WEB = ROOT / "services/game/upcard_game/web/shared"


def interfaces(platform):
    """The game contract, the commands and the routes."""
    names = {f"python {name}" for name in upcard.__all__}
    for name, member in inspect.getmembers(upcard.Game, inspect.isfunction):
        if not name.startswith("_"):
            names.add(f"python Game.{name}({', '.join(inspect.signature(member).parameters)})")
    names.update(_flags("upcard", typer.main.get_command(app)))
    for service in SERVICES:
        document = platform.client(service).get("/openapi.json").ok
        for path, operations in document["paths"].items():
            for method, operation in operations.items():
                route = f"{service} {method.upper()} {path}"
                names.update([route, *(f"{route} {it['name']}" for it in operation["parameters"])])
        for name, schema in document["components"]["schemas"].items():
            names.update(f"{service} {name}.{field}" for field in schema.get("properties", ()))
    return names


def metrics(platform):
    """Some appear only once rounds have been played and reconciled."""
    names = set()
    for service in SERVICES:
        for family in text_string_to_metric_families(platform.client(service).get("/metrics").text):
            for sample in family.samples:
                metric = f"{service} {family.type} {sample.name}"
                names.update([metric, *(f"{metric} {label}" for label in sample.labels)])
    return {name for name in names if " upcard_" in name}


def names():
    """What plugins import, in Python and in the browser, and what operators set."""
    schema = json.loads((CHART / "values.schema.json").read_text())
    python = (name for module in MODULES for name in _exports(import_module(module)))
    return {*python, *_browser_kit(), *_variables(), *_values("value ", schema, schema)}


def _flags(prefix, command):
    for parameter in command.params:
        yield from (f"{prefix} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield f"{prefix} {name}"
        yield from _flags(f"{prefix} {name}", inner)


def _exports(module):
    defined = re.findall(
        r"^(?:def |class |(?=\w+ ?[:=]))([A-Za-z]\w*)", inspect.getsource(module), re.M
    )
    for name in getattr(module, "__all__", defined):
        yield f"{module.__name__}.{name}"
        yield from _members(f"{module.__name__}.{name}", getattr(module, name))


def _members(prefix, member):
    """A parameter is listed with its place, so that one may be added but none may move."""
    if inspect.isfunction(member):
        for place, parameter in enumerate(inspect.signature(member).parameters.values()):
            is_named = parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD)
            yield f"{prefix}({'*' if is_named else place}:{parameter.name})"
    elif inspect.isclass(member):
        for base in filter(_is_ours, member.__mro__):
            for name in {*vars(base), *inspect.get_annotations(base)}:
                if not name.startswith("_"):
                    yield f"{prefix}.{name}"
                    yield from _members(f"{prefix}.{name}", inspect.getattr_static(member, name, 0))
        for place, name in enumerate(getattr(member, "__match_args__", ())):
            yield f"{prefix}({place}:{name})"


def _is_ours(member):
    return getattr(member, "__module__", "").startswith("upcard")


def _browser_kit():
    for exported in re.findall(r"export \{(.*?)\}", (WEB / "kit.js").read_text(), re.DOTALL):
        yield from (f"kit {name}" for name in re.findall(r"\w+", exported))
    contract = (WEB / "contract.d.ts").read_text()
    for name, body in re.findall(r"^export interface (\w+)(.*?)^\}", contract, re.M | re.DOTALL):
        yield from (f"kit {name}.{member}" for member in re.findall(r"^  (\w+)", body, re.M))


def _variables():
    """Those that the docs name and the source reads."""
    documented = re.findall(
        r"(?:UPCARD_|`(?!UPCARD_|CHIP|PATH|GET|POST|PUT|DELETE))([A-Z_]{3,})", _text_of("docs/*.md")
    )
    source = _text_of("core/**/*.py", "services/**/*.py", "cli/**/*.py")
    read = re.findall(r'"(?:UPCARD_)?([A-Z_]+)"', source)
    return {f"variable UPCARD_{name}" for name in {*documented} & {*read}}


def _text_of(*patterns):
    return "".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern))


def _values(prefix, schema, root):
    if "$ref" in schema:
        _, section, name = schema["$ref"].split("/")
        yield from _values(prefix, root[section][name], root)
    for part in schema.get("allOf", ()):
        yield from _values(prefix, part, root)
    for name, inner in schema.get("properties", {}).items():
        yield prefix + name
        if isinstance(inner, dict):
            yield from _values(f"{prefix}{name}.", inner, root)
