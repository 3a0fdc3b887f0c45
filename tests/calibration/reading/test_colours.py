"""The sides' colours, as players name them."""

from itertools import combinations

import pytest

from calibration.colours import NAMED, Colour, parse_colours, too_alike
from companion.engine.errors import Malformed


def test_names_and_codes_are_taken_in_any_case():
    assert parse_colours(" Red , #00A0ff") == (NAMED["red"], Colour(0, 160, 255))


def test_any_two_named_colours_can_be_told_apart():
    assert not any(too_alike(a, b) for a, b in combinations(set(NAMED.values()), 2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("red", "Give two colours"),
        ("red,blue,green", "Give two colours"),
        ("red,mauve", "'mauve' is not a colour"),
        ("red,#12345", "'#12345' is not a colour"),
        ("grey,gray", "too alike"),
        ("#c02828,#b82a2a", "too alike"),
    ],
)
def test_a_bad_pair_is_refused_with_its_cause(text, cause):
    with pytest.raises(Malformed, match=cause):
        parse_colours(text)
