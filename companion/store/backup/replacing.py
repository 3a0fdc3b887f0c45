"""Makes the table exactly what a backup holds, having first set what was there aside as a backup of its own."""

import filecmp
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from companion.engine.errors import Stale
from companion.engine.revisions import digest, new_id
from companion.jobs.scratch import open_synced
from companion.store import DATABASE, KEPT_FOLDERS, Store
from companion.store.backup import CACHES, PRIVATE, back_up, kept_files
from companion.store.referees import REPLACEMENT
from companion.store.staging import MATCH_TABLES, copy_rows

SET_ASIDE = "set-aside"


def list_set_aside(store: Store) -> list[Path]:
    """Newest first. Each stays until the players bring it back or delete it."""
    return sorted((store.folder / SET_ASIDE).glob("[0-9][0-9][0-9][0-9]-*.zip"), reverse=True)


def replace_table(store: Store, backup: Store) -> list[str]:
    """Gives the sentences that say what was done. The join code stays, so no phone is turned away."""
    if _is_same(store, backup):
        return ["The table already holds exactly what the backup does."]
    seen, aside = _outline(store), _set_aside(store, backup.folder / "aside")
    store.database.rows("ATTACH ? AS backup", str(backup.folder / DATABASE))
    try:
        with store.database.transaction() as sql:
            if _outline(store) != seen:
                raise Stale("The table changed while it was being set aside. Nothing is replaced yet: try again.")
            for table in ("matches", *MATCH_TABLES, "documents"):
                sql.execute(f"DELETE FROM main.{table}" + (f" WHERE NOT ({PRIVATE})" if table == "documents" else ""))
                sql.execute(f"INSERT INTO main.{table} SELECT * FROM backup.{table}")
            store.documents.put(*REPLACEMENT, new_id())
    except BaseException:
        aside.unlink()
        raise
    finally:
        store.database.rows("DETACH backup")
    store.matches.unreadable.clear()
    for name in KEPT_FOLDERS:
        for source, target in ((store.folder, backup.folder / f"old-{name}"), (backup.folder, store.folder / name)):
            with suppress(FileNotFoundError):
                (source / name).rename(target)
    return [
        f"The table now holds exactly what the backup does. Matches: {len(store.matches.listings())}.",
        f"What was there before is in the data folder as {SET_ASIDE}/{aside.name}.",
    ]


def _set_aside(store: Store, draft: Path) -> Path:
    with back_up(store.folder) as (_, chunks), open_synced(draft) as file:
        file.writelines(chunks)
    number = 1 + next((int(path.name[:4]) for path in list_set_aside(store)), 0)
    (store.folder / SET_ASIDE).mkdir(exist_ok=True)
    return draft.rename(store.folder / SET_ASIDE / f"{number:04}-{new_id()}.zip")


def _outline(store: Store) -> list[object]:
    """Changes with any play or edit, and is quick to work out."""
    keys = store.database.rows(f"SELECT kind, key FROM documents WHERE NOT ({PRIVATE} OR {CACHES}) ORDER BY kind, key")
    return [store.matches.listings(), *((key, digest(store.documents.get(*key))) for key in keys)]


def _is_same(store: Store, backup: Store) -> bool:
    if _outline(store) != _outline(backup):
        return False
    for match_id in (listing.id for listing in store.matches.listings()):
        ours, theirs = (copy_rows(each, match_id, match_id) for each in (store, backup))
        if any(our_row != their_row for our_row, their_row in zip_longest(ours, theirs)):
            return False
    files, others = kept_files(store.folder), kept_files(backup.folder)
    return files.keys() == others.keys() and all(
        filecmp.cmp(files[name], others[name], shallow=False) for name in files
    )
