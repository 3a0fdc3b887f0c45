"""Both games and the menu, toured with the longest names that a match may have."""

import re

import pytest

from hardware.oled.drawing import pages
from tests.hardware.eyes import read_screen
from tests.hardware.tour import menu_screens, narrative_screens, one_of_each, teeny_screens

pytestmark = pytest.mark.slow

ONE_WORD, MANY_WORDS = ("Éowyn" * 20), ("Łódź Old Guard " * 7)[:100]
NAMES = ONE_WORD, MANY_WORDS

TOURS = {
    "menu": lambda: menu_screens(NAMES),
    "teeny": lambda: teeny_screens(NAMES, inputs=120),
    "narrative": lambda: narrative_screens(lambda name: (f"{name} " * 100)[:100], matches=2, inputs=120),
}


@pytest.mark.parametrize("tour", TOURS)
def test_every_word_is_shown_even_with_the_longest_names(tour):
    screens = list(one_of_each(TOURS[tour](), NAMES))
    assert len(screens) >= 15
    for screen in screens:
        read = [read_screen(page) for page in pages(screen)]
        headline, rows = read[0][0], [row for page in read for row in page[1:]]
        assert "".join(rows).replace(" ", "") == "".join(screen.lines).replace(" ", "").replace("−", "-")
        # Whatever is cut from a headline, its beginning and its numbers stand. In one type, O and 0 are alike.
        assert headline[:4] == screen.headline[:4]
        assert re.findall("[1-9]", headline) == re.findall("[1-9]", screen.headline)
