"""The cells of a list's spreadsheet: reading words and numbers from them, and writing them safely."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from typing import TypeVar

from companion.engine.errors import Malformed, TooLarge
from companion.engine.text import folded, read_csv

Meaning = TypeVar("Meaning")

MAX_ROWS = 5000
"""The most rows that are read, which is over twice what the largest list needs."""
MAX_NAME_LETTERS, MAX_TEXT_LETTERS = 100, 2000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_NOTHING = ("-", "–", "—", "n/a", "na", "none", "null", "#n/a")
_EVERYONE = ("all", "all units", "everyone", "faction", "*")
_TOTALS = ("total", "totals")
EVERYONE = ...
"""As a cell to write, it stands for the whole faction."""
_WHOLE_NUMBER = re.compile(r"([+-]?) ?(\d{1,6})(?:[.,]0{1,2})?")


@dataclass(frozen=True)
class Row:
    number: int
    """Its number as the spreadsheet shows it."""
    cells: Mapping[str, str]
    places: Mapping[str, str]
    """Where each column is, as in "C (kind)"."""
    quoted: frozenset[str]
    """The columns whose cells began with an apostrophe, and so mean only what they spell."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def given(self, column: str) -> str:
        """The cell, unless it only says that there is nothing in it."""
        return "" if self[column].casefold() in _NOTHING and column not in self.quoted else self[column]

    def means_everyone(self, column: str) -> bool:
        return self[column].casefold() in _EVERYONE and column not in self.quoted

    @property
    def is_total(self) -> bool:
        first = next(filter(self.cells.get, self.cells), "")
        return not self.given("trait") and folded(self[first]) in _TOTALS and first not in self.quoted

    def mistake(self, column: str, problem: str) -> Malformed:
        place = self.places.get(column, f"“{column}”, which is missing")
        return Malformed(f"Row {self.number}, column {place}: {problem}")

    def name(self, column: str) -> str:
        return self.text(column, MAX_NAME_LETTERS)

    def text(self, column: str, max_letters: int = MAX_TEXT_LETTERS) -> str:
        if len(self[column]) > max_letters:
            raise self.mistake(column, f"it is longer than {max_letters} characters.")
        return self.given(column)

    def whole_number(self, column: str, minimum: int, maximum: int) -> int | None:
        if not (cell := self.given(column)):
            return None
        plain = re.sub("[−–]", "-", unicodedata.normalize("NFKC", cell))
        found = _WHOLE_NUMBER.fullmatch(re.sub(r"^\((.*)\)$", r"-\1", plain))
        if not (found and minimum <= (number := int(found[1] + found[2])) <= maximum):
            raise self.mistake(column, f"{cell[:40]!r} is not a whole number from {minimum} to {maximum}.")
        return number

    def word(self, column: str, meanings: Mapping[str, Meaning]) -> Meaning | None:
        """Reads a cell as one of some fixed words, in any letter case and with or without hyphens."""
        if not (cell := self.given(column)):
            return None
        known = {folded(word): meaning for word, meaning in meanings.items()}
        if folded(cell) not in known:
            raise self.mistake(column, f"{cell[:40]!r} is not known. {suggestion(cell, meanings)}")
        return known[folded(cell)]


def suggestion(cell: str, words: Iterable[str]) -> str:
    spelt = {word.casefold(): word for word in words}
    near = get_close_matches(cell[:100].casefold(), spelt, n=1)
    return f"Did you mean {spelt[near[0]]!r}?" if near else f"Try one of: {', '.join([*spelt.values()][:8])}."


def read_rows(text: str, headings: Mapping[str, str], keys: tuple[str, ...]) -> tuple[list[Row], list[str]]:
    """Returns the rows below the header, and the headings that mean nothing here."""
    if not (sheet := read_csv(text, headings, keys)):
        raise Malformed(f"No row names the columns. The header needs a column called {' or '.join(keys)}.")
    rows = []
    for number, cells in islice(sheet.rows, MAX_ROWS + 1):
        quoted = {column: cell[1:] for column, cell in cells.items() if cell.startswith("'") and _is_risky(cell[1:])}
        rows.append(Row(number, {**cells, **quoted}, sheet.places, frozenset(quoted)))
    if len(rows) > MAX_ROWS:
        raise TooLarge(f"A list has at most {MAX_ROWS:,} rows.")
    return rows, sheet.unknown


def _is_risky(words: str) -> bool:
    """Whether a player's words would pass for a formula, or for one of the words that mean something in a list."""
    is_keyword = words.strip().casefold() in (*_NOTHING, *_EVERYONE) or folded(words) in _TOTALS
    return is_keyword or words.startswith(_FORMULA_STARTS)


def _written(cell: object) -> object:
    if cell is EVERYONE:
        return "All"
    if isinstance(cell, bool):
        return "yes" if cell else ""
    return f"'{cell}" if isinstance(cell, str) and _is_risky(cell) else cell


def write_rows(columns: Iterable[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    """CSV that a spreadsheet opens as UTF-8, and in which no player's words can pass for anything else."""
    out = io.StringIO()
    writer = csv.DictWriter(out, list(columns), extrasaction="ignore")
    writer.writeheader()
    writer.writerows({name: _written(cell) for name, cell in row.items()} for row in rows)
    return out.getvalue().encode("utf-8-sig")
