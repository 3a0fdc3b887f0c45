"""A list from a file that somebody has brought, whether JSON or a spreadsheet's CSV."""

from pathlib import PurePath

from companion.errors import Malformed
from companion.games.narrative.lists.formats import List, as_list
from companion.games.narrative.lists.spreadsheet import from_csv
from companion.intake import parse_json
from companion.text import decode


def read_list(data: bytes, file_name: str) -> tuple[List, list[str]]:
    """The list, and the headings of any columns that were passed over. Raises Malformed."""
    if data.startswith(b"PK\x03\x04"):
        raise Malformed("That file is neither JSON nor CSV. In a spreadsheet, use Save As and choose CSV.")
    text = decode(data, "The file").text
    if not text.strip():
        raise Malformed("The file is empty.")
    if text.lstrip().startswith(("{", "[")):
        return as_list(parse_json(text, "The file"), "The file"), []
    return from_csv(text, PurePath(file_name).stem.strip() or "Imported list")
