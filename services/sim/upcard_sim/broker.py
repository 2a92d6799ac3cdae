"""Celery's broker: pgmq in the platform's own database, unless a URL names another."""

import logging
from urllib.parse import urlsplit

import pgmq
import psycopg
from celery import Celery

from upcard.errors import BadInput
from upcard.moves import JsonObject
from upcard_service import logs

QUEUE = "upcard_simulations"
TASK = "upcard.work_a_shift"

_SCHEMES = ("pgmq", "redis", "rediss", "amqp", "amqps")
_REDELIVERY_SECONDS = 60
_CONNECT_SECONDS = 2
_log = logging.getLogger(__name__)


def prepare(database_url: str, broker_url: str | None) -> None:
    """Installs pgmq and its queue, if pgmq is the broker. The caller holds the migration lock."""
    url = _pgmq_url(database_url, broker_url)
    if url is None:
        return
    with psycopg.connect(url, connect_timeout=10) as connection:
        if not connection.execute("SELECT FROM pg_tables WHERE schemaname = 'pgmq'").rowcount:
            pgmq.install_pgmq_from_sql(conn=connection)
        listed = connection.execute("SELECT FROM pgmq.meta WHERE queue_name = %s", (QUEUE,))
        if not listed.rowcount:
            connection.execute("SELECT pgmq.create(%s)", (QUEUE,))


def celery_app(database_url: str, broker_url: str | None) -> Celery:
    app = Celery("upcard", set_as_current=False, fixups=[])
    app.conf.update(
        **_connection_settings(database_url, broker_url),
        broker_connection_timeout=_CONNECT_SECONDS,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        task_acks_late=True,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        # One task waits behind each running one, so that no core idles while the next is fetched.
        worker_prefetch_multiplier=2,
    )
    return app


def wake(app: Celery, count: int, job: int | None = None) -> None:
    """Asks for `count` shifts. A failure is only logged: idle workers look for work unasked."""
    try:
        # A connection of its own, since a pooled one may predate a fork or a broker's restart.
        with app.connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
            producer = app.amqp.Producer(connection)
            for _ in range(count):
                app.send_task(TASK, [job], producer=producer)
    except Exception as error:
        logs.event(_log, logging.WARNING, "broker unavailable", cause=type(error).__name__)


def _connection_settings(database_url: str, broker_url: str | None) -> JsonObject:
    options: JsonObject = {"visibility_timeout": _REDELIVERY_SECONDS, "max_retries": 0}
    url = _pgmq_url(database_url, broker_url)
    if url is None:
        options |= {"socket_connect_timeout": _CONNECT_SECONDS, "socket_timeout": 10}
        return {"broker_url": broker_url, "broker_transport_options": options}
    # Polling, since NOTIFY would have every connection drop and create a trigger on the queue.
    options |= {"conn_string": url, "wait_time_seconds": 0, "polling_interval": 0.1}
    return {
        "broker_url": None,
        "broker_host": "postgresql",
        "broker_transport": "upcard_sim.transport:Transport",
        "broker_transport_options": options,
        "task_queues": {QUEUE: {"no_declare": True}},
    }


def _pgmq_url(database_url: str, broker_url: str | None) -> str | None:
    if broker_url is None:
        return database_url
    scheme = urlsplit(broker_url).scheme
    if scheme not in _SCHEMES:
        allowed = ", ".join(f"{each}://" for each in _SCHEMES)
        raise BadInput(f"UPCARD_BROKER_URL must start with one of {allowed}")
    return f"postgresql{broker_url[len(scheme) :]}" if scheme == "pgmq" else None
