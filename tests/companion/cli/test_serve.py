"""`companion serve` as a process, on a machine with no devices."""

import re
import socket
import subprocess
import tempfile
from pathlib import Path

import msgspec
import pytest

from companion.games.teeny.presets import PRESETS
from tests.companion.cli.box import Box
from tests.companion.cli.program import COMPANION, NO_DEVICES, Program, serve_flags

pytestmark = pytest.mark.slow


@pytest.fixture
def flags(tmp_path):
    return serve_flags(tmp_path, NO_DEVICES)


@pytest.fixture
def systemd():
    # A socket's path may have only about a hundred characters, which pytest's own folders can exceed.
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(str(Path(folder, "notify")))
        listener.settimeout(30)
        yield listener


def test_it_reports_to_systemd_stops_cleanly_and_takes_the_match_up_again(flags, systemd):
    service = {"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "1000000"}
    with Program("serve", *flags, "--code", "CORK", environment=service) as table:
        assert [systemd.recv(64) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        assert table.code == "CORK"
        started = table.call("/api/matches", msgspec.to_builtins(PRESETS[0].record()))
        table.call("/panel/presses", {"button": "OK"})
        screen = table.call("/panel/screen")
        assert table.stop() == (0, "Display: There is no I2C bus 99, so no OLED.\n")
    while (message := systemd.recv(64)) == b"WATCHDOG=1":
        pass
    assert message == b"STOPPING=1"

    with Program("serve", *flags) as table:
        assert table.call(f"/api/matches/{started['id']}")["revision"] == 1
        assert table.call("/panel/screen") == screen


def test_a_port_that_is_taken_is_named_in_one_line(flags, tmp_path):
    (tmp_path / "settings.toml").write_text(NO_DEVICES.replace("bus = 99", 'driver = "none"'))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        done = subprocess.run([*COMPANION, "serve", *flags, "--port", port], capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert done.stderr == f"companion: Cannot serve on 127.0.0.1, port {port}: address already in use.\n"


def test_every_page_that_the_table_links_to_opens(tmp_path):
    with Box(tmp_path) as table:
        paths = {
            path for page in ("/new", "/more") for path in re.findall(rb'<a [^>]*href="(/[^"]*)', table.call(page))
        }
        assert paths >= {b"/new/teeny", b"/new/narrative", b"/library", b"/camera", b"/panel", b"/backup", b"/doctor"}
        for path in paths:
            assert b"<h1" in table.call(path.decode())
