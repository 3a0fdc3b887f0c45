"""The state for the phones: encoded once, and pushed as server-sent events or given when asked for."""

import asyncio
import secrets
import threading
import time
from collections.abc import AsyncGenerator, Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from itertools import dropwhile, islice
from typing import Any

import msgspec
from flask import Blueprint, Response, request
from msgspec import UNSET, Struct, UnsetType

from companion.engine.game import Outline
from companion.engine.match import Match
from companion.engine.prompt import Prompt
from companion.engine.screen import Screen
from companion.panel.caller import RolledDie, find_last_die, list_calls
from companion.table import LiveMatch, Snapshot, Table
from companion.table.seating import MAX_BESIDE
from web.access import Access
from web.exchange import STREAMED_BODY
from web.seats import Seats

LOG_PAGE = 30
HEARTBEAT_SECONDS = 3.0
GIVE_WAY_SECONDS = 0.002
"""Python runs one thread at a time, so the streams let the tap's own answer, and the buzzer, go first."""
MAX_STREAM_SECONDS = 60.0
"""A phone that falls asleep sends no goodbye, so every stream ends by itself and a waking phone asks again."""


class LogEntry(Struct):
    """The log's sentences for one command."""

    depth: int
    sentences: list[str]
    joined: bool


class MatchUpdate(Struct):
    """A match as it stands. Its size does not grow with the match."""

    id: str
    game: str
    revision: int
    height: int
    can_undo: bool
    lost: bool
    """Whether the table doubts that it is still following the board."""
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
    seats: Seats | UnsetType = UNSET


class Feed:
    """The updates of one match, or with no id, of whichever is on the table."""

    def __init__(self, table: Table, run: str, match_id: str | None) -> None:
        self._table, self._run, self._match_id = table, run, match_id
        self._lock = threading.Lock()
        self._serial, self._encoded = -1, b""

    def snapshot(self) -> Snapshot:
        return self._table.snapshot if self._match_id is None else self._table.snapshot_of(self._match_id)

    def encoded(self, snapshot: Snapshot) -> bytes:
        """The snapshot as JSON, or a later one if that is already to hand."""
        with self._lock:
            if snapshot.serial > self._serial:
                self._table.give_way()
                shown = _shown(snapshot.live) if snapshot.live else None
                trouble = str(snapshot.trouble) if snapshot.trouble else None
                seats = UNSET if self._match_id is None else Seats.of(self._table)
                self._encoded = msgspec.json.encode(Update(self._run, snapshot.serial, trouble, shown, seats))
                self._serial = snapshot.serial
            return self._encoded


def log_page(match: Match, before: int | None = None) -> list[LogEntry]:
    """A page of the log, newest first: the latest commands, or those below a depth."""
    moments = dropwhile(lambda moment: before is not None and moment.depth >= before, match.now.backwards())
    page = list(islice(moments, LOG_PAGE))
    told = match.told_together(page[::-1])[::-1]
    return [
        LogEntry(each.depth, ["The table throws the die.", *said] if entry.is_tables_roll else said, entry.joined)
        for each, said in zip(page, told, strict=True)
        if (entry := each.entry)
    ]


def _shown(live: LiveMatch) -> MatchUpdate:
    match, referee, die = live.match, live.referee, live.prompt.die
    return MatchUpdate(
        id=live.id,
        game=match.game.name,
        revision=match.revision,
        height=referee.height,
        can_undo=bool(match.now.depth or referee.height or referee.gate.inputs),
        lost=referee.is_lost() and not match.outline.winner,
        outline=match.outline,
        state=match.game.describe(match.state),
        prompt=live.prompt,
        odds={outcome: str(chance) for outcome, chance in die.odds().items()} if die else {},
        screen=live.screen,
        last_die=find_last_die(match),
        calls=list_calls(live.prompt, live.screen),
        log=log_page(match),
    )


def blueprint(table: Table, access: Access) -> Blueprint:
    routes = Blueprint("events", __name__, url_prefix="/api/table")
    run, changes = secrets.token_hex(4), _Changes(table)
    feed_for = lru_cache(2 * MAX_BESIDE)(partial(Feed, table, run))

    async def stream(feed: Feed, watch_key: str) -> AsyncGenerator[bytes, None]:
        """Runs on the server's event loop, and sleeps until its feed changes or a heartbeat is due."""
        ends, serial = time.monotonic() + MAX_STREAM_SECONDS, -1
        with changes.listen(lambda: feed.snapshot().serial > serial) as changed:
            while time.monotonic() < ends:
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        await changed.wait()
                changed.clear()
                snapshot = feed.snapshot()
                if access.watch_key != watch_key:  # the code has changed
                    break
                if snapshot.serial > serial:
                    serial = snapshot.serial
                    yield b"data: " + feed.encoded(snapshot) + b"\n\n"
                else:
                    yield b"event: beat\ndata:\n\n"  # a script cannot see a comment, and the page listens for silence
        yield b"event: again\ndata:\n\n"

    @routes.get("")
    def poll() -> Response:
        feed = feed_for(request.args.get("match"))
        snapshot = feed.snapshot()
        if request.args.get("seen") == f"{run}-{snapshot.serial}":
            return Response(status=204)
        return Response(feed.encoded(snapshot), mimetype="application/json")

    @routes.get("/events")
    def events() -> Response:
        if request.method == "GET":
            request.environ[STREAMED_BODY] = stream(feed_for(request.args.get("match")), access.watch_key)
        return Response(iter(()), mimetype="text/event-stream")  # an iterator, so that it states no length

    return routes


class _Changes:
    """Wakes the streams whose match has changed. Its writer pays for one call, however many phones are listening."""

    def __init__(self, table: Table) -> None:
        self._table, self._subscription = table, ExitStack()
        self._listeners: dict[asyncio.Event, Callable[[], bool]] = {}

    @contextmanager
    def listen(self, has_news: Callable[[], bool]) -> Iterator[asyncio.Event]:
        """Gives an event that is set now, and whenever there is news. Use it only on the server's loop."""
        if not self._listeners:
            loop = asyncio.get_running_loop()
            wake_soon = partial(loop.call_soon_threadsafe, loop.call_later, GIVE_WAY_SECONDS, self._wake)
            self._subscription.enter_context(self._table.subscribed(wake_soon))
        self._listeners[changed := asyncio.Event()] = has_news
        changed.set()
        try:
            yield changed
        finally:
            del self._listeners[changed]
            if not self._listeners:
                self._subscription.close()

    def _wake(self) -> None:
        for changed, has_news in self._listeners.items():
            if has_news():
                changed.set()
