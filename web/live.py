"""The table, pushed to phones as server-sent events, or polled by those that find every stream taken."""

import threading
import time
from collections.abc import Callable, Iterator

from flask import Blueprint, Response, request
from werkzeug.exceptions import ServiceUnavailable

from companion.table import Table
from web.access import Access
from web.updates import Updates

MAX_STREAMS = 32
"""Each holds one of the server's threads."""
HEARTBEAT_SECONDS = 3.0
POLL_SECONDS = 0.25
"""How often a quiet stream looks whether it is still wanted."""
GIVE_WAY_SECONDS = 0.005
"""Python runs one thread at a time, so the streams let the tap's own answer, and the buzzer, go first."""
# A phone that falls asleep sends no goodbye, so every stream ends by itself and a waking phone asks again.
MAX_STREAM_SECONDS = 60.0
MAX_STREAM_BYTES = 8 * 2**20
DISCONNECTED = "companion.disconnected"
"""Where in the WSGI environment the server puts a function that says whether the phone has hung up."""


def blueprint(table: Table, access: Access) -> Blueprint:
    live = Blueprint("live", __name__, url_prefix="/api/table")
    updates, seats = Updates(), threading.BoundedSemaphore(MAX_STREAMS)

    @live.get("")
    def poll() -> Response:
        snapshot = table.snapshot
        if request.args.get("seen") == f"{updates.run}-{snapshot.serial}":
            return Response(status=204)
        return Response(updates.encoded(snapshot), mimetype="application/json")

    @live.get("/events")
    def events() -> Response:
        gone, key = request.environ.get(DISCONNECTED, lambda: False), access.watch_key
        stream = _stream(table, updates, wanted=lambda: not gone() and access.watch_key == key)
        if not seats.acquire(blocking=False):
            raise ServiceUnavailable("Every live stream is taken. Poll /api/table instead.", retry_after=10)
        response = Response(stream, mimetype="text/event-stream")
        response.call_on_close(seats.release)
        return response

    return live


def _stream(table: Table, updates: Updates, wanted: Callable[[], bool]) -> Iterator[bytes]:
    serial, sent_bytes = -1, 0
    began = spoke = time.monotonic()
    while time.monotonic() - began < MAX_STREAM_SECONDS and sent_bytes < MAX_STREAM_BYTES:
        if table.wait(serial, POLL_SECONDS).serial > serial:
            time.sleep(GIVE_WAY_SECONDS)
        snapshot = table.snapshot
        if not wanted():
            break
        if snapshot.serial > serial:
            event = b"data: " + updates.encoded(snapshot) + b"\n\n"
        elif time.monotonic() - spoke >= HEARTBEAT_SECONDS:
            event = b"event: beat\ndata:\n\n"  # a script cannot see a comment, and the page listens for silence
        else:
            continue
        serial, sent_bytes, spoke = snapshot.serial, sent_bytes + len(event), time.monotonic()
        yield event
    yield b"event: again\ndata:\n\n"
