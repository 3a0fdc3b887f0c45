"""A folder that stands for a freshly written SD card, with stand-ins for the Pi's commands and a clone to install."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests import PROJECT

COMMANDS = (
    *("apt-get", "chown", "dpkg", "dpkg-query", "hostname", "id", "journalctl", "nmcli", "python3"),
    *("raspi-config", "sleep", "sudo", "systemctl", "useradd", "userdel"),
)
FOLDERS = (
    *("boot/firmware", "dev", "etc/NetworkManager/system-connections", "etc/modules-load.d", "etc/polkit-1/rules.d"),
    *("etc/systemd/system", "opt", "usr/bin", "usr/local/bin", "usr/local/sbin", "var/lib", "var/tmp"),
    "etc/NetworkManager/conf.d",
)
BOOT_CONFIG = "#dtparam=i2c_arm=on\ncamera_auto_detect=1\n\n[all]\n[cm4]\notg_mode=1\n\n"


class ScratchPi:
    def __init__(self, folder):
        self.root, self.state, self.clone = folder / "the root", folder / "state", folder / "my clone"
        for name in FOLDERS:
            (self.root / name).mkdir(parents=True)
        for name in COMMANDS:
            shutil.copy(Path(__file__).with_name("stand_in.sh"), self.root / "usr/bin" / name)
        (self.root / "boot/firmware/config.txt").write_text(BOOT_CONFIG)
        self.state.mkdir()
        self.set(uid="1000", architecture="arm64", country="GB", packages="polkitd\n", calls="")
        for name in ("hardware/pi", "companion/cli/settings"):
            shutil.copytree(PROJECT / name, self.clone / name)
        for name in ("calibration", "web"):
            (self.clone / name).mkdir()
        self.pull("1")

    def become(self, other):
        """Takes a copy of all that is on another Pi."""
        for name in ("root", "state", "clone"):
            shutil.rmtree(getattr(self, name))
            shutil.copytree(getattr(other, name), getattr(self, name), symlinks=True)

    def set(self, **facts):
        for name, fact in facts.items():
            (self.state / name).write_text(fact)

    def get(self, name):
        path = self.state / name
        return path.read_text() if path.exists() else None

    def pull(self, version, flaw=""):
        """Puts another release in the clone."""
        (self.clone / "pyproject.toml").write_text(f"version = {version}")
        (self.clone / "web/flaw").write_text(flaw)

    def install(self, *options, succeeds=True):
        """Runs the installer, and gives all that it said."""
        self.set(calls="")
        environment = {"COMPANION_ROOT": str(self.root), "STATE": str(self.state), "REAL_PYTHON": sys.executable}
        done = subprocess.run(
            ["env", "--default-signal=HUP", self.clone / "hardware/pi/install.sh", *options],  # even under nohup
            env=os.environ | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            umask=0o077,
        )
        assert (done.returncode == 0) == succeeds, done.stdout
        return done.stdout

    def disk(self):
        """Every path, with its mode and what it holds."""
        return {str(path.relative_to(self.root)): _described(path) for path in self.root.rglob("*")}

    def files_changed_since(self, disk):
        """Each with its mode, and a release's name written as RELEASE."""
        return {
            re.sub("[0-9a-f]{12}", "RELEASE", name): now[0]
            for name, now in self.disk().items()
            if now != disk.get(name) and now[1] is not None
        }


def _described(path):
    if path.is_symlink():
        return "link", str(path.readlink())
    return f"{path.stat().st_mode & 0o777:o}", None if path.is_dir() else path.read_bytes()
