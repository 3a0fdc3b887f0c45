import time
from contextlib import closing
from typing import get_args

import gpiozero
import pytest

from companion.engine.screen import Cue
from hardware.buzzer import TUNES, Buzzer
from hardware.health import Health
from tests.hardware.simulated_pi import SimulatedPi, needs_lgpio
from tests.hardware.wires import eventually, mock_pins


@pytest.fixture
def pins():
    with closing(mock_pins()) as factory:
        yield factory
        factory.reset()


def test_every_cue_has_a_rhythm_of_its_own():
    assert len({tuple(seconds for _, seconds in TUNES[cue]) for cue in get_args(Cue)}) == len(get_args(Cue))


@pytest.mark.parametrize(("passive", "level"), [(True, 0.5), (False, 1)])
def test_a_tune_sounds_each_note_and_ends_in_silence(pins, passive, level):
    with closing(Buzzer(12, pins, Health(), passive)) as buzzer:
        buzzer.sound("no-save")
    assert [state.state for state in pins.pin(12).states] == [0, level, 0, level, 0, level, 0]


def test_a_pin_that_fails_is_reported_and_tried_again(pins):
    health = Health()
    with gpiozero.LED(12, pin_factory=pins):
        buzzer = Buzzer(12, pins, health)
        assert health.troubles["buzzer"].startswith("GPIO 12 cannot be driven")
    with closing(buzzer):
        buzzer.sound("taken")
        eventually(lambda: not health.troubles)
    assert 0.5 in [state.state for state in pins.pin(12).states]


PLAY_EACH_LINE = """
import sys
from hardware.buzzer import Buzzer
from hardware.health import Health
from hardware.host import open_pins

buzzer = Buzzer(12, open_pins(), Health(), passive={passive})
for cue in sys.stdin:
    buzzer.sound(cue.strip())
"""


@needs_lgpio
@pytest.mark.parametrize("passive", [True, False])
def test_the_pin_is_left_low_and_alone_after_each_sound(passive):
    with SimulatedPi() as pi:
        line, cues = pi.lines[12], pi.start_python(PLAY_EACH_LINE.format(passive=passive)).stdin
        for cue in ("refused", "won"):
            line.writes.clear()
            print(cue, file=cues, flush=True)
            eventually(lambda: any(level for _, level in line.writes))
            eventually(lambda: time.monotonic() - line.writes[-1][0] > 0.5 and line.level == 0)
