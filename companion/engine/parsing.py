"""Parses and validates JSON from outside, or raises one clear error."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, NoReturn

import msgspec
from msgspec import Meta, Struct, inspect

from companion.engine.errors import CompanionError, Malformed, TooLarge
from companion.engine.text import decode_unicode

MAX_BYTES = 16 * 2**20
MAX_NESTING = 32
MAX_CONTAINERS = 1_000_000
"""Of lists and objects in one JSON text. Each takes some 70 bytes once parsed, though `{}` is only two."""

_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?', re.DOTALL)


class _Versioned(Struct):
    format: Annotated[int, Meta(ge=1)] = 1


def read_bytes(path: Path, most: int = MAX_BYTES) -> bytes:
    """Reads a file, unless it is too large."""
    with path.open("rb") as file:
        data = file.read(most + 1)
    if len(data) > most:
        raise TooLarge(f"{path} is larger than the limit of {most // 2**20} MB.")
    return data


def parse_json(data: bytes | str, what: str) -> Any:
    """Plain lists, dicts and values from JSON in any Unicode encoding. `what` names it, as in "The record"."""
    too_deep = Malformed(f"{what} is nested more than {MAX_NESTING} deep.")
    text = data if isinstance(data, str) else decode_unicode(data, what)
    if not text.strip():
        raise Malformed(f"{what} is empty.")
    if _has_too_many_containers(text):
        raise TooLarge(f"{what} has more than {MAX_CONTAINERS:,} lists and objects.")
    try:
        plain = json.loads(text, parse_constant=_refuse_constant)
        if _is_nested_deeper(plain, MAX_NESTING):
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
    """Converts plain JSON to the type `schema`. Keys and fixed words may be in any letter case."""
    try:
        return msgspec.convert(_match_case(plain, _shape(schema)), schema)
    except msgspec.ValidationError as error:
        problem, _, where = str(error).partition(" - at ")
        place = f" at {where.replace('$.', '')}" if where else ""
        raise Malformed(f"{what} is wrong{place}: {problem[:200].rstrip('.')}.") from None


def check_document(plain: Any, schema: Any, newest: int, what: str) -> Any:
    """As `check`, for something with a `format`. One from a newer release is refused as that, whatever its shape."""
    check_format(check(plain, _Versioned, what).format, newest, what)
    return check(plain, schema, what)


def unknown_keys(plain: Any, schema: Any) -> Iterator[str]:
    """The keys that `check` passes over, as paths such as `sides.A.minis[0].atack`."""
    shape = _shape(schema)
    return (path.removeprefix(".") for path in _unknown_keys(_match_case(plain, shape), shape, ""))


def check_format(found: int, newest: int, what: str, error: Callable[[str], CompanionError] = Malformed) -> None:
    """Refuses what a newer release wrote. `newest` is the latest format that this release reads."""
    if found > newest:
        raise error(f"{what} is in format {found}, from a newer release. Upgrade the companion to open it.")


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(word)


def _has_too_many_containers(text: str) -> bool:
    def too_many(part: str) -> bool:
        return part.count("{") + part.count("[") > MAX_CONTAINERS

    return too_many(text) and too_many(_JSON_STRING.sub("", text))


def _is_nested_deeper(plain: Any, most: int) -> bool:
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


def _match_case(plain: Any, shape: inspect.Type) -> Any:
    """Respells each key and fixed word as the schema spells it."""
    match plain, shape:
        case str(), inspect.LiteralType(values=words):
            return _spelt(plain, words)
        case list(), inspect.CollectionType(item_type=item) if not isinstance(item, inspect.AnyType):
            return [_match_case(each, item) for each in plain]
        case dict(), inspect.DictType(key_type=key, value_type=value):
            return {_match_case(name, key): _match_case(each, value) for name, each in plain.items()}
        case dict(), inspect.StructType():
            return _match_struct_case(plain, shape)
        case _, inspect.UnionType(types=options):
            for option in options:
                if _may_be(plain, option):
                    plain = _match_case(plain, option)
    return plain


def _match_struct_case(plain: dict[str, Any], shape: inspect.StructType) -> dict[str, Any]:
    fields = {field.encode_name: field.type for field in shape.fields}
    if shape.tag_field and isinstance(shape.tag, str):
        fields[shape.tag_field] = inspect.LiteralType((shape.tag,))
    named = {_spelt(name, fields): each for name, each in plain.items()}
    return {name: _match_case(each, fields[name]) if name in fields else each for name, each in named.items()}


def _unknown_keys(plain: Any, shape: inspect.Type, path: str) -> Iterator[str]:
    match plain, shape:
        case list(), inspect.CollectionType(item_type=item):
            for index, each in enumerate(plain):
                yield from _unknown_keys(each, item, f"{path}[{index}]")
        case dict(), inspect.DictType(value_type=value):
            for name, each in plain.items():
                yield from _unknown_keys(each, value, f"{path}.{name}")
        case dict(), inspect.StructType(fields=fields, tag_field=tag_field):
            known = {field.encode_name: field.type for field in fields}
            for name, each in plain.items():
                if name in known:
                    yield from _unknown_keys(each, known[name], f"{path}.{name}")
                elif name != tag_field:
                    yield f"{path}.{name}"
        case _, inspect.UnionType(types=options):
            for option in options:
                if _may_be(plain, option):
                    yield from _unknown_keys(plain, option, path)


def _may_be(plain: Any, option: inspect.Type) -> bool:
    if not (isinstance(plain, dict) and isinstance(option, inspect.StructType) and option.tag_field):
        return True
    tag = plain.get(option.tag_field) or plain.get(_spelt(option.tag_field, plain))
    return isinstance(tag, str) and tag.lower() == option.tag


def _spelt(word: str, spellings: Iterable[Any]) -> str:
    return next((known for known in spellings if isinstance(known, str) and known.lower() == word.lower()), word)
