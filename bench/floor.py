"""The least that a durable request can cost here: a bare Flask route that commits one row."""

import os

from flask import Flask
from psycopg_pool import ConnectionPool

from upcard_service import server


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
    return app


if __name__ == "__main__":
    server.serve("floor", target="bench.floor")
