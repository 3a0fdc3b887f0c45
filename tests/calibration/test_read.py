"""`companion read`, on photos as people have them."""

import json
import os
from io import BytesIO
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from calibration.board import Board
from calibration.photos import load_photo
from companion.cli import main
from companion.engine.squares import letters
from tests.calibration import spoiling, tables
from tests.calibration.camera import EMPTY, POSITION, TURNED, frame, scene
from tests.calibration.reading.scenes import noisy

HEIC = Path(__file__).with_name("sideways.heic")
"""`frame()`, stored on its side with a note to turn it, as phones do."""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def read(capsys):
    def run(*words, colours="red,blue"):
        status = main(["read", *map(str, words), "--colours", colours, "--json"])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err.splitlines()

    return run


def image(picture=None):
    return Image.fromarray((frame() if picture is None else picture)[..., ::-1])


def saved(picture=None, name="photo.jpg"):
    image(picture).save(name, quality=92)
    return name


def encoded(picture, kind):
    picture.save(file := BytesIO(), kind)
    return file.getvalue()


def assert_reads(answer, rows=POSITION, board=None):
    status, [line], complaints = answer
    assert (status, complaints, line.get("unsure"), tuple(line["rows"])) == (0, [], None, rows)
    assert Board.from_corners(line["corners"]).squares_from(board or scene().board) < 0.12


@pytest.mark.parametrize(
    ("name", "kind", "mode"),
    [
        ("IMG_0001.JPG", "JPEG", "RGB"),
        ("l'été à table 2.jpeg", "JPEG", "CMYK"),
        ("screenshot.PNG", "PNG", "RGBA"),
        ("shared.webp", "WEBP", "RGB"),
        ("really a png.jpg", "PNG", "P"),
        (os.fsdecode(b"caf\xe9"), "JPEG", "RGB"),
    ],
)
def test_any_usual_format_under_any_name(read, name, kind, mode):
    Path(name).write_bytes(encoded(image().quantize() if mode == "P" else image().convert(mode), kind))
    assert_reads(read(name))


def test_sixteen_bits_of_grey_are_scaled_not_clipped():
    deep = Image.fromarray(np.full((200, 200), 100 * 257, np.uint16))
    assert load_photo(encoded(deep, "PNG")).frame[0, 0].tolist() == [100, 100, 100]


def test_heic(read):
    assert_reads(read(HEIC))


@pytest.mark.parametrize(("orientation", "stored"), [(3, "ROTATE_180"), (6, "ROTATE_90"), (2, "FLIP_LEFT_RIGHT")])
@pytest.mark.parametrize("name", ["photo.jpg", "photo.png", "photo.webp"])
def test_a_photo_is_read_the_way_up_that_its_exif_says(read, name, orientation, stored):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    image().transpose(Image.Transpose[stored]).save(name, exif=exif, quality=92)
    assert_reads(read(name))


@pytest.mark.parametrize("width", [320, 1500, 8160])
def test_from_320_pixels_to_50_megapixels_with_corners_in_the_photos_own_pixels(read, width):
    image().resize((width, width * 3 // 4), Image.Resampling.BILINEAR).save("photo.jpg", quality=92)
    assert_reads(read("photo.jpg"), board=scene().board.scaled(width / 800))


@pytest.mark.parametrize("spoil", [spoiling.darkened, spoiling.tinted, spoiling.half_in_shadow, spoiling.cropped])
def test_a_darkened_tinted_shaded_or_cropped_photo_reads_the_same(read, spoil):
    picture, board = spoil(frame(), scene().board, np.random.default_rng(0))
    assert_reads(read(saved(picture)), board=board)


def test_a_turned_photo_reads_turned_and_a_mirrored_one_mirrored(read):
    _, lines, _ = read(saved(np.rot90(frame(), -1), "turned.jpg"), saved(frame()[:, ::-1], "mirrored.jpg"))
    assert [tuple(line["rows"]) for line in lines] == [TURNED, tuple(row[::-1] for row in POSITION)]


def test_the_first_colour_is_side_a(read):
    swapped = tuple(row.translate(str.maketrans("AB", "BA")) for row in POSITION)
    assert_reads(read(saved(), colours="#2846b4, Red"), swapped)


def test_a_draughts_board(read):
    rows = (".B.B.B.B", "B.B...B.", *["........"] * 4, ".A...A.A", "A.A.A.A.")
    picture, board = tables.photograph(kind=tables.chequered, rows=rows, base=0.75)
    assert_reads(read(saved(picture), "--grid", 8), rows, board)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "The file is empty."),
        (lambda: b"name,side\n", "not a JPEG, PNG, WebP or HEIC"),
        (lambda: encoded(image(), "JPEG")[:9000], "cut off or damaged"),
        (lambda: encoded(image(), "JPEG")[:30], "cut off or damaged"),
        (lambda: encoded(image(), "PNG")[:9000], "cut off or damaged"),
        (lambda: encoded(image(), "WEBP")[:900], "cut off or damaged"),
        (lambda: HEIC.read_bytes()[:3000], "cut off or damaged"),
        (lambda: encoded(Image.new("1", (9000, 8000)), "PNG"), "more than 70 megapixels"),
        (lambda: encoded(Image.new("1", (14000, 14000)), "PNG"), "more than 70 megapixels"),
        (lambda: encoded(Image.new("RGB", (64, 48)), "PNG"), "too small"),
        (lambda: encoded(Image.new("RGB", (9000, 130)), "PNG"), "too narrow"),
        (lambda: encoded(image().convert("L"), "JPEG"), "black and white"),
        (lambda: encoded(Image.new("RGB", (640, 480), "tan"), "JPEG"), "No board was found"),
    ],
)
def test_a_bad_file_gets_one_line_and_the_rest_are_still_read(read, content, cause):
    Path("bad.jpg").write_bytes(content())
    status, (bad, good), [complaint] = read("bad.jpg", saved())
    assert status == 1
    assert cause in bad["error"]
    assert complaint == f"companion: bad.jpg: {bad['error']}"
    assert tuple(good["rows"]) == POSITION


