"""A real etcd, API server and controller manager, on loopback."""

import json
import os
import secrets
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import urllib3

from upcard.moves import JsonObject
from upcard_cli.launcher import parts
from upcard_cli.launcher.parts import LOOPBACK, Part

_CONTROLLERS = "deployment,replicaset,statefulset,job,disruption,serviceaccount,garbagecollector"


class ControlPlane:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._token = secrets.token_hex(16)
        self._port, self._etcd_port, self._peer_port = parts.free_ports(3)
        self._url = f"https://{LOOPBACK}:{self._port}"
        self._certificate = folder / "certificates" / "apiserver.crt"
        self._pool = urllib3.PoolManager(ca_certs=str(self._certificate), retries=False, maxsize=16)
        self.kubeconfig = folder / "kubeconfig"

    @classmethod
    @contextmanager
    def running(cls, folder: Path) -> Iterator["ControlPlane"]:
        plane = cls(folder)
        plane._write_credentials()
        with ExitStack() as running:
            for part in (plane._etcd(), plane._api_server(), plane._controller_manager()):
                running.callback(part.kill)
                part.start()
                parts.wait_until_ready([part])
            yield plane

    def call(self, method: str, path: str, body: JsonObject | None = None) -> JsonObject:
        """Raises `LookupError` for an object that is not there."""
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": media}
        reply = self._pool.request(method, self._url + path, json=body, headers=headers, timeout=30)
        if reply.status >= 300:
            kind = LookupError if reply.status == 404 else RuntimeError
            raise kind(f"{method} {path}: {reply.data.decode()}")
        return dict(json.loads(reply.data))

    def _write_credentials(self) -> None:
        (self._folder / "tokens.csv").write_text(f"{self._token},admin,1,system:masters\n")
        key = ["openssl", "genrsa", "-out", str(self._folder / "accounts.key"), "2048"]
        subprocess.run(key, check=True, capture_output=True)
        cluster = {"server": self._url, "certificate-authority": str(self._certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "local",
            "contexts": [{"name": "local", "context": {"cluster": "local", "user": "admin"}}],
            "clusters": [{"name": "local", "cluster": cluster}],
            "users": [{"name": "admin", "user": {"token": self._token}}],
        }
        self.kubeconfig.touch(mode=0o600)
        self.kubeconfig.write_text(json.dumps(config))

    def _part(self, program: str, flags: dict[str, object]) -> Part:
        command = [program, *(f"--{name}={value}" for name, value in flags.items())]
        return Part(program, command, {"PATH": os.environ["PATH"]}, self._folder / f"{program}.log")

    def _etcd(self) -> Part:
        flags: dict[str, object] = {
            "data-dir": self._folder / "etcd",
            "listen-client-urls": parts.url_of(self._etcd_port),
            "advertise-client-urls": parts.url_of(self._etcd_port),
            "listen-peer-urls": parts.url_of(self._peer_port),
        }
        return self._part("etcd", flags)

    def _api_server(self) -> Part:
        flags: dict[str, object] = {
            "etcd-servers": parts.url_of(self._etcd_port),
            "bind-address": LOOPBACK,
            "advertise-address": LOOPBACK,
            # The usual one refuses to advertise a loopback address.
            "endpoint-reconciler-type": "none",
            "secure-port": self._port,
            "cert-dir": self._certificate.parent,
            "token-auth-file": self._folder / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-issuer": self._url,
            "service-account-key-file": self._folder / "accounts.key",
            "service-account-signing-key-file": self._folder / "accounts.key",
            "service-cluster-ip-range": "10.96.0.0/24",
        }
        part = self._part("kube-apiserver", flags)
        part.is_ready = self._answers
        return part

    def _controller_manager(self) -> Part:
        flags: dict[str, object] = {
            "kubeconfig": self.kubeconfig,
            "controllers": _CONTROLLERS,
            "leader-elect": "false",
            "secure-port": 0,
        }
        return self._part("kube-controller-manager", flags)

    def _answers(self) -> bool:
        try:
            return bool(self.call("GET", "/api/v1/namespaces/default"))
        except (urllib3.exceptions.HTTPError, LookupError, RuntimeError):
            return False
