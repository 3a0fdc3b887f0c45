"""`companion demo`: the whole table, with a rendered recording for its camera, no button pressed, and nothing kept."""

import argparse
import socket
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from companion.cli import serve
from companion.cli.assembly import Assembly, Drivers
from companion.cli.settings import add_settings_argument, load_settings, values
from companion.engine.errors import Refused
from companion.engine.record import read_record
from companion.store.recovery import open_store
from companion.table import Table
from hardware.host import Systemd
from hardware.video import VideoFile
from web.access import Access

RECORDING = Path(__file__).with_name("recording")
POLL_SECONDS = 0.1
"""How soon a recording that is paused or over notices a visitor's tap."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", metavar="H", help="0.0.0.0 lets phones in (127.0.0.1)")
    parser.add_argument("--port", metavar="P", type=serve.port_number, help="8080, or any other if that is taken")
    add_settings_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    stop, host = serve.stop_on_signal(), arguments.host or "127.0.0.1"
    serve.log_to_terminal()
    recording = RecordingPlayer(arguments.settings, on_leave=stop.set)
    with tempfile.TemporaryDirectory(prefix="companion-demo-") as folder:
        settings = demo_settings(Path(folder), host, _usual_port(host) if arguments.port is None else arguments.port)
        table = Assembly(settings, Drivers.of(settings), clock=recording.clock, recording=recording)
        with table, recording.playing_to(table):
            print(f"The demo is at {table.link} (join code {table.access.code}).")
            print("It referees a rendered recording, not a real table. Nothing is kept. Ctrl-C stops it.", flush=True)
            table.run(stop, Systemd({}))
    if recording.has_left:  # on the same port, where the visitor's page is waiting for it
        arguments.port = table.server.port
        serve.run(argparse.Namespace(**vars(arguments), data=None, code=None, camera=None))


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
    """Plays the recording into a table when it is told to, until a visitor starts a match of their own."""

    def __init__(self, settings_file: Path | None = None, on_leave: Callable[[], None] = lambda: None) -> None:
        """`settings_file` is for the real table that a visitor may leave the demo for."""
        self._settings_file, self._on_leave = settings_file, on_leave
        self._video = VideoFile(RECORDING / "video.mp4")
        self.seconds, self.duration = 0.0, self._video.duration
        self.is_playing = self.has_left = False
        self._skipping_to = 0.0
        self._table: Table | None = None
        self._match_id: str | None = None
        self._starting = threading.Lock()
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

    def skip_to(self, seconds: float) -> None:
        """The table must see every frame, so those between are played as fast as it can take them."""
        self._skipping_to = seconds

    def rewind(self) -> None:
        self.seconds, self._skipping_to, self.is_playing = 0.0, 0.0, True
        self._interrupted.set()

    def find_guide_link(self) -> str:
        """The path that joins the real table at "Follow my board". Raises what would keep that table from starting."""
        settings = load_settings(self._settings_file)
        if settings.camera.source == "none":
            raise Refused("The camera is switched off in the settings.")
        with closing(open_store(settings.data.path)) as store:
            if store.notice:  # it is given only by the opening that found the damage
                print(store.notice, flush=True)
            return Access(store.documents).link("") + "?onward=/camera/guide"

    def leave(self) -> None:
        self.has_left = True
        self._on_leave()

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
        zero, shown_at, last = self.clock(), time.monotonic(), 0.0
        for seconds, frame in self._video.frames():
            if not self._wait_for_frame(seconds, due=shown_at + seconds - last):
                break
            self._playhead, shown_at, last = (zero + seconds, None), time.monotonic(), seconds
            assembly.pipeline.on_frame(frame, self.clock())
            self.seconds = seconds
        else:
            self.seconds = self.duration
        self._playhead = self.clock(), time.monotonic()
        while self._goes_on_after(POLL_SECONDS):
            pass

    def _wait_for_frame(self, seconds: float, due: float) -> bool:
        """Returns whether to go on. The first frame is shown at once, so that there is a board to look at."""
        while not self.is_playing and seconds > self._skipping_to:
            if not self._goes_on_after(POLL_SECONDS):
                return False
        return self._goes_on_after(0 if seconds <= self._skipping_to else due - time.monotonic())

    def _goes_on_after(self, seconds: float) -> bool:
        return not self._interrupted.wait(seconds) and self.match_id is not None


def _usual_port(host: str) -> int:
    port = values.Page().port
    try:
        socket.create_server((host, port)).close()
    except OSError:
        return 0
    return port
