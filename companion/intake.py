"""The edge: bytes from outside become checked values here, or one clear complaint."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import msgspec
from msgspec import inspect

from companion.errors import CompanionError, Malformed, TooLarge

MOST_BYTES = 16 * 2**20
MOST_NESTING = 32


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    """A file's contents, unless there are more than `most` bytes of them."""
    with path.open("rb") as file:
        data = file.read(most + 1)
    if len(data) > most:
        raise TooLarge(f"{path} is larger than the limit of {most // 2**20} MB.")
    return data


def read_text(path: Path) -> str:
    """A text file in UTF-8 or, as a spreadsheet may save it, UTF-16; with a byte-order mark or without."""
    data = read_bytes(path)
    return data.decode(json.detect_encoding(data), errors="replace")


def parse_json(data: bytes | str, what: str) -> Any:
    """Plain lists, dicts and values from JSON in any Unicode encoding. `what` names it, as in "The record"."""
    too_deep = Malformed(f"{what} is nested more than {MOST_NESTING} deep.")
    if not data.strip():
        raise Malformed(f"{what} is empty.")
    try:
        plain = json.loads(data, parse_constant=_no_such_number)
        if _nested_deeper(plain, MOST_NESTING):
            raise too_deep
        msgspec.json.encode(plain)  # half a surrogate pair is valid JSON, but can never be stored
    except json.JSONDecodeError as error:
        raise Malformed(f"{what} is not JSON: {error.msg} at line {error.lineno}, column {error.colno}.") from None
    except UnicodeError:
        raise Malformed(f"{what} is not Unicode text. Save it as UTF-8.") from None
    except (ValueError, OverflowError):
        raise Malformed(f"{what} holds a number that is out of range.") from None
    except RecursionError:
        raise too_deep from None
    return plain


def check(plain: Any, schema: Any, what: str) -> Any:
    """`plain` as a value of the type `schema`. Keys and fixed words may be in any letter case."""
    try:
        return msgspec.convert(_recased(plain, _shape(schema)), schema)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at ")
        place = f" at {where.replace('$.', '')}" if where else ""
        raise Malformed(f"{what} is wrong{place}: {problem[:200].rstrip('.')}.") from None


def check_format(found: int, newest: int, what: str, error: type[CompanionError] = Malformed) -> None:
    """Refuses what a newer release wrote. `newest` is the latest format that this release reads."""
    if found > newest:
        raise error(f"{what} is in format {found}, from a newer release. Upgrade the companion to open it.")


def _no_such_number(word: str) -> NoReturn:
    raise ValueError(word)


def _nested_deeper(plain: Any, most: int) -> bool:
    level = [plain]
    for _ in range(most):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
        ]
    return bool(level)


_shape = cache(inspect.type_info)


def _recased(plain: Any, shape: inspect.Type) -> Any:
    """`plain`, with each key and fixed word spelt as the schema spells it."""
    match plain, shape:
        case str(), inspect.LiteralType(values=words):
            return _spelt(plain, words)
        case list(), inspect.CollectionType(item_type=item):
            return [_recased(each, item) for each in plain]
        case dict(), inspect.DictType(key_type=key, value_type=value):
            return {_recased(name, key): _recased(each, value) for name, each in plain.items()}
        case dict(), inspect.StructType():
            return _recased_struct(plain, shape)
        case _, inspect.UnionType(types=options):
            for option in options:
                if _may_be(plain, option):
                    plain = _recased(plain, option)
    return plain


def _recased_struct(plain: dict[str, Any], shape: inspect.StructType) -> dict[str, Any]:
    fields = {field.encode_name: field.type for field in shape.fields}
    if shape.tag_field and isinstance(shape.tag, str):
        fields[shape.tag_field] = inspect.LiteralType((shape.tag,))
    named = {_spelt(name, fields): each for name, each in plain.items()}
    return {name: _recased(each, fields[name]) if name in fields else each for name, each in named.items()}


def _may_be(plain: Any, option: inspect.Type) -> bool:
    if not (isinstance(plain, dict) and isinstance(option, inspect.StructType) and option.tag_field):
        return True
    tag = plain.get(option.tag_field) or plain.get(_spelt(option.tag_field, plain))
    return isinstance(tag, str) and tag.lower() == option.tag


def _spelt(word: str, spellings: Iterable[Any]) -> str:
    return next((known for known in spellings if isinstance(known, str) and known.lower() == word.lower()), word)
