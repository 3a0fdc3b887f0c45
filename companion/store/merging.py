"""Adding another store's matches to the table's, each one once. A record and a backup both come this way.

Placing only reads the table's store, so a job does it. Carrying the placements out is then quick.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import Struct, structs

from companion.engine.errors import Stale
from companion.engine.revisions import new_id
from companion.store import Store
from companion.store.matches import OLD_ID_DIGITS, ORIGIN, Listing, Origin, Unreadable
from companion.store.staging import MATCH_TABLES, STAGED, Write, copy_rows, publish, staged

MAX_LETTERS = 2000
"""Of a note or a caption."""
WORDS = {"captions": "a caption", "drafts": "set-up words"}
"""The kinds of a match's documents that hold the players' own words."""


class Placement(Struct):
    """Where one of the other store's matches belongs on the table."""

    source_id: str
    listing: Listing
    """As it is to be."""
    was: Listing | None = None
    """As it stood when this was planned. None for a match that is new here."""
    origin: Origin | None = None
    tail: str | None = None
    """For a match that catches up, the id under which the rest of it is staged."""
    both: list[str] = []
    """What differed, and is kept in both versions."""


def place_matches(store: Store, source: Store, may_join: Callable[[Listing], bool] = bool) -> list[Placement]:
    """Places each match, oldest first. `may_join` says which of the table's it could be joined to."""
    listings = source.matches.listings()[::-1]
    born = {listing.id: source.matches.origin(listing.id).match for listing in listings}
    by_id, by_date, named = defaultdict(list), defaultdict(list), set(born.values())
    for listing in reversed(store.matches.listings()):
        by_id[match_id := store.matches.origin(listing.id).match].append(listing)
        if len(match_id) == OLD_ID_DIGITS and match_id not in named:
            by_date[listing.started].append(listing)
    placed: dict[str, Placement] = {}
    claimed = set()
    for listing in sorted(listings, key=lambda each: -each.revision):
        versions = by_id[born[listing.id]]
        alike = versions or (by_date[listing.started] if len(born[listing.id]) == OLD_ID_DIGITS else [])
        free = [each for each in alike if each.id not in claimed and may_join(each)]
        placement = place_match(store, source, listing, free)
        if versions and not placement.was:
            placement.both.append("the match itself")
        placed[listing.id] = placement
        claimed.add(placement.listing.id)
    # A match that came without its id is known here by another, and its copies must name their family by that.
    families = {born[each.source_id]: store.matches.origin(each.was.id).family for each in placed.values() if each.was}
    for each in placed.values():
        ours, theirs = store.matches.origin(each.listing.id), source.matches.origin(each.source_id)
        if not each.was or theirs.inherited > ours.inherited:
            family = families.get(theirs.family, theirs.family)
            each.origin = Origin(ours.match if each.was else theirs.match, family, theirs.inherited)
    return [placed[listing.id] for listing in listings]


def place_match(store: Store, source: Store, theirs: Listing, candidates: list[Listing]) -> Placement:
    """Joins a match to the candidate that has most of its play and none other. Failing that, it is a new one."""

    def nearness(ours: Listing) -> tuple[int, bool, int]:
        return -min(ours.revision, theirs.revision), ours.id != theirs.id, ours.revision

    for ours in sorted(candidates, key=nearness):
        if _agree(store, ours, source, theirs) and (joined := _join(store, ours, source, theirs)):
            return joined
    match_id = new_id() if store.matches.has(theirs.id) else theirs.id
    return Placement(theirs.id, structs.replace(theirs, id=match_id), origin=source.matches.origin(theirs.id))


def stage_matches(store: Store, source: Store, placements: list[Placement]) -> Iterator[Write]:
    for each in placements:
        if not each.was:
            yield from copy_rows(source, each.source_id, each.listing.id)
        elif each.tail:
            skip = {table: _count(store, table, each.was.id) for table in ("setups", "entries", "signals")}
            yield from copy_rows(source, each.source_id, each.tail, skip)


