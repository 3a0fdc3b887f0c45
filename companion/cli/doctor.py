"""`companion doctor`: checks each part, through the running table if there is one, and otherwise by itself."""

import logging
import os
import shutil
import sys
import textwrap
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, chdir, closing, contextmanager, suppress
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from companion.cli import printable
from companion.cli.assembly import Drivers, build_doctor, display_config
from companion.cli.settings import INSTALLED, Settings, add_settings_argument, load_settings
from companion.engine.errors import CompanionError
from companion.engine.screen import Screen
from companion.engine.signals import Press
from companion.store import DATABASE, Store
from hardware.buttons import Buttons
from hardware.buzzer import Buzzer
from hardware.cameras import open_camera
from hardware.cameras.feed import Feed
from hardware.doctor import Contact, Doctor
from hardware.doctor.machine import Finding, Machine
from hardware.health import DeviceError
from hardware.host import EVERY_ADDRESS, address_for_phones
from hardware.oled import Display
from hardware.rig import Rig
from web.access import Access

USUAL_WAIT_SECONDS = 20
POLL_SECONDS = 0.1
TIMEOUT_SECONDS = 20
"""How long a table has to answer, or a device to open. A ribbon camera takes a few seconds to settle its exposure."""
INDENT = " " * 18


class NotRunning(CompanionError):
    """Nothing is listening."""


class CodeNeeded(CompanionError):
    """A table is running, and wants its join code."""


class RemoteDoctor:
    """The doctor of a table that is running on this computer and holds the devices, reached over HTTP."""

    def __init__(self, settings: Settings, code: str | None = None) -> None:
        host = settings.page.host
        self._host, self._port = "localhost" if host in EVERY_ADDRESS else host, settings.page.port
        self._headers = {"Authorization": f"Bearer {''.join(code.split())}".encode(errors="replace")} if code else {}
        self._not_a_table = f"Whatever has port {self._port} does not answer as a table does."

    def check_running(self) -> None:
        """Raises unless a table answers. Do this with no code, which is not for whatever else may have the port."""
        with suppress(CodeNeeded):
            self._call("GET", "/doctor/findings")
            raise CompanionError(self._not_a_table)

    def findings(self) -> list[Finding]:
        return msgspec.json.decode(self._call("GET", "/doctor/findings"), type=list[Finding])

    def watch_buttons(self) -> list[Contact]:
        return msgspec.json.decode(self._call("POST", "/doctor/buttons"), type=list[Contact])

    def sound_buzzer(self) -> None:
        self._call("POST", "/doctor/buzzer")

    def _call(self, method: str, path: str) -> bytes:
        with closing(HTTPConnection(self._host, self._port, timeout=TIMEOUT_SECONDS)) as connection:
            try:
                connection.connect()
            except OSError:
                raise NotRunning(f"No table is running on port {self._port}.") from None
            with suppress(OSError, HTTPException):
                connection.request(method, path, headers=self._headers)
                response = connection.getresponse()
                if response.getheader("Content-Type") == "application/json":
                    if response.status == HTTPStatus.OK:
                        return response.read()
                    if response.status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
                        raise CodeNeeded("The table wants its join code.")
        raise CompanionError(self._not_a_table)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--code", metavar="CODE", help="the running table's join code, if this account cannot read it")
    wait = f"how long to wait for each press; 0 tries no button or sound ({USUAL_WAIT_SECONDS} at a terminal, else 0)"
    parser.add_argument("--wait", metavar="SECONDS", type=int, help=wait)
    add_settings_argument(parser)


def run(arguments: Namespace) -> int:
    logging.getLogger("hardware").addHandler(logging.NullHandler())  # each trouble is about to be said anyway
    settings = load_settings(arguments.settings)
    wait = arguments.wait
    if wait is None:
        wait = USUAL_WAIT_SECONDS if sys.stdin and sys.stdin.isatty() else 0
    with TemporaryDirectory() as scratch, chdir(scratch):  # lgpio leaves a FIFO in the working folder
        findings = run_checks(settings, Drivers.of(settings), arguments.code, wait)
    return int(any(finding.verdict == "fault" for finding in findings))


def run_checks(settings: Settings, drivers: Drivers, code: str | None, wait: float) -> list[Finding]:
    """Runs every check, prints the findings as they come, and returns them."""
    try:
        RemoteDoctor(settings).check_running()
    except NotRunning as error:
        service = (
            "Start it with `sudo systemctl start skirmish-companion`; `journalctl -u skirmish-companion` is its log."
        )
        table = Finding("Table", "note", str(error), service if INSTALLED.exists() else "`companion serve` starts one.")
    except CompanionError as error:
        table = Finding("Table", "fault", str(error), "Stop that program, or set another `port` under [page].")
    else:
        return _check_running_table(settings, code or _read_join_code(settings.data.path), wait)
    with open_rig(settings, drivers) as rig:
        return _examine(build_doctor(settings, rig), table, wait)


