"""How a new reading is weighed against the past, on boards of one row. A "?" follows a letter that is unsure."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

from calibration.reading import Reading
from calibration.watching.temporal_filter import TemporalFilter
from companion.engine.signals import LETTERS


def reading(text, either_way=()):
    squares = re.findall(r"[^?]\??", text)
    confidence = np.array([[0.2 if "?" in square else 1.0 for square in squares]])
    return Reading.of(np.array([[square[0] for square in squares]]), confidence, (None, None), either_way)


def view_after(last, fresh, *, touched=True, shaded=False, hand=False, brightness=0.0, either_way=()):
    everywhere = np.ones((1, len(reading(last).rows[0])), bool)
    beliefs = TemporalFilter(reading(last))
    calm = SimpleNamespace(touched=~everywhere, brightness=0.0 * everywhere)
    beliefs.update(reading(last), everywhere, calm, ~everywhere, hand=False)
    changed = everywhere & touched
    difference = SimpleNamespace(touched=changed, replaced=changed, brightness=brightness * everywhere)
    beliefs.update(reading(fresh, either_way), everywhere, difference, everywhere & shaded, hand)
    return beliefs.report(1.0, ~everywhere, hand)


def as_text(view):
    return "".join(
        letter + "?" * (f"{file}1" in view.unsure) for file, letter in zip("abc", view.rows[0], strict=False)
    )


@pytest.mark.parametrize(
    ("last", "fresh", "how", "believed"),
    [
        pytest.param(".", "A", {}, "A", id="a plain change stands"),
        pytest.param(".", "A?", {}, "A?", id="a doubtful change stays doubtful"),
        pytest.param("A", "A?", {}, "A", id="the last reading settles a doubt"),
        pytest.param("A?", "A?", {}, "A?", id="two doubts are no certainty"),
        pytest.param("B", "a?", {}, "b", id="a mini falls where it stood"),
        pytest.param("A", "a", {"either_way": [(0, 0)]}, "A", id="a close call leaves a mini's posture"),
        pytest.param("A.", "..?", {}, "..?", id="a doubtfully empty square may be where a mini went"),
        pytest.param("A.", "A.?", {}, "A.", id="but not if none has gone"),
        pytest.param("A", "B", {"touched": False}, "A?", id="two sure readings of an untouched square are a doubt"),
        pytest.param("A?", "B", {"touched": False}, "B", id="the surer of them wins"),
        pytest.param("A", "B", {"touched": False, "brightness": -0.5}, "A", id="one in shadow loses"),
        pytest.param("A", "B", {"touched": False, "brightness": 0.5}, "B?", id="one in better light is the guess"),
        pytest.param("A", "B", {"shaded": True}, "A?", id="light alone flips no side"),
        pytest.param("A?", "B", {"shaded": True}, "B?", id="nor settles a doubt against the last guess"),
        pytest.param("A", ".?", {"shaded": True}, "A", id="nor takes a mini away on weak evidence"),
        pytest.param(".", "A", {"shaded": True}, "A?", id="a mini that came with no hand is in doubt"),
        pytest.param("A.", "..", {"hand": True}, ".?.", id="a lifted mini may be put back"),
        pytest.param("A.", "AA", {"hand": True}, "AA?", id="a mini from nowhere may be a fingertip"),
        pytest.param("A", "B", {}, "B?", id="a base that changes sides by itself is in doubt"),
        pytest.param("AB", "B.", {}, "B.", id="but a mini may step in where another was slain"),
        pytest.param("A.", ".A", {"hand": True}, ".A", id="a whole move is sure beside a hand"),
    ],
)
def test_belief(last, fresh, how, believed):
    assert as_text(view_after(last, fresh, **how)) == believed


def test_a_doubt_names_its_rival_in_the_scores():
    scores = dict(zip(LETTERS, view_after("A", "B", shaded=True).scores["a1"], strict=True))
    assert scores == {".": -6, "A": 0, "a": -6, "B": -1, "b": -6}


def test_a_sure_square_needs_no_scores():
    assert view_after(".", "A").scores == {}
