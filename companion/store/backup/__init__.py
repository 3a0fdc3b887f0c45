"""Everything that the table keeps, but for its secrets, as one zip file. Making one never holds up a match."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from msgspec import Struct

from companion import jobs
from companion.engine.zipping import zip_chunks
from companion.jobs.child import spare_bytes
from companion.jobs.scratch import scratch_folder
from companion.store import DATABASE, KEPT_FOLDERS, Store
from companion.store.database import Damaged, copy_database, parts_of
from companion.store.recovery.rescue import Loss, read_sound_part, rebuild
from companion.store.staging import purge

FORMAT = 1
MANIFEST, SETTINGS = "backup.json", "settings.toml"
MAX_WARNINGS = 10
VERIFIED = ("verified", "matches")
PRIVATE = "kind = 'table' AND key IN ('access', 'replacement')"
"""The documents that never leave a table, and that no backup replaces: the join code and the cookies' secret."""
CACHES = "kind IN ('review', 'match-figures', 'verified')"
_MEMORY = Path("/dev/shm")


class BackedUp(Struct):
    matches: int
    warnings: list[str]
    """What a restore will not be able to bring back."""
    verified: list[str]
    """A digest of each sound match, which spares the next backup from replaying it."""


@contextmanager
def back_up(
    folder: Path, read_settings: Callable[[], str] = str, beside: Path | None = None
) -> Iterator[tuple[BackedUp, Iterator[bytes]]]:
    """Gives a backup of a data folder, a piece at a time. It writes nothing there unless the disk has room.

    The database is first copied to the first place with room for it, trying `beside` before any other.
    """
    size = sum(part.stat().st_size for part in parts_of(folder / DATABASE))
    places = [beside or folder, folder, Path(tempfile.gettempdir()), *([_MEMORY] if spare_bytes() > 4 * size else [])]
    roomy = (each for each in places if os.access(each, os.W_OK) and shutil.disk_usage(each).free > 3 * size)
    with scratch_folder(next(roomy, places[0]), "The backup cannot be made") as scratch:
        backed_up = jobs.run(_copy_and_verify, folder, scratch, what="The backup")
        (scratch / MANIFEST).write_text(f'{{"format":{FORMAT}}}')
        try:
            if settings := read_settings():
                (scratch / SETTINGS).write_text(settings, "utf-8")
        except (OSError, UnicodeError):
            backed_up.warnings.append("The settings cannot be read, and are left out.")
        files = [(name, scratch / name) for name in (MANIFEST, DATABASE, SETTINGS)]
        yield backed_up, zip_chunks([*files, *kept_files(folder).items()])


def kept_files(folder: Path) -> dict[str, Path]:
    """The pictures, photos and cases, by their names in a backup."""
    paths = (path for kept in KEPT_FOLDERS for path in (folder / kept).rglob("*.*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path for path in paths}


def make_readable(path: Path) -> list[str]:
    """Rebuilds a copy of a database if SQLite cannot read all of it, and gives the warnings."""
    with suppress(Damaged), closing(Store(path)) as copy:
        copy.matches.listings()
        copy.database.check()
        return []
    whole, losses = rebuild(path, rebuilt := path.with_name("rebuilt"))
    for part in parts_of(path):
        part.unlink()
    rebuilt.rename(path)
    return [f"The database is damaged. Matches that can be read whole: {whole}.", *map(str, losses)]


def scrub(copy: Store) -> None:
    """Takes out of a copy of a database all that no backup should hold."""
    copy.database.rows("PRAGMA synchronous = OFF")
    purge(copy)
    copy.database.rows(f"DELETE FROM documents WHERE {PRIVATE} OR {CACHES}")


def shorten(sentences: list[str]) -> list[str]:
    more = len(sentences) - MAX_WARNINGS
    return [*sentences[:MAX_WARNINGS], f"There are {more} more like these."] if more > 0 else sentences


def _copy_and_verify(folder: Path, scratch: Path) -> BackedUp:
    """Copies the database, and puts the copy to the test that a restore will. A damaged match stays as it is."""
    copy_database(folder / DATABASE, path := scratch / "copy")
    warnings = make_readable(path)
    with closing(Store(path)) as copy:
        listings, known, verified = copy.matches.listings(), set(copy.documents.get(*VERIFIED) or ()), []
        for listing in listings:
            hasher = sha256(f"{listing.game} {listing.revision} {copy.matches.setup_text(listing.id)}".encode())
            for row in copy.matches.entry_rows(listing.id):
                hasher.update(repr(row).encode())
            if (name := hasher.hexdigest()[:12]) not in known:
                match = read_sound_part(copy.matches, listing)
                if not match or match.revision != listing.revision:
                    warnings.append(str(Loss(listing, match.revision if match else None)))
                    continue
            verified.append(name)
        for kind, key in copy.database.rows("SELECT kind, key FROM documents WHERE NOT json_valid(body)"):
            warnings.append(f"The {kind} “{key[:60]}” is damaged.")
        scrub(copy)
        copy.database.rows("VACUUM INTO ?", str(scratch / DATABASE))  # which leaves no trace of a deleted row
    path.unlink()
    return BackedUp(len(listings), shorten(warnings), verified)
