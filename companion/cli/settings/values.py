"""What can be set, and its defaults. Each description finishes the sentence "It must be ..."."""

import re
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from companion.engine.signals import Button

APPLICATION = "skirmish-companion"
FORMAT = 1
I2C_PINS = (2, 3)
"""Data and clock of bus 1."""

Pin = Annotated[int, Meta(ge=0, le=27, description="a GPIO (BCM) number from 0 to 27")]
Seconds = Annotated[int, Meta(ge=5, le=86400, description="a whole number of seconds from 5 to 86400")]

_ADDRESS = r"(https?|rtsps?)://([^/?#\s]*@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?([/?][^@\s]*)?"
"""A / ? or # in a password, or an @ after the host, would make part of the password pass for the host, and be shown."""
PATH_PATTERN = r"/dev/[^\x00-\x1f]+|([A-Za-z]:)?[^:?\x00-\x1f]*[/\\.][^:?\x00-\x1f]+"
SOURCE_DESCRIPTION = (
    '"auto", "pi", "usb", "none", a webcam\'s number or path, or an http:// or rtsp:// address '
    "(in whose password / ? # @ are written %2F %3F %23 %40)"
)
Source = Annotated[
    str,
    Meta(
        pattern=rf"\A(auto|pi|usb|none|[0-9]{{1,2}}|{_ADDRESS}|{PATH_PATTERN})\Z",
        max_length=1000,
        description=SOURCE_DESCRIPTION,
    ),
]


class Buttons(Struct, frozen=True):
    layout: Literal["ten", "six", "none"] = "ten"
    one: Pin = field(default=17, name="1")
    two: Pin = field(default=27, name="2")
    three: Pin = field(default=22, name="3")
    four: Pin = field(default=23, name="4")
    five: Pin = field(default=24, name="5")
    six: Pin = field(default=25, name="6")
    ok: Pin = 5
    next: Pin = 6
    special: Pin = 13
    undo: Pin = 16

    @property
    def pins(self) -> dict[Button, int]:
        """The GPIO number of each button that this layout wires."""
        digits: dict[Button, int] = {"1": self.one, "2": self.two, "3": self.three}
        digits |= {"4": self.four, "5": self.five, "6": self.six}
        words: dict[Button, int] = {"OK": self.ok, "NEXT": self.next, "SPECIAL": self.special, "UNDO": self.undo}
        return {"ten": digits | words, "six": digits, "none": {}}[self.layout]


class Buzzer(Struct, frozen=True):
    kind: Literal["passive", "active", "none"] = "passive"
    pin: Pin = 12


class Display(Struct, frozen=True):
    driver: Literal["ssd1306", "sh1106", "none"] = "ssd1306"
    bus: Annotated[int, Meta(ge=0, le=99, description="a whole number from 0 to 99")] = 1
    address: Annotated[int, Meta(ge=0x08, le=0x77, description="a 7-bit I2C address, usually 0x3C or 0x3D")] = 0x3C
    upside_down: Annotated[bool, Meta(description="true or false")] = False
    dim_seconds: Seconds = 120
    blank_seconds: Seconds = 900


class Camera(Struct, frozen=True):
    source: Source = "auto"
    mains_hz: Literal[50, 60] = 50


def normalise_address(written: object) -> object:
    """The back of an OLED gives its address shifted left by one bit, as it goes on the wire."""
    return written // 2 if isinstance(written, int) and written in (0x78, 0x7A) else written


def normalise_source(written: object) -> object:
    """A number as text, and a word or an address's scheme in lower case."""
    if type(written) not in (str, int):
        return written
    return re.sub(r"\A[A-Za-z]+(://|\Z)", lambda start: start[0].lower(), str(written).strip())


class Page(Struct, frozen=True):
    host: Annotated[str, Meta(pattern=r"^[\w.:-]+\Z", description='an address such as "0.0.0.0"')] = "0.0.0.0"
    port: Annotated[int, Meta(ge=1, le=65535, description="a whole number from 1 to 65535")] = 8080


class Data(Struct, frozen=True):
    folder: Annotated[str, Meta(pattern=r"^[^\x00-\x1f]*\Z", description="a folder's path, in quotes")] = ""
    pictures_mb: Annotated[int, Meta(ge=0, le=10**6, description="a whole number from 0 to 1000000")] = 500

    @property
    def path(self) -> Path:
        if self.folder:
            return Path(self.folder)
        from platformdirs import user_data_path  # an installed Pi names its folder, and starts sooner without this

        return user_data_path(APPLICATION, appauthor=False)

    @property
    def pictures_bytes(self) -> int:
        return self.pictures_mb * 10**6


class Hotspot(Struct, frozen=True):
    name: Annotated[str, Meta(pattern=r"^[ -~]{1,32}\Z", description="1 to 32 ASCII characters")] = "Skirmish"
    password: Annotated[str, Meta(pattern=r"^([ -~]{8,63})?\Z", description="8 to 63 ASCII characters, in quotes")] = ""


class Settings(Struct, frozen=True):
    buttons: Buttons = Buttons()
    buzzer: Buzzer = Buzzer()
    display: Display = Display()
    camera: Camera = Camera()
    page: Page = Page()
    data: Data = Data()
    hotspot: Hotspot = Hotspot()
