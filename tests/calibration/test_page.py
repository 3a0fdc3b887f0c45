"""The camera's page, in Chromium and through its routes."""

import threading
import tracemalloc
import zipfile
from contextlib import contextmanager
from io import BytesIO

import cv2
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from calibration.decoding import decode_upload
from calibration.live.cases import open_case
from calibration.photos import as_jpeg
from companion.engine.errors import TooLarge
from companion.games.teeny.warbands import Warbands, parse_warband
from companion.jobs import child
from tests.calibration.camera import EMPTY, POSITION, TURNED, frame, scene, seamless, shares
from tests.companion.games.narrative import battles
from tests.web import records
from tests.web.site import client_for
from web import camera as pages

THREE = ((1, 5), (2, 4), (3, 3))
DEPLOYMENT = {"A1": "c3", "B1": "b6", "A2": "a2", "B2": "c5", "A3": "b1", "B3": "f3"}


@pytest.fixture
def site(serve, table, camera):
    return serve(table, pages.blueprint(camera.eye, table))


@pytest.fixture
def client(table, camera):
    return client_for(table, pages.blueprint(camera.eye, table))


@contextmanager
def filming(camera, picture):
    """The camera runs on its own thread, as it does at the table."""
    stop = threading.Event()

    def run():
        while not stop.wait(0.1):
            camera.shows(picture)

    (thread := threading.Thread(target=run)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def deployed(table, **moved):
    places = (records.place(mini, square) for mini, square in (DEPLOYMENT | moved).items())
    records.seat(table, records.teeny(*places, a=THREE, b=THREE))


def squares_of(table):
    return {mini.id: mini.at for mini in table.snapshot.live.match.state.minis.values()}


def upload(phone, data, name="IMG_0001.JPG"):
    with phone.page.expect_file_chooser() as chooser:
        phone.press("Take or choose a photo")
    chooser.value.set_files({"name": name, "mimeType": "image/jpeg", "buffer": data})
    return phone


def drag_corners(phone, corners):
    phone.page.locator(".corners img").evaluate("(picture) => picture.decode()")
    box, mouse = phone.page.locator(".corners img").bounding_box(), phone.page.mouse
    for handle, (x, y) in zip(phone.page.locator(".corners button").all(), corners, strict=True):
        handle.hover()
        mouse.down()
        mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=2)
        mouse.up()
    return phone


def reads(phone, words):
    phone.page.locator(f'#preview[src][alt*="{words}"]').wait_for()
    return phone


@pytest.mark.browser
@pytest.mark.parametrize("dark", [False, True])
def test_the_preview_shows_the_reading_and_turning_moves_a1(phones, site, camera, dark):
    with filming(camera, frame()):
        phone = (
            phones(site, "/more", dark=dark).press("Camera").sees("Board in view").sees("It goes by the colour’s name")
        )
        reads(phone, "b6 Blue; c5 Blue; c3 Red").check_usable().press("Where we sit").press("by file f")
        reads(phone, "b6 Red; a5 Red; f5 Blue")
    assert camera.shows(frame()) == TURNED


@pytest.mark.browser
def test_corners_are_dragged_where_no_board_is_found(phones, site, camera):
    camera.shows(seamless())
    phone = phones(site, "/camera").sees("Looking for the board").press("Place corners").sees("Drag a ring")
    drag_corners(phone, shares(scene().board)).check_usable().press("Use these corners")
    phone.page.locator("dialog").wait_for(state="detached")
    assert camera.shows(seamless()) == POSITION
    phone.sees("Board in view")


@pytest.mark.browser
def test_a_colour_is_shown_by_tapping_a_base(phones, site, camera):
    picture = scene("yellow,blue").draw(scene("yellow,blue").mini("c3", "A", offset=(0, 0), heading=0))
    camera.shows(picture)
    phone = phones(site, "/camera").press("Point to a base of Red").tap("c3")
    side = phone.page.locator("canvas").bounding_box()["width"]
    phone.page.locator("canvas").click(position={"x": 0.73 * side, "y": 0.42 * side})
    phone.check_usable().press("Use it").sees("As you pointed it out")
    assert camera.shows(picture)[3] == "..A..."
    assert camera.eye.calibration.shown["red"].green > 120


