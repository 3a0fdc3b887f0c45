"""A recorded table's inputs as files: presses as CSV, and views, throws and taps as lines of JSON."""

import math
from collections.abc import Iterable
from json import detect_encoding
from pathlib import Path
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType, json, structs

from companion.engine.errors import Malformed
from companion.engine.parsing import check, parse_json, read_bytes
from companion.engine.record import MAX_SECONDS
from companion.engine.signals import (
    BUTTONS,
    LETTERS,
    LOOK_SCALE,
    MIN_SCORE,
    AiMove,
    Blind,
    Button,
    CameraSignal,
    Press,
    Tap,
    Throw,
    ThrownDie,
    Tumble,
    View,
)
from companion.engine.text import decode_unicode, read_csv

_COLUMNS = ("seconds", "button")
_Row = Annotated[str, Meta(pattern=r"\A[ABab.]{6}\Z")]
_Score = Annotated[int, Meta(ge=MIN_SCORE, le=0)]
_Scores = Annotated[tuple[_Score, ...], Meta(min_length=len(LETTERS), max_length=len(LETTERS))]
_Look = Annotated[tuple[Annotated[int, Meta(ge=-LOOK_SCALE, le=LOOK_SCALE)], ...], Meta(min_length=1, max_length=256)]


class _ViewLine(Struct, omit_defaults=True):
    seconds: Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
    rows: Annotated[tuple[_Row, ...], Meta(min_length=6, max_length=6)] | UnsetType | None = UNSET
    unsure: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    hand: bool = False
    scores: dict[str, _Scores] = {}
    looks: dict[str, _Look] = {}
    alike: bool = False
    blind: bool = False
    """Whether the camera is lost, which is not a hand in the way."""
    tumble: bool = False
    dice: tuple[ThrownDie, ...] | None = None


def read_views(path: Path) -> list[CameraSignal]:
    """Reads a views file, sorted by time."""
    signals = []
    for number, line in enumerate(decode_unicode(read_bytes(path), str(path)).splitlines(), 1):
        if line.strip():
            what = f"{path}, line {number},"
            signals.append(_as_signal(check(parse_json(line, what), _ViewLine, what), what))
    return sorted(signals, key=lambda signal: signal.seconds)


def read_presses(path: Path) -> list[Press]:
    """In order of time. The columns `seconds` and `button` may be in either order, among others, under a title."""
    data = read_bytes(path)
    text = data.decode(detect_encoding(data), "replace")  # only ASCII is kept, so a code page need not be guessed
    sheet = read_csv(text, {column: column for column in _COLUMNS}, _COLUMNS, f"{path}, line")
    if not sheet or len(sheet.places) < len(_COLUMNS):
        raise Malformed(f"{path} has no header with the columns seconds and button.")
    presses = []
    for number, cells in sheet.rows:
        try:
            presses.append(Press(_seconds(cells.get("seconds", "")), _button(cells.get("button", ""))))
        except ValueError as error:
            raise Malformed(f"{path}, line {number}: {error}") from None
    return sorted(presses, key=lambda press: press.seconds)


def read_taps(path: Path) -> list[Tap | AiMove]:
    """Reads what the phones and the solo opponent asked for, a line of JSON each."""
    taps: list[Tap | AiMove] = []
    for number, line in enumerate(decode_unicode(read_bytes(path), str(path)).splitlines(), 1):
        if line.strip():
            what = f"{path}, line {number},"
            taps.append(tap := check(parse_json(line, what), Tap | AiMove, what))
            if not 0 <= tap.seconds <= MAX_SECONDS:
                raise Malformed(f"{what} has an impossible time.")
    return taps


def format_taps(taps: Iterable[Tap | AiMove]) -> bytes:
    """As `read_taps` reads them."""
    return json.Encoder().encode_lines(taps)


def format_views(signals: Iterable[CameraSignal]) -> bytes:
    """As `read_views` reads them."""
    return json.Encoder().encode_lines(map(_as_line, signals))


def format_presses(presses: Iterable[Press]) -> str:
    """As `read_presses` reads them."""
    return "".join(f"{when},{button}\n" for when, button in [_COLUMNS, *((p.seconds, p.button) for p in presses)])


def _as_signal(line: _ViewLine, what: str) -> CameraSignal:
    if line.dice is not None:
        return Throw(line.seconds, line.dice)
    if line.tumble:
        return Tumble(line.seconds)
    if line.rows is UNSET:
        raise Malformed(f"{what} has neither rows nor dice.")
    if line.blind:
        return Blind(line.seconds)
    return View(line.seconds, line.rows, line.unsure, line.hidden, line.hand, line.scores, line.looks, line.alike)


def _as_line(signal: CameraSignal) -> _ViewLine:
    match signal:
        case Throw():
            return _ViewLine(signal.seconds, dice=signal.dice)
        case Tumble():
            return _ViewLine(signal.seconds, tumble=True)
        case Blind():
            return _ViewLine(signal.seconds, None, blind=True)
        case View():
            return _ViewLine(**structs.asdict(signal))


def _seconds(cell: str) -> float:
    try:
        seconds = float(cell.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= MAX_SECONDS:
        raise ValueError(f"{cell[:40]!r} is not a number of seconds.")
    return seconds


def _button(cell: str) -> Button:
    name = cell.upper().removesuffix(".0").removesuffix(",0")  # a spreadsheet may take a die for a decimal
    for button in BUTTONS:
        if button == name:
            return button
    raise ValueError(f"{cell[:40]!r} is not a button. They are 1 to 6, OK, NEXT, SPECIAL and UNDO.")
