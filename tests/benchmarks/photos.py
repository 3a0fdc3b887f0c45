"""The table's memory while phones upload photos: `python -m tests.benchmarks.photos`. The photos are rendered."""

import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import cv2
import psutil

from calibration.photos import as_jpeg
from tests.calibration.camera import frame
from tests.hardware.streams import MjpegServer
from tests.hardware.wires import eventually
from tests.reading.scenes import noisy
from tests.whole.program import NO_DEVICES, Program, serve_flags

UPLOADS = {
    "No upload": list,
    "Fifteen JPEGs of 12 megapixels": lambda: [as_jpeg(noisy(cv2.resize(frame(), (4000, 3000))), 92)] * 15,
    "A PNG of 69 megapixels": lambda: [
        cv2.imencode(".png", cv2.resize(frame(), (9600, 7200), interpolation=cv2.INTER_NEAREST))[1].tobytes()
    ],
}


def check_photo(table, photo):
    """Does what a player may do with a photo, each step of which the table's own process serves."""
    still = table.call("/camera/photos", photo)
    table.call(f"{still['path']}/frame.jpg")
    for step, body in (("turn", {"rows": still["rows"]}), ("corners", {"corners": still["corners"]})):
        still = table.call(f"{still['path']}/{step}", body)
        table.call(f"{still['path']}/board.jpg")


def peak_megabytes(pid):
    """The kernel's own high-water mark, or 0 for a process that is ending."""
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return 0


def measure(photos, camera):
    """The peak megabytes of the table's process, and of its largest child."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Program("serve", *serve_flags(Path(folder), NO_DEVICES), "--camera", camera) as table,
    ):
        eventually(lambda: table.call("/camera/status")["rows"], 120)
        process, done, children = psutil.Process(table.process.pid), threading.Event(), [0]

        def watch_children():
            while not done.wait(0.05):
                children.extend(peak_megabytes(child.pid) for child in process.children())

        (watcher := threading.Thread(target=watch_children)).start()
        try:
            for photo in photos:
                check_photo(table, photo)
        finally:
            done.set()
            watcher.join()
        return peak_megabytes(process.pid), max(children)


def main():
    with MjpegServer(cv2.resize(frame(), (1280, 960)), rate=10) as stream:
        for label, photos in UPLOADS.items():
            table, child = measure(photos(), stream.address)
            print(f"{label}: the table peaks at {table:.0f} MB (bar: 200), its child at {child:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
