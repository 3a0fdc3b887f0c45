import shutil
import time
from types import SimpleNamespace

import gpiozero
import numpy as np
import pytest

from hardware.doctor.machine import ask
from tests.hardware.wires import eventually


def verdicts(findings, *but):
    return {part: finding.verdict for part, finding in findings.items() if finding.verdict not in but}


def test_a_sound_table_passes_every_check(bench):
    bench.set("camera", source="pi")
    bench.rpicam.plug()
    bench.rpicam.show(np.full((96, 128, 3), 120, np.uint8))
    findings = bench.findings()
    parts = ["Camera", "I2C", "Display", "GPIO", "Buttons", "Buzzer", "Disk", "Clock", "Power"]
    assert verdicts(findings) == dict.fromkeys(parts, "ok")
    assert "imx219" in findings["Camera"].found and "400 kHz" in findings["I2C"].found


def test_what_the_settings_leave_out_is_no_fault(bench):
    bench.set("display", driver="none")
    bench.set("buttons", layout="none")
    bench.set("buzzer", kind="none")
    assert verdicts(bench.findings(), "skipped") == {"Disk": "ok", "Clock": "ok", "Power": "ok"}


def test_a_missing_camera_is_a_fault_only_on_a_pi(bench):
    bench.set("camera", source="pi")
    camera = bench.findings()["Camera"]
    assert camera.verdict == "fault" and "ribbon" in camera.remedy
    shutil.rmtree(bench.root)
    assert bench.findings()["Camera"].verdict == "note"


def test_i2c_that_is_off_is_blamed_instead_of_the_display(bench):
    (bench.root / "dev/i2c-1").unlink()
    bench.glass.unplug()
    findings = bench.findings()
    assert verdicts(findings, "ok") == {"Camera": "skipped", "I2C": "fault", "Display": "skipped"}
    assert "sudo reboot" in findings["I2C"].remedy


def test_slow_i2c_is_noted(bench):
    bench.write("sys/bus/i2c/devices/i2c-1/of_node/clock-frequency", bytes.fromhex("000186a0"))
    finding = bench.machine.i2c(1)
    assert finding.verdict == "note" and "100 kHz" in finding.found


@pytest.mark.parametrize(("address", "remedy"), [(0x3D, "Set `address = 0x3D`"), (None, "SDA to pin 3")])
def test_a_silent_display_is_looked_for_at_its_other_address(bench, address, remedy):
    bench.glass.address = address
    display = bench.findings()["Display"]
    assert display.verdict == "fault" and remedy in display.remedy


def test_a_pin_that_another_program_has_is_named(bench):
    with gpiozero.LED(22, pin_factory=bench.pins):
        findings = bench.findings()
    assert verdicts(findings, "ok", "skipped") == {"GPIO": "fault"}
    assert "GPIO 22, for button 3" in findings["GPIO"].found


def test_a_button_that_is_down_is_named_with_its_place_on_the_header(bench):
    with bench.doctor() as doctor:
        bench.pins.pin(16).drive_low()
        eventually(lambda: bench.rig.buttons.keypad.down)
        assert "Held down: UNDO (pin 36)." in [finding.found for finding in doctor.findings()]


@pytest.mark.parametrize(
    ("answer", "verdict", "words"),
    [
        ("throttled=0x0", "ok", "No under-voltage"),
        ("throttled=0x50005", "fault", "too low now"),
        ("throttled=0x50000", "note", "though not now"),
        ("throttled=0x80008", "note", "keep cool"),
        ("throttled=0x20000", "note", "keep cool"),
        ("VCHI initialization failed", "note", "did not say"),
        (None, "note", "did not say"),
    ],
)
def test_power(bench, answer, verdict, words):
    bench.answers["vcgencmd"] = answer
    finding = bench.machine.power()
    assert finding.verdict == verdict and words in finding.found


@pytest.mark.parametrize(
    ("synchronised", "phone_ahead", "verdict", "words"),
    [
        ("yes", 9999, "ok", "set by the network"),
        ("no", None, "note", "no network has set it"),
        ("no", 5, "ok", "as this phone does"),
        ("no", 6 * 86400, "note", "6 days behind this phone"),
        (None, -3 * 3600, "note", "3 hours ahead of this phone"),
    ],
)
def test_clock(bench, synchronised, phone_ahead, verdict, words):
    bench.answers["timedatectl"] = synchronised
    finding = bench.machine.clock(phone_ahead and time.time() + phone_ahead)
    assert finding.verdict == verdict and words in finding.found


@pytest.mark.parametrize(
    ("free", "verdict", "words"), [(12e9, "ok", "12.0 GB"), (300e6, "note", "Only 300 MB"), (0, "fault", "Only 0 MB")]
)
def test_room_on_the_disk(bench, tmp_path, monkeypatch, free, verdict, words):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=int(free)))
    before = set(tmp_path.iterdir())
    finding = bench.machine.disk(tmp_path / "not" / "made" / "yet")
    assert finding.verdict == verdict and words in finding.found
    assert set(tmp_path.iterdir()) == before


def test_a_data_folder_that_takes_no_file_is_a_fault(bench, tmp_path):
    (tmp_path / "file").touch()
    finding = bench.machine.disk(tmp_path / "file")
    assert finding.verdict == "fault" and "Not a directory" in finding.found


def test_a_command_that_is_missing_or_fails_has_no_answer():
    assert (ask("echo", "yes"), ask("false"), ask("no-such-command")) == ("yes", None, None)
