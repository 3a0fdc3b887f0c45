"""Merging a backup's database into the table's. Planning only reads the table's; carrying a plan out is quick."""

import secrets
from collections.abc import Iterator
from typing import Any, Literal

from msgspec import Struct, structs

from companion.engine.errors import Stale
from companion.engine.revisions import digest
from companion.store import Store
from companion.store.documents import LINEAGE
from companion.store.matches import AMENDABLE, Listing
from companion.store.recovery.rescue import mend
from companion.store.staging import MATCH_TABLES, STAGED, Write, copy_rows, publish, write_in_pages

VERIFIED = "verified"
MAX_DOCUMENT_BYTES = 2**20
MAX_NOTE_LETTERS = 2000
_NEVER_RESTORED = {(VERIFIED, "matches"), ("table", "match")}

Relation = Literal["new", "known", "continued"]
"""Of a backup's match: the table lacks it, has all of it, or has only its beginning."""


class Placement(Struct):
    """Where one of a backup's matches belongs on the table."""

    source_id: str
    relation: Relation
    listing: Listing
    """As it is to be on the table."""
    was: Listing | None = None
    """As it was there when this was planned."""
    lineages: dict[str, list[str]] = {}
    """Of those fields of the listing that are taken from the backup."""


class MergePlan(Struct):
    placements: list[Placement] = []
    current: str | None = None
    """The match to put on the table."""
    documents: list[tuple[str, str, str]] = []
    """The kind and key of each document to take, and its key on the table."""
    documents_kept: int = 0
    warnings: list[str] = []


def plan_merge(store: Store, backup: Store) -> MergePlan:
    """Damaged matches are cut back in `backup`, which must be a copy."""
    plan = MergePlan()
    for listing in reversed(backup.matches.listings()):
        match_id, relation = _place(store, backup, listing.id)
        if relation != "known":
            if loss := mend(backup, listing):
                plan.warnings.append(str(loss))
                if loss.sound is None:
                    continue
                match_id, relation = _place(store, backup, listing.id)
            listing = backup.matches.listing(listing.id)
        placed = structs.replace(listing, id=match_id)
        if relation != "new":
            was = store.matches.listing(match_id)
            plan.placements.append(Placement(listing.id, relation, was if relation == "known" else placed, was))
        elif match_id == listing.id:
            plan.placements.append(Placement(listing.id, relation, placed))
        else:
            title = f"{listing.title[:180]} (from a backup)".strip()
            plan.placements.append(Placement(listing.id, relation, structs.replace(placed, title=title)))
    for placement in plan.placements:
        if placement.was:
            _merge_amendments(store, backup, placement, placement.was, plan.warnings)
    plan.current = _choose_current(store, backup, plan.placements)
    _plan_documents(store, backup, plan)
    return plan


def merge_matches(store: Store, backup: Store, plan: MergePlan) -> None:
    """All of the plan's matches arrive, or none does. Call it within `staging`."""
    changed = [each for each in plan.placements if each.listing != each.was or each.lineages]
    tails = {each.source_id: f"tail{secrets.token_hex(5)}" for each in changed if each.relation == "continued"}
    write_in_pages(store, (write for each in changed for write in _stage(store, backup, each, tails)))
    with store.database.transaction() as sql:
        for each in changed:
            match_id = each.listing.id
            if each.was and store.matches.listing(match_id) != each.was:
                raise Stale("A match changed while the backup was being read. Nothing is restored yet: try again.")
            if tail := tails.get(each.source_id):
                for table in ("setups", "holds", "marks"):
                    sql.execute(f"DELETE FROM {table} WHERE match_id = ?", (match_id,))
                for table in MATCH_TABLES:
                    sql.execute(f"UPDATE {table} SET match_id = ? WHERE match_id = ?", (match_id, tail))
            for field, names in each.lineages.items():
                store.documents.replace(LINEAGE + field, match_id, names)
        publish(store, [each.listing for each in changed])
        if plan.current:
            store.referees.resume(plan.current)


def merge_documents(store: Store, backup: Store, plan: MergePlan) -> None:
    def writes() -> Iterator[Write]:
        for kind, key, new_key in plan.documents:
            query = "SELECT kind, ?, body FROM documents WHERE kind IN (?, ?) AND key = ?"
            for row in backup.database.rows(query, new_key, kind, LINEAGE + kind, key):
                yield "REPLACE INTO documents VALUES (?, ?, ?)", row

    write_in_pages(store, writes())


def _place(store: Store, backup: Store, source_id: str) -> tuple[str, Relation]:
    """A match that went another way in the backup gets another id: the same one each time, so that it is added once."""
    match_id = source_id
    while store.matches.has(match_id):
        if relation := _compare(store, match_id, backup, source_id):
            return match_id, relation
        match_id = digest(match_id)[:10]
    return match_id, "new"


