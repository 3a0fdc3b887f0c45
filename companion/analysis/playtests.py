"""Runs a game's playtest in the background, and holds what it has found so far."""

import logging
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from companion.engine.errors import NotFound
from companion.engine.registry import import_part
from companion.engine.revisions import digest
from companion.jobs import Job, Worker
from companion.jobs.child import CHILD_BYTES, lower_priority, require_memory

log = logging.getLogger(__name__)

GAMES = 200
MAX_REMEMBERED = 16


class Figure(Struct, frozen=True, omit_defaults=True):
    label: str
    value: float
    text: str
    margin: float | None = None
    """Of a share: it is within this much of the true one, 19 times in 20."""


class Summary(Struct, frozen=True):
    games: int
    verdict: str
    tables: Mapping[str, Sequence[Figure]]
    """By heading."""


class Progress(Struct, frozen=True):
    id: str
    status: Literal["running", "stopped", "failed", "done"]
    played: int
    games: int
    summary: Summary | None


@dataclass
class _Playtest:
    setup: Any
    outcomes: list[Any] = field(default_factory=list)
    failed: bool = False


class Playtests:
    """Plays one set-up at a time. It has a worker of its own, since a whole game is too long for the opponent to wait.

    Games are seeded by their number. So a set-up is its own id, and one that was stopped carries on where it left off.
    """

    def __init__(self, game: str, games: int = GAMES) -> None:
        self._game, self._games = game, games
        self._lock = threading.Lock()
        self._known: dict[str, _Playtest] = {}
        self._running: str | None = None
        self._thread: threading.Thread | None = None

    def start(self, setup: Struct) -> Progress:
        """Stops any other playtest for this one. Asking again for one that is running or done changes nothing."""
        key = digest(setup)
        with self._lock:
            playtest = self._known.get(key) or _Playtest(setup)
            if len(playtest.outcomes) < self._games:
                if not self._thread:
                    require_memory(CHILD_BYTES, "A playtest")
                    self._thread = threading.Thread(target=self._play, name="playtest", daemon=True)
                    self._thread.start()
                self._running, playtest.failed = key, False
            self._known.pop(key, None)
            self._known[key] = playtest
            if len(self._known) > MAX_REMEMBERED:
                del self._known[next(each for each in self._known if each != self._running)]
        return self.progress(key)

    def stop(self, key: str) -> Progress:
        with self._lock:
            if self._running == key:
                self._running = None
        return self.progress(key)

    def progress(self, key: str) -> Progress:
        with self._lock:
            if not (playtest := self._known.get(key)):
                raise NotFound("That playtest is no longer kept. Start it again.")
            outcomes, running, failed = list(playtest.outcomes), self._running == key, playtest.failed
        summary = import_part(self._game, "playtest").summarise(playtest.setup, outcomes) if outcomes else None
        if len(outcomes) == self._games:
            return Progress(key, "done", self._games, self._games, summary)
        status: Literal["running", "failed", "stopped"] = "running" if running else "failed" if failed else "stopped"
        return Progress(key, status, len(outcomes), self._games, summary)

    def _play(self) -> None:
        play_game = import_part(self._game, "playtest").play_game
        with closing(Worker()) as worker:
            job = Job(worker)
            while playtest := self._next():
                try:
                    if not job.seconds:
                        job.run(lower_priority)  # a second time, so that it gives way to the other children too
                    playtest.outcomes.append(job.run(play_game, playtest.setup, len(playtest.outcomes)))
                except Exception:
                    if threading.main_thread().is_alive():  # or else the companion is closing, and its child with it
                        log.exception("A playtest could not go on.")
                    playtest.failed = True

    def _next(self) -> _Playtest | None:
        """The playtest that wants a game played. With None, the thread must end."""
        with self._lock:
            playtest = self._known.get(self._running or "")
            if playtest and not playtest.failed and len(playtest.outcomes) < self._games:
                return playtest
            self._running = self._thread = None
            return None
