"""A TOML file that can say on which line a key stands."""

import io
import tomllib
from pathlib import Path
from typing import Any

from companion.errors import Malformed
from companion.intake import read_bytes
from companion.text import decode

MOST_BYTES = 2**20

Keys = tuple[str, ...]
"""The way to a value, spelt as the file spells it: ("buttons", "OK")."""


class Document:
    def __init__(self, path: Path) -> None:
        self.path = path
        decoded = decode(read_bytes(path, MOST_BYTES), str(path))
        if decoded.read_as:  # a wrong guess at the code page would name another folder
            raise Malformed(f"{path} is not Unicode text. Save it as UTF-8.")
        text = io.StringIO(decoded.text, newline=None).read()
        try:
            self.tables = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise Malformed(
                f'{path} is not TOML: {error}. Set each key once, as in port = 80 or kind = "none".'
            ) from None
        except (RecursionError, ValueError):
            raise Malformed(f"{path} holds a value far larger than any setting.") from None
        self._lines = text.split("\n")

    def complaint(self, keys: Keys, problem: str) -> Malformed:
        line = self.line_of(keys)
        return Malformed(f"{self.path}, line {line}: {problem}" if line else f"{self.path}: {problem}")

    def line_of(self, keys: Keys) -> int | None:
        """tomllib keeps no positions, so this asks it for the shortest start of the file that has the key."""
        unfinished = None
        for number, line in enumerate(self._lines, 1):
            if keys[-1] in line and not line.lstrip().startswith("#"):
                try:
                    if _has(tomllib.loads("\n".join(self._lines[:number])), keys):
                        return number
                except tomllib.TOMLDecodeError:  # the value runs on over further lines
                    unfinished = unfinished or number
        return unfinished


def _has(table: Any, keys: Keys) -> bool:
    return not keys or (isinstance(table, dict) and keys[0] in table and _has(table[keys[0]], keys[1:]))
