"""`companion doctor`: checks each part, through the running table if there is one, and otherwise by itself."""

import logging
import shutil
import sys
import textwrap
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, chdir, closing, contextmanager, suppress
from functools import partial
from tempfile import TemporaryDirectory
from typing import Protocol

from companion.cli.assembly import Drivers, build_doctor, display_config
from companion.cli.doctor.remote import CodeNeeded, NotRunning, RemoteDoctor, read_join_code
from companion.cli.files import printable
from companion.cli.settings import INSTALLED, Settings, add_settings_argument, load_settings
from companion.engine.errors import CompanionError
from companion.engine.screen import Screen
from companion.engine.signals import Press
from hardware.buttons import Buttons
from hardware.buzzer import Buzzer
from hardware.cameras import open_camera
from hardware.cameras.feed import Feed
from hardware.doctor.machine import Machine
from hardware.health import Contact, DeviceError, Finding
from hardware.host import address_for_phones
from hardware.oled import Display
from hardware.rig import Rig

USUAL_WAIT_SECONDS = 20


class AnyDoctor(Protocol):
    def findings(self) -> list[Finding]: ...
    def watch_buttons(self) -> list[Contact]: ...
    def sound_buzzer(self) -> None: ...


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
        return _check_running_table(settings, code or read_join_code(settings.data.path), wait)
    with open_rig(settings, drivers) as rig:
        return _examine(build_doctor(settings, rig), table, wait)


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


def _examine(doctor: AnyDoctor, table: Finding, wait: float) -> list[Finding]:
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


POLL_SECONDS = 0.1
INDENT = " " * 18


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


TIMEOUT_SECONDS = 20
"""How long a device has to open. A ribbon camera takes a few seconds to settle its exposure."""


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
            rig.feed = parts.enter_context(closing(Feed(partial(open_camera, settings.camera.source), rig.health)))
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not (rig.camera_name or "camera" in rig.health.troubles) and time.monotonic() < deadline:
                time.sleep(0.05)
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
