"""Analyses matches in the background, and keeps each analysis until the match or the evaluator changes."""

import logging
import threading
import time
from contextlib import suppress
from typing import Any, Generic, NamedTuple

import msgspec
from msgspec import Struct

from companion.analysis import analyse, evaluator_for
from companion.analysis.model import Analysis, GameJudgement
from companion.engine.errors import CompanionError, StorageError
from companion.engine.registry import game_named
from companion.jobs import Job, Worker
from companion.store import Store

KIND = "review"
FORMAT = 1
"""Goes up when the shape of an analysis changes."""
MAX_COMMANDS = 10_000
"""The longest match that is analysed, since an analysis holds every moment in the table's own process."""
MAX_COMMANDS_UNDER_WAY = 2 * MAX_COMMANDS
MIN_COUNTED_COMMANDS = 250
"""A shorter match counts as this long, which bounds the number of threads."""
RETRY_SECONDS = 30
"""How long a review that failed, or could not be stored, is held in memory before it is made again."""

log = logging.getLogger(__name__)


class Review(Struct, frozen=True):
    """How far a match's analysis has got. It ends with the analysis, or with trouble."""

    progress: float = 0.0
    analysis: Analysis[Any] | None = None
    trouble: str | None = None


class _Stored(Struct, Generic[GameJudgement], frozen=True):
    format: int
    evaluator: int
    analysis: Analysis[GameJudgement]


class _UnderWay(NamedTuple):
    job: Job
    thread: threading.Thread
    commands: int


class Reviewer:
    """Analyses take turns in the worker, so a short one finishes while a long one goes on."""

    def __init__(self, store: Store, worker: Worker) -> None:
        self._store = store
        self._worker = worker
        self._closed = False
        self._lock = threading.Lock()
        self._under_way: dict[str, _UnderWay] = {}
        self._unkept: dict[tuple[str, int], tuple[float, Review]] = {}

    def review(self, match_id: str) -> Review:
        """How far the analysis of the match as it now stands has got. It starts one if need be, and never waits."""
        with self._lock:
            if match_id in self._under_way:
                return Review(self._under_way[match_id].job.progress)
            if analysis := self.cached(match_id):
                return Review(1.0, analysis)
            self._unkept = {key: held for key, held in self._unkept.items() if held[0] > time.monotonic()}
            revision = self._store.matches.listing(match_id).revision
            if revision > MAX_COMMANDS:
                return Review(trouble=f"A match of more than {MAX_COMMANDS:,} commands is too long to be evaluated.")
            if held := self._unkept.get((match_id, revision)):
                return held[1]
            if self._closed:
                return Review(trouble="The companion is stopping.")
            commands = max(revision, MIN_COUNTED_COMMANDS)
            # If there is no room, it starts at a later call, since whoever wants it keeps asking.
            if commands + sum(each.commands for each in self._under_way.values()) <= MAX_COMMANDS_UNDER_WAY:
                job = Job(self._worker)
                thread = threading.Thread(target=self._make, args=(job, match_id, revision), name="review", daemon=True)
                self._under_way[match_id] = _UnderWay(job, thread, commands)
                thread.start()
            return Review()

    def cached(self, match_id: str) -> Analysis[Any] | None:
        """The stored analysis, if it is of the match as it now stands and by this evaluator."""
        listing = self._store.matches.listing(match_id)
        schema, version = _stored_form(listing.game)
        try:
            kept: _Stored[Any] = msgspec.convert(self._store.documents.get(KIND, match_id), schema)
        except msgspec.ValidationError:
            return None  # none, or another release's: it can always be made again
        current = (kept.format, kept.evaluator, kept.analysis.revision) == (FORMAT, version, listing.revision)
        return kept.analysis if current else None

    def close(self) -> None:
        """Cancels the analyses that are under way."""
        with self._lock:
            self._closed, under_way = True, list(self._under_way.values())
        for each in under_way:
            each.job.cancel()
        for each in under_way:
            each.thread.join()

    def _make(self, job: Job, match_id: str, revision: int) -> None:
        review = self._attempt(job, match_id)
        stored = review.analysis and self._keep(match_id, review.analysis)
        with self._lock:
            del self._under_way[match_id]
            if not stored:
                self._unkept[match_id, revision] = (time.monotonic() + RETRY_SECONDS, review)

    def _attempt(self, job: Job, match_id: str) -> Review:
        def report(share: float) -> None:
            job.progress = share
            if not self._store.matches.has(match_id):  # it has been erased
                job.cancel()

        try:
            return Review(1.0, analyse(self._store.matches.load(match_id), report, job.run))
        except CompanionError as error:
            return Review(trouble=str(error))
        except Exception:
            log.exception("The review of match %s failed", match_id)
            return Review(trouble="This match could not be reviewed. The companion's log says why.")

    def _keep(self, match_id: str, analysis: Analysis[Any]) -> bool:
        """Stores an analysis, and says whether the disk took it. That of an erased match is dropped, names and all."""
        with suppress(StorageError):
            self._store.documents.attach(KIND, match_id, _Stored(FORMAT, _stored_form(analysis.game)[1], analysis))
            return True
        return False


def _stored_form(game: str) -> tuple[Any, int]:
    """The schema of a game's stored review, and the version of the evaluator that it must be by."""
    schema: Any = _Stored
    evaluator = evaluator_for(game_named(game))
    return (schema[evaluator.judgement_type], evaluator.version) if evaluator else (schema, 0)
