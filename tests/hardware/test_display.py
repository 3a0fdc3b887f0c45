import threading
from contextlib import closing
from functools import partial

import pytest
from PIL import Image

from companion.engine.screen import Screen
from hardware.health import Health
from hardware.oled import NO_ANSWER, Display, DisplayConfig, leave_showing, open_bus
from tests.hardware.eyes import read_screen
from tests.hardware.wires import Clock, Glass, eventually

FRAME_BYTES = 1024
RED, BLUE = Screen("Speed 6 Red", ("Grik",)), Screen("Speed 6 Blue", ("Ash",))


@pytest.fixture(autouse=True)
def look_at_the_clock_often(monkeypatch):
    monkeypatch.setattr("hardware.oled.POLL_SECONDS", 0.02)


def display_on(glass, health=None, clock=None, **fitting):
    return closing(Display(glass.open_bus, DisplayConfig(glass.chip, **fitting), health or Health(), clock or Clock()))


def wait_for(glass, screen):
    eventually(lambda: read_screen(glass.picture()) == [screen.headline, *screen.lines])


@pytest.mark.parametrize("chip", ["ssd1306", "sh1106"])
def test_either_chip_shows_the_screen_and_is_dark_once_closed(chip):
    glass = Glass(chip)
    with display_on(glass) as display:
        display.show(RED)
        wait_for(glass, RED)
    assert not glass.lit


def test_an_sh1106_is_switched_to_at_once_and_remembered_and_can_be_switched_back(tmp_path):
    glass, config = Glass("sh1106"), DisplayConfig("ssd1306", folder=tmp_path)
    with closing(Display(glass.open_bus, config, Health(), Clock())) as display:
        display.show(RED)
        display.drawn.wait()
        assert read_screen(glass.picture()) != [RED.headline, *RED.lines]
        display.set_chip("sh1106")
        wait_for(glass, RED)
    with closing(Display(glass.open_bus, config, Health(), Clock())) as display:
        display.show(BLUE)
        wait_for(glass, BLUE)
        display.set_chip("ssd1306")
    assert config.find_chip() == "ssd1306"


@pytest.mark.parametrize(("configured", "chosen"), [("sh1106", "ssd1306"), ("ssd1306", "sh1106")])
def test_either_chip_is_remembered_against_the_settings(configured, chosen, tmp_path):
    config = DisplayConfig(configured, folder=tmp_path)
    with closing(Display(Glass(chosen).open_bus, config, Health(), Clock())) as display:
        display.set_chip(chosen)
    assert (config.find_chip(), [path.name for path in tmp_path.iterdir()]) == (chosen, [f"oled-is-{chosen}"])


def test_an_ssd1306_that_was_driven_as_the_other_chip_by_mistake_can_be_switched_back():
    glass = Glass("ssd1306")
    with closing(Display(glass.open_bus, DisplayConfig("sh1106"), Health(), Clock())) as display:
        display.show(RED)
        eventually(display.drawn.is_set)
        display.set_chip("ssd1306")
        display.show(BLUE)
        wait_for(glass, BLUE)


def test_an_oled_may_be_mounted_upside_down():
    glass = Glass()
    with display_on(glass, upside_down=True) as display:
        display.show(RED)
        eventually(lambda: read_screen(glass.picture().transpose(Image.Transpose.ROTATE_180))[:1] == ["Speed 6 Red"])


def test_only_changed_screens_cross_the_bus():
    glass = Glass()
    with display_on(glass) as display:
        display.show(RED)
        wait_for(glass, RED)
        before = glass.bytes_sent
        for _ in range(20):
            display.show(Screen("Speed 6 Red", ("Grik",)))
            display.wake()
        display.show(BLUE)
        wait_for(glass, BLUE)
    assert glass.bytes_sent - before == FRAME_BYTES


def test_a_bus_that_hangs_holds_nobody_up_and_then_gets_only_the_newest_screen():
    hung, freed = threading.Event(), threading.Event()

    class Hanging(Glass):
        def receive(self, address, message):
            if len(message) > FRAME_BYTES:
                hung.set()
                freed.wait()
            super().receive(address, message)

    glass = Hanging()
    with display_on(glass) as display:
        display.show(RED)
        hung.wait()
        for number in range(50):
            display.show(Screen(str(number)))
        display.show(BLUE)
        freed.set()
        wait_for(glass, BLUE)
    assert glass.bytes_sent <= 3 * FRAME_BYTES


def test_it_dims_and_then_blanks_and_says_when_a_press_was_made_blind():
    glass, clock = Glass(), Clock()
    with display_on(glass, clock=clock, dim_seconds=60, blank_seconds=300) as display:
        display.show(RED)
        wait_for(glass, RED)
        bright = glass.contrast
        clock.seconds += 61
        eventually(lambda: glass.contrast < bright)
        assert glass.lit
        assert not display.wake()
        clock.seconds += 301
        eventually(lambda: not glass.lit)
        assert display.wake()
        eventually(lambda: glass.lit and glass.contrast == bright)
        assert not display.wake()


def test_a_long_screen_turns_its_pages():
    glass, clock = Glass(), Clock()
    with display_on(glass, clock=clock) as display:
        display.show(Screen("Long", tuple("abcdefg")))
        for rows in ("abcd", "efg", "abcd"):
            wait_for(glass, Screen("Long", tuple(rows)))
            clock.seconds += 3


def test_an_oled_that_is_unplugged_is_reported_once_and_picked_up_again(caplog):
    glass, health, clock = Glass(), Health(), Clock()
    with display_on(glass, health, clock) as display:
        display.show(RED)
        wait_for(glass, RED)
        display.drawn.wait()  # the pixels come before the contrast, and only then does it count as having worked
        glass.unplug()
        clock.seconds += 5  # with nothing new to draw
        eventually(lambda: health.lost == ["display"])
        display.show(BLUE)
        glass.plugged = True
        clock.seconds += 5
        wait_for(glass, BLUE)
        eventually(lambda: not health.troubles)
    assert caplog.messages == [f"Display: {NO_ANSWER}", "Display: Working now."]


def test_a_screen_that_cannot_be_drawn_is_reported_and_the_next_is_shown():
    glass, health = Glass(), Health()
    with display_on(glass, health) as display:
        display.show(Screen("Too long", qr="x" * 5000))
        eventually(lambda: "cannot be drawn" in health.troubles.get("display", ""), 10)
        display.show(RED)
        wait_for(glass, RED)
        eventually(lambda: not health.troubles)


def test_a_table_that_cannot_start_leaves_the_reason_lit():
    glass, screen = Glass(), Screen("Cannot start", ("Line 7: no such key",))
    leave_showing(screen, glass.open_bus, DisplayConfig())
    wait_for(glass, screen)


def test_with_no_oled_no_press_is_spent_on_waking_it():
    health, clock = Health(), Clock()
    with closing(Display(partial(open_bus, 99, 0x3C), DisplayConfig(), health, clock)) as display:
        display.show(RED)
        display.drawn.wait()
        clock.seconds += 10_000
        assert not display.wake()
    assert health.troubles == {"display": "There is no I2C bus 99, so no OLED."}
    assert not health.lost
