"""The demo, as a visitor meets it."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from companion.cli.assembly import Assembly, Drivers
from companion.cli.demo import RecordingPlayer, demo_settings
from tests.companion.cli.program import NO_WEBCAM, Client, Program
from tests.hardware.wires import eventually


class Demo(Client):
    def __init__(self, assembly):
        self.app, self.table, self.panel = assembly.app, assembly.table, assembly.panel
        self.port, self.code = assembly.server.port, assembly.access.code

    def skip_to(self, seconds):
        """Gives the status there."""
        self.call("/demo/skip", {"to": seconds})

        def arrived():
            status = self.call("/demo/status")
            return status["marks"] and status["seconds"] > min(seconds, status["duration"]) - 0.1 and status

        return eventually(arrived, 300)


@contextmanager
def running_demo(folder):
    settings, recording = demo_settings(folder, "127.0.0.1", 0), RecordingPlayer()
    assembly = Assembly(settings, Drivers.of(settings), clock=recording.clock, recording=recording)
    with assembly, recording.playing_to(assembly):
        yield Demo(assembly)


@pytest.fixture
def demo(tmp_path):
    with running_demo(tmp_path) as demo:
        yield demo


@pytest.mark.slow
def test_the_recording_is_followed_and_captioned_to_its_end_even_when_it_is_started_again(demo):
    first = demo.table.snapshot.live.id
    assert demo.skip_to(3.05)["caption"]["seen"] == ["It saw Kit arrive."]
    demo.call("/demo/again", method="POST")
    demo.call("/demo/play", {"playing": False})
    eventually(lambda: demo.table.snapshot.live.id != first)

    status = demo.skip_to(19.85)
    assert status["caption"]["seen"] == ["It saw Kit move.", "It read a 5."]
    assert status["caption"]["told"] == ["Red rolls 5: a hit.", "Odo must save."]
    assert [die["label"] for die in status["marks"]["dice"]] == ["5"]

    assert [mini["name"] for mini in demo.skip_to(100)["marks"]["minis"]] == ["Lark", "Moss"]
    record = demo.call(f"/api/matches/{demo.table.snapshot.live.id}/record")
    dice = [command["value"] for command in record["commands"] if command["do"] == "roll"]
    assert dice == [2, 5, 5, 3, 4, 6, 3, 2, 1, 6, 4, 3, 6, 5, 1]
    assert demo.table.snapshot.live.match.outline.winner == "A"


def test_the_recordings_match_takes_no_tap_or_press(demo):
    refused = 422, {"error": "The recording is playing this match. To play, start your own from New."}
    assert demo.request(f"/api/matches/{demo.table.snapshot.live.id}/commands", {"do": "draw"}) == refused
    assert demo.request("/panel/presses", {"button": "OK"}) == refused
    assert demo.request("/camera/dice/taps", {"match": demo.table.snapshot.live.id, "value": 3}) == refused


def test_a_guest_on_another_device_cannot_open_the_owners_table(demo):
    guest = {"REMOTE_ADDR": "192.168.1.7", "HTTP_AUTHORIZATION": f"Bearer {demo.code}"}
    answer = demo.app.test_client().post("/demo/leave", environ_base=guest)
    assert (answer.status_code, "on the computer" in answer.json["error"]) == (422, True)


@pytest.mark.browser
def test_it_waits_for_the_visitor_who_can_pause_it_and_play_a_match_instead(demo, phones):
    phone = phones(demo).sees("It found the board").sees("Rendered").check_usable()
    for part in ("#camera-view", "#seen", "#oled", "#pause"):
        expect(phone.page.locator(part)).to_be_in_viewport(ratio=1)
    assert demo.call("/demo/status")["seconds"] == 0
    phone.press("Watch it follow").sees("Kit", "#marks").press("Pause").sees("Play", "#pause")
    assert not demo.call("/demo/status")["playing"]

    phone.press("Table").sees("what a phone shows")
    expect(phone.page.locator("[data-tap]:visible, #choices:visible")).to_have_count(0)
    phone.press("Play a match").press("Teeny").press("Start")
    phone.sees("This match is not kept").tap("c3").sees("on c3", "#log")
    phone.press("the demo").press("Watch it again").sees("It saw Kit arrive")


@pytest.mark.browser
@pytest.mark.slow
def test_it_keeps_nothing_and_ends_on_the_guide_of_a_table_that_does(tmp_path, phones):
    scratch, data = tmp_path / "scratch", tmp_path / "data"
    scratch.mkdir()
    settings = tmp_path / "settings.toml"
    settings.write_text(f'{NO_WEBCAM}[data]\nfolder = "{data}"')
    flags = "--host", "127.0.0.1", "--port", 0, "--settings", settings
    with Program("demo", *flags, environment={"TMPDIR": str(scratch)}) as demo:
        phone = phones(demo).sees("It found the board")
        assert (any(scratch.iterdir()), data.exists()) == (True, False)
        phone.press("Follow my board").sees("Use this phone as the camera")
        assert (any(scratch.iterdir()), any(data.iterdir())) == (False, True)
        assert demo.stop()[0] == 0
