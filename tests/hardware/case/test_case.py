import itertools
import math
import shutil
import subprocess

import cv2
import numpy as np
import pytest
import trimesh
from manifold3d import Manifold

from companion.cli.settings import Settings
from hardware.case import bought, console, stand, template
from hardware.case.__main__ import build_parts, write_files
from hardware.case.shapes import box, prism, rectangle, union
from tests import PROJECT
from tests.hardware.case import table

BED_MM = 180
DIE_MM, FIGURE_HEIGHT_MM = 16, 30
CAMERAS = {  # the lens's height, its field of view in degrees, and the arm that holds it
    "Camera Module 3": (stand.LENS_HEIGHT, 66, 41, stand.camera_arm),
    "Camera Module 2": (stand.LENS_HEIGHT, 62.2, 48.8, stand.camera_arm),
    "a phone with a narrow view": (table.PHONE_LENS_HEIGHT, 62, 37, stand.phone_arm),
}


def clashes(solids):
    """The names of each two solids that try to be in the same place."""
    return [(a, b) for a, b in itertools.combinations(solids, 2) if (solids[a] ^ solids[b]).volume() > 0.001]


def holes_through(solid, height):
    """The middle and the size of each hole in a slice, to a tenth of a millimetre."""
    outlines = sorted(solid.slice(height).to_polygons(), key=lambda outline: np.ptp(outline, axis=0).prod())[:-1]
    return [np.round([*(each.min(0) + each.max(0)) / 2, *np.ptp(each, axis=0)], 1).tolist() for each in outlines]


@pytest.mark.slow
def test_each_file_is_one_closed_solid_that_lies_on_a_small_printers_bed(tmp_path):
    write_files(tmp_path)
    parts = build_parts()
    assert {path.stem for path in tmp_path.glob("*.stl")} == set(parts)
    for name, part in parts.items():
        mesh = trimesh.load_mesh(tmp_path / f"{name}.stl")
        assert mesh.is_volume and len(part.decompose()) == 1, name
        assert mesh.bounds[0] == pytest.approx(0, abs=0.01) and max(mesh.extents) <= BED_MM, name
        assert part.slice(0.1).area() > 300, f"{name} has too little on the bed to stick."
        assert f"`{name}.stl`" in (PROJECT / "docs/case.md").read_text("utf-8")


@pytest.mark.parametrize("pi", [bought.MODEL_B, bought.ZERO], ids=["Model B", "Zero"])
def test_everything_in_the_console_has_room(pi):
    solids = {"base": console.base(pi), "lid": console.lid(), "Pi": table.pi_parts(pi)}
    solids |= {"OLED": table.oled(), "buzzer": table.buzzer()}
    solids |= {name: table.button(at) for name, at in console.BUTTONS.items()}
    assert clashes(solids) == []


@pytest.mark.parametrize(("pi", "spacing"), [(bought.MODEL_B, [58, 49]), (bought.ZERO, [58, 23])])
def test_the_pi_rests_on_four_screw_holes(pi, spacing):
    holes = [hole[:2] for hole in holes_through(console.base(pi), console.PI_UNDERSIDE - 3) if hole[2] < 2.5]
    assert len(holes) == 4 and np.ptp(holes, axis=0) == pytest.approx(spacing)
    assert clashes({"base": console.base(pi), "sunk": table.pi_parts(pi).translate((0, 0, -0.1))})


def test_every_button_has_a_label_that_no_button_hides_from_a_low_chair():
    assert set(console.BUTTONS) == set(Settings().buttons.pins)
    lid, labels = console.lid(), console.labels()
    buttons = union(table.button(at) + table.button_cap(at) for at in console.BUTTONS.values())
    for name, (x, y) in console.BUTTONS.items():
        skin = prism(rectangle((x, y - console.LABEL_DROP), (6, 5)), (console.LID_TOP - 0.3, console.LID_TOP))
        assert (skin - lid).volume() > 1, name
        label = labels ^ prism(rectangle((x, y - console.LABEL_DROP), (36, 12)), (0, 100))
        sight = (label + label.translate((0, -20, 20 * math.tan(math.radians(30))))).hull()
        assert clashes({"buttons": buttons, "sight": sight}) == [], name


@pytest.mark.parametrize("towards", [(0, -1), (0, 1), (1, 0), (-1, 0)])
def test_the_whole_picture_shows_through_the_window_from_45_degrees(towards):
    picture = prism(rectangle(console.WINDOW, bought.OLED_PICTURE), (console.HEIGHT - 0.5, console.HEIGHT - 0.4))
    sight = (picture + picture.translate((20 * towards[0], 20 * towards[1], 20))).hull()
    assert clashes({"lid": console.lid(), "sight": sight}) == []


