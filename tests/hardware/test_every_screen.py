"""Whole seeded matches of both games, and the menu, judged by the OLED's own pixels."""

import re
from functools import cache

import numpy as np
import pytest
from PIL import Image

from hardware.oled.drawing import pages
from tests.hardware.eyes import UNREAD, read_rows, read_screen
from tests.hardware.tour import menu_screens, narrative_screens, one_of_each, teeny_screens, trouble_screens

pytestmark = pytest.mark.slow

LONGEST_NAMES = ("Zoëly" * 20), ("Łódź Old Guard " * 7)[:100]
MATCHES = {
    "teeny": lambda: teeny_screens(matches=8),
    "teeny with the longest names": lambda: teeny_screens(LONGEST_NAMES, matches=2),
    "narrative": lambda: narrative_screens(matches=2),
    "narrative with the longest names": lambda: narrative_screens(lambda name: (f"{name} " * 100)[:100], matches=1),
}
ABBREVIATION = re.compile(r"\b[AST]\d|#\d|\bfoe\b|\d\+")
"""A stat, a turn or a mini in shorthand, or a die that is not drawn as one."""


@cache
def tour(name):
    return list(dict.fromkeys(MATCHES[name]()))


@cache
def measure_capitals(style):
    image = Image.new("1", (64, 64))
    style.write(image, 0, 48, "H")
    return np.array(image).any(axis=1).sum()


def unspaced(rows):
    return "".join(rows).replace(" ", "").replace("−", "-")


@pytest.mark.parametrize("name", MATCHES)
def test_in_play_there_are_three_lines_at_most_in_type_at_least_12_pixels_high(name):
    screens = tour(name)
    assert any(screen.won for screen in screens) and any(screen.layout == "verdict" for screen in screens)
    assert {screen.layout for screen in screens} == {"play", "verdict"}
    for screen in one_of_each(screens):
        for page in pages(screen):
            rows = read_rows(page)
            assert 1 <= len(rows) <= 3, screen
            assert all(measure_capitals(style) >= 12 and UNREAD not in text for text, style in rows), (screen, rows)


@pytest.mark.parametrize("name", ["teeny", "narrative"])
def test_in_play_nothing_is_abbreviated(name):
    assert [row for each in tour(name) for row in (each.headline, *each.lines) if ABBREVIATION.search(row)] == []


def test_with_ordinary_names_no_word_of_teeny_is_cut():
    for screen in one_of_each(tour("teeny")):
        assert "…" not in "".join(row for page in pages(screen) for row in read_screen(page)), screen


def test_between_dice_teeny_always_gives_the_step_and_whose_it_is():
    headlines = {screen.headline for screen in tour("teeny") if screen.pips}
    assert len(headlines) > 4 and all(re.fullmatch("Speed [2-6] (Red|Blue)", each) for each in headlines)


def test_a_card_shows_every_word_even_with_the_longest_names():
    screens = one_of_each([*menu_screens(LONGEST_NAMES), *trouble_screens()], LONGEST_NAMES)
    cards = [screen for screen in screens if screen.layout == "card"]
    assert len(cards) >= 15
    for card in cards:
        assert unspaced(row for page in pages(card) for row in read_screen(page)[1:]) == unspaced(card.lines)
