import re
import shutil
import subprocess
import sys
from configparser import ConfigParser

import pytest

from companion.cli.settings import load_settings
from companion.store.recovery import open_store
from tests import PROJECT
from tests.hardware.pi.scratch import BOOT_CONFIG, ScratchPi
from tests.hardware.pi.wheels import CONSTRAINTS, INDIRECT, SYSTEMS, is_met, parse_pins, read_requirements

pytestmark = [pytest.mark.skipif(sys.platform != "linux", reason="the installer needs GNU tools"), pytest.mark.slow]

SETTINGS = "etc/skirmish-companion/settings.toml"
DATA = "var/lib/skirmish-companion"
UNIT = "etc/systemd/system/skirmish-companion.service"
HOTSPOT = "etc/NetworkManager/system-connections/skirmish-hotspot.nmconnection"
WIFI_CONFIG = "etc/NetworkManager/conf.d/skirmish-companion.conf"
WIFI_CHOOSER = {
    "etc/systemd/system/skirmish-wifi.service": "644",
    "etc/systemd/system/skirmish-wifi.timer": "644",
    "usr/local/sbin/skirmish-wifi": "755",
}


@pytest.fixture
def pi(tmp_path):
    return ScratchPi(tmp_path)


@pytest.fixture(scope="module")
def played_on(tmp_path_factory):
    pi = ScratchPi(tmp_path_factory.mktemp("pi"))
    pi.install()
    store = open_store(pi.root / DATA)
    store.documents.put("list", "goblins", {"minis": 3})
    store.close()
    for path in (pi.root / DATA).iterdir():
        if path != store.database.path:
            path.unlink()
    edit(pi, "port = 8080", "port = 80  # mine")
    return pi


@pytest.fixture
def used(pi, played_on):
    """Installed, played on, and with its settings edited."""
    pi.become(played_on)
    return pi


def edit(pi, old, new):
    (pi.root / SETTINGS).write_text((pi.root / SETTINGS).read_text().replace(old, new))


def test_it_leaves_exactly_these_files_twice_over_and_removes_them_again(pi):
    fresh = pi.disk()
    said = pi.install()
    assert pi.files_changed_since(fresh) == {
        "boot/firmware/config.txt": "644",
        "etc/modules-load.d/skirmish-companion.conf": "644",
        "etc/polkit-1/rules.d/50-skirmish-companion.rules": "644",
        SETTINGS: "640",
        UNIT: "644",
        WIFI_CONFIG: "644",
        "opt/skirmish-companion/current": "link",
        "opt/skirmish-companion/RELEASE/bin/companion": "644",
        "opt/skirmish-companion/RELEASE/bin/python": "755",
        "opt/skirmish-companion/RELEASE/constraints.txt": "644",
        "opt/skirmish-companion/RELEASE/flaw": "644",
        "opt/skirmish-companion/RELEASE/lib/python3.13/site-packages/_lgpio.so": "link",
        "opt/skirmish-companion/RELEASE/lib/python3.13/site-packages/lgpio.py": "link",
        "opt/skirmish-companion/RELEASE/skirmish-companion.service": "644",
        "usr/local/bin/companion": "link",
    }
    assert "--no-install-recommends python3-venv python3-lgpio libfribidi0 rpicam-apps-lite\n" in pi.get("calls")
    assert pi.get("running") and pi.get("enabled") is not None
    assert "http://raspberrypi.local:8080" in said and "sudo reboot" in said

    installed = pi.disk()
    pi.install()
    assert pi.disk() == installed
    assert "pip" not in pi.get("calls").split() and "apt-get" not in pi.get("calls")

    for _ in range(2):
        pi.install("--uninstall", "--purge")
        assert pi.disk() == fresh
        assert (pi.get("running"), pi.get("enabled"), pi.get("account")) == (None, None, None)


