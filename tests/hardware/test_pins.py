"""The header, through the real lgpio, in a process of its own."""

from tests.hardware.simulated_pi import PI_4, ZERO_2, SimulatedPi, pi_5
from tests.whole.program import Program

MODELS = {
    "Zero 2": ZERO_2,
    "4": PI_4,
    "5, early kernel": pi_5(header=4, others=range(4)),
    "5, later kernel": pi_5(header=0, others=range(10, 14)),
    "5, recent kernel": pi_5(header=15, others=range(11, 15)),
}


def test_a_press_reaches_the_oled_of_a_served_table(tmp_path):
    words = "serve", "--host", "127.0.0.1", "--port", 0, "--data", tmp_path
    with SimulatedPi(MODELS["5, recent kernel"]) as pi, Program(*words, environment=pi.environment) as table:
        pi.shows(table.code)
        pi.press("OK")
        pi.shows("→")
        status, log = table.stop()
    assert (status, pi.glass.lit) == (0, False)
    assert "Button" not in log
