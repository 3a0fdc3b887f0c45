"""Readings that the players said were wrong, each kept as a folder that the tests can run."""

import hashlib
import shutil
import threading
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from msgspec import Struct

from calibration.board import Frame, Point
from calibration.colours import Colours
from calibration.dice.throws import SeenThrow
from calibration.live.still import Rows, Still, turned_rows
from calibration.photos import as_jpeg
from companion.engine.errors import Malformed, Refused, StorageError
from companion.engine.parsing import check_document, parse_json
from companion.engine.revisions import digest
from companion.engine.zipping import zip_chunks

FORMAT = 1
TRUTH = "truth.json"
PHOTO = "1.jpg"
MAX_CASES = 100


class DieTruth(Struct, frozen=True):
    at: Point
    value: int | None
    """None if no die lies flat there."""
    read: int | None = None


class Truth(Struct, frozen=True, omit_defaults=True):
    """Rows run from the top of the picture, and corners clockwise from its top left, wherever a1 was."""

    rows: tuple[str, ...] = ()
    corners: tuple[Point, ...] | None = None
    read: tuple[str, ...] | None = None
    """What was read at the table."""
    unsure: tuple[str, ...] = ()
    dice: tuple[DieTruth, ...] = ()


class Case(Struct, frozen=True):
    colours: tuple[str, str]
    photos: dict[str, Truth]
    format: int = FORMAT


def open_case(folder: Path) -> Case:
    what = str(folder / TRUTH)
    case: Case = check_document(parse_json((folder / TRUTH).read_bytes(), what), Case, FORMAT, what)
    return case


class Cases:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._writing = threading.Lock()

    def all(self) -> list[Path]:
        return sorted(truth.parent for truth in self._folder.glob(f"[!.]*/{TRUTH}"))

    def add(self, still: Still, correction: Rows) -> Path:
        """Saves a reading of the squares, with what was really on them. Raises Refused or StorageError."""
        return self._save(still.frame, still.colours, _as_truth(still, correction))

    def add_throw(self, throw: SeenThrow, colours: Colours, values: Sequence[int | None]) -> Path:
        """Saves a throw, with what each of its dice really showed. Raises Malformed, Refused or StorageError."""
        if len(values) != len(throw.places):
            raise Malformed(f"Give one value for each die of that throw. It had {len(throw.places)}.")
        dice = zip(throw.places, values, throw.as_signal().dice, strict=True)
        truth = Truth(dice=tuple(DieTruth((round(x), round(y)), value, read.value) for (x, y), value, read in dice))
        return self._save(throw.frame, colours, truth)

    def _save(self, frame: Frame, colours: Colours, truth: Truth) -> Path:
        """Whole or not at all, and only once however often it is sent."""
        case, photo = Case((colours[0].hex, colours[1].hex), {PHOTO: truth}), as_jpeg(frame, quality=95)
        key = digest([hashlib.sha256(photo).hexdigest(), truth.rows or [die.value for die in truth.dice]])
        with self._writing:
            saved = self.all()
            if same := [folder for folder in saved if folder.name.endswith(key)]:
                return same[0]
            if len(saved) >= MAX_CASES:
                raise Refused(f"The table holds {MAX_CASES} cases already. Download them, then delete them.")
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                with TemporaryDirectory(dir=self._folder, prefix=".") as scratch:
                    (draft := Path(scratch, "case")).mkdir()
                    (draft / PHOTO).write_bytes(photo)
                    (draft / TRUTH).write_bytes(msgspec.json.format(msgspec.json.encode(case)) + b"\n")
                    return draft.rename(self._folder / f"{datetime.now():%Y%m%d-%H%M%S}-{key}")
            except OSError as error:
                raise StorageError(f"The case was not saved: {error.strerror}.") from error

    def pack(self) -> Iterator[bytes]:
        """Gives them all as one zip file, a case at a time. It needs no disk, as this is how a full one is emptied."""
        return zip_chunks((f"{case.name}/{path.name}", path) for case in self.all() for path in sorted(case.glob("*")))

    def clear(self) -> None:
        with self._writing:
            try:
                for case in self.all():
                    shutil.rmtree(case)
            except OSError as error:
                raise StorageError(f"The cases were not all deleted: {error.strerror}.") from error


def _as_truth(still: Still, correction: Rows) -> Truth:
    upright = still.turned(quarters := still.quarters_to_upright)
    if not (upright.board and upright.reading):
        return Truth(tuple(correction))
    corners = tuple((round(x, 1), round(y, 1)) for x, y in upright.board.corners)
    return Truth(turned_rows(correction, quarters), corners, upright.reading.rows, upright.reading.unsure)
