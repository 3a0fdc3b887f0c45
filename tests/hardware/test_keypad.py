import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hardware.keypad import DoublePress, Keypad
from tests.hardware.wires import SIX, TEN


def meant(edges, buttons=TEN, closed=()):
    """`edges` reads like "+3@0 -3@100": button 3 closes at 0 ms and opens at 100 ms."""
    keypad, outcomes = Keypad(buttons, closed), []
    for edge in edges.split():
        button, milliseconds = edge[1:].split("@")
        outcomes += keypad.edge(button, edge[0] == "+", 1 + float(milliseconds) / 1000)
    return [each if isinstance(each, DoublePress) else each.button for each in outcomes + keypad.advance(100)]


BOUNCES = st.lists(st.floats(0.05, 8), max_size=12).map(lambda gaps: gaps[: len(gaps) // 2 * 2])


@settings(derandomize=True, max_examples=60, database=None, deadline=None)
@given(landing=BOUNCES, lifting=BOUNCES, held=st.floats(20, 500), buttons=st.sampled_from([TEN, SIX]))
def test_bouncing_edges_give_exactly_one_die(landing, lifting, held, buttons):
    edges, milliseconds = [], 0
    for number, gap in enumerate([0, *landing, held, *lifting]):
        milliseconds += gap
        edges.append(f"{'+-'[number % 2]}4@{milliseconds}")
    assert meant(" ".join(edges), buttons) == ["4"]


def test_a_spike_on_the_wire_is_no_press():
    assert meant("+4@0 -4@2") == []


def test_a_worn_contact_that_opens_under_the_finger_gives_one_die():
    assert meant("+4@0 -4@100 +4@130 -4@300") == ["4"]


def test_a_quick_double_is_two_dice():
    assert meant("+4@0 -4@60 +4@160 -4@220") == ["4", "4"]


def test_a_digit_counts_as_it_goes_down_and_only_once_however_long_it_is_held():
    keypad = Keypad(TEN)
    keypad.edge("4", True, 1)
    assert [press.button for press in keypad.advance(1.015)] == ["4"]
    assert keypad.advance(5) + keypad.edge("4", False, 5) + keypad.advance(6) == []


def test_ok_held_is_the_menu_and_not_ok_as_well():
    assert meant("+OK@0 -OK@300") == ["OK"]
    assert meant("+OK@0 -OK@1500") == ["MENU"]


@pytest.mark.parametrize(
    ("digit", "held"), [("1", "UNDO"), ("2", "NEXT"), ("3", "SPECIAL"), ("4", "MENU"), ("5", "5"), ("6", "OK")]
)
def test_with_six_buttons_a_hold_gives_the_others(digit, held):
    assert meant(f"+{digit}@0 -{digit}@200 +{digit}@1000 -{digit}@2000", SIX) == [digit, held]


def test_of_two_buttons_that_land_together_neither_counts():
    assert meant("+3@0 +4@5 -3@100 -4@120") == [DoublePress(None)]
    assert meant("+3@0 +4@40 -3@100 -4@120", SIX) == [DoublePress(None)]


def test_a_neighbour_caught_by_the_same_finger_is_no_second_die():
    assert meant("+3@0 +4@40 -4@90 -3@120") == ["3", DoublePress("3")]


def test_the_other_player_need_not_wait_for_a_finger_to_lift():
    assert meant("+3@0 +4@200 -3@250 -4@300") == ["3", "4"]


def test_a_button_that_is_down_at_power_on_is_no_press_and_hinders_no_other():
    assert meant("+3@0 -3@100 -OK@5000 +OK@6000 -OK@6100", closed=["OK"]) == ["3", "OK"]


def test_a_stuck_button_is_named_until_it_comes_up():
    keypad = Keypad(TEN)
    keypad.edge("5", True, 0)
    keypad.advance(5)
    assert not keypad.stuck
    keypad.advance(11)
    assert keypad.stuck == {"5"}
    assert keypad.edge("5", False, 20) + keypad.advance(21) == []
    assert not keypad.stuck
