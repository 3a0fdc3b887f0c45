"""Adds what a backup has and the table lacks. Where both have a thing and they differ, both are kept."""

import filecmp
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256

from companion.engine.errors import CompanionError, Malformed, NotFound, Refused
from companion.engine.registry import import_parts
from companion.store import ALBUMS, Store
from companion.store.backup import kept_files
from companion.store.matches import ORIGIN
from companion.store.merging import WORDS, Placement, merge_matches, stage_matches, unite

MAX_DOCUMENT_BYTES = 2**20


def add_backup(store: Store, backup: Store, placements: list[Placement], warnings: list[str]) -> list[str]:
    """Gives the sentences that say what was done, and adds to `warnings`."""
    current = _choose_current(store, backup, placements)
    merge_matches(store, stage_matches(store, backup, placements), placements)
    by_source, notes = {each.source_id: each for each in placements}, list[str]()
    items = files = 0
    try:
        if current:
            store.referees.set_current(current)
        items = sum(_add_documents(store, backup, by_source, warnings)) + sum(
            _add_shelves(store, backup, notes, warnings)
        )
        files = sum(_add_files(store, backup, by_source))
    except (CompanionError, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        warnings.append(f"The matches are restored, but not all the rest. {cause} Try again.")
    for each in placements:
        if each.both:
            notes.append(f"Both versions are kept of {', '.join(dict.fromkeys(each.both))}, in “{each.listing.name}”.")
        if each.listing.deleted and not backup.matches.listing(each.source_id).deleted:
            notes.append(f"“{each.listing.name}” stays among the deleted matches.")
    new, caught_up = sum(not each.was for each in placements), sum(bool(each.tail) for each in placements)
    return [
        f"Restored: matches {new}, pictures and cases {files}, lists and other items {items}.",
        f"Matches already here: {len(placements) - new - caught_up}.",
        *([f"Matches that went further in the backup, and have caught up: {caught_up}."] if caught_up else []),
        *(["Its match in play is on the table."] if current else []),
        *notes,
    ]


def _choose_current(store: Store, backup: Store, placements: list[Placement]) -> str | None:
    """The backup's live match goes on the table, unless that would put aside play that the backup knows nothing of."""
    their_id, our_id = backup.referees.current(), store.referees.current()
    theirs = next((each for each in placements if each.source_id == their_id and not each.listing.deleted), None)
    if not (theirs and our_id):
        return theirs.listing.id if theirs else None
    ours = store.matches.listing(our_id)
    in_backup = (backup.matches.listing(each.source_id).revision for each in placements if each.listing.id == our_id)
    is_free = ours.winner or next(in_backup, -1) >= ours.revision
    return theirs.listing.id if is_free and (theirs.tail or not theirs.was) else None


def _add_documents(
    store: Store, backup: Store, placements: dict[str, Placement], warnings: list[str]
) -> Iterator[bool]:
    """A match's documents gain what they lack. The table's own, such as its calibration, stay if it has them."""
    games = import_parts("shelves")
    elsewhere = {ORIGIN, *(kind for game in games for kind in game.KINDS)}
    joins = {kind: join for game in games for kind, join in getattr(game, "JOINS", {}).items()}
    for kind, key, size in backup.database.rows("SELECT kind, key, length(CAST(body AS BLOB)) FROM documents"):
        if kind in elsewhere or (kind, key) == ("table", "match"):
            continue
        if (theirs := backup.documents.get(kind, key) if size <= MAX_DOCUMENT_BYTES else None) is None:
            warnings.append(f"The {kind} “{key[:60]}” is damaged or too large, and is left out.")
            continue
        owner = placements.get(key)
        with store.documents.transaction(), suppress(OverflowError):  # only if the words have grown just now
            ours = store.documents.get(kind, key := owner.listing.id if owner else key)
            if owner and ours and kind in joins:
                united = joins[kind](store.documents, ours, theirs, owner)
            else:
                united = unite(ours, theirs, kind in WORDS) if owner or ours is None else ours
            if united == ours:
                continue
            store.documents.put(kind, key, united)
        yield not owner or bool(owner.was)


def _add_shelves(store: Store, backup: Store, notes: list[str], warnings: list[str]) -> Iterator[bool]:
    for open_shelf in (each for part in import_parts("shelves") for each in part.SHELVES):
        ours, theirs = open_shelf(store.documents), open_shelf(backup.documents)
        for key in backup.documents.keys(theirs.kind):
            try:
                _, arrival = ours.receive(item := theirs.shared(key))
            except (Malformed, NotFound, Refused) as error:
                warnings.append(f"A {ours.noun} is left out. {error}")
                continue
            if arrival == "second version":
                notes.append(f"Both versions are kept of the {ours.noun} “{item.name}”.")
            yield arrival != "known"


def _add_files(store: Store, backup: Store, placements: dict[str, Placement]) -> Iterator[bool]:
    """A picture or a photo goes wherever its match has gone. One that differs from the table's goes beside it."""
    for name, path in kept_files(backup.folder).items():
        home, owner = store.folder / name, placements.get(path.parent.name)
        if (album := name.partition("/")[0]) in ALBUMS:
            if not owner or (path.stem.isdecimal() and int(path.stem) > owner.listing.revision):
                continue
            home = store.folder / album / owner.listing.id / path.name
        if home.exists() and not filecmp.cmp(home, path, shallow=False):
            home = home.with_stem(f"{home.stem}-{sha256(path.read_bytes()).hexdigest()[:8]}")
            if owner and not home.exists():
                owner.both.append("a picture")
        if not home.exists():
            home.parent.mkdir(parents=True, exist_ok=True)
            path.rename(home)
            yield True
