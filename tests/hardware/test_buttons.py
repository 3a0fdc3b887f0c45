from contextlib import closing

import gpiozero
import pytest

from hardware.buttons import Buttons
from hardware.health import DeviceError
from tests.hardware.wires import TEN, Clock, eventually, mock_pins


@pytest.fixture
def pins():
    with closing(mock_pins()) as factory:
        yield factory
        factory.reset()


def bounce(pin, clock, closed):
    for level in (closed, not closed, closed, not closed, closed):
        pin.drive_low() if level else pin.drive_high()
        clock.seconds += 0.001
    clock.seconds += 0.1


def test_bouncing_pins_give_exactly_one_die_each(pins):
    clock, presses = Clock(), []
    with closing(Buttons(TEN, pins, presses.append, clock=clock)) as buttons:
        for button in TEN:
            bounce(pins.pin(TEN[button]), clock, closed=True)
            bounce(pins.pin(TEN[button]), clock, closed=False)
        eventually(lambda: buttons.keypad.counts["UNDO"] and not buttons.keypad.down)
    assert [press.button for press in presses] == list(TEN)
    assert set(buttons.keypad.counts.values()) == {1}


def test_a_press_is_told_of_while_it_is_being_debounced_and_a_spike_goes_no_further(pins):
    clock, touches, presses = Clock(), [], []
    with closing(Buttons(TEN, pins, presses.append, clock=clock, on_touch=touches.append)) as buttons:
        pins.pin(TEN["3"]).drive_low()
        eventually(lambda: touches == ["3"])
        pins.pin(TEN["3"]).drive_high()
        bounce(pins.pin(TEN["5"]), clock, closed=True)
        eventually(lambda: buttons.keypad.counts["5"])
    assert [press.button for press in presses] == ["5"]


def test_a_press_that_raises_silences_no_later_one(pins, caplog):
    clock, presses = Clock(), []

    def on_press(press):
        presses.append(press.button)
        raise RuntimeError("a bug")

    with closing(Buttons(TEN, pins, on_press, clock=clock)):
        for button in "12":
            bounce(pins.pin(TEN[button]), clock, closed=True)
        eventually(lambda: presses == ["1", "2"])
    assert "a bug" in caplog.text


def test_a_pin_that_is_taken_is_named_and_the_rest_are_let_go(pins):
    with gpiozero.LED(TEN["3"], pin_factory=pins), pytest.raises(DeviceError, match="GPIO 22, for button 3"):
        Buttons(TEN, pins, print)
    Buttons(TEN, pins, print).close()
