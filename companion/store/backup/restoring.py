"""Unpacks and checks a backup, and then adds it to the table or puts it in the table's place."""

import re
import shutil
import zipfile
import zlib
from contextlib import closing
from pathlib import Path
from typing import IO

from msgspec import Struct

from companion import jobs
from companion.engine.errors import Malformed, StorageError, TooLarge
from companion.engine.parsing import check_document, parse_json
from companion.store import DATABASE, KEPT_FOLDERS, Store
from companion.store.backup import FORMAT, MANIFEST, SETTINGS, make_readable, scrub, shorten
from companion.store.backup.adding import add_backup
from companion.store.backup.replacing import replace_table
from companion.store.merging import Placement, place_matches
from companion.store.recovery.rescue import mend

RESTORED_SETTINGS = "restored-settings.toml"
MAX_FILES = 1_000_000
MAX_ITEMS = 100_000
"""Of matches and documents together."""
_KEPT_FILE = re.compile(rf"({'|'.join(KEPT_FOLDERS)})(/\w[\w .-]{{0,99}}){{1,3}}")
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
_UPLOAD, _UNPACKED = "upload.zip", "unpacked"


class _Manifest(Struct):
    format: int


class Restored(Struct):
    summary: str
    warnings: list[str]


def restore(store: Store, source: IO[bytes], replace: bool = False) -> Restored:
    """Adds what the backup has and the table lacks, or makes the table what it holds. If it raises, nothing changed."""
    with store.scratch("The backup cannot be restored") as scratch:
        with (scratch / _UPLOAD).open("wb") as file:
            shutil.copyfileobj(source, file)
        with store.lock_staging():
            placements, warnings = jobs.run(_prepare, store, scratch, replace, what="The backup")
            with closing(Store(scratch / _UNPACKED / DATABASE)) as backup:
                said = replace_table(store, backup) if replace else add_backup(store, backup, placements, warnings)
        if (settings := scratch / _UNPACKED / SETTINGS).is_file():
            settings.chmod(0o600)  # an earlier release left its passwords in it
            settings.replace(store.folder / RESTORED_SETTINGS)
            said.append(f"Its settings are not in use, but are in the data folder as {RESTORED_SETTINGS}.")
    return Restored(" ".join(said), shorten(warnings))


def _prepare(store: Store, scratch: Path, replace: bool) -> tuple[list[Placement], list[str]]:
    """Unpacks the upload, brings it up to date, and cuts each damaged match back to its sound part."""
    warnings = _unpack(scratch / _UPLOAD, scratch / _UNPACKED)
    (scratch / _UPLOAD).unlink()
    path = scratch / _UNPACKED / DATABASE
    try:
        is_empty = path.stat().st_size == 0
        warnings += (damage := make_readable(path))
        with closing(Store(path)) as backup:
            scrub(backup)
            query = "SELECT (SELECT count(*) FROM matches) + (SELECT count(*) FROM documents)"
            if (items := backup.database.rows(query)[0][0]) > MAX_ITEMS:
                raise TooLarge(f"The backup has more than {MAX_ITEMS:,} matches and other items.")
            if (damage or is_empty) and not items:
                raise Malformed("The backup cannot be restored: its database is damaged.")
            placements = [] if replace else place_matches(store, backup)
            known = {each.source_id for each in placements if each.was and not each.tail}
            unknown = [listing for listing in backup.matches.listings() if listing.id not in known]
            warnings += [str(loss) for listing in unknown if (loss := mend(backup, listing))]
            return place_matches(store, backup) if placements and unknown else placements, warnings
    except StorageError as error:
        raise Malformed(f"The backup cannot be restored. {error}".replace(str(path), "Its database")) from None


def _unpack(source: Path, folder: Path) -> list[str]:
    """Gives a warning for each picture or case that is damaged, and leaves it out."""
    warnings = []
    try:
        with zipfile.ZipFile(source) as archive:
            members = archive.infolist()
            if not {MANIFEST, DATABASE} <= set(archive.namelist()):
                raise Malformed("That zip file is not a backup of a table.")
            with archive.open(MANIFEST) as file:
                check_document(parse_json(file.read(4096), "Its manifest"), _Manifest, FORMAT, "The backup")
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