def _read_join_code(folder: Path) -> str | None:
    """Reads the join code from the database, which whoever runs this may open anyway."""
    if not os.access(folder / DATABASE, os.R_OK | os.W_OK):
        return None
    with closing(Store(folder / DATABASE)) as store:
        return Access(store.documents).code


def _check_running_table(settings: Settings, code: str | None, wait: float) -> list[Finding]:
    port = settings.page.port
    if host := address_for_phones(settings.page.host):
        table = Finding("Table", "ok", f"It is running at http://{host}:{port}, with the join code {code}.")
    else:
        remedy = "Join a Wi-Fi network, or make one with `./run install --hotspot`."
        table = Finding("Table", "note", "It is running, but there is no network for a phone to reach it by.", remedy)
    with suppress(CodeNeeded):
        return _examine(RemoteDoctor(settings, code), table, wait)
    found = f"It is running on port {port} and holds the devices, so their checks need its join code."
    remedy = "Give that with `--code`, run `sudo companion doctor`, or open More, then Doctor, on a phone."
    machine = Machine()
    findings = [Finding("Table", "fault" if code else "note", f"{found} {code} is not it." if code else found, remedy)]
    findings += [machine.disk(settings.data.path), machine.clock(), machine.power()]
    print_findings(findings)
    return findings


def _examine(doctor: Doctor | RemoteDoctor, table: Finding, wait: float) -> list[Finding]:
    findings = [table, *doctor.findings()]
    print_findings(findings)
    verdicts = {finding.part: finding.verdict for finding in findings}
    if wait > 0 and verdicts["Buzzer"] == "ok":
        print("\nThe buzzer should be playing four notes now.")
        doctor.sound_buzzer()
    if wait > 0 and verdicts["Buttons"] != "skipped":
        findings.append(try_buttons(doctor.watch_buttons, wait))
        print_findings(findings[-1:])
    return findings


def print_findings(findings: Iterable[Finding]) -> None:
    width = min(max(shutil.get_terminal_size().columns, 60), 110)
    wrap = textwrap.TextWrapper(width, subsequent_indent=INDENT, break_long_words=False, break_on_hyphens=False).fill
    for finding in findings:
        verdict = finding.verdict.upper() if finding.verdict == "fault" else finding.verdict
        print(wrap(printable(f"{verdict:<9}{finding.part:<9}{finding.found}")))
        if finding.remedy:
            print(wrap(printable(f"{INDENT}{finding.remedy}")))


def try_buttons(watch: Callable[[], list[Contact]], patience: float) -> Finding:
    """Names each button as it is pressed, until all have been, or none has for `patience` seconds."""
    contacts = watch()
    counts = {contact.button: contact.presses for contact in contacts}
    silent = {contact.button: contact for contact in contacts}
    print("\nPress each button once, and check that it is the one named. These presses are not dice.", flush=True)
    deadline = time.monotonic() + patience
    while silent and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
        for contact in watch():
            if contact.presses > counts[contact.button]:
                print(f"  {contact.button:<8}GPIO {contact.gpio}, pin {contact.pin}", flush=True)
                counts[contact.button], deadline = contact.presses, time.monotonic() + patience
                silent.pop(contact.button, None)
    if not silent:
        return Finding("Buttons", "ok", f"All {len(contacts)} were heard.")
    names = ", ".join(f"{contact.button} (pin {contact.pin})" for contact in silent.values())
    remedy = "Check the wire from that pin to the button, and on to ground. If several are silent, suspect the ground."
    return Finding("Buttons", "fault", f"Not heard: {names}.", remedy)


@contextmanager
def open_rig(settings: Settings, drivers: Drivers) -> Iterator[Rig]:
    """Opens every device. Each has either worked or failed by the time that this yields."""
    rig = Rig()
    with ExitStack() as parts:
        if oled := display_config(settings):
            rig.display = parts.enter_context(closing(Display(drivers.open_bus, oled, rig.health)))
            rig.show(Screen("Doctor", ("The display works.",)))
            rig.display.drawn.wait(TIMEOUT_SECONDS)
        _open_pins(rig, settings, drivers, parts)
        if settings.camera.source != "none":
            camera = partial(open_camera, settings.camera.source, settings.camera.mains_hz)
            rig.feed = parts.enter_context(closing(Feed(camera, rig.health)))
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not (rig.camera_name or "camera" in rig.health.troubles) and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)
        yield rig


def _open_pins(rig: Rig, settings: Settings, drivers: Drivers, parts: ExitStack) -> None:
    def pressed(press: Press) -> None:
        rig.show(Screen("Doctor", (f"That was {press.button}.",)))
        rig.sound("taken")

    pins, buzzer = settings.buttons.pins, settings.buzzer
    try:
        factory = parts.enter_context(closing(drivers.open_pins()))
        if buzzer.kind != "none":
            rig.buzzer = parts.enter_context(closing(Buzzer(buzzer.pin, factory, rig.health, buzzer.kind == "passive")))
        if pins:
            rig.buttons = parts.enter_context(closing(Buttons(pins, factory, pressed)))
    except DeviceError as error:
        rig.health.report("buttons" if pins else "buzzer", str(error))