@pytest.mark.browser
def test_a_wrong_reading_is_corrected_saved_downloaded_and_deleted(phones, site, camera):
    camera.shows(frame())
    phone = phones(site, "/camera").press("That reading was wrong").tap("e5", "e5", "c3", "c3").check_usable()
    phone.press("Save as a wrong reading").sees("1 saved")
    [folder] = camera.eye.cases.all()
    assert open_case(folder).photos["1.jpg"].rows == (".B....", "..B.B.", "......", "..a..B", "A.....", ".A....")
    with phone.page.expect_download() as download:
        phone.press("Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.namelist() == [f"{folder.name}/1.jpg", f"{folder.name}/truth.json"]
    phone.press("Delete all").press("Delete them").page.locator("#cases").wait_for(state="hidden")
    assert camera.eye.cases.all() == []


@pytest.mark.browser
def test_a_wrong_reading_that_is_saved_from_both_phones_and_tapped_twice_is_one_case(phones, site, camera):
    camera.shows(frame())
    for phone in [phones(site, "/camera").press("That reading was wrong").tap("e5") for _ in range(2)]:
        phone.page.get_by_role("button", name="Save as a wrong").evaluate("(save) => (save.click(), save.click())")
        phone.sees("Saved with your correction").sees("1 saved")
    assert len(camera.eye.cases.all()) == 1


@pytest.mark.browser
def test_a1_turns_once_when_both_phones_ask_at_once(phones, site, camera):
    camera.shows(frame())
    ann, bo = (phones(site, "/camera").sees("Board in view") for _ in range(2))
    bo.page.route("**/camera/status", lambda request: request.abort())
    bo.sees("not answering")
    ann.press("Where we sit").press("by file f")
    reads(ann, "b6 Red; a5 Red")
    bo.press("Where we sit").press("by file f").sees("has just been adjusted")
    assert camera.shows(frame()) == TURNED


@pytest.mark.browser
def test_corrections_to_a_photo_outlast_turns_new_corners_and_the_other_phones_turns(phones, site):
    ann, bo = (upload(phones(site, "/camera"), as_jpeg(frame())).sees("Is this right?") for _ in range(2))
    ann.tap("e5", "c3").page.get_by_label("e5, Red, changed").wait_for()
    for square in ("f5", "e1", "a2", "b6"):
        bo.press("Turn").page.get_by_label(f"{square}, Blue").wait_for()

    ann.press("Turn").page.get_by_label("e2, Red, changed").wait_for()
    with ann.page.expect_response("**/corners"):
        ann.press("Place corners").press("Use these corners")
    expect(ann.page.locator("dialog")).to_have_count(1)
    changed = [square.get_attribute("aria-label") for square in ann.page.locator(".changed").all()]
    assert changed == ["c4, Blue, changed", "e2, Red, changed"]


@pytest.mark.browser
def test_with_no_camera_a_photo_from_any_side_checks_the_position(phones, site, table):
    deployed(table)
    phone = phones(site, "/camera", dark=True).sees("No camera").check_usable()
    upload(phone, b"not a photo").sees("not a JPEG, PNG, WebP or HEIC")
    upload(phone, as_jpeg(np.rot90(frame()).copy())).sees("Is this right?").check_usable()
    phone.press("Compare with the match").sees("The match has this very position.")


@pytest.mark.browser
def test_a_photo_sets_the_position_once_both_agree_and_one_undo_takes_it_back(phones, site, table):
    deployed(table, A1="c2", A2="a3")
    before = squares_of(table)
    phone = upload(phones(site, "/camera"), as_jpeg(frame())).sees("Is this right?").press("Compare with the match")
    phone.page.get_by_label("Ann's mini on c3").select_option("A2")
    phone.page.get_by_label("Ann's mini on a2").locator('[value="A1"][selected]').wait_for(state="attached")
    assert squares_of(table) == before
    phone.check_usable().press("We both agree").page.wait_for_url("/")
    assert squares_of(table) == DEPLOYMENT | {"A1": "a2", "A2": "c3"}
    table.undo(table.snapshot.live.id)
    assert squares_of(table) == before


@pytest.mark.browser
def test_a_slow_answer_to_an_earlier_choice_is_never_the_position_that_is_agreed(phones, site, table):
    deployed(table, A1="c2", A2="a3")
    phone = upload(phones(site, "/camera"), as_jpeg(frame())).sees("Is this right?").press("Compare with the match")
    page, held = phone.page, []
    menu, agree = page.get_by_label("Ann's mini on c3"), page.get_by_role("button", name="We both agree")
    menu.wait_for()
    page.route("**/arrangement", lambda route: held.append(route), times=1)
    menu.select_option("A1")
    expect(agree).to_be_disabled()
    menu.select_option("A2")
    expect(agree).to_be_enabled()
    with page.expect_event("requestfinished", lambda request: request.url.endswith("/arrangement")):
        held[0].continue_()
    phone.check_usable().press("We both agree").page.wait_for_url("/")
    assert squares_of(table) == DEPLOYMENT | {"A1": "a2", "A2": "c3"}


@pytest.mark.browser
def test_a_photo_with_no_board_found_deploys_once_it_has_corners_and_stats(phones, site, table):
    sides = {"A": {"size": 1}, "B": {"size": 1}}
    records.seat(table, {"format": 1, "game": "teeny", "setup": {"sides": sides}, "commands": []})
    phone = upload(phones(site, "/camera"), as_jpeg(seamless((".B....", *EMPTY[:4], ".A...."))))
    drag_corners(phone.sees("Place the corners"), shares(scene().board)).press("Use these corners")
    phone.sees("Is this right?").press("Compare with the match").sees("Give the Attack and Speed").check_usable()
    for square in ("b1", "b6"):
        for stat in ("Attack", "Speed"):
            phone.page.get_by_label(f"{stat} on {square}").select_option("3")
    phone.press("We both agree").page.wait_for_url("/")
    minis = [records.mini(table, mini) for mini in ("A1", "B1")]
    assert [(mini.at, mini.stats) for mini in minis] == [("b1", "A3 S3"), ("b6", "A3 S3")]


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/camera/turn", {}, 422, "No camera"),
        ("/camera/source", {"camera": "pi"}, 422, "switched off in the settings"),
        ("/camera/mirror", {"mirrored": "maybe"}, 400, "mirrored"),
        ("/camera/stills", {}, 422, "No camera"),
        ("/camera/corners", {"corners": [[0, 0], [2, 0], [1, 1], [0, 1]]}, 400, "corners[1][0]"),
        ("/camera/paint", {"side": "A", "colour": "plaid"}, 400, "not a colour"),
        ("/camera/stills/gone/case", {"rows": EMPTY}, 404, "no longer has that picture"),
        ("/camera/arrangement", {"rows": ["..x..."] * 6}, 400, "rows[0]"),
        ("/camera/arrangement", {"rows": EMPTY}, 422, "no match"),
    ],
)
def test_a_request_that_cannot_be_met_says_why(client, path, body, status, cause):
    answer = client.post(path, json=body)
    assert answer.status_code == status
    assert cause in answer.json["error"]


