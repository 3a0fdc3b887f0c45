"""The PDF is judged by what another program, poppler, draws from it."""

import json
import shutil
import subprocess

import cv2
import numpy as np
import pytest

from companion.cli import main
from companion.games.teeny import handouts
from tests.web.site import client_for

PIXELS_A_MM = 10
needs_poppler = pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler-utils")


def printed(folder, colours, number=1):
    assert main(["board", "--colours", colours, "--out", str(folder / "board.pdf")]) == 0
    only = ["-f", str(number), "-singlefile"]
    subprocess.run(["pdftoppm", "-r", "254", *only, "board.pdf", "page"], cwd=folder, check=True)
    return cv2.imread(str(folder / "page.ppm"))


def patches(sheet, bgr):
    """The box round each patch of one colour, as left, top, width and height in millimetres."""
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.inRange(sheet, bgr, bgr))
    return stats[1:][stats[1:, 4] > 10_000, :4] / PIXELS_A_MM


@pytest.mark.slow
@needs_poppler
def test_it_is_true_to_size_and_clear_of_the_edges_of_a4_and_letter(tmp_path):
    sheet = printed(tmp_path, "#ff0000,#0000ff")
    assert np.divide(sheet.shape[:2], PIXELS_A_MM) == pytest.approx((279.4, 210), abs=0.11)
    left, top, width, height = np.divide(cv2.boundingRect((sheet.min(axis=2) < 255).astype(np.uint8)), PIXELS_A_MM)
    assert min(left, top, 210 - left - width, 279.4 - top - height) >= 12.7

    squares = patches(sheet, tuple(sheet[400, 400].tolist()))
    assert len(squares) == 36
    assert np.ptp(squares[:, :2], axis=0) == pytest.approx((5 * 25.4, 5 * 25.4), abs=0.11)
    for bgr in (0, 0, 255), (255, 0, 0):
        assert patches(sheet, bgr)[:, 2:] == pytest.approx(np.full((8, 2), 16), abs=0.35)

    ticks = np.flatnonzero(np.diff((sheet[2434, :, 0] < 128).astype(int)) > 0) / PIXELS_A_MM
    assert ticks - ticks[0] == pytest.approx(np.arange(0, 151, 10), abs=0.15)


@needs_poppler
@pytest.mark.parametrize(
    ("colours", "labelled"), [("red,blue", False), ("red,blue", True), ("green,purple", False), ("black,white", False)]
)
def test_a_rendered_photo_of_it_is_read(tmp_path, capsys, colours, labelled):
    """Its own discs are cut out and laid on it, and the sheet is seen askew on a dark table."""
    sheet = printed(tmp_path, colours)
    if labelled:
        cutouts = printed(tmp_path, colours, 2)
        for disc_top, label_top in (1974, 2055), (2169, 2145):
            sheet[disc_top + 15 :, 344:][:48, :48] = cutouts[label_top:, 1014:][:48, :48]
        sheet[1782:1866, 286:1814] = cutouts[2302:2386, 286:1814]
        sheet[248:1776, 196:280] = np.rot90(cutouts[2412:2496, 286:1814])
    rows = ["A.....", "..B...", "..AA..", "....B.", ".B....", ".....A"]
    disc = cv2.circle(np.zeros((160, 160), np.uint8), (80, 80), 79, 1, -1).astype(bool)
    for y, x in np.argwhere(np.array([list(row) for row in rows]) != "."):
        cut = sheet[{"A": 1974, "B": 2169}[rows[y][x]] :, 288:][:160, :160]
        sheet[297 + 254 * y :, 335 + 254 * x :][:160, :160][disc] = cut[disc]
    small = cv2.resize(sheet, None, fx=1 / 3, fy=1 / 3, interpolation=cv2.INTER_AREA)
    seen = cv2.getPerspectiveTransform(
        np.float32([(0, 0), (700, 0), (700, 931), (0, 931)]),
        np.float32([(360, 60), (950, 110), (990, 930), (250, 880)]),
    )
    photo = cv2.warpPerspective(small, seen, (1280, 960), borderValue=(50, 70, 95)) * 0.88
    cv2.imwrite(str(tmp_path / "photo.jpg"), (photo + np.random.default_rng(0).normal(12, 3, photo.shape)).astype("u1"))
    capsys.readouterr()
    assert main(["read", str(tmp_path / "photo.jpg"), "--colours", colours, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rows"] == rows


def words_on(pdf, page):
    command = ["pdftotext", "-f", str(page), "-l", str(page), "-layout", "-", "-"]
    return " ".join(subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode().split())


@needs_poppler
def test_cards_strips_and_a_crib_follow_the_board_clear_of_the_edges(tmp_path):
    assert main(["board", "--out", str(tmp_path / "board.pdf")]) == 0
    subprocess.run(["pdftoppm", "-r", "50.8", "-gray", "-f", "2", "board.pdf", "page"], cwd=tmp_path, check=True)
    cutouts, crib = (cv2.imread(str(page), cv2.IMREAD_GRAYSCALE) for page in sorted(tmp_path.glob("page*")))
    for page in cutouts, crib:
        left, top, width, height = np.divide(cv2.boundingRect((page < 255).astype(np.uint8)), 2)
        assert min(left, top, 210 - left - width, 279.4 - top - height) >= 12.7
    pdf = (tmp_path / "board.pdf").read_bytes()
    assert "a b c d e f" in words_on(pdf, 2)
    assert "Speed 2 3 4 5 6 Saves on 3+ 4+ 5+ 6+ never" in words_on(pdf, 3)


@pytest.mark.slow
@needs_poppler
def test_a_warbands_card_has_its_names_in_any_script(table, tmp_path):
    names = ["Łucja Волк", "<b>(Ω)\\", "山田", "花子", "זאב", "W" * 100]
    minis = [{"name": name, "attack": 2, "speed": 4} for name in names]
    client = client_for(table)
    key = client.post("/api/teeny/warbands", json={"name": "狼", "minis": minis}).json["key"]
    pdf = client.get(f"/api/teeny/warbands/{key}.pdf").data
    assert "1 Łucja Волк 2 3+ 4 5+ 2 <b>(Ω)\\ 2 3+ 4 5+" in words_on(pdf, 2)
    assert "W… 2 3+" in words_on(pdf, 2)

    command = ["pdftoppm", "-r", "127", "-gray", "-f", "2", "-singlefile", "-", "page"]
    subprocess.run(command, input=pdf, cwd=tmp_path, check=True)
    page = cv2.imread(str(tmp_path / "page.pgm"), cv2.IMREAD_GRAYSCALE) < 128
    first_row, left = 279.4 - handouts.TOP_MM + handouts.HEAD_MM, (210 - handouts.WIDTH_MM) / 2 + handouts.NAME_LEFT_MM
    rows = [
        page[round(5 * (first_row + row * handouts.ROW_MM + 1)) :, round(5 * left) :][:35, :100] for row in range(7)
    ]
    assert [row.any() for row in rows] == [True] * 6 + [False]
    assert not np.array_equal(rows[2], rows[3])


@pytest.mark.parametrize(
    ("name", "colours", "complaint"),
    [
        ("board.png", "red,blue", "ends in .pdf"),
        ("board.pdf", "red,red", "too alike"),
        ("no/a.pdf", "red,blue", "No such"),
    ],
)
def test_a_slip_is_named_and_nothing_is_written(tmp_path, capsys, name, colours, complaint):
    assert main(["board", "--out", str(tmp_path / name), "--colours", colours]) == 1
    assert complaint in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
