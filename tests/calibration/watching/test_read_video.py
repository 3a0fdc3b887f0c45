"""`companion read VIDEO`."""

import json

import cv2
import numpy as np

from companion.cli import main
from tests.calibration.reading.scenes import SIZE, rows_of
from tests.calibration.watching.camera import AFTER, BEFORE


def read(capsys, path, pictures, *options):
    """Films each picture for 0.6 s, and reads the film."""
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, SIZE)
    for picture in pictures:
        for _ in range(6):
            writer.write(picture)
    writer.release()
    status = main(["read", str(path), "--colours", "red,blue", "--json", *options])
    return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_each_new_position_has_a_line_and_a_hand_that_only_passes_has_none(scene, tmp_path, capsys):
    before, reaching = scene.photo(BEFORE), scene.photo(BEFORE, scene.hand("d2"))
    status, lines = read(capsys, tmp_path / "table.avi", [before, reaching, before, reaching, scene.photo(AFTER)])
    assert status == 0
    assert [tuple(line["rows"]) for line in lines] == [BEFORE, AFTER]
    assert lines[0]["seconds"] == 0
    assert 2.4 <= lines[1]["seconds"] <= 2.7
    assert np.abs(np.subtract(lines[1]["corners"], scene.board.corners)).max() < scene.board.square_pixels / 10


def test_a_square_under_an_arm_keeps_its_letter_and_is_unsure(scene, tmp_path, capsys):
    moved = ("B...B.", *BEFORE[1:])
    pictures = [scene.photo(BEFORE), scene.photo(BEFORE, scene.hand("b6")), scene.photo(moved, scene.hand("d2"))]
    _, lines = read(capsys, tmp_path / "table.avi", pictures)
    assert tuple(lines[-1]["rows"]) == moved
    assert "d1" in lines[-1]["unsure"]


def test_a_board_may_have_another_grid(tmp_path, capsys):
    picture = np.full((*SIZE[::-1], 3), 90, np.uint8)
    picture[60:540, 160:640] = (
        np.where(np.indices((8, 8)).sum(axis=0) % 2, 130, 210).repeat(60, 0).repeat(60, 1)[..., None]
    )
    cv2.circle(picture, (610, 90), 22, (40, 40, 190), -1, cv2.LINE_AA)
    _, lines = read(capsys, tmp_path / "table.avi", [picture], "--grid", "8")
    assert tuple(lines[-1]["rows"]) == rows_of(".......A " + "........ " * 7)


def test_a_video_with_no_board_says_so(tmp_path, capsys):
    status, lines = read(capsys, tmp_path / "table.avi", [np.full((*SIZE[::-1], 3), 120, np.uint8)])
    assert status == 1
    assert [list(line) for line in lines] == [["error"]]
