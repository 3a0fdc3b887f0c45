"""Everything that the table keeps, as one zip file. Making or restoring one never holds up a match."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, Annotated

import msgspec
from msgspec import Meta, Struct

from companion import jobs
from companion.engine.errors import Malformed, StorageError, TooLarge
from companion.engine.parsing import check, check_format, parse_json
from companion.store import DATABASE, KEPT_FOLDERS, Store
from companion.store.backup.merging import VERIFIED, MergePlan, merge_documents, merge_matches, plan_merge
from companion.store.database import Damaged
from companion.store.matches import Listing
from companion.store.pictures import PICTURES
from companion.store.recovery.rescue import Loss, is_sound, read_sound_part, rebuild
from companion.store.staging import staging

FORMAT = 1
MANIFEST = "backup.json"
SETTINGS = "settings.toml"
RESTORED_SETTINGS = "restored-settings.toml"
MAX_FILES = 1_000_000
MAX_ITEMS = 100_000
"""Of matches and documents together."""
MAX_WARNINGS = 10
_KEPT_FILE = re.compile(rf"({'|'.join(KEPT_FOLDERS)})(/\w[\w .-]{{0,99}}){{1,3}}")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_UPLOAD, _UNPACKED = "upload.zip", "unpacked"


class _Manifest(Struct):
    format: Annotated[int, Meta(ge=1)]


class BackedUp(Struct):
    matches: int
    warnings: list[str]
    """What a restore will not be able to bring back."""
    verified: list[str]
    """A digest of each sound match, which spares the next backup from replaying it."""


class Restored(Struct):
    matches: int = 0
    continued: int = 0
    amended: int = 0
    already_here: int = 0
    files: int = 0
    documents: int = 0
    documents_kept: int = 0
    """Those that differ from the backup's, and stay as they are."""
    on_table: bool = False
    settings: bool = False
    warnings: list[str] = []

    def __str__(self) -> str:
        sentences = (
            f"Restored: matches {self.matches}, pictures and cases {self.files}, lists and other items"
            f" {self.documents}. Matches already here: {self.already_here}.",
            self.continued and f"Matches that went further in the backup, and have caught up: {self.continued}.",
            self.amended and f"Matches renamed, noted or deleted as in the backup: {self.amended}.",
            self.on_table and "Its match in play is on the table.",
            self.documents_kept and f"Items that have changed since, and stay as they are now: {self.documents_kept}.",
            self.settings and f"Its settings are not in use, but are in the data folder as {RESTORED_SETTINGS}.",
        )
        return " ".join(sentence for sentence in sentences if sentence)


def back_up(store: Store, path: Path, settings: Path | None = None) -> BackedUp:
    """Writes a backup to `path`. A damaged match goes in as it is, with a warning."""
    backed_up = jobs.run(write_backup, store, path, settings, what="The backup")
    with suppress(StorageError):  # a full disk is just when a backup is wanted
        store.documents.replace(VERIFIED, "matches", backed_up.verified)
    return backed_up


def write_backup(store: Store, out: Path | IO[bytes], settings: Path | None = None) -> BackedUp:
    """As `back_up`, but in this process, and writing nothing to the store."""
    with (
        store.scratch("The backup cannot be made") as scratch,
        zipfile.ZipFile(out, "w", strict_timestamps=False) as archive,
    ):
        archive.writestr(MANIFEST, msgspec.json.encode(_Manifest(FORMAT)))
        store.database.copy_to(scratch / DATABASE)
        archive.write(scratch / DATABASE, DATABASE, zipfile.ZIP_DEFLATED, compresslevel=1)
        for name, path in (*([(SETTINGS, settings)] if settings else []), *_kept_files(store.folder)):
            with suppress(FileNotFoundError):  # the quota has just dropped it
                archive.write(path, name)
        return _verify(scratch / DATABASE)


def restore(store: Store, source: IO[bytes]) -> Restored:
    """Adds what the backup has and the table lacks, and takes its later edits. If it raises, nothing has changed."""
    with store.scratch("The backup cannot be restored") as scratch:
        with (scratch / _UPLOAD).open("wb") as file:
            shutil.copyfileobj(source, file)
        with staging(store):
            plan = jobs.run(_prepare, store, scratch, what="The backup")
            with closing(Store(scratch / _UNPACKED / DATABASE)) as backup:
                merge_matches(store, backup, plan)
                restored = _count(plan)
                try:
                    merge_documents(store, backup, plan)
                    restored.documents = _count_documents(plan)
                    _move_files(backup.folder, store.folder, plan, restored)
                except (StorageError, OSError) as error:
                    cause = f"{error.strerror}." if isinstance(error, OSError) else error
                    restored.warnings.append(f"The matches are restored, but not all the rest. {cause} Try again.")
    return restored


def _verify(path: Path) -> BackedUp:
    """Puts a copy of the database to the test that a restore will."""
    warnings = _make_readable(path)
    with closing(Store(path)) as copy:
        listings, known, verified = copy.matches.listings(), set(copy.documents.get(VERIFIED, "matches") or ()), []
        for listing in listings:
            if (name := _digest_match(copy, listing)) not in known:
                match = read_sound_part(copy.matches, listing)
                if not match or match.revision != listing.revision:
                    warnings.append(str(Loss(listing, match.revision if match else None)))
                    continue
            verified.append(name)
        for kind, key in copy.database.rows("SELECT kind, key FROM documents WHERE NOT json_valid(body)"):
            warnings.append(f"The {kind} “{key[:60]}” is damaged.")
    return BackedUp(len(listings), _shorten(warnings), verified)


