"""Stands in for a Service: a loopback port that hands each connection to the next ready pod."""

import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count

from upcard_cli.launcher.parts import LOOPBACK


class Forwarder:
    def __init__(self, ready_ports: Callable[[], list[int]]) -> None:
        self._ready_ports = ready_ports
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port: int = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self) -> None:
        with suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self) -> None:
        with suppress(OSError):
            for turn in count():
                caller, _ = self._listener.accept()
                threading.Thread(target=self._relay, args=(caller, turn), daemon=True).start()

    def _relay(self, caller: socket.socket, turn: int) -> None:
        with caller, suppress(OSError):
            if ports := self._ready_ports():
                with socket.create_connection((LOOPBACK, ports[turn % len(ports)])) as pod:
                    _copy_both_ways(caller, pod)


def _copy_both_ways(one: socket.socket, other: socket.socket) -> None:
    for end in (one, other):
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    while True:
        for source in select.select([one, other], [], [])[0]:
            if not (data := source.recv(65536)):
                return
            (other if source is one else one).sendall(data)
