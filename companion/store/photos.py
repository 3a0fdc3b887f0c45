"""The photos that players take for a battle report, as `photos/MATCH/TURN-NUMBER-DIGEST.jpg`.

They lie apart from the camera's pictures, since no quota may ever delete one.
"""

import re
import shutil
import threading
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from companion.engine.errors import NotFound, Refused, StorageError
from companion.jobs.scratch import open_synced
from companion.store import PHOTOS, Store
from companion.store.pictures import RESERVE_BYTES

MAX_PHOTOS = 40
"""Of one match. Its report holds them all in memory."""
_NAME = re.compile(r"([0-9]{1,9})-([0-9]{1,9})-([0-9a-f]{12})")
_changing = threading.Lock()


class Photo(NamedTuple):
    turn: int
    number: int
    """Its place among those of its match, in the order of taking."""
    id: str
    """A digest of the picture, so that one that is sent twice is kept once."""
    path: Path


def list_photos(store: Store, match_id: str) -> list[Photo]:
    """In the order of the story."""
    paths = _album(store, match_id).glob("*.jpg") if store.database.path else ()
    names = ((_NAME.fullmatch(path.stem), path) for path in paths)
    photos = {name[3]: Photo(int(name[1]), int(name[2]), name[3], path) for name, path in names if name}
    return sorted(photos.values())


def add_photo(store: Store, match_id: str, turn: int, jpeg: bytes) -> Photo:
    """Returns once the photo is on the disk. Raises NotFound, Refused or StorageError."""
    digest = sha256(jpeg).hexdigest()[:12]
    with _changing, store.scratch("The photo cannot be kept") as scratch:
        photos, album = list_photos(store, match_id), _album(store, match_id)
        if known := next((photo for photo in photos if photo.id == digest), None):
            return known
        if len(photos) >= MAX_PHOTOS:
            raise Refused(f"A match can have {MAX_PHOTOS} photos. Remove one from its battle report first.")
        if shutil.disk_usage(scratch).free < RESERVE_BYTES + len(jpeg):
            raise StorageError("The photo cannot be kept: the disk is nearly full.")
        with open_synced(scratch / "photo") as file:
            file.write(jpeg)
        album.mkdir(parents=True, exist_ok=True)
        number = 1 + max((photo.number for photo in photos), default=0)
        return Photo(turn, number, digest, (scratch / "photo").replace(album / f"{turn}-{number}-{digest}.jpg"))


def remove_photo(store: Store, match_id: str, photo_id: str) -> None:
    """One that has gone already is no error, since both phones may have asked."""
    with _changing:
        for path in _album(store, match_id).glob("*.jpg"):  # adding a backup can bring a second name for it
            if (name := _NAME.fullmatch(path.stem)) and name[3] == photo_id:
                path.unlink()


def _album(store: Store, match_id: str) -> Path:
    if not store.matches.has(match_id):
        raise NotFound("There is no such match.")
    return store.folder / PHOTOS / match_id
