"""Finds a running platform, and calls it as the API asks: again, while the answer is to retry."""

import json
import os
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import urlencode

import urllib3

from upcard.errors import BadInput
from upcard.moves import JsonObject
from upcard_cli import options

PLATFORM_FILE = "platform.json"
_TIMEOUT = urllib3.Timeout(connect=3, read=60)
_POOL = urllib3.PoolManager(retries=False, timeout=_TIMEOUT)


class Refused(BadInput):
    """The platform answered with a problem."""

    def __init__(self, status: int, problem: JsonObject) -> None:
        self.status = status
        self.problem = problem
        self.code = problem.get("code", f"HTTP {status}")
        super().__init__(f"{problem.get('detail', 'The request failed.')} ({self.code})")


@dataclass(frozen=True)
class Remote:
    url: str
    key: str | None = None
    patience_seconds: float = 15
    """How long to go on sending a request that is answered with a 503."""

    def with_key(self, key: str) -> "Remote":
        return replace(self, key=key)

    def call(
        self,
        method: str,
        path: str,
        body: JsonObject | None = None,
        *,
        query: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> JsonObject:
        data = self.raw(method, path, body, query=query, headers=headers)
        try:
            return dict(json.loads(data))
        except (ValueError, TypeError):
            raise BadInput(f"{self.url} did not answer as an Upcard service does") from None

    def raw(
        self,
        method: str,
        path: str,
        body: JsonObject | None = None,
        *,
        query: Mapping[str, object] | None = None,
        headers: Mapping[str, str] | None = None,
    ) -> bytes:
        given = {name: value for name, value in (query or {}).items() if value is not None}
        url = self.url.rstrip("/") + path + (f"?{urlencode(given)}" if given else "")
        sent = {**(headers or {}), **({"Authorization": f"Bearer {self.key}"} if self.key else {})}
        give_up_at = time.monotonic() + self.patience_seconds
        while True:
            try:
                response = _POOL.request(method, url, json=body, headers=sent)
            except (urllib3.exceptions.HTTPError, ValueError) as error:
                raise BadInput(f"No answer from {self.url} ({type(error).__name__}).") from None
            if response.status < 300:
                return response.data
            if response.status != 503 or time.monotonic() > give_up_at:
                raise Refused(response.status, _problem(response.data))
            time.sleep(1)


def find(
    role: str | None, data_dir: Path | None = None, url: str | None = None, service: str = "game"
) -> Remote:
    """`url` or `UPCARD_URL`, with `UPCARD_KEY`; otherwise the local platform's `service`.

    `role` is `operator`, `analyst`, or None where no key is needed.
    """
    # A --data-dir that was typed outranks UPCARD_URL. One from the environment does not.
    is_typed = data_dir is not None and data_dir != Path(os.environ.get("UPCARD_DATA_DIR", ""))
    url = url or (None if is_typed else os.environ.get("UPCARD_URL"))
    key = os.environ.get("UPCARD_KEY", "").strip() or None
    if url and (key or role is None):
        return Remote(url, key if role else None)
    platform = _read_platform(options.data_dir(data_dir), has_url=url is not None)
    # A local key is sent only to the platform that it belongs to.
    if url and url.rstrip("/").replace("localhost", "127.0.0.1") not in platform["urls"].values():
        raise BadInput(f"Set UPCARD_KEY to the {role} key of {url}.")
    return Remote(url or platform["urls"][service], platform["keys"][role] if role else None)


def _read_platform(data_dir: Path, has_url: bool) -> JsonObject:
    path = data_dir / PLATFORM_FILE
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except FileNotFoundError:
        if has_url:
            raise BadInput("Set UPCARD_KEY to the key for that URL.") from None
        raise BadInput(
            f"No platform is running on {data_dir}. Start one with `upcard up`, name its "
            "--data-dir, or set UPCARD_URL and UPCARD_KEY."
        ) from None
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read {path}: {error}") from None


def _problem(data: bytes) -> JsonObject:
    try:
        return dict(json.loads(data))
    except (ValueError, TypeError):
        return {}
