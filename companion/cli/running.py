"""What `serve` and `demo` have in common as programs: their flags, their log, and how they are stopped."""

import argparse
import logging
import signal
import threading

STOP_SIGNALS = ("SIGTERM", "SIGINT", "SIGHUP", "SIGBREAK")
"""By name, since only Windows has Ctrl-Break, and only the others tell of a closed terminal (unless under `nohup`)."""


def port_number(word: str) -> int:
    if not (word.isascii() and word.isdigit() and int(word) <= 65535):
        raise argparse.ArgumentTypeError(f"{word[:20]!r} is not a port from 0 to 65535")
    return int(word)


def log_to_terminal() -> None:
    logging.basicConfig(format="%(message)s")  # the journal adds the time itself


def stop_on_signal() -> threading.Event:
    """A signal only asks, so that whatever is being stored is finished and the OLED is switched off."""
    stop = threading.Event()
    for number in signal.Signals:
        if number.name in STOP_SIGNALS and not (number.name == "SIGHUP" and signal.getsignal(number) == signal.SIG_IGN):
            signal.signal(number, lambda *_: stop.set())
    return stop
