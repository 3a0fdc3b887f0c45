"""The camera's pictures of each match, as `MATCH/REVISION.jpg` and `MATCH/throw-MILLISECONDS.jpg`, under a quota.

They are optional: old ones are deleted to make room, and no error with them reaches the players.
"""

import logging
import shutil
import threading
from contextlib import suppress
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
        self._bytes_by_match: dict[str, int] | None = None
        """Least recently pictured first. None until the folder has been measured."""
        self._failing = False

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
        with self._writing:
            try:
                kept = self._put(match_id, name, jpeg)
            except OSError as error:
                if not self._failing:
                    log.warning("Pictures are not being kept: %s", error)
                self._failing, self._bytes_by_match = True, None
                return False
            self._failing = False
            return kept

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

    def _put(self, match_id: str, name: str, jpeg: bytes) -> bool:
        if len(jpeg) > self._quota_bytes:
            return False
        path = self._path(match_id, name)
        self.folder.mkdir(parents=True, exist_ok=True)
        # A restore or an erasure changes the folder too, so it is measured again for each new match.
        if self._bytes_by_match is None or match_id not in self._bytes_by_match:
            self._bytes_by_match = self._measured()
        sizes = self._bytes_by_match
        sizes[match_id] = sizes.pop(match_id, 0) - _removed(path)
        if not self._make_room(sizes, match_id, len(jpeg)):
            return False
        path.parent.mkdir(exist_ok=True)
        partial = path.with_name("partial")
        partial.write_bytes(jpeg)
        partial.replace(path)
        sizes[match_id] += len(jpeg)
        return True

    def _make_room(self, sizes: dict[str, int], match_id: str, needed: int) -> bool:
        """Deletes whole matches' pictures, oldest first, and only then this match's earliest."""
        over_quota = sum(sizes.values()) + needed - self._quota_bytes
        into_reserve = self._reserve_bytes + needed - shutil.disk_usage(self.folder).free
        excess = max(over_quota, into_reserve)
        while excess > 0 and (oldest := next(iter(sizes))) != match_id:
            with suppress(FileNotFoundError):
                shutil.rmtree(self._album(oldest))
            excess -= sizes.pop(oldest)
        earliest = iter(self._names(match_id) if excess > 0 else ())
        while excess > 0 and (name := next(earliest, None)) is not None:
            freed = _removed(self._path(match_id, name))
            sizes[match_id] -= freed
            excess -= freed
        return excess <= 0

    def _measured(self) -> dict[str, int]:
        albums = [path for path in self.folder.iterdir() if path.is_dir() and path.name.isalnum()]
        albums.sort(key=lambda album: album.stat().st_mtime_ns)
        return {album.name: sum(path.stat().st_size for path in album.glob("*.jpg")) for album in albums}

    def _album(self, match_id: str) -> Path:
        if not match_id.isalnum():
            raise FileNotFoundError(f"{match_id!r} is no match's id")
        return self.folder / match_id

    def _path(self, match_id: str, name: str) -> Path:
        return self._album(match_id) / f"{name}.jpg"


def _throw_name(read_at: float) -> str:
    return f"throw-{round(read_at * 1000)}"


def _removed(path: Path) -> int:
    """Removes a file, and gives the bytes that it held."""
    try:
        size = path.stat().st_size
    except FileNotFoundError:
        return 0
    path.unlink()
    return size
