"""The camera's pictures of each match, as `MATCH/REVISION.jpg` and `MATCH/throw-MILLISECONDS.jpg`, under a quota.

At the quota, the oldest make way. On a disk that is nearly full, new ones stop, and none is deleted.
"""

import errno
import logging
import shutil
import threading
from pathlib import Path

log = logging.getLogger(__name__)

PICTURES = "pictures"
RESERVE_BYTES = 64 * 2**20
"""How much of the disk is left free for records, whatever the quota allows."""
MAX_PICTURE_BYTES = 8 * 2**20

_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"


class Pictures:
    def __init__(self, folder: Path, quota_bytes: int, reserve_bytes: int = RESERVE_BYTES) -> None:
        self.folder = folder
        self._quota_bytes = quota_bytes
        self._reserve_bytes = reserve_bytes
        self._writing = threading.Lock()
        self._measured_for: Path | None = None
        self._used_bytes = 0
        self.trouble: str | None = None
        """Why the latest picture could not be kept, for the players."""

    def put(self, match_id: str, revision: int, jpeg: bytes) -> bool:
        """Stores the picture for a revision, and returns whether it could."""
        return self._store(match_id, str(revision), jpeg)

    def put_throw(self, match_id: str, read_at: float, jpeg: bytes) -> bool:
        """Stores the picture of the dice that were read at this time in the match, and returns whether it could."""
        return self._store(match_id, _throw_name(read_at), jpeg)

    def get(self, match_id: str, revision: int) -> bytes | None:
        """Returns the JPEG, or None if it is missing or a power cut truncated it."""
        return self._load(match_id, str(revision))

    def get_throw(self, match_id: str, read_at: float) -> bytes | None:
        """As `get`, for the `read_at` of a roll."""
        return self._load(match_id, _throw_name(read_at))

    def revisions(self, match_id: str) -> list[int]:
        """Lists the revisions that have a picture, in order."""
        return sorted(int(name) for name in self._names(match_id) if name.isascii() and name.isdigit())

    def _store(self, match_id: str, name: str, jpeg: bytes) -> bool:
        if len(jpeg) > self._quota_bytes:
            return False
        with self._writing:
            try:
                self._write(self._path(match_id, name), jpeg)
                self.trouble = None
            except OSError as error:
                cause = "the disk is nearly full" if error.errno == errno.ENOSPC else error.strerror or error
                if (trouble := f"New pictures are not being kept: {cause}.") != self.trouble:
                    log.warning("%s", trouble)
                self.trouble = trouble
            return not self.trouble

    def _load(self, match_id: str, name: str) -> bytes | None:
        try:
            with self._path(match_id, name).open("rb") as file:
                jpeg = file.read(MAX_PICTURE_BYTES)
        except OSError:
            return None
        return jpeg if jpeg.startswith(_JPEG_START) and jpeg.endswith(_JPEG_END) else None

    def _names(self, match_id: str) -> list[str]:
        """Those of its positions, then those of its throws, each from the earliest."""
        try:
            names = [path.stem for path in self._album(match_id).glob("*.jpg")]
        except OSError:
            return []
        return sorted(names, key=lambda name: (not name.isdigit(), len(name), name))

    def _write(self, path: Path, jpeg: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        if shutil.disk_usage(self.folder).free < self._reserve_bytes + len(jpeg):
            raise OSError(errno.ENOSPC, "")
        self._used_bytes += len(jpeg)
        # A restore or an erasure changes the folder too, so it is measured afresh before anything is deleted.
        if path.parent != self._measured_for or self._used_bytes > self._quota_bytes:
            self._measured_for, self._used_bytes = path.parent, self._make_room(path, len(jpeg))
        path.parent.mkdir(exist_ok=True)
        (partial := path.with_name("partial")).write_bytes(jpeg)
        partial.replace(path)

    def _make_room(self, new: Path, needed: int) -> int:
        """Deletes whole matches' pictures, oldest first, and only then this match's earliest. Gives what is used."""
        sizes = {path: path.stat().st_size for path in self.folder.glob("*/*.jpg") if path != new}
        used, own = needed + sum(sizes.values()), new.parent
        for album in sorted({path.parent for path in sizes} - {own}, key=lambda album: album.stat().st_mtime_ns):
            if used > self._quota_bytes:
                used -= sum(sizes.get(path, 0) for path in album.iterdir())
                shutil.rmtree(album)
        for path in (self._path(own.name, name) for name in self._names(own.name)):
            if used > self._quota_bytes and path in sizes:
                used -= sizes[path]
                path.unlink()
        return used

    def _album(self, match_id: str) -> Path:
        if not match_id.isalnum():
            raise FileNotFoundError(f"{match_id!r} is no match's id")
        return self.folder / match_id

    def _path(self, match_id: str, name: str) -> Path:
        return self._album(match_id) / f"{name}.jpg"


def _throw_name(read_at: float) -> str:
    return f"throw-{round(read_at * 1000)}"