@pytest.mark.parametrize("config", [BOOT_CONFIG, "[pi5]\narm_boost=1"], ids=["usual", "no last newline"])
def test_i2c_is_switched_on_at_400_khz_for_every_model(pi, config):
    path = pi.root / "boot/firmware/config.txt"
    path.write_text(config)
    pi.install()
    lines = path.read_text().splitlines()
    assert lines[:-5] == config.splitlines()
    assert lines[-4:-1] == ["[all]", "dtparam=i2c_arm=on", "dtparam=i2c_arm_baudrate=400000"]

    path.write_text(f"{path.read_text()}[all]\ndtparam=i2c_arm=off\n")
    pi.install("--uninstall")
    assert path.read_text().splitlines() == [*config.splitlines(), "[all]", "dtparam=i2c_arm=off"]


def test_wifi_power_saving_is_switched_off(used):
    config = ConfigParser()
    config.read(used.root / WIFI_CONFIG)
    assert dict(config["connection-skirmish-companion"]) == {"wifi.powersave": "2"}


def test_pip_is_held_to_the_constraints(used):
    assert used.get("constraints") == CONSTRAINTS.read_text()


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.name)
def test_the_constraints_pin_just_what_pyproject_asks_for(system):
    stale = "Run python -m tests.hardware.pi.wheels"
    direct = parse_pins(CONSTRAINTS.read_text().partition(INDIRECT)[0], system)
    needs = system.select(read_requirements())
    assert [str(need) for need in needs if not is_met(need, direct)] == [], stale
    assert len(direct) == len(needs), stale


def test_the_constraints_hold_nothing_but_exact_versions():
    lines = [line for line in CONSTRAINTS.read_text().splitlines() if line and not line.startswith("#")]
    assert [line for line in lines if not re.fullmatch(r'[\w-]+==[\w.]+(; python_version == "[\d.]+")?', line)] == []


def test_a_restart_is_asked_for_until_the_bus_is_there(used):
    assert "sudo reboot" in used.install()
    (used.root / "dev/i2c-1").touch()
    assert "sudo reboot" not in used.install()


def test_the_first_settings_name_the_data_folder_and_a_password_of_their_own(pi, played_on):
    pi.install()
    mine, theirs = load_settings(pi.root / SETTINGS), load_settings(played_on.root / SETTINGS)
    assert mine.data.folder == f"/{DATA}"
    assert len(mine.hotspot.password) == 10 and mine.hotspot.password != theirs.hotspot.password


def test_an_upgrade_replaces_the_release_and_nothing_else(used):
    before, old = used.disk(), used.get("running")
    used.pull("2")
    assert "http://raspberrypi.local:80," in used.install()
    assert all(name.startswith("opt/") for name in used.files_changed_since(before))
    assert used.get("running") != old
    assert {path.name for path in (used.root / "opt/skirmish-companion").iterdir()} == {
        "current",
        used.get("running").strip(),
    }


@pytest.mark.parametrize(
    ("failing", "flaw", "complaint"),
    [
        ("pip install", "", "Is the Pi online"),
        ("import cv2", "", "libraries do not load"),
        ("nothing", "never ready", "installed before is running again"),
        ("nothing", "crashes", "installed before is running again"),
        ("nothing", "hung up on", "installed before is running again"),
    ],
)
def test_a_failed_upgrade_leaves_the_old_release_running_on_the_old_matches(used, failing, flaw, complaint):
    before, old = used.disk(), used.get("running")
    used.pull("2", flaw)
    (used.clone / "hardware/pi/skirmish-companion.service").write_text("a new unit")
    used.set(failing=failing)
    assert complaint in used.install(succeeds=False)
    assert used.disk() == before
    assert used.get("running") == old


def test_a_mistake_in_the_settings_is_named_before_the_service_is_stopped(used):
    edit(used, "undo = 16", "undo = 17")
    before = used.disk()
    used.pull("2")
    assert "GPIO 17 is set for both" in used.install(succeeds=False)
    assert used.disk() == before
    assert "systemctl" not in used.get("calls")


def test_a_damaged_release_is_built_again(used):
    before = used.disk()
    (used.root / "opt/skirmish-companion/current/lib/python3.13/site-packages/lgpio.py").unlink()
    used.install()
    assert used.disk() == before


