"""The table's state for the phones: encoded once, and pushed as server-sent events or polled if no stream is free."""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from itertools import dropwhile, islice
from typing import Any

import msgspec
from flask import Blueprint, Response, request
from msgspec import Struct
from werkzeug.exceptions import ServiceUnavailable

from companion.engine.game import Outline
from companion.engine.match import Match
from companion.engine.prompt import Prompt
from companion.engine.screen import Screen
from companion.panel.caller import RolledDie, find_last_die, list_calls
from companion.table import LiveMatch, Snapshot, Table
from web.access import Access

LOG_PAGE = 30


class LogEntry(Struct):
    """The log's sentences for one command."""

    depth: int
    sentences: list[str]
    joined: bool


class MatchUpdate(Struct):
    """The match on the table. Its size does not grow with the match."""

    id: str
    game: str
    revision: int
    height: int
    can_undo: bool
    outline: Outline
    state: dict[str, Any]
    prompt: Prompt
    odds: dict[str, str]
    """The chance of each outcome of the awaited die, as a fraction."""
    screen: Screen
    last_die: RolledDie | None
    calls: list[str]
    log: list[LogEntry]


class Update(Struct):
    run: str
    """Serials start again when the server does."""
    serial: int
    trouble: str | None
    match: MatchUpdate | None


class UpdateEncoder:
    def __init__(self) -> None:
        self.run = secrets.token_hex(4)
        self._lock = threading.Lock()
        self._serial, self._encoded = -1, b""

    def encoded(self, snapshot: Snapshot) -> bytes:
        """The snapshot as JSON, or a later one if that is already to hand."""
        with self._lock:
            if snapshot.serial > self._serial:
                shown = _shown(snapshot.live) if snapshot.live else None
                trouble = str(snapshot.trouble) if snapshot.trouble else None
                self._encoded = msgspec.json.encode(Update(self.run, snapshot.serial, trouble, shown))
                self._serial = snapshot.serial
            return self._encoded


def log_page(match: Match, before: int | None = None) -> list[LogEntry]:
    """A page of the log, newest first: the latest commands, or those below a depth."""
    moments = dropwhile(lambda moment: before is not None and moment.depth >= before, match.backwards())
    page = list(islice(moments, LOG_PAGE))
    told = match.told_together(page[::-1])[::-1]
    return [LogEntry(each.depth, said, each.entry.joined) for each, said in zip(page, told, strict=True) if each.entry]


def _shown(live: LiveMatch) -> MatchUpdate:
    match, referee, die = live.match, live.referee, live.prompt.die
    return MatchUpdate(
        id=live.id,
        game=match.game.name,
        revision=match.revision,
        height=referee.height,
        can_undo=bool(match.now.depth or referee.height or referee.queue),
        outline=match.outline,
        state=match.game.describe(match.state),
        prompt=live.prompt,
        odds={outcome: str(chance) for outcome, chance in die.odds().items()} if die else {},
        screen=live.screen,
        last_die=find_last_die(match),
        calls=list_calls(live.prompt, live.screen),
        log=log_page(match),
    )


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
    routes = Blueprint("events", __name__, url_prefix="/api/table")
    updates, seats = UpdateEncoder(), threading.BoundedSemaphore(MAX_STREAMS)

    @routes.get("")
    def poll() -> Response:
        snapshot = table.snapshot
        if request.args.get("seen") == f"{updates.run}-{snapshot.serial}":
            return Response(status=204)
        return Response(updates.encoded(snapshot), mimetype="application/json")

    @routes.get("/events")
    def events() -> Response:
        gone, key = request.environ.get(DISCONNECTED, lambda: False), access.watch_key
        stream = _stream(table, updates, wanted=lambda: not gone() and access.watch_key == key)
        if not seats.acquire(blocking=False):
            raise ServiceUnavailable("Every live stream is taken. Poll /api/table instead.", retry_after=10)
        response = Response(stream, mimetype="text/event-stream")
        response.call_on_close(seats.release)
        return response

    return routes


def _stream(table: Table, updates: UpdateEncoder, wanted: Callable[[], bool]) -> Iterator[bytes]:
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
