"""Single pictures: rendered photos from another renderer, and scenes drawn here with one difficulty each."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration.colours import parse_colours
from calibration.finding import find_board
from calibration.reading import read_squares
from companion.engine.signals import LETTERS
from companion.engine.squares import letters
from tests.calibration import spoiling, tables
from tests.calibration.reading.scenes import COOL, WARM, Scene, glossy, noisy, rows_of, scattered, shadowed, spot

PHOTOS = {
    "crowded": ("green,yellow", "....B. Bb.aaA ..A.a. .B.b.. ...... ......"),
    "painted": ("blue,yellow", "...... ...... ...... ..AaAA .BbBB. ..A.B."),
    "dim": ("yellow,red", "...A.. ...... ...B.. .A...A ..B.BA a...B."),
    "die": ("red,white", "..a... .B..B. ..BA.. ..BB.. ..a... ......"),
    "slanted": ("black,red", "...A.. .B.BA. ..B.aB ..AAb. ...... ......"),
}
POSITION = rows_of("A....B ...... ..b... ....A. .a.... ...B..")
DRAUGHTS = rows_of(".A.A.. ..A... .B.... ....B. .A.... B.B...")
EMPTY = rows_of("...... " * 6)


def same(picture):
    return picture


def resized(factor):
    return lambda frame: cv2.resize(frame, None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)


SPOILINGS = {
    "as it is": (same, same),
    "turned": (np.rot90, np.rot90),
    "mirrored": (np.fliplr, np.fliplr),
    "smaller": (resized(0.8), same),
    "larger": (resized(3), same),
    "darkened": (lambda frame: noisy(frame, gain=(0.5,) * 3, noise=1), same),
    "warmer": (lambda frame: noisy(frame, gain=(0.85, 1, 1.12), noise=0), same),
    "cooler": (lambda frame: noisy(frame, gain=(1.15, 1, 0.88), noise=0), same),
}


@cache
def photo(name):
    return cv2.imread(str(Path(__file__).with_name("photos") / f"{name}.jpg"))


def read(scene, frame, **options):
    return read_squares(noisy(frame), scene.board, scene.colours, **options)


def sure_rows(reading, may_doubt=""):
    """`may_doubt` names the squares of a case that the network is known to read rightly, but to ask about."""
    assert set(reading.unsure) <= set(may_doubt.split())
    return reading.rows


@pytest.mark.parametrize("way", SPOILINGS)
@pytest.mark.parametrize("name", PHOTOS)
def test_a_photo_reads_the_same_however_it_is_spoilt(name, way):
    (colours, diagram), (spoil, move) = PHOTOS[name], SPOILINGS[way]
    frame = np.ascontiguousarray(spoil(photo(name)))
    expected = tuple(map("".join, move(np.array([list(row) for row in rows_of(diagram)]))))
    assert sure_rows(read_squares(frame, find_board(frame), parse_colours(colours))) == expected


@pytest.mark.parametrize(
    "colours", ["red,blue", "white,black", "yellow,green", "orange,purple", "pink,black", "blue,white", "#00a0a0,red"]
)
def test_any_two_colours_are_told_apart(colours):
    scene = Scene(2, colours)
    assert sure_rows(read(scene, scene.photo(POSITION))) == POSITION


@pytest.mark.parametrize("seed", range(6))
def test_figures_that_lean_over_the_next_square_are_not_minis_on_it(seed):
    scene, rows = Scene(seed, tilt=30), scattered(np.random.default_rng(seed))
    assert "".join(sure_rows(read(scene, scene.photo(rows)))).upper() == "".join(rows).upper()


@pytest.mark.parametrize("seed", range(4))
def test_a_board_is_read_from_a_phone_that_is_propped_at_its_side(seed):
    scene = Scene(seed, tilt=45)
    assert sure_rows(read(scene, scene.photo(POSITION))) == POSITION


def test_with_no_colours_every_mini_is_found_and_no_side_is_claimed():
    scene = Scene(2, "black,black")
    reading = read_squares(noisy(scene.photo(POSITION)), scene.board, None)
    assert sure_rows(reading) == tuple(row.replace("B", "A").replace("b", "a") for row in POSITION)
    assert (reading.scores[..., 1:3] == reading.scores[..., 3:]).all()


@pytest.mark.parametrize("heading", range(0, 360, 45))
def test_a_fallen_mini_is_on_the_square_of_its_middle_whichever_way_it_lies(heading):
    scene = Scene(4)
    reading = read(scene, scene.photo(EMPTY, scene.mini("c4", "b", offset=(5, -5), heading=heading)))
    assert sure_rows(reading, "c4 c5" * (heading >= 225)) == rows_of("...... ...... ..b... ...... ...... ......")


@pytest.mark.parametrize("letter", "Aa")
def test_a_mini_across_two_squares_is_on_the_nearer(letter):
    scene = Scene(4)
    reading = read(scene, scene.photo(EMPTY, scene.mini("c4", letter, offset=(8, 0), heading=0)))
    assert sure_rows(reading) == rows_of(f"...... ...... ..{letter}... ...... ...... ......")


@pytest.mark.parametrize("letter", "Aa")
def test_a_mini_on_the_line_is_asked_about_and_counted_once_at_most(letter):
    scene = Scene(4)
    reading = read(scene, scene.photo(EMPTY, scene.mini("c4", letter, offset=(12.7, 0), heading=90)))
    assert {"c4", "d4"} >= set(reading.unsure) != set()
    assert sum(map(str.isalpha, "".join(reading.rows))) <= 1


@pytest.mark.parametrize(("pips", "turn"), [(1, 0), (3, 20), (4, 45)])
@pytest.mark.parametrize("colours", ["red,blue", "white,green", "black,yellow"])
def test_a_die_in_a_sides_colour_is_no_mini(colours, pips, turn):
    scene = Scene(2, colours)
    reading = read(scene, scene.photo(POSITION, scene.die("c5", scene.colours[0].bgr, pips, turn)))
    assert sure_rows(reading, "c5" * ((colours, pips) == ("white,green", 1))) == POSITION


@pytest.mark.parametrize("square", ["c3", "a1", "f5"])
def test_a_base_with_no_figure_on_it_stands(square):
    scene = Scene(1)
    disc = scene.mini(square, "A", offset=(4, -4))[:3]
    assert letters(sure_rows(read(scene, scene.draw(disc)), "f5")) == {square: "A"}


def test_a_base_of_a_third_colour_is_asked_about():
    scene = Scene(2)
    assert read(scene, scene.photo(POSITION, Scene(2, "green,blue").mini("c2", "A"))).unsure == ("c2",)


@pytest.mark.parametrize("skin", [(110, 150, 215), (95, 145, 195), (45, 60, 95)])
def test_what_a_hand_hides_is_asked_about_and_the_rest_is_read(skin):
    scene = Scene(2)
    reading = read(scene, scene.photo(POSITION, scene.hand("d4", sleeve=scene.colours[0].bgr, skin=skin)))
    assert {"d1", "d2"} <= set(reading.unsure)
    assert reading.rows[:2] == POSITION[:2]


@pytest.mark.parametrize("seed", range(4))
def test_the_edge_of_a_deep_shadow_is_nothing(seed):
    scene = Scene(2)
    frame, _ = spoiling.half_in_shadow(scene.photo(POSITION), scene.board, np.random.default_rng(seed))
    assert sure_rows(read(scene, frame)) == POSITION


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("fill", [COOL, WARM])
def test_a_shadow_with_a_hue_of_its_own_is_nothing(fill, seed):
    scene = Scene(2, "yellow,blue", fill=fill)
    frame, _ = shadowed(scene.photo(POSITION), scene.board, np.random.default_rng(seed), fill)
    assert sure_rows(read(scene, frame)) == POSITION


@pytest.mark.parametrize("rows", [EMPTY, POSITION])
@pytest.mark.parametrize("surface", ["printed", "chequered"])
def test_smooth_squares_are_surely_bare(surface, rows):
    scene = Scene(2, surface=surface)
    assert sure_rows(read(scene, scene.photo(rows))) == rows


@pytest.mark.parametrize("surface", ["cork", "printed", "chequered"])
def test_a_square_under_an_arm_is_covered_and_favours_no_state(surface):
    scene = Scene(2, surface=surface)
    reading = read(scene, scene.photo(POSITION, scene.hand("d4")))
    assert reading.covered[5, 3]
    assert np.ptp(reading.scores[5, 3]) < 1.5
    assert not reading.covered[:2].any()


def test_each_squares_best_score_is_for_its_letter():
    scene = Scene(2)
    scores = np.array(read(scene, scene.photo(POSITION)).scores)
    assert tuple("".join(LETTERS[state] for state in row) for row in scores.argmax(axis=2)) == POSITION
    assert (np.sort(scores, axis=2)[..., -2] < -2).all()


def test_a_fallen_mini_in_a_cloak_the_colour_of_a_shadow_is_known_by_hiding_the_grain():
    scene = Scene(155, "red,white", tilt=25, cloaks=1)
    brown = [(points, facing, (50, 75, 110), bonus) for points, facing, _, bonus in scene.mini("d2", "b")[3:]]
    assert letters(sure_rows(read(scene, scene.draw(scene.mini("d2", "b")[:3] + brown)))) == {"d2": "b"}


@pytest.mark.parametrize("heading", range(0, 360, 90))
def test_a_black_underside_lit_by_the_cork_is_no_shadow(heading):
    scene = Scene(3, "black,red", tilt=30)
    reading = read(scene, scene.photo(EMPTY, scene.mini("c4", "a", heading=heading)))
    assert letters(sure_rows(reading, "c4" * (heading == 90))) == {"c4": "a"}


def set_out(scene, piece, rows, **options):
    return scene.draw([solid for at, letter in letters(rows).items() for solid in piece(at, letter, **options)])


def test_a_kings_pale_sticker_does_not_change_its_side():
    scene = Scene(2, "black,white", surface="chequered")
    assert sure_rows(read(scene, set_out(scene, scene.counter, DRAUGHTS, radius=10, sticker=True))) == DRAUGHTS


@pytest.mark.parametrize("square", ["b4", "c5", "e3"])
def test_gloss_does_not_change_a_side(square):
    scene = Scene(2, "purple,green", surface="chequered")
    frame = glossy(set_out(scene, scene.counter, DRAUGHTS), scene.board, square)
    assert read(scene, frame).rows == DRAUGHTS


def test_chessmen_are_seen_on_squares_of_their_own_colour():
    scene, rows = Scene(2, "black,white", surface="chequered"), rows_of("AAAAAA ...... ...... ...... ...... BBBBBB")
    assert sure_rows(read(scene, set_out(scene, scene.chessman, rows))) == rows


@pytest.mark.parametrize("quarters", [0, 1])
def test_the_empty_board_shows_that_a_stain_is_no_mini(quarters):
    scene, bumped = Scene(2), Scene(2, turn=12, shift=(6, -4))

    def stained(table, rows):
        x, y = table.pixels(spot("e5")).round().astype(int).tolist()
        return noisy(cv2.circle(table.photo(rows), (x, y), 16, (50, 50, 170), 6, cv2.LINE_AA))

    empty = noisy(stained(bumped, EMPTY), gain=(0.7, 0.75, 0.8)), bumped.board.turned(quarters)
    assert read(scene, stained(scene, POSITION)).rows[1][4] == "A"
    assert sure_rows(read(scene, stained(scene, POSITION), empty=empty)) == POSITION


@pytest.mark.parametrize(
    ("kind", "grid", "base"), [(tables.chequered, 8, 0.8), (tables.chequered, 10, 0.6), (tables.ruled, 4, 0.86)]
)
def test_counters_of_any_size_are_read_on_other_boards(kind, grid, base):
    rows, paints = tables.scattered(np.random.default_rng(1), grid, 0.4), ((20, 20, 20), (240, 240, 240))
    frame, board = tables.photograph(1, kind=kind, rows=rows, colours=paints, base=base)
    assert sure_rows(read_squares(noisy(frame), board, parse_colours("black,white"))) == rows


@pytest.mark.parametrize("level", [0, 255])
def test_a_blank_frame_shows_no_mini_and_is_not_sure_of_it(level):
    scene = Scene()
    reading = read_squares(np.full_like(scene.bare, level), scene.board, scene.colours)
    assert reading.rows == EMPTY
    assert len(reading.unsure) == 36
