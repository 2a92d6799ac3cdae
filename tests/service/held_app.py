"""A service whose requests wait at a gate until a test opens it. Run it as a module."""

import threading
import time

from upcard_service import deadline, gateway, protocol, server
from upcard_service.api import Api
from upcard_service.lanes import Lane
from upcard_service.routing import ANYONE, Routes
from upcard_service.settings import Settings

routes = Routes()
gate, begun = threading.Event(), []


@routes.post("/hold/{lane}/{name}", who=ANYONE)
def hold(_, call):
    begun.append(call.path["name"])
    while not gate.wait(0.01):
        if deadline.client_has_gone():
            begun.append("noticed")
            break
    return {}


@routes.post("/gate/{state}", who=ANYONE)
def set_gate(_, call):
    gate.set() if call.path["state"] == "open" else (gate.clear(), begun.clear())
    return {}


@routes.get("/begun", who=ANYONE)
def list_begun(_, call):
    return {"names": begun}


@routes.post("/echo/{name}", who=ANYONE, max_body_bytes=200_000)
def echo(_, call):
    left = deadline.current.get().at - time.monotonic()
    return {"name": call.path["name"], "bytes": len(call.raw_body), "seconds": left}


def lane_named(path):
    first, *rest = path[1:].split("/")
    return {"gate": "wide", "hold": rest and rest[0]}.get(first)


def create_app():
    gateway.BODY_SECONDS, protocol.HEAD_SECONDS = 3, 1
    api = Api("wallet", Settings(), None)
    api.mount(routes, None)
    lanes = {
        "impatient": Lane("impatient", 1, 60, wait_seconds=0.05),
        "patient": Lane("patient", 1, 60, wait_seconds=30),
        "wide": Lane("wide", 4, 60, wait_seconds=30),
        "watching": Lane("watching", 1, 60, watches_client=True),
    }
    api.lanes.choose = lambda arrival: lanes.get(lane_named(arrival.path))
    api.lanes.owner = lambda arrival: arrival.authorization
    return api.app


if __name__ == "__main__":
    server.serve("wallet", target="tests.service.held_app")