def test_uninstalling_keeps_the_matches_and_settings_for_next_time(used, tmp_path):
    before = used.disk()
    used.install("--uninstall")
    assert set(used.files_changed_since(ScratchPi(tmp_path / "fresh").disk())) == {
        SETTINGS,
        f"{DATA}/companion.db",
    }
    used.install()
    assert used.disk() == before


@pytest.mark.parametrize("options", [(), ("--hotspot",), ("--uninstall", "--purge")])
def test_a_dry_run_changes_nothing_and_needs_no_root(used, options):
    used.pull("2")
    used.set(uid="1000")
    before = used.disk()
    assert "Would: " in used.install("--dry-run", *options)
    assert used.disk() == before
    assert {call.split()[0] for call in used.get("calls").splitlines()} <= {"dpkg", "python3", "raspi-config"}


def test_the_hotspot_follows_the_settings_until_it_is_switched_off(used):
    without = used.disk()
    password = load_settings(used.root / SETTINGS).hotspot.password
    assert password in used.install("--hotspot")
    assert used.files_changed_since(without) == {HOTSPOT: "600"} | WIFI_CHOOSER
    assert used.get("timer") is not None
    assert "wifi.channel 6 " in (used.root / HOTSPOT).read_text()
    assert f"wifi-sec.psk {password} " in (used.root / HOTSPOT).read_text()

    edit(used, '"Skirmish"', '"$(club) *"')
    used.install()
    assert "ssid $(club) * connection" in (used.root / HOTSPOT).read_text()

    used.install("--no-hotspot")
    assert set(used.files_changed_since(without)) == {SETTINGS}
    assert used.get("timer") is None
    assert used.get("calls").count("nmcli connection reload") == 1


@pytest.mark.parametrize(
    ("facts", "options", "complaint"),
    [
        ({"architecture": "armhf"}, (), "32-bit"),
        ({"failing": "sys.version_info < (3, 11)"}, (), "older than 3.11"),
        ({"country": ""}, ("--hotspot",), "do_wifi_country"),
        ({"failing": "apt-get update"}, (), "Is the Pi online?"),
        ({}, ("--purge",), "--purge goes with --uninstall"),
        ({}, ("--uninstall", "--hotspot"), "--no-hotspot alone"),
        ({}, ("--dryrun",), "no option '--dryrun'"),
    ],
)
def test_what_cannot_work_is_refused_before_anything_changes(pi, facts, options, complaint):
    pi.set(**facts)
    fresh = pi.disk()
    assert complaint in pi.install(*options, succeeds=False)
    assert pi.disk() == fresh


def test_a_computer_that_is_not_a_pi_is_left_alone(pi):
    shutil.rmtree(pi.root / "boot")
    assert "not Raspberry Pi OS" in pi.install(succeeds=False)
    assert pi.get("calls") == ""


@pytest.mark.skipif(not shutil.which("shellcheck"), reason="needs shellcheck")
def test_shellcheck_finds_nothing():
    scripts = [PROJECT / "hardware/pi" / name for name in ("install.sh", "image.sh", "choose-wifi.sh")]
    scripts.append(PROJECT / "tests/hardware/pi/stand_in.sh")
    options = ["--external-sources", "--check-sourced", "--source-path=SCRIPTDIR"]
    done = subprocess.run(["shellcheck", *options, *scripts], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_systemd_finds_nothing_wrong_with_the_installed_units(pi):
    pi.install("--hotspot")
    (pi.root / "opt/skirmish-companion/current/bin/companion").chmod(0o755)
    (pi.root / "etc/systemd/system/sysinit.target").write_text("[Unit]")
    root = pi.root.rename(pi.root.with_name("root"))
    command = ["systemd-analyze", "verify", f"--root={root}", "skirmish-companion.service", "skirmish-wifi.timer"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=root)
    assert (done.returncode, done.stderr) == (0, "")  # a misspelt key is only a warning
