"""Reviews in the background: one at a time, with progress, and kept until the match or the evaluator changes."""

import logging
import threading
import time
from concurrent.futures import CancelledError, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from typing import Any, Generic

import msgspec
from msgspec import Struct

from companion.analysis import analyse
from companion.analysis.model import Analysis, GameJudgement
from companion.engine.errors import CompanionError, StorageError
from companion.engine.registry import game_named
from companion.jobs.child import Worker
from companion.report.reporter import review_for
from companion.store import Store

KIND = "review"
FORMAT = 1
"""Goes up when the shape of an analysis changes."""
MAX_COMMANDS = 10_000
"""An analysis holds every moment of its match in the table's own process."""
RETRY_SECONDS = 30
"""How long a review that failed, or could not be stored, is held in memory before it is made again."""

log = logging.getLogger(__name__)


class Review(Struct, frozen=True):
    """How far a match's review has got. It ends with an analysis, or with trouble."""

    progress: float = 0.0
    analysis: Analysis[Any] | None = None
    trouble: str | None = None


class _Stored(Struct, Generic[GameJudgement], frozen=True):
    format: int
    evaluator: int
    analysis: Analysis[GameJudgement]


class Reviewer:
    def __init__(self, store: Store, worker: Worker) -> None:
        self._store = store
        self._worker = worker
        self._queue = ThreadPoolExecutor(1, "reviewer")
        self._closing = threading.Event()
        self._lock = threading.Lock()
        self._under_way: dict[str, float] = {}
        self._unkept: dict[tuple[str, int], tuple[float, Review]] = {}

    def review(self, match_id: str) -> Review:
        """The review of the match as it now stands, starting one if need be. It never waits for one."""
        with self._lock:
            if match_id in self._under_way:
                return Review(self._under_way[match_id])
            if analysis := self.cached(match_id):
                return Review(1.0, analysis)
            self._unkept = {key: held for key, held in self._unkept.items() if held[0] > time.monotonic()}
            revision = self._store.matches.listing(match_id).revision
            if revision > MAX_COMMANDS:
                return Review(trouble=f"A match of more than {MAX_COMMANDS:,} commands is too long to be evaluated.")
            if held := self._unkept.get((match_id, revision)):
                return held[1]
            if self._closing.is_set():
                return Review(trouble="The companion is stopping.")
            self._under_way[match_id] = 0.0
            self._queue.submit(self._make, match_id, revision)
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
        """Gives up on the review in hand, and on those that are waiting."""
        with self._lock:
            self._closing.set()
        self._queue.shutdown(cancel_futures=True)

    def _make(self, match_id: str, revision: int) -> None:
        review = self._attempt(match_id)
        stored = False
        if review.analysis:
            with suppress(StorageError):  # a full disk is no reason to withhold it
                self._store.documents.replace(
                    KIND, match_id, _Stored(FORMAT, _stored_form(review.analysis.game)[1], review.analysis)
                )
                stored = True
        with self._lock:
            del self._under_way[match_id]
            if not stored:
                self._unkept[match_id, revision] = (time.monotonic() + RETRY_SECONDS, review)

    def _attempt(self, match_id: str) -> Review:
        def report(share: float) -> None:
            if self._closing.is_set():
                raise CancelledError
            self._under_way[match_id] = share

        try:
            return Review(1.0, analyse(self._store.matches.load(match_id), report, self._worker.run))
        except CancelledError:
            return Review(trouble="The companion is stopping.")
        except BrokenProcessPool:
            return Review(trouble="The review's process was stopped twice, perhaps for lack of memory.")
        except CompanionError as error:
            return Review(trouble=str(error))
        except Exception:
            log.exception("The review of match %s failed", match_id)
            return Review(trouble="This match could not be reviewed. The companion's log says why.")


def _stored_form(game: str) -> tuple[Any, int]:
    """The schema of a game's stored review, and the version of the evaluator that it must be by."""
    schema: Any = _Stored
    evaluator = review_for(game_named(game)).evaluator
    return (schema[evaluator.judgement_type], evaluator.version) if evaluator else (schema, 0)
