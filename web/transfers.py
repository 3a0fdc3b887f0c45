"""Large bodies in and out. They pass through scratch files, so that the table's process never holds one."""

import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import takewhile
from math import inf
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Response, request, send_file
from msgspec import structs

from companion.engine.record import written
from companion.engine.recorded_inputs import format_presses, format_taps, format_views
from companion.engine.signals import AiMove, CameraSignal, Press, Tap
from companion.store import Store
from web.bodies import MAX_BODY_BYTES

CHUNK_BYTES = 64 * 2**10

Writer = Callable[..., object]
"""Called as `writer(store, match_id, out, *args)`, perhaps in a child process."""


class ScratchFile(io.BufferedReader):
    """A file to read, whose scratch folder is removed when it is closed."""

    def __init__(self, path: Path, cleanup: ExitStack) -> None:
        super().__init__(io.FileIO(path))
        self._cleanup = cleanup.pop_all()

    def close(self) -> None:
        super().close()
        self._cleanup.close()


def is_small_body() -> bool:
    return request.content_length is not None and request.content_length <= MAX_BODY_BYTES


@contextmanager
def spooled_body(store: Store) -> Iterator[Path]:
    """The request's body as a file."""
    with store.scratch() as scratch:
        with (scratch / "body").open("wb") as file:
            shutil.copyfileobj(request.stream, file, CHUNK_BYTES)
        yield scratch / "body"


def produce_for_match(store: Store, writer: Writer, match_id: str, *args: Any) -> IO[bytes]:
    """What a writer makes of a match: here and in memory if the match is short, and otherwise as `produce` does."""
    if store.matches.is_long(match_id):
        return produce(store, writer, match_id, *args)
    writer(store, match_id, out := io.BytesIO(), *args)
    out.seek(0)
    return out


def produce(store: Store, writer: Writer, match_id: str, *args: Any) -> IO[bytes]:
    """What a writer makes of a match in a child process."""
    with ExitStack() as cleanup:
        path = cleanup.enter_context(store.scratch()) / "product"
        store.run_on_match(_write_file, match_id, writer, path, args, in_child=True)
        return ScratchFile(path, cleanup)


def send(file: IO[bytes], mimetype: str, download_name: str | None = None) -> Response:
    """A response that closes the file."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    response = send_file(file, mimetype, as_attachment=bool(download_name), download_name=download_name)
    response.content_length = size
    return response


def write_record(store: Store, match_id: str, out: IO[bytes]) -> None:
    out.write(written(store.matches.record(match_id)))


def write_inputs(store: Store, match_id: str, out: IO[bytes]) -> None:
    """The files from which `watch` plays again what the table saw and heard, as a zip."""
    record, signals = store.matches.record(match_id), store.matches.signals(match_id)
    # Commands that came before the first signal, by import, are where the replay starts.
    first = round(signals[0].seconds, 2) if signals else inf
    earlier = list(takewhile(lambda command: command.get("seconds", -inf) < first, record.commands))
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        archive.writestr("setup.json", written(structs.replace(record, commands=earlier)))
        archive.writestr("views.jsonl", format_views(each for each in signals if isinstance(each, CameraSignal)))
        archive.writestr("presses.csv", format_presses(each for each in signals if isinstance(each, Press)))
        archive.writestr("taps.jsonl", format_taps(each for each in signals if isinstance(each, Tap | AiMove)))


def _write_file(store: Store, match_id: str, writer: Writer, path: Path, args: tuple[Any, ...]) -> None:
    with path.open("wb") as out:
        writer(store, match_id, out, *args)
