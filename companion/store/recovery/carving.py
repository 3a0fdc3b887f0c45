"""Reads rows straight out of a damaged SQLite file's pages (https://www.sqlite.org/fileformat2.html).

SQLite finds a row by walking down from its table's root, so one lost page can hide thousands of sound ones. Here each
page is read on its own. SQLite's own recovery extension does the same, but Python's module does not include it.
"""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO, Any

PAGE_BYTES = 4096
"""SQLite's default, and so every release's. The header that would say so may be what was lost."""
_FILE_HEADER_BYTES, _LOG_HEADER_BYTES, _FRAME_HEADER_BYTES = 100, 32, 24
_TABLE_LEAF, _INDEX_LEAF, _INDEX_INTERIOR = 13, 10, 2
_MIN_LOCAL_BYTES = (PAGE_BYTES - 12) * 32 // 255 - 23
_MAX_LOCAL_BYTES = {_TABLE_LEAF: PAGE_BYTES - 35} | dict.fromkeys(
    (_INDEX_LEAF, _INDEX_INTERIOR), (PAGE_BYTES - 12) * 64 // 255 - 23
)
_MAX_ROW_BYTES = 16 * 2**20
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
_FLOAT = 7
_GARBLED = (LookupError, ValueError, struct.error)

Pages = dict[int, tuple[IO[bytes], int]]
"""The file and offset of each page, by its number."""


def carve(path: Path) -> Iterator[tuple[int | None, list[Any]]]:
    """Every whole row of a database and its log, with its rowid if it has one. Nothing says which table it is of."""
    with ExitStack() as stack:
        pages: Pages = {}
        with suppress(FileNotFoundError):
            file = stack.enter_context(path.open("rb"))
            pages |= {n + 1: (file, offset) for n, offset in enumerate(range(0, path.stat().st_size, PAGE_BYTES))}
        with suppress(FileNotFoundError):
            pages |= _committed_pages(stack.enter_context(Path(f"{path}-wal").open("rb")))
        for number in sorted(pages):
            yield from _rows_of_page(pages, number)


def _committed_pages(log: IO[bytes]) -> Pages:
    committed: Pages = {}
    pending: Pages = {}
    salt = log.read(_LOG_HEADER_BYTES)[16:24]
    frame_bytes = _FRAME_HEADER_BYTES + PAGE_BYTES
    # A frame with another salt is left over from before the last checkpoint.
    while len(frame := log.read(frame_bytes)) == frame_bytes and frame[8:16] == salt:
        number, is_commit = struct.unpack_from(">II", frame)
        pending[number] = (log, log.tell() - PAGE_BYTES)
        if is_commit:
            committed |= pending
            pending = {}
    return committed


def _read_page(pages: Pages, number: int) -> bytes:
    file, offset = pages[number]
    file.seek(offset)
    return file.read(PAGE_BYTES)


def _rows_of_page(pages: Pages, number: int) -> Iterator[tuple[int | None, list[Any]]]:
    page, header = _read_page(pages, number), _FILE_HEADER_BYTES if number == 1 else 0
    with suppress(*_GARBLED):
        kind, _, count = struct.unpack_from(">BHH", page, header)
        if kind in _MAX_LOCAL_BYTES:
            for cell in struct.unpack_from(f">{count}H", page, header + (12 if kind == _INDEX_INTERIOR else 8)):
                with suppress(*_GARBLED):
                    yield _read_cell(pages, page, kind, cell)


def _read_cell(pages: Pages, page: bytes, kind: int, at: int) -> tuple[int | None, list[Any]]:
    size, at = _read_varint(page, at + (4 if kind == _INDEX_INTERIOR else 0))
    rowid, at = _read_varint(page, at) if kind == _TABLE_LEAF else (None, at)
    if size > _MAX_ROW_BYTES:
        raise ValueError("No row is so large.")
    local = size
    if size > _MAX_LOCAL_BYTES[kind]:
        local = _MIN_LOCAL_BYTES + (size - _MIN_LOCAL_BYTES) % (PAGE_BYTES - 4)
        local = local if local <= _MAX_LOCAL_BYTES[kind] else _MIN_LOCAL_BYTES
    payload, link = bytearray(page[at : at + local]), page[at + local : at + local + 4]
    for _ in range(local, size, PAGE_BYTES - 4):
        overflow = _read_page(pages, int.from_bytes(link))
        link = overflow[:4]
        payload += overflow[4:]
    return rowid, _read_values(bytes(payload[:size]))


def _read_values(payload: bytes) -> list[Any]:
    header_end, at = _read_varint(payload, 0)
    values: list[Any] = []
    start = header_end
    while at < header_end:
        serial_type, at = _read_varint(payload, at)
        if serial_type in _CONSTANTS:
            size = 0
            values.append(_CONSTANTS[serial_type])
        elif serial_type == _FLOAT:
            size = 8
            values.extend(struct.unpack_from(">d", payload, start))
        elif serial_type in _INTEGER_BYTES:
            size = _INTEGER_BYTES[serial_type]
            values.append(int.from_bytes(payload[start : start + size], signed=True))
        else:
            size = (serial_type - 12) // 2
            values.append(payload[start : start + size].decode(errors="replace"))
        start += size
    if start != len(payload):
        raise ValueError("The row is cut short.")
    return values


def _read_varint(data: bytes, at: int) -> tuple[int, int]:
    """The number, and where the next thing begins."""
    number = 0
    for end in range(at, at + 8):
        number = number << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return number, end + 1
    raise ValueError("No number here is so large.")