def test_a_photo_past_the_limit_is_refused(client):
    answer = client.post("/camera/photos", data=BytesIO(bytes(41 * 2**20)))
    assert (answer.status_code, answer.json) == (413, {"error": "That is larger than the limit of 40 MB."})


def test_there_is_no_preview_until_there_is_a_frame(client, camera):
    assert client.get("/camera/preview.jpg").status_code == 204
    camera.shows(frame())
    assert client.get("/camera/preview.jpg").data.startswith(b"\xff\xd8")


def test_a_photo_is_read_in_a_narrative_matchs_colours(client, table):
    record = battles.record()
    record["setup"]["sides"]["A"]["colour"], record["setup"]["sides"]["B"]["colour"] = "blue", "red"
    records.seat(table, record)
    still = client.post("/camera/photos", data=as_jpeg(frame(colours="blue,red"))).json
    assert (tuple(still["rows"]), still["sides"]["A"]["name"]) == (POSITION, "Watch")


def test_a_photo_is_decoded_in_another_process_and_leaves_no_file(client, table, monkeypatch):
    monkeypatch.setattr(Image, "open", lambda *_, **__: pytest.fail("The table's own process opened the photo."))
    before = set(table.store.folder.iterdir())
    assert tuple(client.post("/camera/photos", data=as_jpeg(frame())).json["rows"]) == POSITION
    assert set(table.store.folder.iterdir()) == before


