import numpy as np
import pytest
from PIL import features

from companion.engine.fonts import drawable, measure, render

needs_shaping = pytest.mark.skipif(not features.check("raqm"), reason="needs libfribidi0")


def ink(text):
    mask = render(text, 32)
    return np.array(mask.crop(mask.getbbox()))


@pytest.mark.parametrize("pair", ["山田", "さく", "김민", "สม", "रम", "אב", "عل", "ሰላ", "ᏣᎳ", "🐉🐺", "𠮷𠀋"])
def test_two_letters_of_any_script_look_different(pair):
    assert drawable(pair) == pair
    assert not np.array_equal(ink(pair[0]), ink(pair[1]))


def test_control_characters_are_left_out_and_accents_are_joined_to_their_letters():
    assert drawable("\x1b\u202e Zo\u0301łc\u0301\n🐉  Борис ♥") == "Zółć 🐉 Борис ♥"


@needs_shaping
def test_hebrew_is_set_from_the_right():
    lamed = ink("ל")  # it is the one letter that rises above the rest
    rising = np.flatnonzero(ink("לא בא")[0])
    assert rising.min() >= ink("לא בא").shape[1] - lamed.shape[1] - 1


@needs_shaping
def test_arabic_letters_are_joined():
    assert measure("ببب", 32) < 0.7 * 3 * measure("ب", 32)
    assert ink("ببب").any(axis=0).all()
