"""`companion read`: positions or dice from photos and videos."""

import json
import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from calibration.annotation import annotated, annotated_dice
from calibration.board import GRIDS, Board, Frame, name_squares
from calibration.colours import Colours, parse_colours
from calibration.dice import Die, read_dice
from calibration.dice.throws import ThrowWatcher
from calibration.finding import find_board
from calibration.photos import as_jpeg, check_colour, load_photo
from calibration.reading import Lineup, Reading, read_squares
from calibration.watching import Watcher
from companion.cli import complain, printable
from companion.engine.errors import CompanionError, Malformed
from companion.engine.signals import View
from hardware.video import VideoFile, is_video


class Position(NamedTuple):
    """What is on the board in a photo, or at some moment of a video."""

    frame: Frame
    board: Board
    sides: Colours | Lineup
    reading: Reading
    unsure: tuple[str, ...]
    scale: float = 1.0
    """The frame's size, as a share of the file's."""
    seconds: float | None = None

    def as_json(self) -> dict[str, object]:
        corners = [[round(x, 1), round(y, 1)] for x, y in self.board.scaled(1 / self.scale).corners]
        named = {"minis": self.reading.minis} if isinstance(self.sides, Lineup) else {}
        unsure = {"unsure": self.unsure} if self.unsure else {}
        return {"rows": self.reading.rows, "corners": corners, **named, **unsure}

    def as_text(self, title: str) -> str:
        rows = self.reading.rows
        ranks = [f"{len(rows) - y:>2} {' '.join(row)}" for y, row in enumerate(rows)]
        files = f"   {' '.join('abcdefghij'[: len(rows)])}"
        unsure = [f"Unsure of {', '.join(self.unsure)}."] if self.unsure else []
        named = [f"{name} is on {square}." for name, square in self.reading.minis.items()]
        return "\n".join([title, *ranks, files, *named, *unsure, ""])

    def draw(self) -> Frame:
        return annotated(self.frame, self.board, self.reading, None if isinstance(self.sides, Lineup) else self.sides)


class Dice(NamedTuple):
    """The dice in a photo, or one throw in a video. A throw that has none was cocked or hidden."""

    frame: Frame
    dice: Sequence[Die]
    scale: float = 1.0
    seconds: float | None = None

    def as_json(self) -> dict[str, object]:
        dice = [
            {"value": die.value, "at": [round(each / self.scale, 1) for each in die.at], "sure": die.sure}
            for die in self.dice
        ]
        return {"dice": dice}

    def as_text(self, title: str) -> str:
        return f"{title}: {' '.join(die.label for die in self.dice) or 'no dice'}"

    def draw(self) -> Frame:
        return annotated_dice(self.frame, self.dice)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", metavar="FILE", nargs="+", type=Path, help="a video, or a JPEG, PNG, WebP or HEIC photo"
    )
    parser.add_argument("--lineup", metavar="PHOTO", type=Path, help="side A along the bottom rank and B along the top")
    parser.add_argument("--colours", metavar="A,B", help="the sides' bases, as names or #rrggbb")
    parser.add_argument("--dice", action="store_true", help="read the dice instead, with no board and no --colours")
    parser.add_argument("--empty", metavar="PHOTO", type=Path, help="the same board with nothing on it")
    parser.add_argument("--grid", metavar="N", type=int, choices=GRIDS, default=6, help="squares a side, 4 to 10 (6)")
    parser.add_argument("--json", action="store_true", help="print one line of JSON for each answer")
    parser.add_argument("--annotate", metavar="DIR", type=Path, help="draw what was seen, into this folder")


def run(arguments: Namespace) -> int:
    cv2.setNumThreads(1)  # on pictures this small, handing work round costs more than it saves
    read = choose_reader(arguments)
    if arguments.annotate:
        arguments.annotate.mkdir(parents=True, exist_ok=True)
    status = 0
    taken = {os.path.realpath(path) for path in (*arguments.files, arguments.empty) if path}
    for path in arguments.files:
        try:
            for answer in read(path):
                print(describe(path, answer, arguments.json), flush=True)
                if arguments.annotate:
                    drawing = unused_name(arguments.annotate, path, taken)
                    drawing.write_bytes(as_jpeg(answer.draw()))
                    taken.add(os.path.realpath(drawing))
        except CompanionError as error:
            cause = str(error)
            status = complain(cause if str(path) in cause else f"{path}: {cause}")
            if arguments.json:
                print(json.dumps({"error": cause}), flush=True)
    return status


