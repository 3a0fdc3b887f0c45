"""Dice at the live table: the switch, the set-up advice, a throw's picture, and saving one that was misread."""

import math

import pytest
from playwright.sync_api import expect

from calibration.board import Board
from calibration.dice import Die
from calibration.live.cases import open_case
from calibration.live.dice import dice_advice
from calibration.live.still import Still
from companion.cli.camera_pipeline import CameraPipeline
from companion.listeners.picture_recorder import PictureRecorder
from companion.store.pictures import Pictures
from tests.calibration.camera import frame, scene
from tests.calibration.dice import films
from tests.calibration.test_cases import assert_read_rightly
from tests.web import records
from tests.web.site import client_for
from web import camera as pages


@pytest.fixture
def thrown(table, camera, tmp_path):
    """The pictures of a table that reads dice, at which a 4 has been thrown."""
    pictures = Pictures(tmp_path / "pictures", 2**20)
    records.seat(table, records.teeny())
    table.set_reads_dice(True)
    pipeline = CameraPipeline(camera.eye, table, PictureRecorder(pictures))
    for seconds, picture in films.Film().throw(films.Die(4, 400, 330)):
        pipeline.on_frame(picture, table.snapshot.live.zero + seconds)
    return pictures


def test_a_throws_picture_is_kept_under_its_time_in_the_match(thrown, table, camera):
    live = table.snapshot.live
    assert thrown.get_throw(live.id, camera.eye.throws.last_throw.seconds - live.zero)
    assert thrown.revisions(live.id) == []


@pytest.mark.usefixtures("thrown")
def test_a_misread_throw_is_saved_once_and_runs_as_a_test(table, camera):
    client = client_for(table, pages.blueprint(camera.eye, table))
    path = client.get("/camera/dice").json["throw"]["path"] + "/case"
    answers = [client.post(path, json={"values": values}) for values in ([4], [3], [3], [3, 3], [7])]
    assert [answer.status_code for answer in answers] == [201, 201, 201, 400, 400]
    assert client.post("/camera/dice/throws/1/case", json={"values": [3]}).status_code == 404
    right, wrong = sorted(camera.eye.cases.all(), key=lambda case: -open_case(case).photos["1.jpg"].dice[0].value)
    assert_read_rightly(right)
    with pytest.raises(AssertionError):
        assert_read_rightly(wrong)


@pytest.mark.parametrize(("board_px", "die_px", "advice"), [(360, 40, []), (200, 22, ["small"]), (580, 60, ["room"])])
def test_it_says_when_dice_are_too_small_or_have_no_room(board_px, die_px, advice):
    far = 10 + board_px
    still = Still(frame(), scene().colours, Board.from_corners([(10, 10), (far, 10), (far, far), (10, far)], 6))
    for dice in ([], [Die(3, (700, 300), die_px, 1)]):
        assert [word for word in ("small", "room") if word in " ".join(dice_advice(still, dice))] == advice


@pytest.mark.parametrize(("elevation_deg", "is_too_low"), [(65, False), (45, True)])
def test_it_says_when_the_camera_is_too_low_to_read_dice(elevation_deg, is_too_low):
    near = 100 + 400 * math.sin(math.radians(elevation_deg))
    board = Board.from_corners([(50, 100), (390, 100), (450, near), (-10, near)])
    assert any("too low" in each for each in dice_advice(Still(frame(), scene().colours, board), [])) == is_too_low


@pytest.mark.browser
@pytest.mark.usefixtures("thrown")
def test_the_page_shows_the_dice_and_takes_the_switch_and_a_correction(serve, phones, table, camera):
    phone = phones(serve(table, pages.blueprint(camera.eye, table)), "/camera")
    phone.sees("Last throw: 4").sees("In view: 4.").check_usable()
    with phone.page.expect_response(lambda response: response.request.method == "POST"):
        phone.page.get_by_label("Read the dice that we throw").uncheck()
    assert not table.reads_dice
    phone.press("That die was wrong").page.get_by_role("combobox").select_option("5")
    phone.press("Save as a wrong reading")
    expect(phone.page.locator("#case-count")).to_have_text("1 saved.")
    (die,) = open_case(camera.eye.cases.all()[0]).photos["1.jpg"].dice
    assert (die.value, die.read) == (5, 4)
