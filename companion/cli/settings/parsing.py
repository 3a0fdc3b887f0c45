"""Parses a TOML file into settings, or gives one error that names the line at fault."""

import io
import json
import tomllib
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import msgspec
from msgspec.structs import FieldInfo, fields

from companion.cli.settings.values import FORMAT, I2C_PINS, Settings, normalise_address, normalise_source
from companion.engine.errors import Malformed
from companion.engine.parsing import check_format, read_bytes
from companion.engine.text import decode_unicode

MAX_BYTES = 2**20

Keys = tuple[str, ...]
"""The way to a value, spelt as the file spells it: ("buttons", "OK")."""


def parse_settings(path: Path) -> Settings:
    text = io.StringIO(decode_unicode(read_bytes(path, MAX_BYTES), str(path)), newline=None).read()
    try:
        tables = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise Malformed(f'{path} is not TOML: {error}. Set each key once, as in port = 80 or kind = "none".') from None
    except (RecursionError, ValueError):
        raise Malformed(f"{path} holds a value far larger than any setting.") from None
    return _Checker(path, text).convert(tables)


class _Checker:
    def __init__(self, path: Path, text: str) -> None:
        self._path, self._lines = path, text.split("\n")
        self._sections = {section.name: section.type for section in fields(Settings)}
        self._written: dict[Keys, Keys] = {}
        """How the file spells each key that it sets."""

    def convert(self, tables: dict[str, Any]) -> Settings:
        self._check_format(tables)
        sections = {}
        for written, table in tables.items():
            name = self._check_key((), written, ["format", *self._sections])
            if name != "format":
                sections[name] = self._convert_section(name, table)
        settings = Settings(**sections)
        self._check_pins(settings)
        return settings

    def _check_format(self, tables: dict[str, Any]) -> None:
        """Refuses a newer format. It goes first, since that would explain every other surprise."""
        for written, value in tables.items():
            if _normalise(written) == "format" and str(value) != str(FORMAT):
                if isinstance(value, int):
                    check_format(value, FORMAT, "the file", partial(self._error, (written,)))
                raise self._error((written,), f"format must be {FORMAT}.")

    def _convert_section(self, section: str, table: Any) -> Any:
        if not isinstance(table, dict):
            raise self._error(self._written[section,], f"{section} must be a heading: [{section}].")
        known = _fields(self._sections[section])
        values = {}
        for written, value in table.items():
            key = self._check_key((section,), written, known)
            values[known[key].name] = self._convert_value((section, key), value, known[key].type)
        return self._sections[section](**values)

    def _check_key(self, within: Keys, written: str, known: Collection[str]) -> str:
        """Returns a key's usual spelling. Raises Malformed unless it is one of `known` and is set only once."""
        key, where = _normalise(written), (*self._written.get(within, ()), written)
        if key not in known:
            raise self._error(where, f"{_quote(written)} is not a setting here. {self._hint(key, known)}")
        if (*within, key) in self._written:
            first = self._find_line(self._written[*within, key])
            raise self._error(where, f"{key} is already set on line {first}.")
        self._written[*within, key] = where
        return key

    def _hint(self, key: str, known: Collection[str]) -> str:
        if key == "format":
            return "It belongs above the first heading."
        for section, shape in self._sections.items():
            if key in _fields(shape):
                return f"It belongs under [{section}]."
        near = get_close_matches(key, known, n=1)
        return f"Did you mean {near[0]}?" if near else f"Use {_either(list(known))}."

    def _convert_value(self, keys: Keys, value: Any, shape: Any) -> Any:
        is_word = get_origin(shape) is Literal
        if keys == ("camera", "source"):
            value = normalise_source(value)
        if keys == ("display", "address"):
            value = normalise_address(value)
        normalised = _normalise(value) if is_word and isinstance(value, str) else value
        try:
            return msgspec.convert(normalised, shape, strict=False)
        except msgspec.ValidationError:
            wanted = _either([_quote(word) for word in get_args(shape)]) if is_word else get_args(shape)[1].description
            is_secret = keys[-1] == "password" or (keys[-1] == "source" and not str(value).isalnum())
            given = "" if is_secret else f", not {_quote(value)}"  # complaints end up in logs
            raise self._error(self._written[keys], f"{keys[-1]} must be {wanted}{given}.") from None

    def _check_pins(self, settings: Settings) -> None:
        taken: dict[int, tuple[str, Keys]] = {}
        for pin, part, keys in _pins_in_use(settings):
            if pin in taken:
                raise self._clash(pin, taken[pin], (part, keys))
            taken[pin] = part, keys

    def _clash(self, pin: int, *users: tuple[str, Keys]) -> Exception:
        lines = {keys: self._find_line(self._written[keys]) for _, keys in users if keys in self._written}
        both = " and ".join(f"{part} (line {lines[keys]})" if keys in lines else part for part, keys in users)
        defaults = {keys: usual for usual, _, keys in _pins_in_use(Settings())}
        changed = next(keys for _, keys in reversed(users) if keys in lines and defaults[keys] != pin)
        return self._error(self._written[changed], f"GPIO {pin} is set for both {both}.")

    def _error(self, keys: Keys, problem: str) -> Malformed:
        line = self._find_line(keys)
        return Malformed(f"{self._path}, line {line}: {problem}" if line else f"{self._path}: {problem}")

    def _find_line(self, keys: Keys) -> int | None:
        """The line that sets a key. tomllib keeps no positions, so this finds the shortest start that has the key."""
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


def _pins_in_use(settings: Settings) -> Iterator[tuple[int, str, Keys]]:
    """Each pin, with what it is for and the key that sets it."""
    if settings.display.driver != "none" and settings.display.bus == 1:
        yield from ((pin, "the display's I2C bus", ()) for pin in I2C_PINS)
    for button, pin in settings.buttons.pins.items():
        yield pin, f"button {button}", ("buttons", button.lower())
    if settings.buzzer.kind != "none":
        yield settings.buzzer.pin, "the buzzer", ("buzzer", "pin")


def _fields(section: Any) -> dict[str, FieldInfo]:
    return {each.encode_name: each for each in fields(section)}


def _normalise(word: str) -> str:
    return word.strip().lower().replace("-", "_")


def _either(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} or {words[-1]}"


def _quote(value: Any) -> str:
    """A value as an error quotes it: short, on one line, and with nothing that a terminal would obey."""
    text = json.dumps(value, default=str, ensure_ascii=not str(value).isprintable())
    return text if len(text) <= 40 else f"{text[:37]}..."
