"""The header, through the real lgpio, in a process of its own."""

import os
import signal
import socket
import subprocess
import time

import pytest

from tests.companion.cli.program import COMPANION, Program
from tests.hardware.simulated_pi import PI_4, ZERO_2, Model, SimulatedPi, needs_lgpio, pi_5
from tests.hardware.wires import TEN

pytestmark = [needs_lgpio, pytest.mark.slow]

MODELS = {
    "Zero 2": ZERO_2,
    "4": PI_4,
    "5, early kernel": pi_5(header=4, others=range(4)),
    "5, later kernel": pi_5(header=0, others=range(10, 14)),
    "5, recent kernel": pi_5(header=15, others=range(11, 15)),
}
PRINT_PRESSES = f"""
from hardware.buttons import Buttons
from hardware.health import DeviceError
from hardware.host import open_pins
try:
    buttons = Buttons({TEN}, open_pins(), lambda press: print(press.button))
except DeviceError as error:
    print(error)
else:
    print("ready")
    input()
"""


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_the_buttons_are_found_on_whichever_chip_is_the_header(model):
    with SimulatedPi(model) as pi:
        said = pi.start_python(PRINT_PRESSES).stdout
        assert said.readline() == "ready\n"
        pi.set_button("4", down=True)
        assert said.readline() == "4\n"


def test_a_press_made_while_the_process_is_held_up_still_counts():
    with SimulatedPi() as pi:
        process = pi.start_python(PRINT_PRESSES)
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGSTOP)
        os.waitpid(process.pid, os.WUNTRACED)
        pi.press("6")
        process.send_signal(signal.SIGCONT)
        time.sleep(0.2)
        pi.set_button("4", down=True)
        assert process.stdout.readline() == "6\n"


def test_a_chip_that_is_not_the_header_is_never_driven():
    with SimulatedPi(Model(ZERO_2.name, ZERO_2.revision, {0: "raspberrypi-exp-gpio"}, header=0)) as pi:
        said = pi.start_python(PRINT_PRESSES).stdout.readline()
    assert said == "The GPIO header cannot be opened: no GPIO chip is labelled as the header's.\n"


def test_a_pin_that_the_kernel_holds_is_named():
    with SimulatedPi() as pi:
        pi.lines[TEN["3"]].busy = True
        said = pi.start_python(PRINT_PRESSES).stdout.readline()
    assert said == "GPIO 22, for button 3, cannot be used: 'GPIO busy'.\n"


def test_a_press_reaches_the_oled_of_a_served_table(tmp_path):
    words = "serve", "--host", "127.0.0.1", "--port", 0, "--data", tmp_path, "--settings", without_camera(tmp_path)
    with SimulatedPi(MODELS["5, recent kernel"]) as pi, Program(*words, environment=pi.environment) as table:
        pi.shows(table.code)
        pi.press("OK", seconds=0.25)
        pi.shows("Menu")
        assert table.stop() == (0, "")
    assert not pi.glass.lit


def test_the_doctor_finds_each_wire_sound(tmp_path):
    with SimulatedPi() as pi:
        command = [*COMPANION, "doctor", "--wait", "0", "--settings", without_camera(tmp_path)]
        said = subprocess.run(command, env=os.environ | pi.environment, capture_output=True, text=True).stdout
    assert "The OLED answers at 0x3C, and is driven as an SSD1306." in said
    for finding in ("The header is open.", "All 10 are up.", "GPIO 12 can be driven."):
        assert finding in said


def without_camera(folder):
    """Writes settings with a port that is free, so that the doctor finds no table running."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        page = f'[page]\nhost = "127.0.0.1"\nport = {probe.getsockname()[1]}\n'
    path = folder / "settings.toml"
    path.write_text(f'[camera]\nsource = "none"\n{page}[data]\nfolder = "{folder}"\n')
    return path
