"""The doctor's results, which the terminal and the page present."""

from typing import Literal

from msgspec import Struct

from companion.engine.signals import Button

Verdict = Literal["ok", "note", "fault", "skipped"]


class Finding(Struct, frozen=True):
    part: str
    verdict: Verdict
    found: str
    remedy: str = ""
    """What to do about it. Commands and settings stand between backticks."""


class Contact(Struct, frozen=True):
    """One button, while the wiring is being tested."""

    button: Button
    gpio: int
    pin: int
    """Its position on the header."""
    presses: int
    """Since the table started."""
    down: bool