def _digest_match(store: Store, listing: Listing) -> str:
    hasher = sha256(f"{listing.game} {listing.revision} {store.matches.setup_text(listing.id)}".encode())
    for row in store.matches.entry_rows(listing.id):
        hasher.update(repr(row).encode())
    return hasher.hexdigest()[:12]


def _make_readable(path: Path) -> list[str]:
    """Rebuilds a copy of a database if SQLite cannot read all of it, and gives the warnings."""
    with suppress(Damaged), closing(Store(path)) as copy:
        if is_sound(copy):
            return []
    whole, losses = rebuild(path, rebuilt := path.with_name("rebuilt"))
    rebuilt.replace(path)
    return [f"The database is damaged. Matches that can be read whole: {whole}.", *map(str, losses)]


def _prepare(store: Store, scratch: Path) -> MergePlan:
    """Unpacks and checks the upload, and plans its merge."""
    warnings = _unpack(scratch / _UPLOAD, scratch / _UNPACKED)
    (scratch / _UPLOAD).unlink()
    path = scratch / _UNPACKED / DATABASE
    try:
        is_empty = path.stat().st_size == 0
        damage = _make_readable(path)
        with closing(Store(path)) as backup:
            backup.database.rows("PRAGMA synchronous = OFF")
            [(items,)] = backup.database.rows(
                "SELECT (SELECT count(*) FROM matches) + (SELECT count(*) FROM documents)"
            )
            if items > MAX_ITEMS:
                raise TooLarge(f"The backup has more than {MAX_ITEMS:,} matches and other items.")
            if (damage or is_empty) and not items:
                raise Malformed("The backup cannot be restored: its database is damaged.")
            plan = plan_merge(store, backup)
    except StorageError as error:
        raise Malformed(f"The backup cannot be restored. {error}".replace(str(path), "Its database")) from None
    plan.warnings = _shorten([*warnings, *damage, *plan.warnings])
    return plan


def _unpack(source: Path, folder: Path) -> list[str]:
    """Gives a warning for each picture or case that is damaged, and leaves it out."""
    warnings = []
    try:
        with zipfile.ZipFile(source) as archive:
            members = archive.infolist()
            if not {MANIFEST, DATABASE} <= set(archive.namelist()):
                raise Malformed("That zip file is not a backup of a table.")
            with archive.open(MANIFEST) as file:
                manifest = check(parse_json(file.read(4096), "Its manifest"), _Manifest, "Its manifest")
            check_format(manifest.format, FORMAT, "The backup")
            if len(members) > MAX_FILES or 2 * sum(m.file_size for m in members) > shutil.disk_usage(source).free:
                raise TooLarge("There is not enough room on the disk to restore that backup.")
            archive.extract(DATABASE, folder)
            for member in members:
                if member.filename == SETTINGS or _KEPT_FILE.fullmatch(member.filename):
                    try:
                        archive.extract(member, folder)
                    except _ZIP_ERRORS:
                        (folder / member.filename).unlink(missing_ok=True)
                        warnings.append(f"{member.filename} is damaged, and is left out.")
    except (*_ZIP_ERRORS, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) and error.strerror else "it is cut off, or is not a backup"
        raise Malformed(f"The file cannot be restored: {cause}.") from None
    return warnings


def _kept_files(folder: Path) -> Iterator[tuple[str, Path]]:
    for kept in KEPT_FOLDERS:
        for path in (folder / kept).rglob("*"):
            if path.is_file():
                yield path.relative_to(folder).as_posix(), path


def _move_files(source: Path, folder: Path, plan: MergePlan, restored: Restored) -> None:
    """A picture goes to wherever its match has gone, if the match reaches its revision."""
    listings = {each.source_id: each.listing for each in plan.placements}
    for name, path in _kept_files(source):
        home = folder / name
        if path.parent.parent == source / PICTURES:
            listing = listings.get(path.parent.name)
            if not listing or (path.stem.isdecimal() and int(path.stem) > listing.revision):
                continue
            home = folder / PICTURES / listing.id / path.name
        if not home.exists():
            home.parent.mkdir(parents=True, exist_ok=True)
            path.rename(home)
            restored.files += 1
    if (source / SETTINGS).is_file():
        (source / SETTINGS).replace(folder / RESTORED_SETTINGS)
        restored.settings = True


def _count(plan: MergePlan) -> Restored:
    relations = [each.relation for each in plan.placements]
    return Restored(
        matches=relations.count("new"),
        continued=relations.count("continued"),
        amended=sum(each.relation == "known" and each.listing != each.was for each in plan.placements),
        already_here=relations.count("known"),
        documents_kept=plan.documents_kept,
        on_table=bool(plan.current),
        warnings=plan.warnings,
    )


def _count_documents(plan: MergePlan) -> int:
    """Those that belong to a match count as part of it."""
    match_ids = {each.source_id for each in plan.placements}
    return sum(key not in match_ids for _, key, _ in plan.documents)


def _shorten(warnings: list[str]) -> list[str]:
    more = len(warnings) - MAX_WARNINGS
    return [*warnings[:MAX_WARNINGS], f"There are {more} more like these."] if more > 0 else warnings
