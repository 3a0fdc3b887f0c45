"""Looks, and naming minis by them."""

from itertools import permutations

import numpy as np
import pytest

from calibration.reading.lineup import Lineup, weigh_pairings
from calibration.reading.looks import LOOK_SIZE, measure_looks
from calibration.reading.network import Evidence, Holds, normalise
from companion.engine.signals import LOOK_SCALE, look_log_odds

CORK, STEEL, SKIN, CAPE, LEATHER = (85, 135, 185), (110, 105, 100), (130, 160, 210), (140, 60, 40), (35, 60, 95)


def look_of(*paints, light=1.0, quarters=0):
    """Of a figure in the middle of a small board, painted in stripes."""
    picture, outlines = np.full((128, 128, 3), CORK, float), np.zeros((3, 3, 16, 16))
    picture[56:72, 52:76] = np.repeat(paints, 24 // len(paints), axis=0)
    outlines[1, 1, 6:10, 5:11] = 1
    picture, outlines = np.rot90(picture * light, quarters), np.rot90(outlines, quarters, axes=(2, 3))
    tones = normalise(np.ascontiguousarray(picture, np.uint8))
    return LOOK_SCALE * measure_looks(tones, outlines, outlines.any(axis=(2, 3)))[1, 1]


def test_a_look_survives_turning_and_a_change_of_light_and_tells_figures_apart():
    knight = look_of(STEEL, STEEL, CAPE)
    assert look_log_odds(knight, look_of(CAPE, STEEL, STEEL, light=0.75, quarters=1)) > 1
    assert look_log_odds(knight, look_of(SKIN, LEATHER, LEATHER)) < -1


def test_a_look_means_what_it_did_when_warbands_first_stored_one():
    assert look_of(STEEL, SKIN, CAPE)[:12] == pytest.approx([14, 7, -9, 30, 4, 6, -4, 8, 0, -28, 27, 12], abs=1)


def standing(*looks, of_a=0.5):
    """One row of minis, each with one of a few wholly different looks."""
    shape = 1, len(looks)
    states = np.tile(np.eye(len(Holds))[Holds.STANDING], (*shape, 1))
    return Evidence(states, np.full(shape, of_a), np.zeros((*shape, 3)), np.eye(LOOK_SIZE)[None, list(looks)])


def identify(lined_up, evidence):
    of_a, minis = Lineup(["A1", "A2", "B1", "B2"], standing(*lined_up).look[0]).identify(evidence)
    return "".join("A" if chance > 0.9 else "B" if chance < 0.1 else "?" for chance in of_a[0]), minis


def test_looks_tell_the_sides_of_alike_bases_and_name_the_minis_in_any_order():
    assert identify((0, 1, 2, 3), standing(3, 0, 2)) == ("BAB", {"A1": "b1", "B1": "c1", "B2": "a1"})


def test_identical_figures_on_both_sides_and_strangers_say_nothing():
    assert identify((0, 1, 0, 3), standing(0, 1, 7))[0] == "?A?"


def test_the_bases_colours_tell_identical_figures_apart():
    assert identify((0, 1, 0, 3), standing(0, 0, of_a=(0.01, 0.99))) == ("BA", {"A1": "b1", "B1": "a1"})


def test_pairings_are_weighed_as_counting_them_all_would():
    odds, exact = np.exp(np.random.default_rng(0).normal(20, 2, (4, 4))), np.zeros((4, 4))
    for order in permutations(range(4)):
        exact[range(4), order] += odds[range(4), order].prod()
    assert weigh_pairings(odds) == pytest.approx(exact / exact.sum(axis=0), abs=1e-4)
