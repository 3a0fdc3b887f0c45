"""Writes the installer's constraints file: `python -m tests.hardware.pi.wheels`. It needs the package index.

pip resolves the project's dependencies for 64-bit ARM, from wheels alone, as the installer has it do. It judges
environment markers by this computer, so each wheel's needs are then judged again as the Pi would judge them.
"""

import json
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests import PROJECT

CONSTRAINTS = PROJECT / "hardware/pi/constraints.txt"
HEADING = """\
# The versions that the installer takes, each with a ready wheel for a 64-bit Pi on Bookworm and on Trixie.
# Written by `python -m tests.hardware.pi.wheels`. lgpio is not here: it is the system's package, python3-lgpio.
"""
INDIRECT = "\n# What those need in turn.\n"


@dataclass(frozen=True)
class System:
    """A release of Raspberry Pi OS."""

    name: str
    python: str
    glibc_minor: int

    @property
    def pip_options(self):
        """Has pip choose the wheels that it would choose there."""
        platforms = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, self.glibc_minor + 1))]
        options = [f"--platform={platform}_aarch64" for platform in platforms]
        return [*options, f"--python-version={self.python}", "--only-binary=:all:"]

    def select(self, requirements):
        """Those of the requirements that apply there, without their markers."""
        pi = {"python_version": self.python, "python_full_version": f"{self.python}.2", "extra": ""}
        pi |= {"platform_machine": "aarch64", "sys_platform": "linux", "platform_system": "Linux", "os_name": "posix"}
        needs = [need for need in map(Requirement, requirements) if not need.marker or need.marker.evaluate(pi)]
        for need in needs:
            need.marker = None
        return set(needs)


SYSTEMS = (System("bookworm", "3.11", 36), System("trixie", "3.13", 41))


def read_requirements():
    """What building and running the project takes, by pyproject.toml."""
    pyproject = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))
    project = pyproject["project"]
    return project["dependencies"] + project["optional-dependencies"]["heic"] + pyproject["build-system"]["requires"]


def parse_pins(text, system):
    """The version of each package that some lines of the constraints file give a system."""
    pins = system.select(line for line in text.splitlines() if line and not line.startswith("#"))
    return {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}


def is_met(need, versions):
    version = versions.get(canonicalize_name(need.name))
    return version is not None and need.specifier.contains(version, prereleases=True)


def ask_pip(needs, system):
    """The metadata of each wheel that pip would install."""
    with tempfile.TemporaryDirectory() as target:
        command = [sys.executable, "-m", "pip", "install", "--dry-run", "--quiet", "--report=-", "--ignore-installed"]
        command += [f"--target={target}", *system.pip_options, *sorted(map(str, needs))]
        done = subprocess.run(command, stdout=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"pip found no set of aarch64 wheels for Python {system.python}.")
    return [wheel["metadata"] for wheel in json.loads(done.stdout)["install"]]


def resolve(system):
    """The version of each package, by name."""
    needs = system.select(read_requirements())
    while True:
        wheels = ask_pip(needs, system)
        versions = {canonicalize_name(wheel["name"]): wheel["version"] for wheel in wheels}
        further = system.select(need for wheel in wheels for need in wheel.get("requires_dist", ()))
        unmet = {need for need in further if not is_met(need, versions)}
        if not unmet:
            return versions
        needs |= unmet


def format_pins(names, resolved):
    """One line for each package, or one for each system where they differ."""
    lines = []
    for name in sorted(names):
        pins = {system: f"{name}=={versions[name]}" for system, versions in resolved.items() if name in versions}
        if len(pins) == len(resolved) and len(set(pins.values())) == 1:
            lines += set(pins.values())
        else:
            lines += [f'{pin}; python_version == "{system.python}"' for system, pin in pins.items()]
    return "".join(f"{line}\n" for line in lines)


def main():
    resolved = {system: resolve(system) for system in SYSTEMS}
    direct = {canonicalize_name(Requirement(need).name) for need in read_requirements()}
    indirect = set().union(*resolved.values()) - direct
    CONSTRAINTS.write_text(HEADING + format_pins(direct, resolved) + INDIRECT + format_pins(indirect, resolved))
    print(f"Pinned {len(direct | indirect)} packages in {CONSTRAINTS.relative_to(PROJECT)}.")


if __name__ == "__main__":
    main()
