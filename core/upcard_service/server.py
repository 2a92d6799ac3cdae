"""Runs one service under granian."""

import gc
import logging
import os
import resource
import shutil
import signal
import sys
import tempfile
from importlib import import_module
from typing import Any

from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.http import HTTP1Settings

from upcard.errors import BadInput
from upcard_service import logs
from upcard_service.lifetime import end_with_parent
from upcard_service.settings import Settings

DEFAULT_PORT = 8080
# A proxy must be the one to close an idle connection, or it may send a request as it closes.
# Most wait 60 seconds, and Google's load balancer 600.
IDLE_SECONDS = 620
_LEVELS = ("debug", "info", "warning", "error")
_CONNECTIONS_PER_WORKER = 16_384
_BACKLOG = 4096
_FILES_FOR_OTHER_USES = 512
_SWITCH_SECONDS = 0.001
_GRACE_SECONDS = 10
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


def configure_logs(service: str, settings: Settings) -> None:
    level = (settings.optional("LOG_LEVEL") or "info").lower()
    if level not in _LEVELS:
        raise BadInput(f"UPCARD_LOG_LEVEL must be one of {', '.join(_LEVELS)}")
    logs.configure(service, level)


def serve(service: str, target: str | None = None) -> None:
    """Blocks until SIGTERM or SIGINT, then lets the requests in hand finish."""
    settings = Settings()
    # prometheus_client reads this when it is first imported, which only the workers do.
    metrics_dir = tempfile.mkdtemp(prefix=f"upcard-{service}-metrics-")
    os.environ["PROMETHEUS_MULTIPROC_DIR"] = metrics_dir
    server = Granian(
        target or f"upcard_{service}.app",
        address=settings.optional("HOST") or "127.0.0.1",
        port=settings.number("PORT", DEFAULT_PORT, highest=65535),
        interface=Interfaces.RSGI,
        http=HTTPModes.http1,
        websockets=False,
        workers=settings.number("WORKERS", 1, highest=256),
        backpressure=_allow_connections(),
        backlog=_BACKLOG,
        http1_settings=HTTP1Settings(header_read_timeout=IDLE_SECONDS * 1000),
        workers_kill_timeout=_GRACE_SECONDS,
        log_dictconfig={"loggers": {"_granian": {"propagate": True}}, "handlers": {}},
    )
    configure_logs(service, settings)
    logging.getLogger("_granian").setLevel(logging.ERROR)
    os.environ["UPCARD_COMPONENT"] = service
    try:
        server.serve(target_loader=_load_app)
    finally:
        shutil.rmtree(metrics_dir, ignore_errors=True)


def _allow_connections() -> int:
    """Raises the limit on open files, and returns how many connections it leaves room for."""
    files, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _CONNECTIONS_PER_WORKER + _FILES_FOR_OTHER_USES
    if files < wanted:
        files = wanted if most == resource.RLIM_INFINITY else min(wanted, most)
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, most))
    return min(_CONNECTIONS_PER_WORKER, max(files - _FILES_FOR_OTHER_USES, files // 2))


def _load_app(module: str) -> Any:
    from upcard_service.gateway import Gateway

    end_with_parent(signal.SIGKILL)
    settings = Settings()
    service = settings.required("COMPONENT")
    configure_logs(service, settings)
    try:
        app = import_module(module).create_app()
    except BadInput as error:
        logs.event(logging.getLogger(__name__), logging.ERROR, f"cannot start: {error}")
        raise SystemExit(2) from None
    # What start-up made lives for good, and a request frees nearly all that it makes by itself.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # A thread that computes, as one drawing a share card does, makes each other wait this long
    # whenever it comes back from I/O.
    sys.setswitchinterval(_SWITCH_SECONDS)
    return Gateway(service, app)
