"""Dice in one picture. All are rendered, from seeds that the network was not trained on."""

import json
from collections import Counter
from dataclasses import replace
from math import dist

import cv2
import numpy as np
import pytest

from calibration.dice import read_dice
from companion.cli import main
from tests.benchmarks.dice import mark_scene
from tests.calibration.camera import POSITION, frame, scene
from tests.calibration.reading.scenes import noisy
from training.dice.clutter import add_coin, add_counter, add_figure, add_tray
from training.dice.cube import Make, render_die
from training.dice.scenes import paste, render_scenes
from training.dice.surfaces import fill, noise, oval

UNSEEN_SEED = 10**6
FELT = (0.05, 0.2, 0.04)


def make(body, pip):
    return Make(np.float32(body), np.float32(pip))


WHITE = make((0.8, 0.8, 0.8), (0.02, 0.02, 0.02))
MAKES = {
    "white": WHITE,
    "black": make((0.02, 0.02, 0.02), (0.8, 0.8, 0.8)),
    "large red one": replace(WHITE, ace_radius=0.4, red_faces=(1, 4)),
    "small pips": replace(WHITE, pip_radius=0.11, ace_radius=0.11),
    "wooden": replace(make((0.2, 0.4, 0.6), (0.02, 0.02, 0.02)), vein=np.float32((0.14, 0.28, 0.45))),
    "marbled": replace(make((0.5, 0.12, 0.02), (0.8, 0.8, 0.8)), vein=np.float32((0.6, 0.3, 0.2))),
    "translucent": replace(make((0.02, 0.02, 0.5), (0.8, 0.8, 0.8)), translucency=0.6),
}


def felt(size, random):
    return np.exp(0.1 * noise(size, 2, random))[..., None] * np.float32(FELT)


def developed(picture):
    return np.uint8(255 * np.clip(cv2.GaussianBlur(picture, (0, 0), 0.6), 0, 1) ** (1 / 2.2))


def tray(dice, kind=WHITE, side_px=40, size=360, tilt_deg=15):
    """`dice` has the value at each pixel."""
    random = np.random.default_rng(UNSEEN_SEED)
    picture = felt(size, random)
    for (x, y), value in dice.items():
        paste(picture, render_die(kind, value, side_px, np.radians(tilt_deg), 0, random), x, y)
    return developed(picture)


def labels(dice):
    return [die.label for die in dice]


@pytest.mark.parametrize("kind", MAKES)
def test_every_face_is_read_where_it_lies(kind):
    dice = {(10 + 48 * value, 100 + 140 * (value % 2)): value for value in range(1, 7)}
    read = read_dice(tray(dice, MAKES[kind]))
    assert labels(read) == list("123456")
    assert all(dist(die.at, at) < 6 and 32 < die.side_px < 48 for die, at in zip(read, dice, strict=True))


@pytest.mark.parametrize("side_px", [30, 47, 75, 120, 200])
def test_a_die_of_any_size_is_one_die(side_px):
    assert labels(read_dice(tray({(180, 180): 5}, side_px=side_px))) == ["5"]


@pytest.mark.parametrize("kind", ["white", "black"])
def test_the_top_is_read_and_not_a_side(kind):
    dice = {(10 + 48 * value, 80 + 150 * (value % 2)): value for value in range(1, 7)}
    assert labels(read_dice(tray(dice, MAKES[kind], side_px=46, tilt_deg=30))) == list("123456")


@pytest.mark.parametrize("quarters", range(4))
def test_a_frame_on_its_side_is_answered_in_its_own_pixels(quarters):
    upright, marks = tray({(90, 60): 5}, tilt_deg=48)[:200], np.zeros((200, 360))
    marks[60, 90] = 1
    [die], [(y, x)] = read_dice(np.rot90(upright, -quarters), quarters), np.argwhere(np.rot90(marks, -quarters))
    assert die.label == "5" and dist(die.at, (x, y)) < 6


