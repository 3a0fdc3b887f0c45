"""A stand-in for `rpicam-vid`, which speaks its flags and its formats. `Rpicam` installs it and works its strings."""

import json
import os
import sys
import time
from itertools import pairwise
from pathlib import Path

MODULE_3 = """Available cameras
-----------------
0 : imx708 [4608x2592 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]
"""
MODULE_2 = """Available cameras
-----------------
0 : imx219 [3280x2464 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx219@10)
    Modes: 'SRGGB10_CSI2P' : 640x480 [206.65 fps - (1000, 752)/1280x960 crop]
                             1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]
                             1920x1080 [47.57 fps - (680, 692)/1920x1080 crop]
                             3280x2464 [21.19 fps - (0, 0)/3280x2464 crop]
"""
NONE = "No cameras available!\n"
SCAN_FRAMES = 100
"""Autofocus takes this many to get from 1 m to the table."""


class Rpicam:
    def __init__(self, folder, listing=MODULE_2, size=(1280, 960), speed=1, frames=None):
        """Put `self.path` in PATH. At a `speed` of 10, it sends ten times the frames that it is asked for.

        Its picture is a file, which is kept in the folder `frames` if one is given.
        """
        self._folder, self._size = folder, size
        folder.mkdir(exist_ok=True)
        self._frames = frames or folder
        if frames:
            (folder / "frame").symlink_to(frames / "frame")
        program = folder / "rpicam-vid"
        program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -I -S "{__file__}" "{folder}" {speed} "$@"\n')
        program.chmod(0o755)
        self.path = f"{folder}{os.pathsep}{os.environ['PATH']}"
        self.plug(listing)
        self.light()

    def plug(self, listing=MODULE_2):
        (self._folder / "listing").write_text(listing)
        (self._folder / "stalled").unlink(missing_ok=True)

    def unplug(self):
        (self._folder / "listing").write_text(NONE)

    def light(self, **metadata):
        """Changes what it settles on, such as `ExposureTime`."""
        (self._folder / "metadata").write_text(json.dumps(metadata))

    def stall(self):
        """As when the ribbon works loose: the program lives on, and sends nothing."""
        (self._folder / "stalled").touch()

    def show(self, frame):
        """Points it at a BGR picture."""
        self.send(self.encoded(frame))

    def encoded(self, frame):
        """As full-range YUV 4:2:0."""
        import cv2

        luma, red, blue = cv2.split(cv2.cvtColor(cv2.resize(frame, self._size), cv2.COLOR_BGR2YCrCb))
        halves = [cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for plane in (blue, red)]
        return b"".join(plane.tobytes() for plane in (luma, *halves))

    def send(self, encoded):
        (self._frames / "next").write_bytes(encoded)
        (self._frames / "next").replace(self._frames / "frame")

    def runs(self):
        """The flags of each time that it was run."""
        return [json.loads(line) for line in (self._folder / "runs").read_text().splitlines()]


def main(folder, speed, words):
    with (folder / "runs").open("a") as runs:
        print(json.dumps(" ".join(words)), file=runs)
    listing = (folder / "listing").read_text()
    if "--list-cameras" in words:
        return print(listing)
    if listing == NONE:
        sys.exit("ERROR: *** no cameras available ***")
    flags = dict(pairwise(words))
    if "--metadata" in flags:
        scanned = int(flags["--timeout"]) / 1000 * float(flags["--framerate"]) >= SCAN_FRAMES
        lens = {"LensPosition": 2.5, "AfState": 2} if scanned else {"LensPosition": 1.0, "AfState": 1}
        focus = lens if "imx708" in listing else {}
        first = {"ExposureTime": 100, "AnalogueGain": 1.0, "ColourGains": [1.0, 1.0]}
        last = {"ExposureTime": 20000, "AnalogueGain": 2.0, "DigitalGain": 1.05, "ColourGains": [1.8, 1.6]} | focus
        last |= json.loads((folder / "metadata").read_text())
        return Path(flags["--metadata"]).write_text(json.dumps([first, last], indent=4))
    parent = os.getppid()
    while os.getppid() == parent and (folder / "listing").read_text() != NONE:
        if not (folder / "stalled").exists():
            sys.stdout.buffer.write((folder / "frame").read_bytes())
            sys.stdout.buffer.flush()
        time.sleep(1 / float(flags["--framerate"]) / speed)
    return None


if __name__ == "__main__":
    main(Path(sys.argv[1]), float(sys.argv[2]), sys.argv[3:])
