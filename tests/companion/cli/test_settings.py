import tomllib
from pathlib import Path

import msgspec
import pytest

from companion.cli.settings import Settings, load_settings
from companion.engine.errors import Malformed
from tests import PROJECT, SAMPLES

DEFAULTS = PROJECT / "companion/cli/settings/settings.toml"
SAMPLE = SAMPLES / "settings-1.toml"


@pytest.fixture
def load(tmp_path):
    def load(text):
        path = tmp_path / "settings.toml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_settings(path)

    return load


def test_the_commented_file_shows_every_setting_at_its_default():
    assert tomllib.loads(DEFAULTS.read_text()) == {"format": 1} | msgspec.to_builtins(Settings())
    assert load_settings(DEFAULTS) == Settings()


def test_the_sample_of_format_1_is_read_whole():
    written = tomllib.loads(SAMPLE.read_text("utf-8"))
    written["camera"]["mains_hz"] = 50  # added since, with this default
    assert {"format": 1} | msgspec.to_builtins(load_settings(SAMPLE)) == written


def test_what_is_left_out_keeps_its_default(load):
    assert load("") == Settings()
    assert load("[buttons]\nok = 26").buttons.pins == Settings().buttons.pins | {"OK": 26}


def test_a_layout_wires_only_its_own_buttons(load):
    assert list(load('buttons.layout = "six"\nbuzzer.pin = 5').buttons.pins) == list("123456")
    assert load('buttons.layout = "none"').buttons.pins == {}


def test_a_data_folder_is_taken_from_the_files_own(load, tmp_path):
    assert load('data.folder = "matches"').data.path == tmp_path / "matches"
    assert load('data.folder = "~/matches"').data.path == Path.home() / "matches"
    assert "skirmish-companion" in load("").data.path.parts


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("[buttons]", "[Buttons]").replace("ok =", "OK =").replace("sh1106", "SH1106"),
        lambda text: text.replace("upside_down = true", 'upside-down = "True"'),
        lambda text: text.replace("port = 80", '\tport="80"  '),
    ],
    ids=["bom", "utf-16", "crlf", "cr", "letter case", "hyphen", "quoted number"],
)
def test_it_reads_the_same_however_it_was_saved(load, saved):
    assert load(saved(SAMPLE.read_text("utf-8"))) == load_settings(SAMPLE)


@pytest.mark.parametrize(("printed", "meant"), [("0x78", 0x3C), ("0x7A", 0x3D), ("0x3D", 0x3D)])
def test_the_address_on_the_back_of_an_oled_is_understood(load, printed, meant):
    assert load(f"[display]\naddress = {printed}").display.address == meant


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[page]\n# prot\nprot = 80", 'line 3: "prot" is not a setting here. Did you mean port?'),
        ("\n[oled]", 'line 2: "oled" is not a setting here. Use format, buttons, buzzer,'),
        ("[page]\nport = 1\n[camera]\nport = 2", 'line 4: "port" is not a setting here. It belongs under [page].'),
        ("\ncamera = false", "line 2: camera must be a heading: [camera]."),
        ("[page]\nport = 70000", "line 2: port must be a whole number from 1 to 65535, not 70000."),
        ("[page]\nport = true", "line 2: port must be a whole number from 1 to 65535, not true."),
        ("[page]\nport = [\n80,\n]", "line 2: port must be a whole number"),
        ("\npage = { port = 8.5 }", "line 2: port must be a whole number"),
        ("[buttons]\nOK = 29", "line 2: ok must be a GPIO (BCM) number from 0 to 27, not 29."),
        ("[display]\naddress = 0x7F", "line 2: address must be a 7-bit I2C address, usually 0x3C or 0x3D"),
        ('[buzzer]\nkind = "\\u001b[2J"', 'line 2: kind must be "passive", "active" or "none", not "\\u001b[2J".'),
        ('[hotspot]\npassword = "secret"', "line 2: password must be 8 to 63 ASCII characters, in quotes."),
        ("[page]\nport = 80\nPORT = 81", "line 3: port is already set on line 2."),
        (
            "[buttons]\nok = 16\nundo = 16",
            "line 2: GPIO 16 is set for both button OK (line 2) and button UNDO (line 3).",
        ),
        ("[buzzer]\npin = 17", "line 2: GPIO 17 is set for both button 1 and the buzzer (line 2)."),
        ("[buttons]\n1 = 3", "line 2: GPIO 3 is set for both the display's I2C bus and button 1 (line 2)."),
        ("lasers = 2\nformat = 2", "line 2: the file is in format 2, from a newer release."),
        ("[buzzer]\nkind = none", "is not TOML: Invalid value (at line 2, column 8)."),
        ("# Zoë".encode("cp1252"), "is not Unicode text. Save it as UTF-8."),
        ("port = " + "[" * 5000, "holds a value far larger than any setting."),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_mistake_is_named_with_its_line(load, text, complaint):
    with pytest.raises(Malformed) as raised:
        load(text)
    assert complaint in str(raised.value)


@pytest.mark.parametrize(
    ("written", "source"),
    [
        ('" USB "', "usb"),
        ("0", "0"),
        ('"2"', "2"),
        ('"/dev/v4l/by-path/usb-0:1.2:1.0-video-index0"', "/dev/v4l/by-path/usb-0:1.2:1.0-video-index0"),
        ('"Http://192.168.1.20:8080/Video"', "http://192.168.1.20:8080/Video"),
        ('"rtsp://ann:P@ss%2F@[fe80::1]:8554/live?x=1"', "rtsp://ann:P@ss%2F@[fe80::1]:8554/live?x=1"),
    ],
)
def test_a_camera_is_a_word_a_number_a_path_or_an_address(load, written, source):
    assert load(f"camera.source = {written}").camera.source == source


def test_a_recording_is_found_from_the_files_own_folder(load, tmp_path):
    assert load('camera.source = "table.mp4"').camera.source == str(tmp_path / "table.mp4")


@pytest.mark.parametrize(
    "written",
    [
        "ubs",
        "-1",
        "ftp://ann:secret@cam/",
        "ann:secret@cam.local/video",
        "http://ann:1/secret@cam",
        "http://a:secret#@c",
    ],
)
def test_any_other_camera_is_refused_without_repeating_a_password(load, written):
    with pytest.raises(Malformed, match=r"line 1: source must be .* an http:// or rtsp:// address") as refusal:
        load(f'camera.source = "{written}"')
    assert "secret" not in str(refusal.value)


def test_the_mains_is_50_or_60_hertz(load):
    assert load("camera.mains_hz = 60").camera.mains_hz == 60
    with pytest.raises(Malformed, match="mains_hz must be 50 or 60, not 55"):
        load("camera.mains_hz = 55")
