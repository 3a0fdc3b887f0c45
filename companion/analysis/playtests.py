"""Runs a game's playtest in the background, and holds what it has found so far."""

import logging
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from companion.engine.errors import NotFound
from companion.engine.registry import import_part
from companion.engine.revisions import digest
from companion.jobs import Cancelled, Job, Worker
from companion.jobs.child import CHILD_BYTES, lower_priority, require_memory

log = logging.getLogger(__name__)

GAMES = 200
MAX_REMEMBERED = 16

Status = Literal["running", "stopped", "failed", "done"]


class Figure(Struct, frozen=True, omit_defaults=True):
    label: str
    value: float
    text: str
    margin: float | None = None
    """For a share of the games: it is within this much of the true one, 19 times in 20."""


class Summary(Struct, frozen=True):
    games: int
    verdict: str
    tables: Mapping[str, Sequence[Figure]]
    """The figures, grouped under headings."""


class PlaytestReport(Struct, frozen=True):
    id: str
    status: Status
    played: int
    games: int
    summary: Summary | None


@dataclass
class _Playtest:
    setup: Any
    outcomes: dict[int, Any] = field(default_factory=dict)
    """By the number of the game."""
    status: Status = "stopped"
    job: Job | None = None

    def stop(self) -> None:
        if self.job and self.status == "running":
            self.job.cancel()
            self.status = "stopped"


class Playtests:
    """Plays one set-up at a time. It has a worker of its own, since a whole game is too long for the opponent to wait.

    Games are seeded by their number. So a set-up is its own id, and one that was stopped carries on where it left off.
    """

    def __init__(self, game: str, games: int = GAMES) -> None:
        self._game, self._games = game, games
        self._lock = threading.Lock()
        self._known: dict[str, _Playtest] = {}

    def start(self, setup: Struct) -> PlaytestReport:
        """Stops any other playtest for this one. Asking again for one that is running or done changes nothing."""
        key = digest(setup)
        with self._lock:
            playtest = self._known.get(key) or _Playtest(setup)
            if playtest.status in ("stopped", "failed"):
                require_memory(CHILD_BYTES, "A playtest")
                for other in self._known.values():
                    other.stop()
                playtest.status, playtest.job = "running", Job(worker := Worker())
                threading.Thread(target=self._play, args=(playtest, playtest.job, worker), daemon=True).start()
            self._known.pop(key, None)
            self._known[key] = playtest
            if len(self._known) > MAX_REMEMBERED:
                del self._known[next(key for key, each in self._known.items() if each.status != "running")]
        return self.progress(key)

    def stop(self, key: str) -> PlaytestReport:
        with self._lock:
            self._find(key).stop()
        return self.progress(key)

    def progress(self, key: str) -> PlaytestReport:
        with self._lock:
            playtest = self._find(key)
            status, outcomes = playtest.status, list(playtest.outcomes.values())
        summary = import_part(self._game, "playtest").summarise(playtest.setup, outcomes) if outcomes else None
        return PlaytestReport(key, status, len(outcomes), self._games, summary)

    def _find(self, key: str) -> _Playtest:
        if key not in self._known:
            raise NotFound("That playtest is no longer kept. Start it again.")
        return self._known[key]

    def _play(self, playtest: _Playtest, job: Job, worker: Worker) -> None:
        play_game = import_part(self._game, "playtest").play_game
        try:
            with closing(worker), suppress(Cancelled):
                job.run(lower_priority)  # a second time, so that it gives way to the other children too
                for number in range(len(playtest.outcomes), self._games):
                    playtest.outcomes[number] = job.run(play_game, playtest.setup, number)
                playtest.status = "done"
        except Exception:
            if threading.main_thread().is_alive():  # or else the companion is closing, and its child with it
                log.exception("A playtest could not go on.")
            playtest.status = "failed"
