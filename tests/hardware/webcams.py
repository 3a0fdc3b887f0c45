"""Stand-in USB webcams, below the real OpenCV, for a process that is started with `Webcams.environment`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import cv2
import pytest


class Webcams:
    def __init__(self, root):
        if sys.platform != "linux" or not shutil.which("cc"):
            pytest.skip("The stand-in for Video4Linux needs Linux and a C compiler.")
        self._root, library = root, root / "v4l2.so"
        (root / "dev").mkdir(parents=True)
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, Path(__file__).with_name("v4l2.c")], check=True)
        self.environment = {"LD_PRELOAD": str(library), "V4L2_ROOT": str(root)}

    def plug(self, number, name, frame, usb=True):
        facts = self._root / f"sys/class/video4linux/video{number}"
        (facts / "device").mkdir(parents=True)
        (facts / "name").write_text(name)
        if usb:
            (facts / "device/idVendor").write_text("1234")
        (self._root / f"dev/video{number}").write_bytes(cv2.imencode(".jpg", cv2.resize(frame, (1280, 960)))[1])

    def unplug(self, number):
        (self._root / f"dev/video{number}").unlink()
        shutil.rmtree(self._root / f"sys/class/video4linux/video{number}")

    def controls(self):
        """Each control that has been set, in order, such as "autofocus=1"."""
        return (self._root / "controls").read_text().split()

    def run(self, function):
        """Calls a module's function in a process that sees these webcams. A failed assertion there fails here."""
        script = f"from {function.__module__} import {function.__name__}; {function.__name__}()"
        done = subprocess.run(
            [sys.executable, "-c", script], env=os.environ | self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
