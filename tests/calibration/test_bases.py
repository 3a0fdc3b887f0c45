"""Naming the colours of bases that the table has not been told."""

import numpy as np
import pytest

from calibration.live.bases import name_bases
from tests.calibration.camera import frame, scene

NEAR_AND_FAR = ("......", "...B..", "......", "......", ".A....", "......")


def name(rows, colours):
    return name_bases(frame(rows, colours), scene(colours).board, np.array([list(row) for row in rows]) != ".")


@pytest.mark.slow
@pytest.mark.parametrize("colours", ["blue,red", "green,yellow", "white,black", "purple,orange"])
def test_two_bases_are_named_with_the_nearer_first(colours):
    assert name(NEAR_AND_FAR, colours) == colours.split(",")


@pytest.mark.slow
def test_bases_that_are_alike_have_one_name_and_one_mini_has_none():
    assert name(tuple(row.replace("B", "A") for row in NEAR_AND_FAR), "red,blue") == ["red"]
    assert name(tuple(row.replace("B", ".") for row in NEAR_AND_FAR), "red,blue") == []
