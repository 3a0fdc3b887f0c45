"""What to believe of a new reading, given the last one and the position that the match expects."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from calibration.reading import SURE, Reading
from calibration.watching.glance import Mask
from calibration.watching.sight import Difference

Rows = Sequence[str]


def worth_reading(last: Reading, expected: Rows | None, difference: Difference) -> Mask:
    """The squares that were touched or in doubt, or where the match disagrees. Any other is as it was."""
    disputed = _sides(last.rows) != _sides(expected or last.rows)
    return np.asarray(difference.touched | disputed | (np.array(last.confidence) < SURE))


def believe(fresh: Reading, last: Reading, expected: Rows | None, difference: Difference) -> Reading:
    """The past may settle a doubt, or keep a square that nothing touched. It never overrules a change plainly seen."""
    was, was_sure = _letters(last.rows), np.array(last.confidence) >= SURE
    letters, confidence = _letters(fresh.rows), np.array(fresh.confidence)

    # A fallen base shows little of its colour, but a mini falls where it stood.
    fell = np.strings.islower(letters) & (confidence < SURE) & was_sure & (was != ".")
    letters = np.where(fell, np.strings.lower(was), letters)

    for row, column in fresh.either_way:
        down = (expected or last.rows)[row][column].islower()
        letters[row, column] = letters[row, column].lower() if down else letters[row, column].upper()

    sides = np.strings.upper(letters)
    unchanged = sides == _sides(last.rows)
    as_expected = sides == _sides(expected) if expected else np.zeros_like(unchanged)
    settled = as_expected | (unchanged & was_sure)
    if (letters != ".")[difference.touched].sum() < (was != ".")[difference.touched].sum():
        settled &= letters != "."  # a mini has gone, and a square that is doubtfully empty may be where to
    confidence = np.where(settled, np.maximum(confidence, SURE), confidence)

    # Two readings of the same pixels may differ. Then the first stands, unless the match sides with the second.
    mended = worth_reading(last, expected, difference) & as_expected & ~unchanged
    kept = (was_sure & ~difference.touched & ~mended) | difference.covered
    letters = np.where(kept, was, letters)
    confidence = np.where(kept, last.confidence, confidence) * ~difference.covered
    return Reading.of(letters, confidence, fresh.seen)


def _letters(rows: Rows) -> NDArray[np.str_]:
    return np.array([list(row) for row in rows])


def _sides(rows: Rows) -> NDArray[np.str_]:
    """Dice decide who is down, so a mini's posture is no matter for dispute."""
    return np.strings.upper(_letters(rows))
