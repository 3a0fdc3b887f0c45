"""The app behind uvicorn, on a thread of its own.

uvicorn reads headers without tying up a thread, and hands on a body only as the app asks for it. So a request can be
refused from its headers, and nothing is spooled to disk. a2wsgi runs the Flask app on a pool of threads.
"""

import asyncio
import logging
import os
import socket
import threading
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import uvicorn
from a2wsgi import WSGIMiddleware
from flask import Flask
from werkzeug.wsgi import FileWrapper

from companion.engine.errors import CompanionError
from web.exchange import DISCONNECTED, IDLE_SECONDS, STREAMED_BODY, Exchange, Receive, Send

log = logging.getLogger(__name__)

MAX_THREADS = 32
MAX_CONNECTIONS = 512
BACKLOG = 256
"""With MAX_CONNECTIONS, below the 1,024 files that a process may usually have open."""
MAX_HEADER_BYTES = 32 * 2**10
FILE_BLOCK_BYTES = 128 * 2**10
"""Each block of a download passes from one thread to another, which at Flask's 8 kB would be most of the work."""


class Server:
    """Listens from the moment that it is made, so a port that is taken is known before anything else starts."""

    def __init__(self, app: Flask, host: str, port: int) -> None:
        """Port 0 takes any that is free."""
        self._app, self._listener = app, _listen(host, port)
        self.port: int = self._listener.getsockname()[1]
        self._adapter: Any = WSGIMiddleware(self._call_app, workers=MAX_THREADS)  # type: ignore[arg-type]
        config = uvicorn.Config(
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
        self._uvicorn = uvicorn.Server(config)
        self._loop = asyncio.new_event_loop()
        self._closing = self._loop.create_future()
        self._thread = threading.Thread(target=self._run, name="web", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        """Hangs up on every phone, and waits for the requests that are under way."""
        if self._thread.is_alive() and not self._uvicorn.should_exit:
            self._loop.call_soon_threadsafe(self._closing.set_result, None)
            self._uvicorn.should_exit = True
            self._thread.join()
        self._listener.close()
        self._loop.close()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._uvicorn.serve([self._listener]))
            runner.run(asyncio.to_thread(self._adapter.executor.shutdown))  # its threads need the loop to finish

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

    def __init__(self, descriptor: int) -> None:
        super().__init__(fileno=descriptor)
        self._accepted: dict[socket.socket, str] = {}

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        self._accepted = {each: host for each, host in self._accepted.items() if each.fileno() >= 0}
        if len(self._accepted) >= MAX_CONNECTIONS:
            [(busiest, _)] = Counter(self._accepted.values()).most_common(1)
            oldest = next(each for each, host in self._accepted.items() if host == busiest)
            del self._accepted[oldest]
            with suppress(OSError):
                oldest.shutdown(socket.SHUT_RDWR)
        self._accepted[connection] = address[0]
        return connection, address


def _listen(host: str, port: int) -> socket.socket:
    try:
        bound = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number).lower() if number > 0 else "there is no such address here"
        raise CompanionError(f"Cannot serve on {host}, port {port}: {cause}.") from None
    listener = _Listener(bound.detach())
    # Each connection inherits these. Without the first, a body would wait for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_USER_TIMEOUT"):  # Linux drops a connection that takes nothing more
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, IDLE_SECONDS * 1000)
    return listener