def choose_reader(arguments: Namespace) -> Callable[[Path], Iterator[Position | Dice]]:
    if arguments.dice:
        return read_throws
    if not (arguments.colours or arguments.lineup):
        raise Malformed("Give --colours or --lineup to read a board, or --dice to read dice.")
    sides = read_lineup(arguments.lineup, arguments.grid) if arguments.lineup else parse_colours(arguments.colours)
    empty = read_empty_board(arguments.empty, arguments.grid) if arguments.empty else None
    return lambda path: (read_video if is_video(path) else read_photo)(path, sides, arguments.grid, empty)


def read_throws(path: Path) -> Iterator[Dice]:
    if not is_video(path):
        frame, scale = load_photo(path)
        yield Dice(frame, read_dice(frame), scale)
        return
    watcher = ThrowWatcher()
    for seconds, frame in VideoFile(path).frames(watcher.wants):
        if watcher.see(frame, seconds) and (throw := watcher.last_throw) and throw.seconds == seconds:
            yield Dice(throw.frame, throw.dice, seconds=seconds)


def read_photo(path: Path, sides: Colours | Lineup, grid: int, empty: tuple[Frame, Board] | None) -> Iterator[Position]:
    frame, scale = load_photo(path)
    board = find_board(frame, grid)
    if not isinstance(sides, Lineup):
        check_colour(frame, sides)
    reading = read_squares(frame, board, sides, empty)
    yield Position(frame, board, sides, reading, reading.unsure, scale)


def read_video(path: Path, sides: Colours | Lineup, grid: int, empty: tuple[Frame, Board] | None) -> Iterator[Position]:
    """Yields each new position that the live watcher sees. A hand that comes and goes makes none."""
    watcher = Watcher(sides, grid=grid, empty=empty)
    last: View | None = None
    for seconds, frame in VideoFile(path).frames(watcher.wants):
        view = watcher.see(frame, seconds)
        if not (isinstance(view, View) and view.rows and watcher.board and watcher.reading):
            continue
        if not (last or isinstance(sides, Lineup)):
            check_colour(frame, sides)
        if not last or is_new_position(view, last):
            last = view
            yield Position(frame, watcher.board, sides, watcher.reading, view.unsure, seconds=seconds)
    if not last:
        raise Malformed(watcher.trouble or "No board was found.")


def is_new_position(view: View, last: View) -> bool:
    """While a hand is about, only a sure change counts: one arm may follow another, and leave no clear view between."""
    if view.is_settled:
        return (view.rows, view.unsure) != (last.rows, last.unsure)
    changed = name_squares(np.array([*map(list, view.rows or ())]) != np.array([*map(list, last.rows or ())]))
    return not set(changed) <= set(view.unsure)


def read_lineup(path: Path, grid: int) -> Lineup:
    try:
        frame = load_photo(path).frame
        return Lineup.of(frame, find_board(frame, grid))
    except CompanionError as error:
        raise Malformed(f"{path}: {error}") from None


def read_empty_board(path: Path, grid: int) -> tuple[Frame, Board] | None:
    """Finds the board in the `--empty` photo. That is only an aid, so the reading goes on if it fails."""
    try:
        frame = load_photo(path).frame
        return frame, find_board(frame, grid)
    except CompanionError as error:
        complain(f"{path}: {error} Reading without --empty.")
        return None


def describe(path: Path, answer: Position | Dice, as_json: bool) -> str:
    if as_json:
        when = {} if answer.seconds is None else {"seconds": round(answer.seconds, 2)}
        return json.dumps({**when, **answer.as_json()})
    return answer.as_text(printable(str(path) if answer.seconds is None else f"{path} at {answer.seconds:.1f} s"))


def unused_name(folder: Path, photo: Path, taken: set[str]) -> Path:
    """A name for a photo's drawing that writes over neither a photo nor an earlier drawing."""
    name, count = folder / f"{photo.stem}.read.jpg", 1
    while os.path.realpath(name) in taken:
        count += 1
        name = folder / f"{photo.stem}.read-{count}.jpg"
    return name
