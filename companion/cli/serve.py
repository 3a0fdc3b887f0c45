"""`companion serve`: runs the table with whatever devices it finds, until it is told to stop."""

import argparse
import logging
import signal
import sys
import threading
from pathlib import Path

import msgspec
from msgspec.structs import replace

from companion.cli.assembly import Assembly, Drivers, display_config
from companion.cli.settings import INSTALLED, Settings, add_settings_argument, load_settings, resolve_source, values
from companion.engine.errors import CompanionError
from companion.panel import notices
from hardware.host import Systemd
from hardware.oled import leave_showing

STOP_SIGNALS = ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK")
"""By name, since only Windows has Ctrl-Break, and only the others tell of a closed terminal (unless under `nohup`)."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", metavar="H", help="the address to listen on (every one, unless the settings say)")
    parser.add_argument("--port", metavar="P", type=port_number, help="8080, unless the settings say; 0 takes any")
    parser.add_argument("--data", metavar="DIR", type=Path, help="the folder in which matches are kept")
    parser.add_argument("--code", metavar="CODE", help="the join code for this run, in place of the stored one")
    parser.add_argument(
        "--camera", metavar="SOURCE", type=_camera_source, help="a webcam's number or path, or an MJPEG or RTSP address"
    )
    add_settings_argument(parser)


def run(arguments: argparse.Namespace) -> None:
    stop, systemd, settings = stop_on_signal(), Systemd(), Settings()
    log_to_terminal()
    try:
        settings = _with_flags(load_settings(arguments.settings), arguments)
        file = arguments.settings or INSTALLED
        with Assembly(settings, Drivers.of(settings), code=arguments.code, settings_file=file) as assembly:
            print(f"The table is at {assembly.link} (join code {assembly.access.code}).", flush=True)
            if sys.stdout.isatty():
                import segno  # the first screen does not wait for it

                segno.make_qr(assembly.link).terminal(compact=True, border=2)
                print('Scan this with a phone on the same Wi-Fi, and tap "Follow my board". Ctrl-C stops the table.')
            assembly.run(stop, systemd)
    except CompanionError as error:
        if systemd.watching and (oled := display_config(settings)):  # the OLED is all that a Pi's owner can see
            leave_showing(notices.cannot_start(str(error)), Drivers.of(settings).open_bus, oled)
        raise


def _with_flags(settings: Settings, arguments: argparse.Namespace) -> Settings:
    page = settings.page
    page = replace(page, host=arguments.host or page.host, port=page.port if arguments.port is None else arguments.port)
    data = replace(settings.data, folder=str(arguments.data.absolute())) if arguments.data else settings.data
    camera = replace(settings.camera, source=arguments.camera or settings.camera.source)
    return replace(settings, page=page, data=data, camera=camera)


def _camera_source(word: str) -> str:
    try:
        return resolve_source(msgspec.convert(values.normalise_source(word), values.Source), Path())
    except msgspec.ValidationError:
        raise argparse.ArgumentTypeError(f"it must be {values.SOURCE_DESCRIPTION}") from None


def port_number(word: str) -> int:
    if not (word.isascii() and word.isdigit() and int(word) <= 65535):
        raise argparse.ArgumentTypeError(f"{word[:20]!r} is not a port from 0 to 65535")
    return int(word)


def log_to_terminal() -> None:
    logging.basicConfig(format="%(message)s")  # the journal adds the time itself


def stop_on_signal() -> threading.Event:
    """Returns an event that a stop signal sets, so that a write is finished and the OLED switched off."""
    stop = threading.Event()
    for number in signal.Signals:
        if number.name in STOP_SIGNALS and not (number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            signal.signal(number, lambda *_: stop.set())
    return stop
