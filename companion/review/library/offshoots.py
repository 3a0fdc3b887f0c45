"""New matches out of old ones: an imported record, a rematch, and playing on from a moment."""

from contextlib import suppress

import msgspec
from msgspec import Struct

from companion.errors import NotFound, Refused, StorageError
from companion.record import Record, exported, imported
from companion.review.library import wording
from companion.review.library.lenses import lens_for
from companion.store.documents import Documents
from companion.store.matches import Matches
from companion.store.pictures import Pictures
from companion.table import Table

KIND, FORMAT = "played-on", 1
_MOST_TITLE_STEM = 160


class _PlayedOn(Struct, frozen=True):
    format: int
    inherited: int
    """How many of its revisions were played in the match that it came from."""


def shelve(matches: Matches, record: Record) -> tuple[str, bool]:
    """Adds a record to the library, unless it is there already. Gives its id, and whether it is new."""
    match, entries = imported(record)
    whole = exported(match, entries)
    for listing in matches.listings():
        if (listing.started, listing.revision, listing.deleted) == (record.started, match.revision, False):
            twin = matches.record(listing.id)
            if (twin.game, twin.setup, twin.commands) == (whole.game, whole.setup, whole.commands):
                return listing.id, False
    return matches.add(record, match, entries), True


def rematch(matches: Matches, match_id: str) -> Record:
    match, _ = matches.open(match_id)
    return lens_for(match.game).rematch(match)


def play_on(table: Table, pictures: Pictures, match_id: str, depth: int) -> str:
    """Puts a copy of the match's first `depth` commands on the table, with their pictures, and gives its id."""
    matches = table.store.matches
    match, _ = matches.open(match_id)
    moments = match.moments()
    if not 0 <= depth < len(moments):
        raise NotFound("The match has no such moment.")
    state = moments[depth].state
    if match.game.outline(state).winner:
        raise Refused("The match is over by then. Step back, and play on from there.")
    chapter, _, _ = lens_for(match.game).place(state)
    title = f"{wording.title(matches.listing(match_id))[:_MOST_TITLE_STEM]}, again from {chapter.lower()}"
    shared = moments[: depth + 1]
    offshoot = table.start(exported(match, [moment.entry for moment in shared if moment.entry], title=title)).id
    with suppress(StorageError):  # the match has begun, and a full disk is no reason to say otherwise
        table.store.documents.put(KIND, offshoot, _PlayedOn(FORMAT, depth))
    # All are read first, since making room for the copies may drop the originals. The copy has no undos in it, so its
    # revisions are its depths.
    for revision, jpeg in enumerate([pictures.get(match_id, moment.revision) for moment in shared]):
        if jpeg:
            pictures.put(offshoot, revision, jpeg)
    return offshoot


def inherited(documents: Documents, match_id: str) -> int:
    """How many of a match's revisions were played in another: none, unless it was played on from one."""
    with suppress(msgspec.ValidationError):
        return msgspec.convert(documents.get(KIND, match_id), _PlayedOn).inherited
    return 0
