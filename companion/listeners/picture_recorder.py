"""Keeps one of the camera's pictures for each position of the match.

The newest is often the wrong one: a move may be stored only once the next mini has moved too, and the slain are lifted
after the die that slew them. So each position gets whichever recent view is most like it, and a better one replaces it.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice

from companion.engine.errors import StorageError
from companion.engine.match import Match, Moment
from companion.engine.registry import has_part, import_part
from companion.engine.signals import Blind, View
from companion.engine.squares import Rows
from companion.report.reporter import reporter_for
from companion.store.documents import Documents
from companion.store.pictures import Pictures
from companion.table import LiveMatch

RECENT_VIEWS = 8
RECENT_MOMENTS = 32


@dataclass(frozen=True)
class _Picture:
    rows: Rows
    jpeg: bytes

    def differences(self, rows: Rows) -> int:
        return sum(seen != meant for seen, meant in zip("".join(self.rows), "".join(rows), strict=False))


class PictureRecorder:
    """Stores the match's pictures. Call it from one thread, and not the table's, since it writes to the disk."""

    def __init__(self, pictures: Pictures, documents: Documents | None = None) -> None:
        """With `documents`, minis' portraits are cut from the pictures too."""
        self._pictures, self._documents = pictures, documents
        self._recent: deque[_Picture] = deque(maxlen=RECENT_VIEWS)
        self._has_new_view = False
        self._followed: tuple[str, int] | None = None
        self._first_revision = 0
        """The revision at which the match came to the table: the camera saw nothing of what went before."""
        self._differences: dict[int, int] = {}
        """By revision, how many squares of its picture are not as the record has them."""

    def on_view(self, signal: View | Blind, picture: Callable[[], bytes | None]) -> None:
        """Remembers a view. `picture` is asked for a JPEG if the board is in sight."""
        if isinstance(signal, Blind):
            self._recent.clear()
        elif signal.rows and not signal.hand and (jpeg := picture()):
            self._recent.appendleft(_Picture(signal.rows, jpeg))
            self._has_new_view = True

    def on_throw(self, live: LiveMatch, seconds: float, jpeg: bytes) -> None:
        """Stores a throw's picture under its time in the match, which its rolls keep as `read_at`."""
        self._pictures.put_throw(live.id, round(max(0, seconds - live.zero), 3), jpeg)

    def follow(self, live: LiveMatch | None) -> None:
        """Stores whichever pictures the match now needs. With nothing new, it returns at once."""
        if not live:
            return
        match, has_new_view = live.match, self._has_new_view
        if not self._followed or self._followed[0] != live.id:
            self._first_revision, self._differences = match.revision, {}
        elif self._followed[1] == match.revision and not has_new_view:
            return
        self._followed, self._has_new_view = (live.id, match.revision), False
        if not self._recent:
            return
        if match.game.board_rows(match.state):
            for moment, rows, in_passing in _recent_positions(match):
                self._save_best(live.id, moment.revision, rows, in_passing or moment.revision <= self._first_revision)
            agrees = self._recent[0].rows == match.game.board_rows(match.state)
            if self._documents and agrees and has_part(match.game.name, "warbands"):
                with suppress(StorageError):
                    cut_portraits = import_part(match.game.name, "warbands").cut_portraits
                    cut_portraits(self._documents, live.id, match.state, self._recent[0].jpeg)
        elif has_new_view:
            self._pictures.put(live.id, match.now.revision, self._recent[0].jpeg)

    def _save_best(self, match_id: str, revision: int, rows: Rows, only_if_exact: bool) -> None:
        best = min(self._recent, key=lambda picture: picture.differences(rows))
        differences = best.differences(rows)
        if differences < self._differences.get(revision, 1 if only_if_exact else len("".join(rows)) + 1):
            self._differences[revision] = differences
            self._pictures.put(match_id, revision, best.jpeg)


def pictures_by_moment(match: Match, revisions: Sequence[int]) -> list[int | None]:
    """For each moment that stands, the revision whose picture shows it: one holds until the position changes."""
    kept, shown = set(revisions), []
    for _, moments in _positions(match, match.moments()):
        picture = None
        for moment in moments:
            picture = moment.revision if moment.revision in kept else picture
            shown.append(picture)
    return shown


def _positions(match: Match, moments: Sequence[Moment]) -> list[tuple[Rows, list[Moment]]]:
    rows = match.game.board_rows
    return [(position, list(run)) for position, run in groupby(moments, lambda moment: rows(moment.state))]


def _recent_positions(match: Match) -> Iterator[tuple[Moment, Rows, bool]]:
    """Each recent position, with the moment at which it arose, and whether a mini only passed through it."""
    positions = _positions(match, list(islice(match.now.backwards(), RECENT_MOMENTS))[::-1])
    followers = [moments[0].entry for _, moments in positions[1:]]
    for number, ((rows, moments), follower) in enumerate(zip(positions, [*followers, None], strict=True)):
        if number or not moments[0].earlier:  # the oldest may have arisen before these moments
            hurried = len(moments) == 1 and follower and follower.joined
            in_passing = bool(hurried) and not reporter_for(match.game).ends_passage(moments[0].state, follower)
            yield moments[0], rows, in_passing
