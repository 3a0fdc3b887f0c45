"""Army lists and battlefields: prepared once, and brought to any number of battles."""

import unicodedata
from collections.abc import Iterator
from pathlib import PurePath

import msgspec
from msgspec import Struct

from companion.engine.errors import Malformed, TooLarge
from companion.engine.parsing import parse_json
from companion.engine.text import decode
from companion.games.narrative.lists.formats import Army, List, as_list
from companion.games.narrative.lists.spreadsheet import Repeats, from_csv
from companion.games.narrative.rules.traits import mislabelled

MAX_LIST_BYTES = 2**20


class ListFile(Struct, frozen=True):
    """A list, and what its owner should be told about how it was read."""

    contents: List
    passed_over: list[str]
    """The headings of the columns that mean nothing here."""
    code_page: str | None
    """What the file was read as, if it was not Unicode."""

    @property
    def non_ascii_words(self) -> list[str]:
        """The list's names and sentences that a wrong code page would have garbled, shortest first."""
        strings = dict.fromkeys(_strings(msgspec.to_builtins(self.contents)))
        return sorted((each for each in strings if not each.isascii()), key=len)

    @property
    def warnings(self) -> list[str]:
        """One for each trait of an army that works against its kind, and so upsets what the army owes."""
        traits = self.contents.all_traits if isinstance(self.contents, Army) else ()
        return list(dict.fromkeys(filter(None, map(mislabelled, traits))))


def read_list(data: bytes, file_name: str, repeats: Repeats | None = None, encoding: str | None = None) -> ListFile:
    """Reads a file as JSON or as CSV, whichever it is. Raises Malformed."""
    if data.startswith(b"PK\x03\x04"):
        raise Malformed("That file is neither JSON nor CSV. In a spreadsheet, use Save As and choose CSV.")
    decoded = decode(data, "The file", encoding)
    if not decoded.text.strip():
        raise Malformed("The file is empty.")
    if decoded.text.lstrip().startswith(("{", "[")) or (file_name.lower().endswith(".json") and "{" in decoded.text):
        text = unicodedata.normalize("NFC", decoded.text)
        return ListFile(_within_limit(as_list(parse_json(text, "The file"), "The file")), [], decoded.code_page)
    contents, passed_over = from_csv(decoded.text, PurePath(file_name).stem.strip() or "Imported list", repeats)
    return ListFile(_within_limit(contents), passed_over, decoded.code_page)


def read_json_list(data: bytes) -> List:
    """Reads a list that the editor or a script has sent. Raises Malformed."""
    return _within_limit(as_list(parse_json(data, "The list")))


def _strings(plain: object) -> Iterator[str]:
    if isinstance(plain, str):
        yield plain
    elif isinstance(plain, dict | list | tuple):
        for part in plain.values() if isinstance(plain, dict) else plain:
            yield from _strings(part)


def _within_limit(contents: List) -> List:
    """Refuses a list that is too large. A count, or a trait for every area, can make it far larger than its file."""
    if len(msgspec.json.encode(contents)) > MAX_LIST_BYTES:
        raise TooLarge(f"Written out in full, that list is larger than the limit of {MAX_LIST_BYTES // 2**20} MB.")
    return contents
