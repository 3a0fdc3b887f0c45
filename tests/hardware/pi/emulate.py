"""Runs `read` and a short `watch` on an emulated Cortex-A53: `python -m tests.hardware.pi.emulate`.

For Bookworm and Trixie it unpacks Debian's arm64 Python and the installer's pinned wheels into a folder, and compares
what they give under qemu with what this computer gives. That says nothing of speed. It needs Debian with
qemu-user-static, fetches from this computer's own apt and pip sources, installs nothing, and is no test.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import cv2
from platformdirs import user_cache_path

from tests import PROJECT, RECORDING
from tests.hardware.pi.wheels import CONSTRAINTS, SYSTEMS, parse_pins

QEMU = "qemu-aarch64-static"
KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
PHOTOS = [PROJECT / "tests/calibration/reading/photos" / name for name in ("crowded.jpg", "slanted.jpg")]
CLIP_SECONDS = 45
"""The recording's deployment and its first dice."""
LOAD_EVERYTHING = """
import importlib, pkgutil, platform, cv2, numpy
for package in ("calibration", "companion", "hardware", "web"):
    for module in pkgutil.walk_packages([package], f"{package}."):
        importlib.import_module(module.name)
print(f"{platform.machine()}, Python {platform.python_version()}, OpenCV {cv2.__version__}, numpy {numpy.__version__}")
"""


def run(*command, **options):
    """Gives what the command printed, or stops with its complaint."""
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, cwd=PROJECT, **options)
    if done.returncode:
        sys.exit(f"{Path(command[0]).name} ended with status {done.returncode}.")
    return done.stdout


def find_debian_mirror():
    mirrors = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian", text=True).split()
    return mirrors[0] if mirrors else sys.exit("apt knows no Debian mirror. Run apt-get update first.")


def unpack_python(system, folder):
    """Fetches Python and all that it needs, through an apt with a state of its own, and gives their root."""
    root, apt = folder / "root", folder / "apt"
    if root.exists():
        return root
    for name in ("lists/partial", "archives/partial", "none", "root/usr/lib"):
        (apt / name).mkdir(parents=True, exist_ok=True)
    (apt / "status").touch()
    (apt / "sources.list").write_text(f"deb [signed-by={KEYRING}] {find_debian_mirror()} {system.name} main\n")
    settings = {
        "APT::Architecture": "arm64",
        "APT::Architectures": "arm64",
        "Dir::Cache": apt,
        "Dir::State": apt,
        "Dir::State::status": apt / "status",
        "Dir::Etc::SourceList": apt / "sources.list",
        "Dir::Etc::SourceParts": apt / "none",
    }
    apt_get = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    run(*apt_get, "update", "--error-on=any")
    run(*apt_get, "install", "--download-only", "--no-install-recommends", "python3", "libstdc++6")
    (apt / "root/lib").unlink(missing_ok=True)
    (apt / "root/lib").symlink_to("usr/lib")
    for package in (apt / "archives").glob("*.deb"):
        run("tar", "-xC", apt / "root", "--keep-directory-symlink", input=run("dpkg-deb", "--fsys-tarfile", package))
    (apt / "root").rename(root)
    shutil.rmtree(apt)
    return root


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
    root, wheels, python = unpack_python(system, folder), unpack_wheels(system, folder), folder / "python"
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
