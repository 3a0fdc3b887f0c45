"""`companion demo`: the whole table, with a rendered recording for its camera, no button pressed, and nothing kept."""

import argparse
import socket
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from companion.cli.assembly import Assembly, Drivers
from companion.cli.serve import log_to_terminal, port_number, stop_on_signal
from companion.cli.settings import values
from companion.engine.record import read_record
from companion.table import Table
from hardware.host import Systemd
from hardware.video import VideoFile

RECORDING = Path(__file__).with_name("recording")
STILL_SECONDS = 0.5
"""How often the last frame is shown again, once the recording is over."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", metavar="H", default="127.0.0.1", help="0.0.0.0 lets phones in (%(default)s)")
    parser.add_argument("--port", metavar="P", type=port_number, help="8080, or any other if that is taken")


def run(arguments: argparse.Namespace) -> None:
    stop = stop_on_signal()
    log_to_terminal()
    with tempfile.TemporaryDirectory(prefix="companion-demo-") as folder:
        port = _usual_port(arguments.host) if arguments.port is None else arguments.port
        settings = demo_settings(Path(folder), arguments.host, port)
        recording = RecordingPlayer()
        table = Assembly(settings, Drivers.of(settings), clock=recording.clock, recording=recording)
        with table, recording.playing_to(table):
            print(f"The demo is at {table.link} (join code {table.access.code}).")
            print("It referees a rendered recording, not a real table. Nothing is kept. Ctrl-C stops it.", flush=True)
            table.run(stop, Systemd({}))


def demo_settings(folder: Path, host: str, port: int) -> values.Settings:
    """Settings with no device, so that on a Pi the demo leaves them to a table that may be running."""
    return values.Settings(
        buttons=values.Buttons(layout="none"),
        buzzer=values.Buzzer(kind="none"),
        display=values.Display(driver="none"),
        camera=values.Camera(source="none"),
        page=values.Page(host, port),
        data=values.Data(str(folder)),
    )


class RecordingPlayer:
    """Plays the recording into a table, until a visitor starts a match of their own."""

    def __init__(self, speed: float = 1) -> None:
        self._speed = speed
        self._table: Table | None = None
        self._match_id: str | None = None
        self._starting = threading.Lock()
        self._video = VideoFile(RECORDING / "video.mp4")
        self._playhead: tuple[float, float | None] = 0.0, None
        """The table's time, and since when it has been running on by itself."""
        self._interrupted, self._closing = threading.Event(), False

    @property
    def match_id(self) -> str | None:
        """The match that it is playing, or None once a visitor has started another."""
        with self._starting:  # the phones hear of a new match before `Table.start` returns
            live = self._table.snapshot.live if self._table else None
            return self._match_id if live and live.id == self._match_id else None

    def clock(self) -> float:
        """The time in the recording while it plays, so that a slow machine slows the match and misses nothing."""
        seconds, freed_at = self._playhead
        return seconds if freed_at is None else seconds + time.monotonic() - freed_at

    def rewind(self) -> None:
        self._interrupted.set()

    @contextmanager
    def playing_to(self, assembly: Assembly) -> Iterator[None]:
        """Plays the recording into the table for as long as the context is open."""
        self._start(assembly.table)
        thread = threading.Thread(target=self._run, args=(assembly,), name="recording")
        thread.start()
        try:
            yield
        finally:
            self._closing = True
            self._interrupted.set()
            thread.join()

    def _start(self, table: Table) -> None:
        table.set_reads_dice(True)
        with self._starting:
            self._table, self._match_id = table, table.start(read_record(RECORDING / "setup.json")).id

    def _run(self, assembly: Assembly) -> None:
        while True:
            self._play(assembly)
            self._match_id = None
            assembly.pipeline.on_lost(self.clock(), "The recording has stopped, and the demo has no other camera.")
            self._interrupted.wait()
            self._interrupted.clear()
            if self._closing:
                return
            self._start(assembly.table)

    def _play(self, assembly: Assembly) -> None:
        def goes_on_after(seconds: float) -> bool:
            return not self._interrupted.wait(seconds) and self.match_id is not None

        zero, due, last = self.clock(), time.monotonic(), 0.0
        for seconds, frame in self._video.frames():
            due, last = max(due + (seconds - last) / self._speed, time.monotonic()), seconds
            if not goes_on_after(due - time.monotonic()):
                break
            self._playhead = zero + seconds, None
            assembly.pipeline.on_frame(frame, self.clock())
        self._playhead = self.clock(), time.monotonic()
        while goes_on_after(STILL_SECONDS):
            assembly.pipeline.on_frame(frame, self.clock())


def _usual_port(host: str) -> int:
    port = values.Page().port
    try:
        socket.create_server((host, port)).close()
    except OSError:
        return 0
    return port
