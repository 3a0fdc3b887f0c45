"""What a booted card must do. Each check gives a line that says what it saw."""

import random
import re
import threading
import time
from contextlib import suppress
from http.client import HTTPException
from urllib.error import HTTPError

from tests.hardware.pi.boot.guest import PATIENCE_SECONDS, Guest
from tests.hardware.pi.boot.phone import Phone

SERVICE = "skirmish-companion"
SETTINGS = f"/etc/{SERVICE}/settings.toml"
DATABASE = f"/var/lib/{SERVICE}/companion.db"
RELEASES = f"/opt/{SERVICE}"
BROKEN_UPGRADE = f"""
findmnt /boot/firmware || mount /boot/firmware; rm -rf /var/tmp/new; cp -a /usr/local/src/{SERVICE} /var/tmp/new
cat >>/var/tmp/new/hardware/pi/release.sh <<'END'
build_release() {{
    cp -al {RELEASES}/current/ {RELEASES}/$release
    rm {RELEASES}/$release/bin/companion
    printf '#!/bin/sh\\necho spoilt >{DATABASE}; echo It is spoilt.; exit 1' >{RELEASES}/$release/bin/companion
    chmod 755 {RELEASES}/$release/bin/companion
}}
END
/var/tmp/new/run install"""
"""Its release ruins the database and dies. It is copied and not built, as `./run image` has already tried the build."""


class Card:
    """The card under trial. It is booted whenever a check needs it and it is off."""

    def __init__(self, folder, progress):
        self._folder, self._progress = folder, progress
        self.guest = self.phone = None

    def boot(self):
        """Waits for the table, and makes sure that it has kept everything."""
        if self.guest:
            return
        self.guest = Guest(self._folder, self._folder / "used.img")
        self.guest.wait_for_shell()
        self.run("systemctl is-system-running --wait || ! systemctl --failed")
        assert (self.show("SubState"), self.show("NRestarts")) == ("running", "0"), self.read_log()
        if "code" not in self._progress:
            self._progress["code"] = re.search(r"join code (\w+)", self.read_log())[1]
        self.phone = Phone(self.guest.port, self._progress["code"], self._progress.setdefault("acknowledged", {}))
        self.phone.check_nothing_is_lost()

    def switch_off(self):
        if self.guest:
            self.guest.cut_power()
        self.guest = None

    def run(self, command, status=0):
        return self.guest.run(command, status)

    def show(self, name):
        return self.run(f"systemctl show --property {name} --value {SERVICE}")

    def read_log(self):
        return self.run(f"journalctl --boot --unit {SERVICE} --output cat")

    def restart_by_hanging(self):
        hung = self.show("MainPID")
        self.run(f"kill -STOP {hung}; timeout 60 sh -c 'while [ -e /proc/{hung} ]; do sleep 1; done'")
        wait_until(lambda: self.show("SubState") == "running")
        assert self.show("MainPID") != hung

    def find(self, part):
        return next(finding for finding in self.phone.ask("/doctor/findings") if finding["part"] == part)

    def press(self, button):
        screen = self.phone.ask("/panel/presses", {"button": button})
        return " ".join([screen["headline"], *screen["lines"]])

    def measure_memory(self):
        """Says how much the table's processes have held at their fullest, and what the whole system has left."""
        processes = f"$(sed 's|.*|/proc/&/status|' /sys/fs/cgroup/system.slice/{SERVICE}.service/cgroup.procs)"
        peak = sum(map(int, re.findall(r"\d+", self.run(f"grep -h VmHWM {processes}"))))
        total, available = map(int, re.findall(r"\d+", self.run("grep -E 'MemTotal|MemAvail' /proc/meminfo")))
        return f"peak memory {peak // 1024} MB, with {available // 1024} of {total // 1024} MB available"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(10)


def first_boot(card):
    """The table comes up by itself, in its sandbox, with secrets of its own."""
    assert card.run(f"stat -c '%U:%G %a' {SETTINGS}") == "root:skirmish 640"
    card.run(f"""grep -Ex 'password = "[a-z2-9]{{10}}"' {SETTINGS}""")
    process = card.show("MainPID")
    assert card.run(f"stat -c %U /proc/{process}/task") == "skirmish"
    status = card.run(f"cat /proc/{process}/status")
    assert "NoNewPrivs:\t1" in status and "CapBnd:\t0000000000000400" in status, status
    assert "Read-only file system" in card.run(f"touch /proc/{process}/root/etc/trespass", status=1)
    return f"ready {int(card.show('ActiveEnterTimestampMonotonic')) / 1e6:.1f} seconds after power-on, by qemu's clock"


