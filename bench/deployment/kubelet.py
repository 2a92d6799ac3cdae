"""Stands in for a scheduler and a kubelet: runs a namespace's pods, and reports how they fare."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from bench.deployment.control_plane import ControlPlane
from tests.support.deployment.node import Node, Pod
from upcard.moves import JsonObject

_SYNC_SECONDS = 0.3


class Kubelet:
    def __init__(self, plane: ControlPlane, namespace: str, folder: Path) -> None:
        self._plane = plane
        self._path = f"/api/v1/namespaces/{namespace}"
        self._reported: dict[str, JsonObject] = {}
        self._stopping = threading.Event()
        self.node = Node(folder, self._find)

    @contextmanager
    def running(self) -> Iterator[Node]:
        thread = threading.Thread(target=self._sync_until_stopped, daemon=True)
        thread.start()
        with closing(self.node):
            try:
                yield self.node
            finally:
                self._stopping.set()
                thread.join()

    def _find(self, kind: str, name: str) -> JsonObject:
        return self._plane.call("GET", f"{self._path}/{kind.lower()}s/{name}")

    def _sync_until_stopped(self) -> None:
        while not self._stopping.wait(_SYNC_SECONDS):
            for manifest in self._plane.call("GET", f"{self._path}/pods")["items"]:
                # A pod may go between the listing and the call.
                with suppress(LookupError):
                    self._sync(manifest)

    def _sync(self, manifest: JsonObject) -> None:
        metadata = manifest["metadata"]
        path = f"{self._path}/pods/{metadata['name']}"
        name = f"{metadata['name']}-{metadata['uid'][:4]}"
        if not manifest["spec"].get("nodeName"):
            binding = {"metadata": {"name": metadata["name"]}, "target": {"name": "local"}}
            self._plane.call("POST", f"{path}/binding", binding)
            return
        pod = self.node.pods.get(name) or self.node.start(name, manifest)
        if (status := _status(pod)) != self._reported.get(name):
            self._plane.call("PATCH", f"{path}/status", {"status": status})
            self._reported[name] = status
        if "deletionTimestamp" in metadata:
            pod.stop()
            if pod.has_ended:
                self._plane.call("DELETE", f"{path}?gracePeriodSeconds=0")


def _status(pod: Pod) -> JsonObject:
    ended = "Succeeded" if pod.exit_code == 0 else "Failed"
    return {
        "phase": ended if pod.has_ended else "Running",
        "conditions": [{"type": "Ready", "status": str(pod.is_ready)}],
    }
