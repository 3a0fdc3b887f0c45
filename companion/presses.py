"""A recorded table's inputs as files: presses as CSV, and views as lines of JSON."""

import math
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from companion.errors import Malformed
from companion.parsing import check, parse_json, read_bytes
from companion.record import MAX_SECONDS
from companion.signals import BUTTONS, Button, Press, View
from companion.text import decode, read_csv

_COLUMNS = ("seconds", "button")
_Row = Annotated[str, Meta(pattern=r"\A[ABab.]{6}\Z")]


class _ViewLine(Struct):
    seconds: Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
    rows: Annotated[tuple[_Row, ...], Meta(min_length=6, max_length=6)] | None
    unsure: tuple[str, ...] = ()


def read_views(path: Path) -> list[View]:
    """Reads a views file, sorted by time."""
    views = []
    for number, line in enumerate(_read_text(path).splitlines(), 1):
        if line.strip():
            what = f"{path}, line {number},"
            seen = check(parse_json(line, what), _ViewLine, what)
            views.append(View(seen.seconds, seen.rows, seen.unsure))
    return sorted(views, key=lambda view: view.seconds)


def read_presses(path: Path) -> list[Press]:
    """In order of time. The columns `seconds` and `button` may be in either order, among others, under a title."""
    sheet = read_csv(_read_text(path), {column: column for column in _COLUMNS}, _COLUMNS, f"{path}, line")
    if not sheet or len(sheet.places) < len(_COLUMNS):
        raise Malformed(f"{path} has no header with the columns seconds and button.")
    presses = []
    for number, cells in sheet.rows:
        try:
            presses.append(Press(_seconds(cells.get("seconds", "")), _button(cells.get("button", ""))))
        except ValueError as error:
            raise Malformed(f"{path}, line {number}: {error}") from None
    return sorted(presses, key=lambda press: press.seconds)


def _read_text(path: Path) -> str:
    """All that is kept from these files is ASCII, so a guessed code page needs no mention."""
    return decode(read_bytes(path), str(path)).text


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
