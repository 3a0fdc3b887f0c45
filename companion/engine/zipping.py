"""Writes a zip file a piece at a time, so that sending one takes no disk and little memory."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

CHUNK_BYTES = 2**20
MAX_PLAIN_BYTES = 2**30
"""A larger member needs the 64-bit form, which some unzippers lack."""


class _Pipe(io.BytesIO):
    """A buffer that cannot tell its position, which makes `zipfile` write forwards only."""

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def drain(self) -> bytes:
        data = self.getvalue()
        self.seek(0)
        self.truncate()
        return data


def zip_chunks(members: Iterable[tuple[str, Path]]) -> Iterator[bytes]:
    """Gives the zip of those files under those names. A file that has just been deleted is left out."""
    pipe = _Pipe()
    with ZipFile(pipe, "w", compresslevel=1) as archive:
        for name, path in members:
            archive.compression = ZIP_STORED if name.endswith(".jpg") else ZIP_DEFLATED
            try:
                is_huge, file = path.stat().st_size > MAX_PLAIN_BYTES, path.open("rb")
            except FileNotFoundError:
                continue
            with file, archive.open(name, "w", force_zip64=is_huge) as member:
                while chunk := file.read(CHUNK_BYTES):
                    member.write(chunk)
                    yield pipe.drain()
    yield pipe.drain()
