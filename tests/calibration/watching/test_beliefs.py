"""How a new reading is weighed against the past, on boards of one row. A "?" follows a letter that is unsure."""

import re

import numpy as np
import pytest

from calibration.reading import Reading
from calibration.watching.beliefs import as_view, doubt_half_moves, revise
from companion.engine.signals import LETTERS


def reading(text, look=0):
    """Each square is sure, or has only four chances in five."""
    chances = [
        [
            (0.8 if each == square[0] else 0.05) if "?" in square else (1 if each == square[0] else 1e-5)
            for each in LETTERS
        ]
        for square in re.findall(r"[^?]\??", text)
    ]
    return Reading(
        np.array([chances]), np.zeros((1, len(chances)), bool), np.tile(np.eye(2)[look], (1, len(chances), 1))
    )


def view_after(last, fresh, *, touched=True, hand=False, hidden=False):
    old, fresh = reading(last), reading(fresh, look=1)
    new = revise(old, fresh, old.covered | hidden, old.covered | touched)
    return as_view(1.0, doubt_half_moves(new, old if hand else new), old.covered | hidden, hand)


@pytest.mark.parametrize(
    ("last", "fresh", "how", "believed"),
    [
        pytest.param(".", "A", {}, "A", id="a plain change stands"),
        pytest.param("A", "B", {"touched": False}, "B", id="even if nothing was seen to touch the square"),
        pytest.param(".", "A?", {}, "A?", id="a doubtful change stays doubtful"),
        pytest.param("A", "A?", {}, "A", id="the last reading settles a doubt"),
        pytest.param("A?", "A?", {"touched": False}, "A?", id="two doubts are no certainty"),
        pytest.param("A", "B?", {"touched": False}, "A?", id="weak evidence flips no untouched side"),
        pytest.param("A", ".?", {"touched": False}, "A?", id="nor takes a mini away"),
        pytest.param("A", "a?", {"touched": False}, "A", id="nor lays it down"),
        pytest.param("A", "b?", {}, "A?", id="and a mini that falls keeps its side"),
        pytest.param("A", ".", {"hidden": True}, "A?", id="a hidden square keeps its letter"),
        pytest.param("A.", "..", {"hand": True}, ".?.", id="a lifted mini may be put back"),
        pytest.param("A.", "AA", {"hand": True}, "AA?", id="a mini from nowhere may be a fingertip"),
        pytest.param("AB", "B.", {"hand": True}, "B.", id="a mini may step in where another was slain"),
        pytest.param("A.", ".A", {"hand": True}, ".A", id="a whole move is sure beside a hand"),
    ],
)
def test_belief(last, fresh, how, believed):
    view = view_after(last, fresh, **how)
    squares = zip("ab", view.rows[0], strict=False)
    assert "".join(letter + "?" * (f"{file}1" in view.unsure) for file, letter in squares) == believed


def test_a_doubt_names_its_rival_in_the_scores():
    scores = dict(zip(LETTERS, view_after("A", ".", hand=True).scores["a1"], strict=True))
    assert scores == {".": 0, "A": -1, "a": -6, "B": -6, "b": -6}


def test_a_sure_square_needs_no_scores():
    assert view_after(".", "A").scores == {}


def test_a_look_is_renewed_only_when_its_square_is_touched():
    assert view_after("A.", "A.", touched=False).looks == {"a1": (100, 0)}
    assert view_after("A.", "A.").looks == {"a1": (0, 100)}
    assert view_after("A.", "A.", hidden=True).looks == {}


def test_a_guess_does_not_waver_while_nothing_touches_its_square():
    old, fresh = reading("A?"), reading("B?")
    fresh.chances[0, 0] = 0, 0.4, 0, 0.6, 0
    assert revise(old, fresh, old.covered, old.covered).rows == ("A",)
    assert revise(old, fresh, old.covered, ~old.covered).rows == ("B",)
