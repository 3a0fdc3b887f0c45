"""Arms, fingertips, shadows and flicker, on drawn scenes."""

import numpy as np
import pytest

from calibration.watching.monitor import SquareMonitor
from tests.calibration.reading.scenes import SKIN, Scene, limb, noisy, spot
from tests.calibration.watching.camera import AFTER, BEFORE, HAND, Camera, counted, flickering


def shaded(picture, edge_pixels, light):
    """With the soft shadow of an arm that is out of view across it, where `light` is left of each colour."""
    across = np.abs(np.arange(picture.shape[1]) + 0.3 * np.arange(len(picture))[:, None] - edge_pixels)
    shade = np.clip((90 - across) / 25, 0, 1)[..., None]
    return np.uint8(picture * (1 - shade * (1 - np.array(light))))


def finger(square):
    """It reaches over the bottom edge, and lies across the square."""
    return limb(spot(square) + np.array([0, -4, 25]), spot(square) + np.array([0, 150, 45]), 10, SKIN, matt=True)


def test_an_arm_hides_only_its_own_squares_which_keep_their_letters(scene, camera):
    assert camera.show(scene.photo(BEFORE, scene.hand("d3"))) == [HAND]
    assert camera.view.rows == BEFORE
    assert {"d1", "d2"} <= set(camera.view.hidden) <= set(camera.view.unsure)
    assert not {"a1", "b6", "e6", "a4"} & set(camera.view.unsure)
    assert not set(camera.view.hidden) & set(camera.view.scores)


def test_a_move_in_the_open_is_read_while_an_arm_covers_the_rest(scene, camera):
    moved = ("B...B.", *BEFORE[1:])
    camera.show(scene.photo(BEFORE, scene.hand("b6")))
    assert camera.show(scene.photo(moved, scene.hand("e2"))) == []
    assert (camera.view.rows, camera.view.hand) == (moved, True)
    assert not {"a6", "b6"} & set(camera.view.unsure)


@pytest.mark.parametrize("square", ["b1", "c1", "f1"])
def test_a_fingertip_at_the_edge_is_no_mini(scene, camera, square):
    camera.show(scene.photo(BEFORE, finger(square)), 4)
    assert {view.rows for view in camera.signals} == {BEFORE}
    assert square in camera.view.hidden
    camera.show(scene.photo(BEFORE))
    assert camera.view.unsure == ()


@pytest.mark.parametrize("light", [(0.5, 0.5, 0.5), (0.65, 0.5, 0.38), (0.38, 0.5, 0.6)], ids=["grey", "cool", "warm"])
def test_a_shadow_that_passes_and_then_stays_hides_nothing_and_flips_no_side(light):
    scene = Scene(seed=3, colours="black,white")
    camera, picture = Camera(scene), scene.photo(BEFORE)
    camera.show(picture)
    assert camera.play(shaded(picture, edge, light) for edge in range(200, 600, 40)) == []
    assert camera.show(shaded(picture, 560, light), 2) == []
    assert not any(view.hidden for view in camera.signals)


def test_flicker_bands_are_not_examined_and_hide_no_move(scene, camera, monkeypatch):
    examinations = counted(monkeypatch, SquareMonitor, "examine")
    before, after = noisy(scene.photo(BEFORE)), noisy(scene.photo(AFTER))
    assert camera.play(flickering(before, 1.3 * frame) for frame in range(30)) == []
    assert len(examinations) <= 1
    assert camera.play(flickering(after, 1.3 * frame) for frame in range(8))[-1] == AFTER


def test_what_hides_squares_for_long_is_named_until_it_goes(scene, camera):
    covered = scene.photo(BEFORE, finger("b1"))
    camera.show(covered, 5)
    assert camera.watcher.obstruction is None
    camera.show(covered, 5)
    assert camera.watcher.obstruction == "Something is covering b1."
    camera.show(scene.photo(BEFORE))
    assert camera.watcher.obstruction is None


def test_an_arm_that_was_there_from_the_start_leaves_no_ghost(scene):
    camera = Camera(scene, board=scene.board)
    camera.show(scene.photo(BEFORE, scene.hand("d2")))
    assert "d1" in camera.view.unsure
    assert camera.show(scene.photo(BEFORE), 1)[-1] == BEFORE
    assert camera.view.unsure == ()
