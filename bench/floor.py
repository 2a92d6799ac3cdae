"""The least that a durable request can cost here: a bare Flask route that commits one row."""

import gc
import os

from flask import Flask
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from psycopg_pool import ConnectionPool


def create_app() -> Flask:
    app = Flask(__name__)
    url = os.environ["UPCARD_DATABASE_URL"]
    pool = ConnectionPool(url, kwargs={"autocommit": True}, max_size=8, open=True)

    @app.post("/rows")
    def add_row() -> str:
        with pool.connection() as connection:
            connection.execute("INSERT INTO floor (amount) VALUES (%s)", (1,))
        return "{}"

    app.add_url_rule("/readyz", "ready", lambda: "{}")
    # As in the services.
    gc.freeze()
    gc.set_threshold(20_000)
    return app


if __name__ == "__main__":
    # A plain WSGI server, so that the floor does not pay for the services' own lanes and deadlines.
    Granian(
        "bench.floor:create_app",
        factory=True,
        interface=Interfaces.WSGI,
        http=HTTPModes.http1,
        websockets=False,
        port=int(os.environ["UPCARD_PORT"]),
        workers=int(os.environ["UPCARD_WORKERS"]),
        blocking_threads=8,
        backpressure=2048,
        log_enabled=False,
    ).serve()
