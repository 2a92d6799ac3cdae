"""A bot's retry would hide a request that a stopping replica cut off, so that is checked here."""

import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import psycopg

from tests.support.http import Client, eventually

DEPOSIT = {"id": "d", "player_id": "p", "currency": "CHIP", "kind": "deposit", "amount": 5}


def is_listening(url):
    with socket.socket() as probe:
        return probe.connect_ex((urlsplit(url).hostname, urlsplit(url).port)) == 0


def test_a_replica_answers_the_requests_in_hand_before_it_stops(cluster):
    url = cluster.add("wallet", "wallet")
    cluster.start("wallet")
    wallet, part = Client(url, cluster.keys["operator_key"]), cluster.parts["wallet"]
    with (
        ThreadPoolExecutor() as pool,
        psycopg.connect(cluster.environment["UPCARD_DATABASE_URL"]) as holder,
    ):
        holder.execute("LOCK wallet.transactions")
        reply = pool.submit(wallet.post, "/v1/transactions", DEPOSIT)
        eventually(lambda: holder.execute("SELECT FROM pg_locks WHERE NOT granted").rowcount)
        part.ask_to_stop()
        eventually(lambda: not is_listening(url))
        holder.rollback()
        assert reply.result().ok == {"id": "d", "balance": 5}
    eventually(lambda: not part.is_running)
