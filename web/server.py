"""The app behind uvicorn, on a thread of its own.

uvicorn reads headers without tying up a thread, and hands on a body only as the app asks for it. So a request can be
refused from its headers, and nothing is spooled to disk. a2wsgi runs the Flask app on a pool of threads.
"""

import asyncio
import logging
import os
import socket
import ssl
import threading
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware
from flask import Flask
from werkzeug.wsgi import FileWrapper

from companion.engine.errors import CompanionError
from web.exchange import DISCONNECTED, IDLE_SECONDS, STREAMED_BODY, Exchange, Receive, Send

log = logging.getLogger(__name__)

MAX_THREADS = 32
MAX_CONNECTIONS, MAX_SECURE_CONNECTIONS = 440, 48
"""Windows can watch 512 sockets in all, and each secure connection has a buffer of 256 kB."""
BACKLOG = 256
"""With those, below the 1,024 files that a process may usually have open."""
MAX_HEADER_BYTES = 32 * 2**10
FILE_BLOCK_BYTES = 128 * 2**10
"""Each block of a download passes from one thread to another, which at Flask's 8 kB would be most of the work."""
SECURE_PORT = "SECURE_PORT"
"""The key of the app's config that has the port on which it is served over HTTPS, if it is."""
SECURE_PORT_OFFSET = 443 - 80
"""So that 8080 has 8443 beside it."""


class Server:
    """Listens from the moment that it is made, so a port that is taken is known before anything else starts."""

    def __init__(self, app: Flask, host: str, port: int, tls: ssl.SSLContext | None = None) -> None:
        """Port 0 takes any that is free. With `tls`, the same app is also served over HTTPS, on a port of its own."""
        self._app, listener = app, _listen(host, port, MAX_CONNECTIONS)
        self.port: int = listener.getsockname()[1]
        self._adapter: Any = WSGIMiddleware(self._call_app, workers=MAX_THREADS)  # type: ignore[arg-type]
        configure = partial(
            uvicorn.Config,
            self._serve_request,
            interface="asgi3",
            http="h11",
            ws="none",
            lifespan="off",
            backlog=BACKLOG,
            h11_max_incomplete_event_size=MAX_HEADER_BYTES,
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=1,
            proxy_headers=False,  # or a guesser could claim a new address for each guess
            server_header=False,
            date_header=False,  # a Pi has no clock battery
            access_log=False,
            log_config=None,
            log_level="critical",  # it would log each phone that went away in mid-request
        )
        self._servers = {listener: uvicorn.Server(configure())}
        if tls:
            listener = _listen_beside(host, port)
            app.config[SECURE_PORT] = listener.getsockname()[1]
            self._servers[listener] = uvicorn.Server(configure(ssl_context_factory=lambda *_: tls))
        self._loop = asyncio.SelectorEventLoop()  # Windows' usual loop stops listening when one connection is dropped
        self._closing = self._loop.create_future()
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Hangs up on every phone, and waits for the requests that are under way."""
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set_result, None)
            for server in self._servers.values():
                server.should_exit = True
            self._thread.join()
        for listener in self._servers:
            listener.close()
        self._loop.close()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())
            runner.run(asyncio.to_thread(self._adapter.executor.shutdown))  # its threads need the loop to finish

    async def _serve(self) -> None:
        await asyncio.gather(*(server.serve([listener]) for listener, server in self._servers.items()))

    async def _serve_request(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        exchange = Exchange(scope["headers"], receive, send, self._closing)
        try:
            # uvicorn cancels what is slow to stop, which would leave the request's thread waiting for ever.
            await asyncio.shield(self._adapter(scope | {"exchange": exchange}, exchange.receive, exchange.send))
        except Exception:
            log.exception("A response broke off.")
            raise

    def _call_app(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        exchange: Exchange = environ["asgi.scope"]["exchange"]
        environ[DISCONNECTED] = exchange.is_disconnected
        environ["wsgi.file_wrapper"] = lambda file, _: FileWrapper(file, FILE_BLOCK_BYTES)
        body = self._app(environ, start_response)
        exchange.streamed_body = environ.get(STREAMED_BODY)
        return body


class _Listener(socket.socket):
    """Makes room for each connection past the limit, by dropping the oldest from the address that has the most."""

    def __init__(self, descriptor: int, limit: int) -> None:
        super().__init__(fileno=descriptor)
        self._limit = limit
        self._accepted: dict[socket.socket, str] = {}

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        self._accepted = {each: host for each, host in self._accepted.items() if each.fileno() >= 0}
        if len(self._accepted) >= self._limit:
            [(busiest, _)] = Counter(self._accepted.values()).most_common(1)
            oldest = next(each for each, host in self._accepted.items() if host == busiest)
            del self._accepted[oldest]
            with suppress(OSError):
                oldest.shutdown(socket.SHUT_RDWR)
        self._accepted[connection] = address[0]
        return connection, address


def _listen_beside(host: str, port: int) -> socket.socket:
    """Listens for HTTPS on the same port at each start if it can, so that a phone finds the table again."""
    with suppress(CompanionError):
        return _listen(host, port and port + SECURE_PORT_OFFSET, MAX_SECURE_CONNECTIONS)
    return _listen(host, 0, MAX_SECURE_CONNECTIONS)


def _listen(host: str, port: int, max_connections: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    both = host == "::" and socket.has_dualstack_ipv6()  # phones are given an IPv4 address
    try:
        bound = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number).lower() if number > 0 else "there is no such address here"
        raise CompanionError(f"Cannot serve on {host}, port {port}: {cause}.") from None
    listener = _Listener(bound.detach(), max_connections)
    # Each connection inherits these. Without the first, a body would wait for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux drops a connection that takes nothing more
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, IDLE_SECONDS * 1000)
    return listener
