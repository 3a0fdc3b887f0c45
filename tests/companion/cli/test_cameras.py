"""Webcams, streams and photos through the whole table."""

import resource
import zipfile
from io import BytesIO
from operator import itemgetter

import cv2
import msgspec
import pytest
from playwright.sync_api import expect

from calibration.photos import as_jpeg
from companion.cli import main
from companion.cli.camera_selector import DOCUMENT
from companion.cli.settings import values
from companion.games.teeny.presets import PRESETS
from companion.store.recovery import open_store
from hardware.cameras import BY_NAME
from tests.calibration.camera import EMPTY, POSITION, TURNED, covered, frame
from tests.companion.cli.box import Box
from tests.companion.cli.program import NO_DEVICES, Program, serve_flags
from tests.hardware.rpicam import MODULE_3, Rpicam
from tests.hardware.streams import MjpegServer
from tests.hardware.webcams import Webcams
from tests.hardware.wires import eventually

pytestmark = pytest.mark.slow


@pytest.fixture
def flags(tmp_path):
    return serve_flags(tmp_path, NO_DEVICES)


@pytest.fixture
def webcams(tmp_path):
    return Webcams(tmp_path / "webcams")


@pytest.fixture
def stream():
    with MjpegServer(frame(), login="ann:hunter2", rate=10) as stream:
        yield stream


def reads(table, rows):
    eventually(lambda: table.call("/camera/status")["rows"] == list(rows), 60)


@pytest.mark.browser
def test_one_phone_chooses_a_mirrored_webcam_the_other_sees_it_and_a_restart_keeps_it(flags, webcams, stream, phones):
    flags += ["--camera", stream.address]
    with Program("serve", *flags, environment=webcams.environment) as table:
        ann, bo = (phones(table, "/camera").sees(f"Stream at http://{stream.host}") for _ in range(2))
        reads(table, POSITION)
        webcams.plug(4, "Acme <b>Cam", cv2.flip(frame(TURNED), 1))
        ann.press("Look again").page.get_by_label("Acme <b>Cam").click()
        ann.page.get_by_label("Its picture is mirrored").click()
        reads(table, TURNED)
        for label in ("Acme <b>Cam", "Its picture is mirrored"):
            expect(bo.page.get_by_label(label)).to_be_checked()
        bo.check_usable()
        assert "hunter2" not in ann.page.content()
    with Program("serve", *flags, environment=webcams.environment) as table:
        reads(table, TURNED)
        webcams.unplug(4)
        eventually(lambda: table.call("/camera/status")["advice"] == ["The webcam Acme <b>Cam is not plugged in."])
        webcams.plug(6, "Acme <b>Cam", cv2.flip(frame(), 1))
        reads(table, POSITION)


def test_an_address_comes_neither_from_the_page_nor_from_the_store(tmp_path, flags, webcams, stream):
    store = open_store(tmp_path / "data")
    store.documents.put(*DOCUMENT, {"camera": stream.address, "instead_of": "The first webcam found"})
    store.close()
    with Program("serve", *flags, "--camera", "usb", environment=webcams.environment) as table:
        assert table.request("/camera/source", {"camera": stream.address})[0] == 404
        eventually(lambda: table.call("/camera/status")["advice"] == ["No USB webcam is plugged in."])
    assert stream.clients == []


def test_a_new_source_in_the_settings_outranks_an_earlier_choice(flags, webcams, stream):
    webcams.plug(0, "Acme", frame(TURNED))
    with Program("serve", *flags, "--camera", "usb", environment=webcams.environment) as table:
        assert table.call("/camera/source", {"camera": "webcam:Acme"})["camera"] == "webcam:Acme"
    with Program("serve", *flags, "--camera", stream.address, environment=webcams.environment) as table:
        reads(table, POSITION)


def test_a_streams_password_is_on_no_page_and_in_no_log(flags, webcams, stream):
    stream.authorization = "Basic another"
    with Program("serve", *flags, "--camera", stream.address, environment=webcams.environment) as table:
        eventually(lambda: "No video comes from" in table.call("/camera/status")["advice"][0])
        told = [table.call(path) for path in ("/camera/status", "/camera/sources", "/doctor/findings")]
        told.append(table.stop()[1])
    for words in map(str, told):
        assert stream.host in words
        assert "hunter2" not in words


def test_a_running_table_that_is_replaced_takes_up_the_backups_camera_and_calibration(tmp_path, no_child):
    with Box(tmp_path, camera=values.Camera(source := str(tmp_path / "unplugged"))) as box:
        documents = box.assembly.table.store.documents
        documents.put(*DOCUMENT, {"camera": f"{BY_NAME}Spare", "instead_of": source})
        box.call("/camera/mirror", {"mirrored": True})
        backup = box.call("/api/backup")
        box.call("/camera/mirror", {"mirrored": False})
        box.call("/api/backup?mode=replace", backup)
        eventually(lambda: itemgetter("mirrored", "camera")(box.call("/camera/status")) == (True, f"{BY_NAME}Spare"))


def test_a_source_that_is_mistyped_is_refused_without_its_password(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", "--camera", "ann:hunter2@127.0.0.1/video"])
    said = capsys.readouterr().err
    assert ("an http:// or rtsp:// address" in said, "hunter2" in said) == (True, False)


def test_on_a_disk_that_takes_no_more_cases_can_be_downloaded_and_a_photo_is_told_why(flags):
    with Program("serve", *flags) as table:
        still = table.call("/camera/photos", photo := as_jpeg(frame()))
        case = table.call(f"{still['path']}/case", {"rows": EMPTY})["case"]
        resource.prlimit(table.process.pid, resource.RLIMIT_FSIZE, (0, 0))
        with zipfile.ZipFile(BytesIO(table.call("/camera/cases.zip"))) as archive:
            assert (archive.namelist(), archive.testzip()) == ([f"{case}/1.jpg", f"{case}/truth.json"], None)
        status, answer = table.request("/camera/photos", photo + bytes(8 * 2**20))
    assert (status, "The disk cannot take it" in answer["error"]) == (507, True)


def test_the_oled_and_the_page_say_why_the_board_has_long_been_hidden(tmp_path, stream):
    with Box(tmp_path / "data", camera=values.Camera(stream.address)) as box:
        box.call("/api/matches", msgspec.to_builtins(PRESETS[0].record()))
        reads(box, POSITION)
        stream.show(covered())
        eventually(lambda: box.call("/camera/status")["sight"] == "hidden")
        box.skip(8)
        box.shows("Something is", "covering")
        assert "Something is covering" in box.call("/camera/status")["advice"][0]


def test_the_pi_camera_focuses_again_on_starting_afresh_and_when_its_picture_is_blurred(tmp_path, monkeypatch):
    rpicam = Rpicam(tmp_path / "bin", MODULE_3, size=(1536, 864))
    monkeypatch.setenv("PATH", rpicam.path)
    sharp = cv2.copyMakeBorder(frame(), 0, 0, 133, 133, cv2.BORDER_REPLICATE)
    rpicam.show(sharp)

    def settlings():
        return sum("--metadata" in run for run in rpicam.runs())

    with Box(tmp_path / "data", camera=values.Camera("pi")) as box:
        eventually(lambda: box.call("/camera/status")["rows"], 60)
        box.call("/camera/calibration", method="DELETE")
        eventually(lambda: settlings() == 2 and not box.assembly.rig.feed.is_settling)
        rpicam.show(cv2.GaussianBlur(sharp, None, 6))
        eventually(lambda: box.skip(0.25) or settlings() == 3, 60)
