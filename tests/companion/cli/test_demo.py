"""The demo, as a visitor with a phone meets it."""

import pytest
from playwright.sync_api import expect

from companion.cli.assembly import Assembly, Drivers
from companion.cli.demo import RecordingPlayer, demo_settings

pytestmark = pytest.mark.browser

_POST = """([path, body]) => fetch(path, {
    method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body)
}).then(async (answer) => [answer.status, (await answer.json()).error])"""


@pytest.fixture
def demo(tmp_path):
    """Slowed so that the recording has placed nothing by the end of a test."""
    settings, recording = demo_settings(tmp_path, "127.0.0.1", 0), RecordingPlayer(speed=0.01)
    assembly = Assembly(settings, Drivers.of(settings), clock=recording.clock, recording=recording)
    with assembly, recording.playing_to(assembly):
        assembly.port, assembly.code = assembly.server.port, assembly.access.code
        yield assembly


def test_the_recordings_match_takes_no_tap_or_press_but_a_visitors_own_does(demo, phones):
    phone, match_id = phones(demo).sees("Deployment", "h1"), demo.table.snapshot.live.id
    expect(phone.page.locator("[data-tap]:visible, #choices:visible")).to_have_count(0)
    phone.tap("c3")
    refused = [422, "The recording is playing this match. To play, start your own from New."]
    assert phone.page.evaluate(_POST, [f"/api/matches/{match_id}/commands", {"do": "draw"}]) == refused
    assert phone.page.evaluate(_POST, ["/panel/presses", {"button": "OK"}]) == refused
    assert demo.table.snapshot.live.match.revision == 0

    phone.press("Play a match").press("Teeny").press("Start").press("Put it aside")
    phone.sees("is unluckiest").tap("c3").sees("on c3", "#log")
    phone.press("Watch the recording")
    expect(phone.page.locator("body")).to_have_attribute("data-role", "watcher")


def test_on_a_phone_the_camera_and_the_oled_are_above_the_fold(demo, phones):
    phone = phones(demo)
    for picture in ("#camera-view", "#oled"):
        expect(phone.page.locator(picture)).to_be_in_viewport(ratio=1)
    phone.check_usable()