def _compare(store: Store, match_id: str, backup: Store, source_id: str) -> Relation | None:
    """None if the two went different ways. It compares stored text, which is far quicker than opening them."""
    ours = store.matches.entry_rows(match_id)
    if store.matches.setup_text(match_id) != backup.matches.setup_text(source_id):
        return None
    for theirs in backup.matches.entry_rows(source_id):
        if (row := next(ours, None)) != theirs:
            return None if row else "continued"
    return "known"


def _merge_amendments(store: Store, backup: Store, placement: Placement, was: Listing, warnings: list[str]) -> None:
    """The later title, note and deletion win. Where neither came from the other, the note keeps the words of both."""
    source = backup.matches.listing(placement.source_id)
    merged, extra = {field: getattr(was, field) for field in AMENDABLE}, []
    for field in AMENDABLE:
        ours, theirs = getattr(was, field), getattr(source, field)
        if ours == theirs or type(ours) is not type(theirs):
            continue
        our_names = store.documents.lineage(field, was.id, ours)
        their_names = backup.documents.lineage(field, source.id, theirs)
        if their_names[-1] in our_names:
            continue
        # The first release kept no lineage: there, words beat none, and the copy that was played on is the later.
        is_later_by_guess = len(our_names) == 1 and theirs and (not ours or placement.relation == "continued")
        if our_names[-1] in their_names or (is_later_by_guess and field != "deleted"):
            merged[field], placement.lineages[field] = theirs, their_names
        elif field != "deleted" and theirs not in ours:
            extra.append(f"Its {field} in a backup: {theirs}")
    for words in extra:
        if words not in merged["note"]:
            note = f"{merged['note']}\n\n{words}".strip()
            if len(note) <= MAX_NOTE_LETTERS:
                merged["note"] = note
            else:
                warnings.append(f"The note of match {was.id} has no room for this. {words[:MAX_NOTE_LETTERS]}")
    placement.listing = structs.replace(placement.listing, **merged)


def _choose_current(store: Store, backup: Store, placements: list[Placement]) -> str | None:
    """The backup's live match goes on the table, unless that would put aside play that the backup knows nothing of."""
    their_id, our_id = backup.referees.current(), store.referees.current()
    theirs = next((each for each in placements if each.source_id == their_id), None)
    if not theirs or theirs.listing.deleted:
        return None
    if not our_id:
        return theirs.listing.id
    ours = store.matches.listing(our_id)
    is_in_backup = any(
        each.listing.id == our_id and backup.matches.listing(each.source_id).revision >= ours.revision
        for each in placements
    )
    return theirs.listing.id if theirs.relation != "known" and (ours.winner or is_in_backup) else None


def _plan_documents(store: Store, backup: Store, plan: MergePlan) -> None:
    placements = {each.source_id: each for each in plan.placements}
    for kind, key, size in backup.database.rows("SELECT kind, key, length(CAST(body AS BLOB)) FROM documents"):
        owner = placements.get(key)
        is_listings_lineage = owner and owner.relation == "new" and kind.removeprefix(LINEAGE) in AMENDABLE
        if kind == STAGED or (kind, key) in _NEVER_RESTORED or (kind.startswith(LINEAGE) and not is_listings_lineage):
            continue
        new_key = owner.listing.id if owner else key
        theirs = backup.documents.get(kind, key) if size <= MAX_DOCUMENT_BYTES else None
        ours = store.documents.get(kind, new_key)
        if theirs is None:
            if not owner:
                plan.warnings.append(f"The {kind} “{key[:60]}” is damaged or too large, and is left out.")
        elif ours is None or (ours != theirs and kind != "table" and _is_later(store, backup, kind, key, ours, theirs)):
            plan.documents.append((kind, key, new_key))
        elif ours != theirs and kind != "table" and not owner:
            plan.documents_kept += 1


def _is_later(store: Store, backup: Store, kind: str, key: str, ours: Any, theirs: Any) -> bool:
    return store.documents.lineage(kind, key, ours)[-1] in backup.documents.lineage(kind, key, theirs)


def _stage(store: Store, backup: Store, placement: Placement, tails: dict[str, str]) -> Iterator[Write]:
    match_id = placement.listing.id
    if placement.relation == "new":
        yield from copy_rows(backup, placement.source_id, match_id)
    elif placement.relation == "continued":
        skip = {
            table: store.database.rows(f"SELECT count(*) FROM {table} WHERE match_id = ?", match_id)[0][0]
            for table in ("entries", "signals")
        }
        yield from copy_rows(backup, placement.source_id, tails[placement.source_id], skip)
