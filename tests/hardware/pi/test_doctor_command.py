import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from companion.cli import main
from companion.cli.assembly import Assembly
from companion.cli.doctor import print_findings, run_checks, try_buttons
from hardware.doctor.machine import Finding
from tests.hardware.wires import eventually
from tests.web.site import client_for

AWAITING_A_DIE = {
    "format": 1,
    "game": "teeny",
    "setup": {
        "sides": {
            side: {"name": colour, "colour": colour, "minis": [{"id": colour, "attack": 3, "speed": 3}]}
            for side, colour in (("A", "red"), ("B", "blue"))
        }
    },
    "commands": [{"do": "place", "mini": "red", "to": "a1"}, {"do": "place", "mini": "blue", "to": "f6"}],
}


@pytest.fixture
def closed_port():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))  # bound, so nobody else has it, but not listening
        yield unused.getsockname()[1]


@pytest.fixture
def running(bench):
    """The whole table, holding the bench's devices."""
    bench.set("page", port=0)
    with Assembly(bench.settings, bench.wires) as assembly:
        bench.set("page", port=assembly.server.port)
        yield assembly


def by_part(findings):
    return {finding.part: finding for finding in findings}


def test_with_no_table_running_it_opens_the_devices_and_lets_them_go(bench, closed_port):
    bench.set("page", port=closed_port)
    for _ in range(2):
        findings = by_part(run_checks(bench.settings, bench.wires, None, wait=0))
        assert findings["Table"].found == f"No table is running on port {closed_port}."
        assert {findings[part].verdict for part in ("Display", "GPIO", "Buttons", "Buzzer")} == {"ok"}
    assert bench.glass.bytes_sent and not bench.glass.lit


def test_a_running_table_is_asked_and_the_presses_are_not_its_dice(bench, running, capsys):
    client = client_for(running.table)
    match = client.post("/api/matches", json=AWAITING_A_DIE).json
    with ThreadPoolExecutor(1) as terminal:
        visiting = terminal.submit(run_checks, bench.settings, None, None, wait=30)
        said = []
        eventually(lambda: said.append(capsys.readouterr().out) or "Press each" in "".join(said))
        for button in bench.settings.buttons.pins:
            bench.press(button, running.rig)
        findings = by_part(visiting.result())
    assert f"join code {running.access.code}" in findings["Table"].found
    assert findings["Buttons"].found == "All 10 were heard."
    assert "  SPECIAL GPIO 13, pin 33\n" in capsys.readouterr().out
    assert client.get(f"/api/matches/{match['id']}").json["revision"] == match["revision"]

    eventually(lambda: not running.rig.buttons_borrowed)
    bench.press("4", running.rig)
    eventually(lambda: client.get(f"/api/matches/{match['id']}").json["revision"] == match["revision"] + 1)


def test_an_account_that_cannot_read_the_code_is_told_how_to_go_on(bench, running, tmp_path):
    bench.set("data", folder=str(tmp_path / "elsewhere"))
    findings = by_part(run_checks(bench.settings, None, None, wait=0))
    assert list(findings) == ["Table", "Disk", "Clock", "Power"]
    assert "sudo companion doctor" in findings["Table"].remedy
    assert "WRÖNG is not it" in run_checks(bench.settings, None, "WRÖNG", wait=0)[0].found
    assert by_part(run_checks(bench.settings, None, running.access.code.lower(), wait=0))["GPIO"].verdict == "ok"


def test_another_program_on_the_port_is_named_and_is_not_given_the_code(bench):
    heard = []

    class Stranger(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(self.headers["Authorization"])
            self.send_error(401)

    with HTTPServer(("127.0.0.1", 0), Stranger) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        bench.set("page", port=server.server_port)
        table = run_checks(bench.settings, bench.wires, "SECRET", wait=0)[0]
    assert table.verdict == "fault" and "another `port`" in table.remedy
    assert heard == [None]


def test_buttons_that_stay_silent_are_named(bench):
    bench.set("buttons", layout="six")
    presses = ["12356", ""]

    def watch():
        for button in presses.pop() if presses else "":
            bench.press(button)
        return doctor.watch_buttons()

    with bench.doctor() as doctor:
        assert try_buttons(watch, patience=1).found == "Not heard: 4 (pin 16)."


def test_only_a_fault_gives_a_failing_exit_status(tmp_path, closed_port, capsys):
    settings = tmp_path / "settings.toml"
    parts = 'camera.source = "none"\ndisplay.driver = "none"\nbuttons.layout = "none"\nbuzzer.kind = "none"'
    for folder, status in (".", 0), ("settings.toml", 1):
        settings.write_text(f'{parts}\npage = {{ host = "127.0.0.1", port = {closed_port} }}\ndata.folder = "{folder}"')
        assert main(["doctor", "--settings", str(settings), "--wait", "0"]) == status
        assert ("FAULT    Disk" in capsys.readouterr().out) == bool(status)


def test_a_devices_name_cannot_steer_the_terminal(capsys):
    print_findings([Finding("Camera", "ok", "the webcam \x1b[2J\udcff")])
    assert capsys.readouterr().out == "ok       Camera   the webcam  [2J\n"
