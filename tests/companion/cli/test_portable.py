"""`companion serve` on a laptop. This takes away what Windows lacks; it is no trial on Windows or macOS."""

import signal
from pathlib import Path

import msgspec
import pytest

from calibration.photos import as_jpeg
from companion.games.teeny.presets import PRESETS
from tests.calibration.camera import POSITION, frame
from tests.companion.cli.program import NO_DEVICES, Program, serve_flags
from tests.hardware.streams import MjpegServer
from tests.hardware.wires import eventually

pytestmark = pytest.mark.slow

WINDOWS = {"PYTHONPATH": str(Path(__file__).with_name("windows"))}
NO_OLED = "[display]\nbus = 99\n"


def test_it_plays_reads_a_stream_and_a_photo_and_backs_up_with_nothing_that_only_linux_has(tmp_path):
    flags = serve_flags(tmp_path, NO_OLED)
    with MjpegServer(frame(), rate=10) as phone:
        table = Program("serve", *flags, "--camera", phone.address, environment=WINDOWS)
        with table:
            match = table.call("/api/matches", msgspec.to_builtins(PRESETS[0].record()))["id"]
            eventually(lambda: table.call("/camera/status")["rows"] == list(POSITION), 60)
            assert table.call("/camera/photos", as_jpeg(frame()))["rows"]
            for page in ("/", "/doctor", "/doctor/findings", "/library", f"/library/{match}", "/api/backup"):
                assert table.call(page)
            status, complaints = table.stop(signal.SIGINT)
    assert status == 0
    assert {line.partition(":")[0] for line in complaints.splitlines()} == {"Display", "Buttons"}, complaints


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP], ids=["Ctrl-C", "a closed terminal"])
def test_it_stops_cleanly_when_its_terminal_asks(tmp_path, number):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # or a test run under nohup would hand that on
    with Program("serve", *serve_flags(tmp_path, NO_DEVICES)) as table:
        assert table.stop(number)[0] == 0
