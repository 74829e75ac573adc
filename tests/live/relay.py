"""A TCP relay on loopback. It stands for a Service in front of replicas, or for a bad network path."""

import itertools
import socket
import threading
from contextlib import suppress

from sandbox.processes import free_port


class Relay:
    def __init__(self, *backends):
        self.backends = list(backends)
        self.port = free_port()
        # While clear, bytes are swallowed and no connection is closed: the path is dead and nobody is told.
        self.flowing = threading.Event()
        self.flowing.set()
        self._listener = socket.create_server(("127.0.0.1", self.port))
        self._sockets = []
        self.swallowed = 0

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for connection in (self._listener, *self._sockets):
            _end(connection)
            connection.close()

    def hang_up(self):
        """End every connection, so that callers must shake hands again."""
        for connection in list(self._sockets):
            _end(connection)

    def _accept(self):
        with suppress(OSError):
            for turn in itertools.count():
                client = self._listener.accept()[0]
                self._sockets.append(client)
                backends = list(self.backends)
                try:
                    server = socket.create_connection(("127.0.0.1", backends[turn % len(backends)]))
                except (OSError, ZeroDivisionError):
                    _end(client)
                    continue
                self._sockets.append(server)
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(65536):
                if not self.flowing.is_set():
                    self.swallowed += len(data)
                    return
                sink.sendall(data)
        if self.flowing.is_set():
            _end(sink)


def _end(connection):
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
