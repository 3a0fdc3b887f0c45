"""Everything that the table keeps, in one SQLite file."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO, Any

from filelock import FileLock

from companion import jobs
from companion.engine.errors import StorageError
from companion.jobs.child import Result
from companion.jobs.scratch import scratch_folder
from companion.store.database import VERSION, Database
from companion.store.documents import Documents
from companion.store.matches import Matches, Unreadable
from companion.store.migrations import migrate
from companion.store.pictures import PICTURES
from companion.store.referees import Referees

DATABASE, CASES, PHOTOS = "companion.db", "cases", "photos"
ALBUMS = (PICTURES, PHOTOS)
"""The folders that have one within them for each match."""
KEPT_FOLDERS = (*ALBUMS, CASES)
"""The folders beside the database that a backup holds."""
BALLAST_BYTES = 2**20


class Store:
    def __init__(self, path: Path | None = None) -> None:
        """Opens or makes the file. With no path, nothing is kept."""
        self.database = Database(path)
        self.matches = Matches(self.database)
        try:
            if self.database.version < VERSION:
                migrate(self.database)
            self.referees = Referees(self.database, self.matches)
        except StorageError:
            self.database.close(untouched=True)
            raise
        self.documents = Documents(self.database)
        self.notice: str | None = None
        """What the players should be told about how the file was found."""
        self.on_close = ExitStack()
        self._staging_lock = FileLock(path.with_name("staging.lock")) if path else None

    @property
    def folder(self) -> Path:
        """Where pictures and cases lie beside the file, for a store that has one."""
        assert self.database.path
        return self.database.path.parent

    def scratch(self, failure: str = "The disk cannot take it") -> AbstractContextManager[Path]:
        """An empty folder for the length of a job. It lies beside the data, since a Pi's /tmp may be its memory."""
        return scratch_folder(self.folder if self.database.path else Path(tempfile.gettempdir()), failure)

    def lock_staging(self, blocking: bool = True) -> AbstractContextManager[object]:
        """Held by whichever thread or process is adding or erasing matches a page of rows at a time."""
        return self._staging_lock.acquire(blocking=blocking) if self._staging_lock else nullcontext()

    @contextmanager
    def spare_room(self) -> Iterator[None]:
        """Frees a little of the disk meanwhile, since even a deletion has to be written down."""
        with suppress(StorageError):
            self.database.rows("PRAGMA wal_checkpoint")  # after which the log is written over, and need not grow
        with without_ballast(self.folder) if self.database.path else nullcontext():
            yield

    def spool(self) -> IO[bytes]:
        """A nameless file for what a job writes. It stays in memory while it is small, and so works on a full disk."""
        folder = str(self.folder) if self.database.path else None
        return tempfile.SpooledTemporaryFile(jobs.MAX_SMALL_BYTES, dir=folder)

    def run_on_match(
        self, job: Callable[..., Result], match_id: str, *args: Any, extra_bytes: int = 0, **options: Any
    ) -> Result:
        """`jobs.run` for `job(store, match_id, *args)`, which may hold every moment of the match and `extra_bytes`."""
        needs_bytes = self.matches.estimate_memory(match_id) + extra_bytes if self.database.path else 0
        try:
            return jobs.run(job, self, match_id, *args, what="That match", needs_bytes=needs_bytes, **options)
        except Unreadable:
            self.matches.unreadable.add(match_id)  # a child's own note of it has ended with the child
            raise

    def __reduce__(self) -> tuple[Any, ...]:
        """A store that is sent to a child opens the same file there, on a connection of its own."""
        assert self.database.path, "A store with no file is out of a child's reach, so its jobs must count as small."
        return Store, (self.database.path,)

    def close(self) -> None:
        self.database.close()
        self.on_close.close()


@contextmanager
def without_ballast(folder: Path) -> Iterator[None]:
    """Removes the file that holds room in reserve, and afterwards makes as much of it again as fits."""
    with suppress(OSError):
        (folder / "ballast").unlink()
    try:
        yield
    finally:
        with suppress(OSError):
            (folder / "ballast").write_bytes(bytes(BALLAST_BYTES))
