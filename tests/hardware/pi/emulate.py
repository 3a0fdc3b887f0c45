"""Runs `read` and a short `watch` on an emulated Cortex-A53: `python -m tests.hardware.pi.emulate`.

For Bookworm and Trixie it unpacks Debian's arm64 Python and the installer's pinned wheels into a folder, and compares
what they give under qemu with what this computer gives. That says nothing of speed. It needs Debian with
qemu-user-static, fetches from this computer's own apt and pip sources, installs nothing, and is no test.
"""

import argparse
import json
import shlex
import shutil
import sys
import time
from pathlib import Path

import cv2
from platformdirs import user_cache_path

from tests import PROJECT, RECORDING
from tests.hardware.pi.debian import run, unpack_packages
from tests.hardware.pi.wheels import CONSTRAINTS, SYSTEMS, parse_pins

QEMU = "qemu-aarch64-static"
PHOTOS = [PROJECT / "tests/calibration/reading/photos" / name for name in ("crowded.jpg", "slanted.jpg")]
CLIP_SECONDS = 45
"""The recording's deployment and its first dice."""
LOAD_EVERYTHING = """
import importlib, pkgutil, platform, cv2, numpy
for package in ("calibration", "companion", "hardware", "web"):
    for module in pkgutil.walk_packages([package], f"{package}."):
        if not module.name.startswith("hardware.case"):
            importlib.import_module(module.name)
print(f"{platform.machine()}, Python {platform.python_version()}, OpenCV {cv2.__version__}, numpy {numpy.__version__}")
"""


def unpack_wheels(system, folder):
    """Takes the pinned wheels and no others, so that a gap in the constraints shows."""
    pins = sorted(f"{name}=={version}" for name, version in parse_pins(CONSTRAINTS.read_text(), system).items())
    wheels, stamp = folder / "wheels", folder / "wheels/pins.txt"
    if not stamp.exists() or stamp.read_text().split() != pins:
        shutil.rmtree(wheels, ignore_errors=True)
        options = ["--quiet", "--no-deps", "--no-compile", f"--target={wheels}", *system.pip_options]
        run(sys.executable, "-m", "pip", "install", *options, *pins)
        stamp.write_text("\n".join(pins))
    return wheels


def build_python(system, folder):
    """Gives a script that is the Pi's Python. It is its own `sys.executable`, so child processes are emulated too."""
    root = unpack_packages(system, ["python3", "libstdc++6"], folder)
    wheels, python = unpack_wheels(system, folder), folder / "python"
    variables = [f"PYTHONHOME={root}/usr", f"PYTHONPATH={wheels}", f"PYTHONPYCACHEPREFIX={folder}/bytecode"]
    qemu = [QEMU, "-cpu", "cortex-a53", "-L", root, "-0", python, root / "usr/bin/python3", "-S"]
    python.write_text(f'#!/bin/sh\nexec env {shlex.join(map(str, [*variables, *qemu]))} "$@"\n')
    python.chmod(0o755)
    return python


def cut_clip(folder):
    """Writes the start of the rendered recording, and the presses that fall within it."""
    source = cv2.VideoCapture(str(RECORDING / "video.mp4"))
    rate = source.get(cv2.CAP_PROP_FPS)
    size = int(source.get(cv2.CAP_PROP_FRAME_WIDTH)), int(source.get(cv2.CAP_PROP_FRAME_HEIGHT))
    clip = cv2.VideoWriter(str(folder / "clip.avi"), cv2.VideoWriter.fourcc(*"MJPG"), rate, size)
    for _ in range(round(CLIP_SECONDS * rate)):
        clip.write(source.read()[1])
    clip.release()
    header, *presses = (RECORDING / "presses.csv").read_text().splitlines()
    early = [press for press in presses if float(press.split(",")[0]) < CLIP_SECONDS]
    (folder / "presses.csv").write_text("\n".join([header, *early]))


def read_photos(python, _):
    """Gives each photo's squares."""
    lines = run(python, "-m", "companion", "read", *PHOTOS, "--colours", "red,blue", "--json").splitlines()
    return [json.loads(line)["rows"] for line in lines]


def watch_clip(python, folder):
    """Gives the commands of the match."""
    files = ["--setup", RECORDING / "setup.json", "--presses", folder / "presses.csv", "--out", folder / "match.json"]
    run(python, "-m", "companion", "watch", folder / "clip.avi", *files)
    return json.loads((folder / "match.json").read_text("utf-8"))["commands"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition(":")[0])
    parser.add_argument("--system", choices=[system.name for system in SYSTEMS], help="only this one")
    parser.add_argument("--folder", type=Path, default=user_cache_path("skirmish-emulate"), help="keeps the downloads")
    arguments = parser.parse_args()
    if not shutil.which(QEMU):
        sys.exit(f"There is no {QEMU}. Install Debian's qemu-user-static.")
    folder = arguments.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    cut_clip(folder)
    checks = {read_photos: "photos", watch_clip: "commands"}
    native = {check: check(sys.executable, folder) for check in checks}
    differences = 0
    for system in (each for each in SYSTEMS if arguments.system in (None, each.name)):
        python = build_python(system, folder / system.name)
        print(f"{system.name}: every module loads on {run(python, '-c', LOAD_EVERYTHING, text=True).strip()}")
        for check, unit in checks.items():
            began, emulated = time.monotonic(), check(python, folder)
            same = bool(emulated) and emulated == native[check]
            verdict = "the same as here" if same else f"DIFFERENT\n    there: {emulated}\n    here: {native[check]}"
            print(f"  {check.__name__}: {len(emulated)} {unit} in {time.monotonic() - began:.0f} s, {verdict}")
            differences += not same
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