def whole_match(card):
    """A match is played to its end, by the requests that the page makes."""
    assert "<main" in card.phone.join()
    taps = 1
    while not (winner := card.phone.tap(card.phone.find_match())):
        taps += 1
    card.phone.check_nothing_is_lost()
    return f"{winner} won in {taps} taps; {card.measure_memory()}"


def watchdog(card):
    """systemd restarts a table that hangs, and the match goes on."""
    match = card.phone.find_match()
    card.phone.tap(match)
    card.restart_by_hanging()
    assert "Watchdog timeout" in card.read_log()
    assert card.phone.find_match()["id"] == match["id"]
    card.phone.check_nothing_is_lost()
    return "restarted, with the same match on the table"


def devices(card):
    """From inside its sandbox, the table reads a GPIO chip's label, draws over I2C, and takes frames from a camera."""
    card.run("modprobe vivid n_devs=1 node_types=0x1 num_inputs=1 input_types=0 && udevadm settle")
    card.run(f"""sed -i 's|^source = .*|source = "/dev/video0"|' {SETTINGS}; systemctl restart {SERVICE}""")
    card.run(f"""sed -i 's|^source = .*|source = "none"|' {SETTINGS}; sync""")  # for quicker boots
    wait_until(lambda: card.find("Camera")["verdict"] != "note")
    for part in ("Camera", "I2C", "Display"):
        assert (finding := card.find(part))["verdict"] == "ok", finding
    # qemu's chip has too few lines to be a header. To say so, the table must have opened it.
    assert "no GPIO chip is labelled" in (finding := card.find("GPIO"))["found"], finding
    for _ in range(4):
        card.phone.tap(card.phone.find_match())
    seen = f"with the camera running, {card.measure_memory()}"
    card.run(f"systemctl restart {SERVICE}")
    return seen


def failed_upgrade(card):
    """An upgrade that ruins the database and dies leaves the old release running on the old matches."""
    before = card.run(f"ls {RELEASES}; readlink {RELEASES}/current")
    said = card.run(BROKEN_UPGRADE, status=1)
    assert "It is spoilt." in said and "installed before is running again" in said, said
    assert card.run(f"ls {RELEASES}; readlink {RELEASES}/current") == before
    card.phone.check_nothing_is_lost()
    return "rolled back"


def reinstall(card):
    """The installer runs to its end on a live system, with no network, and the table comes back with its matches."""
    before = card.show("MainPID")
    said = card.run(f"findmnt /boot/firmware || mount /boot/firmware; /usr/local/src/{SERVICE}/run install")
    assert "It is up to date." in said and "Installed." in said, said
    assert card.show("MainPID") not in ("0", before)
    card.phone.check_nothing_is_lost()
    return "installed, and running again"


def shut_down(card):
    """The menu's Shut down gets past polkit, and the machine switches itself off."""
    card.press("MENU")
    assert any("→ Shut down" in card.press("NEXT") for _ in range(12))
    card.press("OK")
    with suppress(OSError, HTTPException):  # the table may be gone before it can answer
        assert "Not done" not in (screen := card.press("OK")), screen
    assert card.guest.process.wait(PATIENCE_SECONDS) == 0
    assert "reboot: Power down" in card.guest.console.read_text(errors="replace")
    card.switch_off()
    return "powered off"


def power_cut(card):
    """qemu is killed in the middle of play, and the next boot has every command that was acknowledged."""
    for _ in range(random.randint(1, 3)):
        match, began = card.phone.find_match(), time.monotonic()
        card.phone.tap(match)
    knife = threading.Timer(random.uniform(0, 2 * (time.monotonic() - began)), card.guest.process.kill)
    knife.start()
    try:
        while True:
            card.phone.tap(card.phone.find_match())
    except HTTPError:
        raise
    except (OSError, HTTPException):
        knife.join()
    card.switch_off()
    card.boot()
    return f"all {sum(map(len, card.phone.acknowledged.values()))} commands are there"


def sound_database(card):
    """After all that, SQLite finds nothing wrong, and the table has never had to set a damaged database aside."""
    ask = f"print(*sqlite3.connect('{DATABASE}').execute('PRAGMA integrity_check').fetchone())"
    assert card.run(f'python3 -c "import sqlite3; {ask}"') == "ok"
    assert "damaged" not in (files := card.run(f"ls -R /var/lib/{SERVICE}")), files
    return f"whole, with {len(card.phone.acknowledged)} matches"
