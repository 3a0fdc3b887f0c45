"""New matches out of old ones: an imported record, a rematch, playing on, and what can be read of a damaged match."""

import threading
from functools import partial

from msgspec import structs

from companion.engine.errors import NotFound, Refused
from companion.engine.record import PlayedOn, Record, exported, rematch
from companion.library.imports import Imported, RecordSource, add_record
from companion.report import wording
from companion.report.reporter import reporter_for
from companion.store import Store
from companion.store.pictures import Pictures
from companion.store.recovery.rescue import read_sound_part
from companion.table import LiveMatch, Table

MAX_TITLE_STEM = 160
MAX_COPIED_PICTURE_BYTES = 32 * 2**20

_starting = threading.Lock()


def start_record(
    table: Table, source: RecordSource, replacing: str | None, source_id: str | None = None, beside: bool = False
) -> Imported:
    """As `Table.start`, for a record of any length."""
    with _starting:
        repeats = tuple(table.list_repeats(replacing, source_id, beside))
        added = add_record(table.store, source, repeats, partial(table.check_room, replacing, beside))
        if added.placement.tail:
            table.reload()
        table.resume(added.listing.id, replacing, source_id, beside)
        return added


def start_rematch(table: Table, match_id: str, replacing: str | None = None, beside: bool = False) -> LiveMatch:
    """Asked for again before anything is played, it gives the same new match."""
    return table.start(table.store.run_on_match(_make_rematch, match_id), replacing, match_id, beside)


def play_on(
    table: Table, pictures: Pictures, match_id: str, depth: int, replacing: str | None = None, beside: bool = False
) -> str:
    """Starts a copy of the match's first `depth` commands, with their pictures, and gives its id.

    Asked for again before anything is played, it gives the same copy.
    """
    store = table.store
    source = RecordSource(_copy_beginning, (match_id, depth), store.matches.estimate_memory(match_id))
    revisions = store.run_on_match(_list_revisions, match_id)[: depth + 1] if pictures.revisions(match_id) else []
    copy_id = start_record(table, source, replacing, match_id, beside).listing.id
    _copy_pictures(pictures, match_id, revisions, copy_id)
    return copy_id


def recover(store: Store, match_id: str) -> str:
    """Adds a copy of an unreadable match as far as it can be read, and gives its id. The match stays as it is."""
    source = RecordSource(_copy_sound_part, (match_id,), store.matches.estimate_memory(match_id))
    return add_record(store, source, "library").listing.id


def _make_rematch(store: Store, match_id: str) -> Record:
    return rematch(store.matches.load(match_id))


def _list_revisions(store: Store, match_id: str) -> list[int]:
    """The revision that reached each moment that stands."""
    return [moment.revision for moment in store.matches.load(match_id).moments()]


def _copy_beginning(store: Store, match_id: str, depth: int) -> Record:
    """A record of the first `depth` commands that stand."""
    match = store.matches.load(match_id)
    moments = match.moments()
    if not 0 <= depth < len(moments):
        raise NotFound("The match has no such moment.")
    state = moments[depth].state
    if match.game.outline(state).winner:
        raise Refused("The match is over by then. Step back, and play on from there.")
    chapter, _, _ = reporter_for(match.game).locate(state)
    title = f"{wording.title(store.matches.listing(match_id))[:MAX_TITLE_STEM]}, again from {chapter.lower()}"
    record = exported(match, [moment.entry for moment in moments[: depth + 1] if moment.entry], title=title)
    return structs.replace(record, played_on=PlayedOn(store.matches.origin(match_id).family, depth))


def _copy_sound_part(store: Store, match_id: str) -> Record:
    listing = store.matches.listing(match_id)
    if not (match := read_sound_part(store.matches, listing)):
        raise Refused("Not even its set-up can be read.")
    entries = [moment.entry for moment in match.moments() if moment.entry]
    title = f"{wording.title(listing)[:MAX_TITLE_STEM]} (recovered)"
    return exported(match, entries, title, listing.note)


def _copy_pictures(pictures: Pictures, match_id: str, revisions: list[int], copy_id: str) -> None:
    """The latest are read first, since making room for the copies may drop the originals."""
    pictured, jpegs, size = set(pictures.revisions(match_id)), {}, 0
    for depth, revision in reversed(list(enumerate(revisions))):
        if size < MAX_COPIED_PICTURE_BYTES and revision in pictured and (jpeg := pictures.get(match_id, revision)):
            jpegs[depth], size = jpeg, size + len(jpeg)
    for depth in sorted(jpegs):
        pictures.put(copy_id, depth, jpegs[depth])  # the copy has no undos, so its revisions are its depths
