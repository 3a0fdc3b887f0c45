"""Readings that the players said were wrong, each kept as a folder that the tests can run."""

import shutil
import threading
import zipfile
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import msgspec
from msgspec import Struct

from calibration.board import Point
from calibration.live.still import Rows, Still, turned_rows
from calibration.photos import as_jpeg
from companion.errors import Malformed, Refused, StorageError
from companion.intake import check, parse_json

FORMAT = 1
TRUTH = "truth.json"
PHOTO = "1.jpg"
MAX_CASES = 100


class Truth(Struct, frozen=True, omit_defaults=True):
    """Rows run from the top of the picture, and corners clockwise from its top left, wherever a1 was."""

    rows: tuple[str, ...]
    corners: tuple[Point, ...] | None = None
    read: tuple[str, ...] | None = None
    """What was read at the table."""
    unsure: tuple[str, ...] = ()


class Case(Struct, frozen=True):
    colours: tuple[str, str]
    photos: dict[str, Truth]
    format: int = FORMAT


def open_case(folder: Path) -> Case:
    what = str(folder / TRUTH)
    plain = parse_json((folder / TRUTH).read_bytes(), what)
    if isinstance(plain, dict) and isinstance(plain.get("format"), int) and plain["format"] > FORMAT:
        raise Malformed(f"{what} is from a newer release. Upgrade the companion to open it.")
    case: Case = check(plain, Case, what)
    return case


class Cases:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._writing = threading.Lock()

    def all(self) -> list[Path]:
        return sorted(truth.parent for truth in self._folder.glob(f"[!.]*/{TRUTH}"))

    def add(self, still: Still, correction: Rows) -> Path:
        """Whole or not at all. Raises Refused or StorageError."""
        case = _as_case(still, correction)
        with self._writing:
            if len(self.all()) >= MAX_CASES:
                raise Refused(f"The table holds {MAX_CASES} cases already. Download them, then delete them.")
            names = (self._folder / f"{datetime.now():%Y%m%d-%H%M%S}-{number}" for number in count(1))
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                with TemporaryDirectory(dir=self._folder, prefix=".") as scratch:
                    (draft := Path(scratch, "case")).mkdir()
                    (draft / PHOTO).write_bytes(as_jpeg(still.frame, quality=95))
                    (draft / TRUTH).write_bytes(msgspec.json.format(msgspec.json.encode(case)) + b"\n")
                    return draft.rename(next(name for name in names if not name.exists()))
            except OSError as error:
                raise StorageError(f"The case was not saved: {error.strerror}.") from error

    def pack(self, out: IO[bytes]) -> None:
        """Writes them all as one zip file."""
        with self._writing, zipfile.ZipFile(out, "w", strict_timestamps=False) as archive:
            for path in (path for case in self.all() for path in sorted(case.iterdir())):
                archive.write(path, path.relative_to(self._folder))

    def clear(self) -> None:
        with self._writing:
            try:
                for case in self.all():
                    shutil.rmtree(case)
            except OSError as error:
                raise StorageError(f"The cases were not all deleted: {error.strerror}.") from error


def _as_case(still: Still, correction: Rows) -> Case:
    truth = Truth(tuple(correction))
    if board := still.board:
        quarters = next(quarters for quarters in range(4) if board.turned(quarters) == board.upright())
        upright = still.turned(quarters)
        assert upright.board and upright.reading
        corners = tuple((round(x, 1), round(y, 1)) for x, y in upright.board.corners)
        truth = Truth(turned_rows(correction, quarters), corners, upright.reading.rows, upright.reading.unsure)
    return Case((still.colours[0].hex, still.colours[1].hex), {PHOTO: truth})
