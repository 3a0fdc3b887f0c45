"""What the OLED says about the table rather than the match: its devices, and how a phone joins it."""

import re
from dataclasses import dataclass

from companion.engine.screen import Screen
from companion.engine.signals import Button

CAMERA_LOST = "No camera. Play on with the buttons."
CAMERA_BACK = "The camera is back."
QR_COLUMNS = 12
"""How many digits fit in a row beside a QR code."""


def two_at_once(counted: Button | None) -> str:
    return f"Two buttons! Only {counted} counted." if counted else "Two buttons! Press again."


def stuck(button: Button) -> str:
    return f"Button {button} is stuck."


def being_tested(button: Button) -> str:
    return f"Button test: that was {button}."


def notice(words: str) -> Screen:
    return Screen("Please read", (words, "Any button goes on."))


def cannot_start(why: str) -> Screen:
    return Screen("Cannot start", (why,))


@dataclass(frozen=True)
class Hotspot:
    name: str
    password: str

    def screen(self, *hints: str) -> Screen:
        name, password = (re.sub(r'([\\;,:"])', r"\\\1", text) for text in (self.name, self.password))
        return Screen("Wi-Fi", (self.name, "Password:", self.password, *hints), f"WIFI:T:WPA;S:{name};P:{password};;")


@dataclass(frozen=True)
class Invitation:
    host: str
    port: int
    code: str
    path: str
    """Where on the page a phone is let in without typing the code."""
    hotspot: Hotspot | None = None
    """The Pi's own network, while that is the one to join."""

    @property
    def address(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == 80 else f"{host}:{self.port}"

    @property
    def url(self) -> str:
        return f"http://{self.address}{self.path}"

    def screen(self, headline: str, *hints: str) -> Screen:
        return Screen(headline, (*_in_rows(self.address), "Join code:", self.code, *hints), self.url)


def _in_rows(address: str) -> list[str]:
    """Wraps an address without breaking a number, which could then be read as two."""
    rows = [""]
    for part in re.findall(r":?[^.:]*\.?", address):
        if len(rows[-1] + part) > QR_COLUMNS:
            rows.append("")
        rows[-1] += part
    return [row for row in rows if row]