def test_a_photo_that_there_is_no_memory_for_is_refused_from_its_header(tmp_path, monkeypatch):
    monkeypatch.setattr(child, "spare_bytes", lambda: 150 * 2**20)
    jpeg, png = tmp_path / "large.jpg", tmp_path / "large.png"
    cv2.imwrite(jpeg, cv2.resize(frame(), (4000, 3000)))
    assert decode_upload(jpeg)[0] == (1000, 750)
    Image.new("1", (8300, 8300)).save(png)
    png.write_bytes(png.read_bytes()[:100])  # decoding it would find it cut off
    with pytest.raises(TooLarge, match=r"The photo needs about \d+ MB of memory, and this machine has 150 MB free"):
        decode_upload(png)


def test_turning_a_photo_again_and_again_takes_no_more_memory(client):
    def turn_and_look(times, path):
        for _ in range(times):
            path = client.post(f"{path}/turn").json["path"]
            assert client.get(f"{path}/board.jpg").status_code == 200
        return path

    path = client.post("/camera/photos", data=as_jpeg(frame())).json["path"]
    tracemalloc.start()
    try:
        path, settled = turn_and_look(8, path), tracemalloc.get_traced_memory()[0]
        turn_and_look(8, path)
        assert tracemalloc.get_traced_memory()[0] - settled < 2**20
    finally:
        tracemalloc.stop()


def test_where_bases_are_alike_a_photo_takes_each_side_from_the_match_and_asks_about_the_rest(client, table):
    places = (records.place(mini, square) for mini, square in (DEPLOYMENT | {"B3": "f4"}).items())
    record = records.teeny(*places, a=THREE, b=THREE)
    for side in record["setup"]["sides"].values():
        side["colour"] = "black"
    records.seat(table, record)
    still = client.post("/camera/photos", data=as_jpeg(np.rot90(frame(colours="black,black")).copy())).json
    assert (still["rows"][:3], still["rows"][4:], still["unsure"]) == ([*POSITION[:3]], [*POSITION[4:]], ["f3"])


@pytest.mark.browser
def test_a_line_up_gives_a_warband_its_faces_and_its_looks_which_it_takes_into_a_match(phones, site, table, camera):
    minis = [{"name": name, "attack": 2, "speed": 4} for name in ("Grik", "Ula", "Fen")]
    key = (warbands := Warbands(table.store.documents)).add(parse_warband({"name": "Wolves", "minis": minis}))
    phone = phones(site, f"/warbands/{key}")
    phone.page.get_by_text("Show them to the camera").click()
    camera.shows(frame())
    phone.press("Use the table’s camera").sees("Minis in the picture: 6. In the warband: 3.")
    camera.shows(frame((*EMPTY[:5], ".AAA..")))
    phone.press("Use the table’s camera").sees("They are the other way round").check_usable()
    phone.press("Save").sees("Saved", "#status")
    saved = warbands.shared(key)
    assert len({mini.portrait for mini in saved.minis}) == 3
    looks = [mini.looks for mini in saved.fielded("A").minis]
    assert looks == [(camera.eye.signal.looks[square],) for square in ("b1", "c1", "d1")]
