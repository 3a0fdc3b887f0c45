"""The computer itself: its I2C bus, disk, clock, power and heat. None of these checks takes a device from the table."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from hardware.host import is_a_pi

NOT_A_PI = "This is not a Raspberry Pi."
FAST_I2C_HERTZ = 400_000
LOW_BYTES, FULL_BYTES = 500 * 10**6, 50 * 10**6
CLOCK_SLACK_SECONDS = 120

# The bits of `vcgencmd get_throttled`. Each comes again 16 higher, for "at some time since the Pi started".
UNDER_VOLTAGE, SLOWED, SINCE_START = 0b0001, 0b1110, 16


class Finding(Struct, frozen=True):
    part: str
    verdict: Literal["ok", "note", "fault", "skipped"]
    found: str
    remedy: str = ""
    """What to do about it. Commands and settings stand between backticks."""


def ask(*command: str) -> str | None:
    """What a command prints, or None if it is missing or fails."""
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True, timeout=3).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        return None


class Machine:
    def __init__(self, root: Path = Path("/"), ask: Callable[..., str | None] = ask) -> None:
        self._root, self._ask = root, ask
        self.is_a_pi = is_a_pi(root)

    def i2c(self, bus: int) -> Finding:
        if not self.is_a_pi:
            return Finding("I2C", "skipped", NOT_A_PI)
        switch_on = "Run `./run install`, and then `sudo reboot`."
        if not (self._root / f"dev/i2c-{bus}").exists():
            remedy = switch_on if bus == 1 else "Set `bus = 1` under [display]."
            return Finding("I2C", "fault", f"Bus {bus} is off.", remedy)
        speed = self._root / f"sys/bus/i2c/devices/i2c-{bus}/of_node/clock-frequency"
        hertz = int.from_bytes(speed.read_bytes(), "big") if os.access(speed, os.R_OK) else 0
        found = f"Bus {bus} is on, at {hertz // 1000} kHz." if hertz else f"Bus {bus} is on."
        if bus == 1 and 0 < hertz < FAST_I2C_HERTZ:
            return Finding("I2C", "note", f"{found} The OLED is slower than it need be.", switch_on)
        return Finding("I2C", "ok", found)

    def disk(self, folder: Path) -> Finding:
        try:
            place = next(each for each in (folder, *folder.absolute().parents) if each.exists())
            free = shutil.disk_usage(place).free
            if place == folder and not os.access(folder, os.W_OK) and os.geteuid() not in (0, folder.stat().st_uid):
                found = f"{folder} belongs to another account, so this one cannot keep matches there."
                return Finding("Disk", "note", found, "If that is the table's account, run `sudo companion doctor`.")
            if free >= FULL_BYTES:
                _write_and_sync(place)
        except OSError as error:
            remedy = (
                "Check `folder` under [data]. A card that has turned read-only is worn out: back up, and replace it."
            )
            return Finding("Disk", "fault", f"Nothing can be written in {folder}: {error.strerror}.", remedy)
        found = f"{free / 10**9:.1f} GB" if free >= 10**9 else f"{free // 10**6} MB"
        if free >= LOW_BYTES:
            return Finding("Disk", "ok", f"{found} is free in {folder}.")
        remedy = "Lower `pictures_mb` under [data], or make room with `sudo apt clean`."
        return Finding("Disk", "fault" if free < FULL_BYTES else "note", f"Only {found} is free in {folder}.", remedy)

    def clock(self, phone_time: float | None = None) -> Finding:
        """Checks the Pi's clock, against `phone_time` in seconds since 1970 if that is given."""
        says = time.strftime("It says %H:%M %Z on %d %B %Y")
        remedy = "Only the dates of matches suffer. A Pi sets its clock whenever it reaches the internet."
        if self._ask("timedatectl", "show", "--property=NTPSynchronized", "--value") == "yes":
            return Finding("Clock", "ok", f"{says}, as set by the network.")
        if phone_time is None:
            if not self.is_a_pi:
                return Finding("Clock", "ok", f"{says}.")
            return Finding("Clock", "note", f"{says}, but no network has set it since the Pi started.", remedy)
        behind = phone_time - time.time()
        if abs(behind) <= CLOCK_SLACK_SECONDS:
            return Finding("Clock", "ok", f"{says}, as this phone does.")
        gap = f"{_roughly(abs(behind))} {'behind' if behind > 0 else 'ahead of'}"
        return Finding("Clock", "note", f"{says}, which is {gap} this phone.", remedy)

    def power(self) -> Finding:
        if not self.is_a_pi:
            return Finding("Power", "skipped", NOT_A_PI)
        try:
            now = int((self._ask("vcgencmd", "get_throttled") or "").removeprefix("throttled="), 16)
        except ValueError:
            remedy = "`vcgencmd` needs the group video. Try `sudo companion doctor`."
            return Finding("Power", "note", "The firmware did not say.", remedy)
        earlier = now >> SINCE_START
        supply = "Use the official supply, or a stronger power bank with a short, thick cable."
        if now & UNDER_VOLTAGE:
            found = "The voltage is too low now, which can damage what is on the card."
            return Finding("Power", "fault", found, supply)
        if earlier & UNDER_VOLTAGE:
            found = "The voltage has been too low since the Pi started, though not now."
            return Finding("Power", "note", found, supply)
        if (now | earlier) & SLOWED:
            found = "The voltage is good, but the Pi has slowed itself to keep cool."
            return Finding("Power", "note", found, "Open its case, or fit a heat sink.")
        return Finding("Power", "ok", "No under-voltage or overheating since the Pi started.")


def _write_and_sync(folder: Path) -> None:
    with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
        file.write(b"doctor")
        os.fsync(file.fileno())


def _roughly(seconds: float) -> str:
    for unit, length in ("days", 86400), ("hours", 3600):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds / 60:.0f} minutes"