def merge_matches(store: Store, writes: Iterable[Write], placements: list[Placement]) -> None:
    """Stores what `stage_matches` gave. All of the matches arrive, or none does."""
    changed = [each for each in placements if each.listing != each.was or each.tail or each.origin]
    with staged(store, writes) as sql:
        for each in changed:
            match_id = each.listing.id
            if each.was and store.matches.listing(match_id) != each.was:
                raise Stale("A match changed while the file was being read. Nothing is added yet: try again.")
            for table in MATCH_TABLES if each.tail else ():
                if table in ("holds", "marks"):  # what was held in mind is of an earlier moment
                    sql.execute(f"DELETE FROM {table} WHERE match_id = ?", (match_id,))
                sql.execute(f"UPDATE {table} SET match_id = ? WHERE match_id = ?", (match_id, each.tail))
            store.documents.remove(STAGED, each.tail or match_id)
            if each.origin not in (None, Origin(match_id, match_id)):
                store.documents.put(ORIGIN, match_id, each.origin)
        publish(store, [each.listing for each in changed])


def unite(ours: Any, theirs: Any, has_words: bool) -> Any:
    """Our document with whatever it lacks of theirs. Words that differ follow ours, as further paragraphs."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return {key: unite(ours.get(key), theirs.get(key), has_words) for key in ours | theirs}
    if has_words and ours and isinstance(ours, str) and isinstance(theirs, str):
        known = ours.split("\n\n")
        words = "\n\n".join([ours, *(each for each in theirs.split("\n\n") if each.strip() and each not in known)])
        if len(words) > MAX_LETTERS:
            raise OverflowError
        return words
    return theirs if ours in (None, "") and theirs is not None else ours


def _agree(store: Store, ours: Listing, source: Store, theirs: Listing) -> bool:
    """Whether one's play is the other's beginning. It compares stored text, which is far quicker than opening them."""
    is_alike = store.matches.setup_text(ours.id) == source.matches.setup_text(theirs.id)
    # An upgrade rewrites ids and maps within a set-up, but never the state that it opens with.
    if not (is_alike or _describe_opening(store, ours) == _describe_opening(source, theirs) is not None):
        return False
    rows = zip(store.matches.entry_rows(ours.id), source.matches.entry_rows(theirs.id), strict=False)
    return all(our_row == their_row for our_row, their_row in rows)


def _describe_opening(store: Store, listing: Listing) -> object:
    with suppress(Unreadable), store.matches.reading(listing.id):
        match = store.matches.opening(listing.id, listing.game)
        return match.game.describe(match.state)
    return None


def _join(store: Store, ours: Listing, source: Store, theirs: Listing) -> Placement | None:
    """None if the words of both would not fit in one match."""
    is_retitled = ours.title and theirs.title not in ("", ours.title)
    try:
        note = unite(ours.note, theirs.note, has_words=True)
        both = ["the note"] if ours.note and note != ours.note else []
        if is_retitled and (titled := unite(note, f"Also titled: {theirs.title}", has_words=True)) != note:
            note, both = titled, ["the title", *both]
        for kind, noun in WORDS.items():
            pair = store.documents.get(kind, ours.id), source.documents.get(kind, theirs.id)
            both += [noun] if unite(*pair, has_words=True) != unite(*pair, has_words=False) else []
    except OverflowError:
        return None
    # A match that came as a record has every command, but none of the views and presses behind them.
    progress = [(each.revision, _count(at, "signals", each.id) > 0) for at, each in ((store, ours), (source, theirs))]
    tail = new_id() if progress[0] < progress[1] else None
    kept = {"id": ours.id, "title": ours.title or theirs.title, "note": note, "deleted": ours.deleted}
    return Placement(theirs.id, structs.replace(theirs if tail else ours, **kept), ours, tail=tail, both=both)


def _count(store: Store, table: str, match_id: str) -> int:
    return int(store.database.rows(f"SELECT count(*) FROM {table} WHERE match_id = ?", match_id)[0][0])
