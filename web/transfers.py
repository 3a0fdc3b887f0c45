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
from web.exchange import DISCONNECTED

CHUNK_BYTES = 64 * 2**10


@contextmanager
def spooled_body(store: Store) -> Iterator[Path]:
    """The request's body as a file."""
    with store.scratch() as scratch:
        with (scratch / "body").open("wb") as file:
            shutil.copyfileobj(request.stream, file, CHUNK_BYTES)
        yield scratch / "body"


def produce(store: Store, writer: Callable[..., object], match_id: str, *args: Any, extra_bytes: int = 0) -> IO[bytes]:
    """Runs `writer(store, match_id, *args, out)` as a job, and gives what it wrote. Hanging up cancels it."""
    with ExitStack() as on_failure:
        out = on_failure.enter_context(store.spool())
        store.run_on_match(writer, match_id, *args, extra_bytes=extra_bytes, out=out, is_cancelled=has_hung_up)
        out.seek(0)
        on_failure.pop_all()
        return out


def has_hung_up() -> bool:
    """Whether the phone that made this request has gone."""
    return DISCONNECTED in request.environ and bool(request.environ[DISCONNECTED]())


def send(file: IO[bytes], mimetype: str, download_name: str | None = None) -> Response:
    """A response that sends a file, and closes it afterwards."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    response = send_file(file, mimetype, as_attachment=bool(download_name), download_name=download_name)
    response.content_length = size
    response.call_on_close(file.close)  # compression replaces the wrapper that would have closed it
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
