"""A broker behind TLS must show a trusted certificate for the host that the URL names."""

import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from upcard_service.settings import Settings
from upcard_sim import broker


def self_signed(folder, name):
    certificate, key = folder / "certificate.pem", folder / "key.pem"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=b"
    files = ["-addext", f"subjectAltName={name}", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    return certificate, key


def first_words(server, context):
    """What a client says once it has accepted the server: its password would follow."""
    with server:
        client, _ = server.accept()
    try:
        with context.wrap_socket(client, server_side=True) as secured:
            return secured.recv(100)
    except OSError:
        return b""


@pytest.mark.parametrize("scheme", ["rediss", "amqps"])
@pytest.mark.parametrize(
    ("name", "is_trusted", "is_accepted"),
    [("IP:127.0.0.1", True, True), ("IP:127.0.0.1", False, False), ("DNS:b.test", True, False)],
)
def test_the_certificate_is_verified(tmp_path, monkeypatch, scheme, name, is_trusted, is_accepted):
    certificate, key = self_signed(tmp_path, name)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as pool:
        server.settimeout(60)
        heard = pool.submit(first_words, server, context)
        url = f"{scheme}://127.0.0.1:{server.getsockname()[1]}"
        settings = Settings({"UPCARD_BROKER_URL": url, "UPCARD_DATABASE_URL": "unused"})
        broker.send(broker.celery_app(settings), [{"chunk": 0}])
        assert bool(heard.result()) == is_accepted
