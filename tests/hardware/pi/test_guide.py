"""The build guide keeps in step with the settings."""

import re

from msgspec.structs import fields

from companion.cli.settings import Settings
from companion.cli.settings.values import I2C_PINS
from hardware.doctor import header_names, header_position
from tests import PROJECT
from tests.hardware.pi import wiring

GUIDE = "".join((PROJECT / "docs" / page).read_text("utf-8") for page in ("build.md", "cli.md"))


def row(first_cell):
    return re.findall(rf"^\| {re.escape(first_cell)} \| (.*) \|$", GUIDE, re.MULTILINE)[-1].split(" | ")


def test_the_wiring_picture_is_of_the_default_settings():
    assert wiring.PICTURE.read_text("utf-8") == wiring.drawing(Settings()), "Run python -m tests.hardware.pi.wiring"
    names = header_names()
    assert names[wiring.OLED_POWER] == "3V3"
    assert {names[position] for position in (wiring.OLED_GROUND, *wiring.BUTTON_GROUNDS)} == {"GND"}


def test_so_is_the_table_of_pins():
    gpios = Settings().buttons.pins | {"Buzzer": Settings().buzzer.pin, "SDA": I2C_PINS[0], "SCL": I2C_PINS[1]}
    assert f"| Part | {' | '.join(gpios)} |" in GUIDE
    assert row("GPIO") == [str(gpio) for gpio in gpios.values()]
    assert row("Pin") == [str(header_position(gpio)) for gpio in gpios.values()]


def test_every_setting_is_listed_under_its_section():
    for section in fields(Settings):
        (listed,) = row(f"`[{section.name}]`")
        assert [
            key.name for key in fields(section.type) if key.encode_name.isidentifier() and f"`{key.name}`" not in listed
        ] == []
