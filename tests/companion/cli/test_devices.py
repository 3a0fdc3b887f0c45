"""What the devices do to one another, once they are joined."""

import gpiozero
import pytest

from companion.cli.settings import values
from companion.engine.signals import Tick, View
from companion.games.teeny.presets import PRESETS
from hardware.keypad import STUCK_SECONDS
from tests.companion.cli.box import Box
from tests.companion.games.teeny.flow.players import rows_of
from tests.companion.matches import duel
from tests.hardware.eyes import read_qr
from tests.hardware.wires import Glass, eventually

pytestmark = pytest.mark.slow


def at_the_roll_off(box):
    box.shows("Welcome")
    box.press("OK")
    for label in ("New Teeny match", "Type the stats", "1 a side"):
        box.choose(label)
    box.press("OK", "2", "5", "3", "4")
    box.shows("Red rolls")
    return box


@pytest.fixture
def box(tmp_path):
    with Box(tmp_path) as box:
        yield box


def test_the_welcome_screens_qr_code_is_the_link_that_joins(box):
    box.shows("Welcome", box.code)
    assert read_qr(box.glass.picture()) == f"http://127.0.0.1:{box.port}/j/{box.code}"


def test_a_press_is_heard_as_well_as_seen(box):
    box.press("OK")
    eventually(lambda: any(state.state for state in box.pins.pin(box.settings.buzzer.pin).states))


def test_the_press_that_wakes_the_oled_is_not_a_die(box):
    at_the_roll_off(box).skipped += box.settings.display.blank_seconds
    eventually(lambda: not box.glass.lit)
    box.press("6")
    box.shows("Red rolls")
    box.press("2")
    box.shows_after_a_verdict("against ⚁")


def test_the_move_that_an_undo_uncovers_is_read_again_without_waiting_for_the_regular_tick(box):
    table, on_signal = box.assembly.table, box.assembly.table.on_signal
    table.on_signal = lambda signal: isinstance(signal, Tick) or on_signal(signal)
    table.start(duel())
    for board in ({"c3": "A", "d4": "B"}, None):
        on_signal(View(table.clock(), board and rows_of(board)))
    table.press("6")
    on_signal(View(table.clock(), rows_of({"c4": "A", "d4": "B"})))
    box.press("UNDO")
    eventually(lambda: table.snapshot.live.referee.glance().waiting == "activation")
    eventually(lambda: table.snapshot.live.referee.glance().minis["A1"] == "c4")


def test_two_buttons_at_once_are_no_die(box):
    at_the_roll_off(box).press_together("3", "4")
    box.shows("Two buttons!")
    box.press("2")
    box.shows_after_a_verdict("against ⚁")


def test_a_stuck_button_is_named_and_the_others_play_on(box):
    at_the_roll_off(box).pin("5").drive_low()
    box.shows_after_a_verdict("against ⚄")
    box.skipped += STUCK_SECONDS
    box.press("2")
    eventually(lambda: box.assembly.rig.health.troubles == {"buttons": "Button 5 is stuck down."})
    box.shows("Button 5 is stuck")
    box.skipped += STUCK_SECONDS
    box.shows("Speed 5 Red")


def test_while_the_doctor_tests_the_buttons_they_are_no_dice(box):
    at_the_roll_off(box).assembly.rig.borrow_buttons(60)
    box.press("6")
    box.shows("that was 6")
    box.skipped += 60
    box.press("2")
    box.shows_after_a_verdict("against ⚁")


def test_play_goes_on_while_the_oled_is_unplugged(box):
    at_the_roll_off(box).glass.unplug()
    box.press("2")
    eventually(lambda: "display" in box.assembly.rig.health.lost)
    box.glass.plugged = True
    box.skipped += 5
    box.shows("against ⚁")


def test_buttons_that_cannot_be_had_at_boot_are_picked_up_later(tmp_path, monkeypatch):
    monkeypatch.setattr("companion.cli.assembly.POLL_SECONDS", 0.1)
    box = Box(tmp_path)
    taken = gpiozero.LED(box.settings.buttons.undo, pin_factory=box.pins)
    with box:
        assert "GPIO 16, for button UNDO" in box.assembly.rig.health.troubles["buttons"]
        taken.close()
        eventually(lambda: not box.assembly.rig.health.troubles)
        box.press("OK")
        box.shows("Menu")


def test_six_buttons_and_the_other_chip_start_a_match(tmp_path):
    options = {"buttons": values.Buttons("six"), "display": values.Display("sh1106")}
    with Box(tmp_path, Glass("sh1106"), **options) as box:
        box.shows("Hold 4")
        for digit in "4626":
            box.hold(digit)
        box.shows(PRESETS[1].name, "OK starts it")
        box.hold("6")
        box.shows("Red places")


def test_after_a_restart_the_first_screen_is_the_match_mid_roll(tmp_path):
    with Box(tmp_path) as box:
        at_the_roll_off(box).press("2")
        box.shows_after_a_verdict("against ⚁")
        before = box.rows()
    assert not box.glass.lit
    with Box(tmp_path) as box:
        eventually(lambda: box.rows() == before)


def test_a_damaged_database_is_owned_up_to(tmp_path):
    (tmp_path / "companion.db").write_bytes(b"not a database" * 100)
    with Box(tmp_path) as box:
        box.shows("Please read", "damaged")
        box.press("3")
        box.shows("Welcome")
