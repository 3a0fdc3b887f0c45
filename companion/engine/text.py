"""Turns the bytes of a user's file into text, and reads CSV."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from companion.engine.errors import Malformed

CODE_PAGES = {
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1257": "Windows-1257 (Baltic)",
    "cp1254": "Windows-1254 (Turkish)",
    "cp1253": "Windows-1253 (Greek)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1255": "Windows-1255 (Hebrew)",
    "cp1256": "Windows-1256 (Arabic)",
    "cp1258": "Windows-1258 (Vietnamese)",
    "cp874": "Windows-874 (Thai)",
    "cp932": "Shift JIS (Japanese)",
    "cp949": "Windows-949 (Korean)",
    "gb18030": "GB 18030 (Simplified Chinese)",
    "cp950": "Big5 (Traditional Chinese)",
    "mac-roman": "Mac OS Roman (Western European)",
}
"""What spreadsheets save CSV in when it is not Unicode, by Python's name and by the user's."""

DELIMITERS = ",;\t|"
MAX_TITLE_ROWS = 200


@dataclass(frozen=True)
class Decoded:
    text: str
    code_page: str | None
    """What the file was read as, if it was not Unicode. Nothing in such a file says whether that was right."""


def decode_unicode(data: bytes, what: str) -> str:
    """Decodes a format that is Unicode by definition, as `json.loads` does. `what` names the file, as in "The list"."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise Malformed(f"{what} is not Unicode text. Save it as UTF-8.") from None


def decode(data: bytes, what: str, encoding: str | None = None) -> Decoded:
    """Decodes a spreadsheet's file. Its encoding is guessed unless it is given."""
    import chardet  # it takes 12 MB, which a table that imports no list is spared

    encoding = encoding or chardet.detect(data, max_bytes=len(data) + 1, compat_names=False)["encoding"] or ""
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError):
        raise Malformed(f"{what} is not {CODE_PAGES.get(encoding, 'Unicode')} text. Save it as UTF-8.") from None
    return Decoded(text, None if encoding.startswith("utf") or text.isascii() else encoding)


@dataclass(frozen=True)
class Sheet:
    """A CSV file from its header down."""

    places: Mapping[str, str]
    """Where each known column is, as in "C (Kind)"."""
    unknown: list[str]
    """The headings that name no known column."""
    rows: Iterator[tuple[int, dict[str, str]]]
    """The number and the known cells of each row that is not blank, read on demand."""


def read_csv(text: str, headings: Mapping[str, str], keys: tuple[str, ...], label: str = "Row") -> Sheet | None:
    """Reads CSV however a spreadsheet saved it. Returns None if no row names one of the columns in `keys`.

    `headings` maps each `folded` spelling to its column. The header is the row that names the most columns, so a
    title may stand above it. An error begins with `label` and the row's number.
    """
    text = unicodedata.normalize("NFC", io.StringIO(text, newline=None).read())
    # A spreadsheet hides a first line such as "sep=;", and does not count it as a row.
    text = re.sub(r"\Asep=.\s", "", text, flags=re.IGNORECASE)
    if not (found := _find_header(text, headings, keys)):
        return None
    delimiter, top = found
    table = _split(text.split("\n", top)[-1], delimiter, top + 1, label)
    _, header = next(table)
    columns = {index: headings[folded(cell)] for index, cell in enumerate(header) if folded(cell) in headings}
    places: dict[str, str] = {}
    for index, column in columns.items():
        if column in places:
            raise Malformed(f"{label} {top + 1}, column {_letter(index)}: there is a “{column}” column already.")
        places[column] = f"{_letter(index)} ({header[index]})"
    unknown = [cell for index, cell in enumerate(header) if cell and index not in columns]
    return Sheet(places, unknown, _name_cells(table, header, columns, label))


def folded(words: str) -> str:
    """The words without letter case, spaces or punctuation, for comparing spellings."""
    return re.sub(r"[\W_]+", "", words).casefold()


def _find_header(text: str, headings: Mapping[str, str], keys: tuple[str, ...]) -> tuple[str, int] | None:
    """Returns the delimiter, and how many lines stand above the header."""
    named = {}
    for index, line in enumerate(islice(io.StringIO(text), MAX_TITLE_ROWS)):
        for delimiter in DELIMITERS:
            columns = {headings.get(folded(cell)) for cell in set(line.split(delimiter))} - {None}
            if columns & set(keys):
                named[delimiter, index] = len(columns)
    return max(named, key=named.__getitem__, default=None)


def _split(text: str, delimiter: str, number: int, label: str) -> Iterator[tuple[int, list[str]]]:
    unpadded = re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', text, flags=re.MULTILINE)
    try:
        for cells in csv.reader(io.StringIO(unpadded), delimiter=delimiter, skipinitialspace=True, strict=True):
            yield number, [cell.strip() for cell in cells]
            number += 1
    except csv.Error:
        raise Malformed(f"{label} {number} cannot be read: a cell is too long, or its quotes do not pair up.") from None


def _name_cells(
    table: Iterator[tuple[int, list[str]]], header: list[str], columns: Mapping[int, str], label: str
) -> Iterator[tuple[int, dict[str, str]]]:
    for number, cells in table:
        if cells == header or (cells and cells[0].startswith("# ")):
            continue
        if any(cells[len(header) :]):
            problem = "it has no heading. Put quotes round a cell that holds the separator."
            raise Malformed(f"{label} {number}, column {_letter(len(header))}: {problem}")
        named = {column: cells[index] for index, column in columns.items() if index < len(cells)}
        if any(named.values()):
            yield number, named


def _letter(index: int) -> str:
    return (_letter(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)
