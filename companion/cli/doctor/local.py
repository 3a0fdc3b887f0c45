"""Opens the devices for the doctor alone, while no table is running."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from companion.cli.assembly import Drivers, display_config
from companion.cli.settings import Settings
from companion.engine.screen import Screen
from companion.engine.signals import Press
from hardware.buttons import Buttons
from hardware.buzzer import Buzzer
from hardware.cameras import open_camera
from hardware.cameras.feed import Feed
from hardware.health import DeviceError
from hardware.oled.display import Display
from hardware.rig import Rig

TIMEOUT_SECONDS = 20
"""A ribbon camera takes a few of them to settle its exposure."""


@contextmanager
def open_rig(settings: Settings, wires: Drivers) -> Iterator[Rig]:
    """Opens every device. Each has either worked or failed by the time that this yields."""
    rig = Rig()
    with ExitStack() as parts:
        if oled := display_config(settings):
            rig.display = parts.enter_context(closing(Display(wires.open_bus, oled, rig.health)))
            rig.show(Screen("Doctor", ("The display works.",)))
            rig.display.drawn.wait(TIMEOUT_SECONDS)
        _open_pins(rig, settings, wires, parts)
        if settings.camera.source != "none":
            rig.feed = parts.enter_context(closing(Feed(partial(open_camera, settings.camera.source), rig.health)))
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not (rig.camera_name or "camera" in rig.health.troubles) and time.monotonic() < deadline:
                time.sleep(0.05)
        yield rig


def _open_pins(rig: Rig, settings: Settings, wires: Drivers, parts: ExitStack) -> None:
    def pressed(press: Press) -> None:
        rig.show(Screen("Doctor", (f"That was {press.button}.",)))
        rig.sound("taken")

    pins, buzzer = settings.buttons.pins, settings.buzzer
    try:
        factory = parts.enter_context(closing(wires.open_pins()))
        if buzzer.kind != "none":
            rig.buzzer = parts.enter_context(closing(Buzzer(buzzer.pin, factory, rig.health, buzzer.kind == "passive")))
        if pins:
            rig.buttons = parts.enter_context(closing(Buttons(pins, factory, pressed)))
    except DeviceError as error:
        rig.health.report("buttons" if pins else "buzzer", str(error))