def test_a_missing_file_and_a_folder_are_named(read):
    _, lines, _ = read("gone.jpg", ".")
    assert [line["error"] for line in lines] == [
        "The file cannot be opened: no such file or directory.",
        "The file cannot be opened: is a directory.",
    ]


def test_the_empty_board_may_be_somewhere_else(read):
    assert_reads(read(saved(), "--empty", saved(frame(EMPTY, turn=9, shift=(6, 4)), "empty.jpg")))


def test_an_empty_board_that_is_no_use_is_done_without(read):
    _, [line], [complaint] = read(saved(), "--empty", "gone.jpg")
    assert tuple(line["rows"]) == POSITION
    assert complaint.endswith("Reading without --empty.")


def test_without_json_it_draws_a_diagram(capsys):
    assert main(["read", saved(name="a\x1b[2Jb.jpg"), "--colours", "red,blue"]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "a [2Jb.jpg",
        " 6 . B . . . .",
        " 5 . . B . . .",
        " 4 . . . . . .",
        " 3 . . A . . B",
        " 2 A . . . . .",
        " 1 . A . . . .",
        "   a b c d e f",
        "",
    ]


def test_annotating_draws_the_lattice_and_overwrites_no_photo(read):
    Path("other").mkdir()
    photos = [saved(), saved(name="other/photo.jpg"), saved(name="photo.read.jpg")]
    before = Path("photo.read.jpg").read_bytes()
    assert read(*photos, "--annotate", ".")[0] == 0
    assert Path("photo.read.jpg").read_bytes() == before
    drawings = sorted(path.name for path in Path().glob("*.jpg") if path.name not in photos)
    assert drawings == ["photo.read-2.jpg", "photo.read-3.jpg", "photo.read.read.jpg"]
    x, y = scene().board.to_pixels((4, 2)).round().astype(int)
    blue, _, red = cv2.imread(drawings[0])[y - 3 : y + 4, x - 3 : x + 4].astype(int).T
    assert (blue - red).max() > 100


@pytest.mark.parametrize("words", [["--grid", "3"], ["--grid", "11"], ["--grid", "six"]])
def test_a_grid_out_of_range_is_one_line(words, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["read", "photo.jpg", "--colours", "red,blue", *words])
    [complaint] = capsys.readouterr().err.splitlines()
    assert "--grid" in complaint


PARADE = (".BBB..", "......", "......", "......", "......", ".AAA..")
BATTLE = {"A1": "e3", "A2": "b4", "A3": "c2", "B1": "e5", "B2": "a5", "B3": "c5"}


def in_battle(colours):
    """The minis of `PARADE`, each turned another way on its square of `BATTLE`."""
    table, homes = (
        scene(colours),
        {f"{side}{n}": f"{'bcd'[n - 1]}{rank}" for side, rank in ("A1", "B6") for n in (1, 2, 3)},
    )
    minis = (table.mini(square, name[0], figure=homes[name]) for name, square in BATTLE.items())
    return noisy(table.photo(EMPTY, *minis))


@pytest.mark.parametrize("colours", ["red,blue", "black,black"])
def test_a_line_up_names_each_mini_and_tells_its_side(capsys, colours):
    lineup = saved(frame(PARADE, colours), "lineup.jpg")
    assert main(["read", saved(in_battle(colours)), "--lineup", lineup, "--json"]) == 0
    line = json.loads(capsys.readouterr().out)
    assert line["minis"] == BATTLE
    assert letters(line["rows"]) == {square: name[0] for name, square in BATTLE.items()}


def test_a_line_up_that_lacks_a_side_is_one_line(capsys):
    assert main(["read", saved(), "--lineup", saved(frame((*EMPTY[:5], ".AAA..")), "lineup.jpg")]) == 1
    assert capsys.readouterr().err == (
        "companion: lineup.jpg: The line-up has no mini on its top rank, where side B should stand.\n"
    )