@pytest.mark.parametrize(("arm", "held"), [(stand.camera_arm, table.camera), (stand.phone_arm, table.phone)])
def test_the_stand_plugs_together_and_holds_its_camera(arm, held):
    stack = {"foot": stand.foot(), "lower": stand.post(0), "upper": stand.post(1), "arm": arm()}
    board = prism(rectangle((0, 0), (170, 170)), (0, 6))
    others = {"tray": stand.tray(), "console": console.base(bought.MODEL_B).translate(table.CONSOLE_CORNER)}
    assert clashes(stack | others | {"board": board, "camera": held()}) == []
    for below, above in itertools.pairwise(stack.values()):
        for nudge in ((0.2, 0, 0), (0, 0.2, 0), (0, 0, -0.1)):
            assert clashes({"below": below, "above": above.translate(nudge)}), "A joint is loose."
    assert arm().min_gap(held(), 1) < 0.01


def test_a_phone_balances_on_its_shelf_without_the_rubber_bands():
    phone = np.reshape(table.phone().bounding_box(), (2, 3)).mean(0)
    assert stand.phone_arm().project().offset(-10).winding_number([phone[:2]]) == [1]


@pytest.mark.parametrize("name", CAMERAS)
def test_the_camera_sees_the_whole_board_and_tray_with_nothing_in_the_way(name):
    height, across, along, arm = CAMERAS[name]
    edge = (-table.HALF_BOARD, table.HALF_BOARD)
    minis = box(edge, edge, (0, 6 + FIGURE_HEIGHT_MM))
    inside = [(low + stand.TRAY_WALL, high - stand.TRAY_WALL) for low, high in (stand.TRAY_X, stand.TRAY_Y)]
    dice = box(*inside, (0, stand.TRAY_WALL + DIE_MM))
    assert (minis + dice - table.view(height, across, along)).is_empty()

    lens = Manifold.cube((0.1, 0.1, 0.1)).translate((*stand.LENS, height))
    things = union([stand.foot(), stand.post(0), stand.post(1), arm()])
    assert clashes({"stand": things, "sight": (minis + dice + lens).hull()}) == []
    assert clashes({"tray": stand.tray(), "sight": (minis + lens).hull()}) == []


def test_a_die_is_large_enough_to_read_in_a_picture_1280_pixels_wide_even_at_75_degrees():
    width_mm = 2 * table.PHONE_LENS_HEIGHT * math.tan(math.radians(75 / 2))
    assert DIE_MM * 1280 / width_mm > 35


def test_a_ribbon_of_50_cm_reaches_from_a_pi_4_to_the_camera():
    socket = (*console.on_pi((45, 11.5)), console.PI_TOP)
    path = [np.add(place, table.CONSOLE_CORNER) for place in (socket, console.RIBBON_SLOT)]
    path += [(stand.POST[0], -stand.POST_SIDE / 2, stand.ARM_BOTTOM), (stand.LENS[0], -30, stand.CAMERA_BACK)]
    path += [(*stand.LENS, stand.CAMERA_BACK)]
    assert sum(itertools.starmap(math.dist, itertools.pairwise(path))) < 490


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs poppler")
def test_the_guides_template_has_the_lids_holes_at_full_size():
    pixels_per_mm, pdf = 5, PROJECT / "docs/drilling-template.pdf"
    printed = subprocess.run(["pdftoppm", "-r", "127", "-gray", pdf], capture_output=True, check=True).stdout
    paper = cv2.imdecode(np.frombuffer(printed, np.uint8), cv2.IMREAD_GRAYSCALE)[::-1]
    _, _, marks, _ = cv2.connectedComponentsWithStats((paper < 160).astype(np.uint8))
    corners, sizes = marks[:, :2] / pixels_per_mm - template.LID_CORNER, marks[:, 2:4] / pixels_per_mm
    drawn = np.hstack([corners + sizes / 2, sizes])
    holes = [hole for hole in holes_through(console.lid(), console.HEIGHT + 0.01) if hole[2] != console.LID_SCREW]
    holes.remove([80, 106.8, 12, 4])  # the pocket for the OLED's solder, which does not go through
    assert len(holes) == 12
    for hole in holes:
        assert np.abs(drawn - hole).max(1).min() < 0.7, "Run python -m tests.hardware.case.picture"