def test_a_tray_with_one_die_in_it_is_not_a_one():
    random = np.random.default_rng(UNSEEN_SEED)
    picture = np.full((560, 560, 3), 0.03, np.float32)
    fill(picture, oval(np.array([280, 280]), 150, 1.2, 0.1, 0.02), np.float32((0.05, 0.1, 0.25)))
    fill(picture, oval(np.array([280, 280]), 135, 1.2, 0.1, 0.02), np.float32(FELT))
    paste(picture, render_die(MAKES["small pips"], 3, 40, 0.3, 0, random), 285, 275)
    assert labels(read_dice(developed(picture))) == ["3"]


def test_dice_that_touch_are_read_apart():
    assert labels(read_dice(tray({(130, 180): 6, (176, 180): 2, (222, 180): 4}))) == ["6", "2", "4"]


@pytest.mark.parametrize("x", [-4, 2, 8])
def test_a_die_cut_by_the_edge_is_never_sure(x):
    assert not any(die.sure for die in read_dice(tray({(x, 60): 4, (x, 180): 2, (x, 300): 6})))


@pytest.mark.parametrize("shape", [(0, 0), (3, 200), (34, 34)])
def test_a_picture_with_no_room_for_a_die_has_none(shape):
    assert read_dice(np.zeros((*shape, 3), np.uint8)) == []


@pytest.mark.parametrize("add", [add_coin, add_counter, add_figure, add_tray])
def test_coins_counters_minis_and_trays_are_not_dice(add):
    random = np.random.default_rng(UNSEEN_SEED)
    picture = felt(360, random)
    for x, y in np.ndindex(4, 4):
        add(picture, 45 + 90.0 * np.array([x, y]), random.uniform(18, 30), random)
    assert not any(die.sure for die in read_dice(developed(picture)))


def test_counters_laid_out_like_pips_do_not_make_the_table_a_die():
    picture = np.full((360, 360, 3), 0.6, np.float32)
    for x, y in np.ndindex(2, 2):
        fill(picture, oval(80 + 200.0 * np.array([x, y]), 40), 0.03)
    assert read_dice(developed(picture)) == []


def test_a_die_among_minis_is_read_from_a_renderer_that_it_never_saw():
    assert not any(die.sure for die in read_dice(frame()))
    picture = noisy(scene().photo(POSITION, scene().die("e5", (230, 230, 230), pips=3)))
    assert [die.value for die in read_dice(picture) if die.sure] == [3]


@pytest.mark.slow
def test_in_clutter_and_bad_light_a_die_is_unread_rather_than_wrong():
    scenes = (next(render_scenes(UNSEEN_SEED + n)) for n in range(40))
    marks = sum((mark_scene(each, read_dice) for each in scenes if not each.is_upright), Counter())
    assert marks["right"] >= 0.5 * marks["dice"] > 0 and marks["wrong"] <= 0.02 * marks["dice"], marks


def test_the_command_answers_in_the_files_pixels_and_goes_on_past_a_bad_file(tmp_path, capsys):
    cv2.imwrite(large := str(tmp_path / "large.jpg"), cv2.resize(tray({(90, 40): 2})[:90], None, fx=9, fy=9))
    (bad := tmp_path / "bad.jpg").write_text("not a photo")
    assert main(["read", str(bad), large, "--dice", "--json"]) == 1
    refusal, answer = map(json.loads, capsys.readouterr().out.splitlines())
    assert list(refusal) == ["error"]
    assert answer == {"dice": [{"value": 2, "at": pytest.approx([814, 364], abs=50), "sure": True}]}


def test_the_command_prints_and_draws_the_dice(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    cv2.imwrite("two.png", tray({(90, 90): 6, (250, 200): 1}))
    cv2.imwrite("none.png", tray({}))
    assert main(["read", "two.png", "none.png", "--dice", "--annotate", "."]) == 0
    assert capsys.readouterr().out == "two.png: 6 1\nnone.png: no dice\n"
    drawn = cv2.absdiff(cv2.imread("two.read.jpg"), cv2.imread("two.png")).max(axis=-1) > 100
    assert drawn[50:130, 50:130].any() and not drawn[280:].any()


def test_the_command_needs_colours_or_dice(capsys):
    assert main(["read", "photo.jpg"]) == 1
    assert capsys.readouterr().err == "companion: Give --colours or --lineup to read a board, or --dice to read dice.\n"
