"""New matches out of old ones: a rematch, playing on from a moment, and what can be read of an unreadable one."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from companion.engine.errors import NotFound, Refused, StorageError
from companion.engine.record import Record, exported, written
from companion.report import wording
from companion.report.reporter import review_for
from companion.store import Store
from companion.store.documents import Documents
from companion.store.imports import add_record_file
from companion.store.matches import Matches
from companion.store.pictures import Pictures
from companion.store.recovery.rescue import read_sound_part
from companion.table import LiveMatch, Table

KIND, FORMAT = "played-on", 1
MAX_TITLE_STEM = 160
MAX_COPIED_PICTURE_BYTES = 32 * 2**20


class _PlayedOn(Struct, frozen=True):
    format: int
    inherited: int
    """How many of its revisions were played in the match that it came from."""


def rematch(matches: Matches, match_id: str) -> Record:
    match = matches.load(match_id)
    return review_for(match.game).rematch(match)


def start_rematch(table: Table, match_id: str, replacing: str | None = None) -> LiveMatch:
    """Asked for again before anything is played, it gives the same new match."""
    return table.start(table.store.run_on_match(_make_rematch, match_id), replacing, match_id)


def play_on(table: Table, pictures: Pictures, match_id: str, depth: int, replacing: str | None = None) -> str:
    """Puts a copy of the match's first `depth` commands on the table, with their pictures, and gives its id.

    Asked for again before anything is played, it gives the same copy.
    """
    store = table.store
    if store.matches.is_long(match_id):
        table.check_replacing(replacing)
        with store.scratch() as scratch:
            revisions = store.run_on_match(_write_beginning, match_id, depth, scratch / "record.json")
            copy_id = table.resume(add_record_file(store, scratch / "record.json", "table").id, replacing).id
    else:
        record, revisions = _copy_beginning(store, match_id, depth)
        copy_id = table.start(record, replacing, match_id).id
    with suppress(StorageError):  # the match has begun, and a full disk is no reason to say otherwise
        store.documents.put(KIND, copy_id, _PlayedOn(FORMAT, depth))
    _copy_pictures(pictures, match_id, revisions, copy_id)
    return copy_id


def recover(store: Store, match_id: str) -> str:
    """Adds a copy of an unreadable match as far as it can be read, and gives its id. The match stays as it is."""
    with store.scratch() as scratch:
        store.run_on_match(_write_sound_part, match_id, scratch / "record.json")
        return add_record_file(store, scratch / "record.json", "library").id


def inherited(documents: Documents, match_id: str) -> int:
    """How many of a match's revisions were played in another: none, unless it was played on from one."""
    with suppress(msgspec.ValidationError):
        return msgspec.convert(documents.get(KIND, match_id), _PlayedOn).inherited
    return 0


def _make_rematch(store: Store, match_id: str) -> Record:
    return rematch(store.matches, match_id)


def _copy_beginning(store: Store, match_id: str, depth: int) -> tuple[Record, list[int]]:
    """A record of the first `depth` commands that stand, and the revision that reached each of its moments."""
    match = store.matches.load(match_id)
    moments = match.moments()
    if not 0 <= depth < len(moments):
        raise NotFound("The match has no such moment.")
    state = moments[depth].state
    if match.game.outline(state).winner:
        raise Refused("The match is over by then. Step back, and play on from there.")
    chapter, _, _ = review_for(match.game).locate(state)
    title = f"{wording.title(store.matches.listing(match_id))[:MAX_TITLE_STEM]}, again from {chapter.lower()}"
    shared = moments[: depth + 1]
    record = exported(match, [moment.entry for moment in shared if moment.entry], title=title)
    return record, [moment.revision for moment in shared]


def _write_beginning(store: Store, match_id: str, depth: int, path: Path) -> list[int]:
    record, revisions = _copy_beginning(store, match_id, depth)
    path.write_bytes(written(record))
    return revisions


def _write_sound_part(store: Store, match_id: str, path: Path) -> None:
    listing = store.matches.listing(match_id)
    if not (match := read_sound_part(store.matches, listing)):
        raise Refused("Not even its set-up can be read.")
    entries = [moment.entry for moment in match.moments() if moment.entry]
    title = f"{wording.title(listing)[:MAX_TITLE_STEM]} (recovered)"
    path.write_bytes(written(exported(match, entries, title, listing.note)))


def _copy_pictures(pictures: Pictures, match_id: str, revisions: list[int], copy_id: str) -> None:
    """The latest are read first, since making room for the copies may drop the originals."""
    pictured, jpegs, size = set(pictures.revisions(match_id)), {}, 0
    for depth, revision in reversed(list(enumerate(revisions))):
        if size < MAX_COPIED_PICTURE_BYTES and revision in pictured and (jpeg := pictures.get(match_id, revision)):
            jpegs[depth], size = jpeg, size + len(jpeg)
    for depth in sorted(jpegs):
        pictures.put(copy_id, depth, jpegs[depth])  # the copy has no undos, so its revisions are its depths
