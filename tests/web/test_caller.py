"""A phone that calls the game aloud."""

import pytest

from companion.engine.signals import Press
from tests.web.records import duel, seat

pytestmark = pytest.mark.browser

# Chromium has no voice here, so the test stands in for the loudspeaker: it notes the words, and ends them when asked.
_LOUDSPEAKER = """
    window.heard = [];
    window.playing = [];
    speechSynthesis.speak = (utterance) => (heard.push(utterance.text), playing.push(utterance));
    speechSynthesis.cancel = () => (playing.length = 0);
    window.finish = () => playing.shift().dispatchEvent(new Event("end"));
    const play = HTMLMediaElement.prototype.play;
    HTMLMediaElement.prototype.play = function () { return play.call((window.video = this)); };
"""


@pytest.fixture
def calling(serve, table, phones):
    seat(table, duel({"do": "attack", "mini": "A1", "target": "B1"}))
    phone = phones(serve(table)).sees("Needs 3+")
    phone.page.evaluate(f"() => {{ {_LOUDSPEAKER} }}")
    phone.press("Menu").page.get_by_label("Call the game aloud").check()
    return phone


def test_each_die_is_called_and_words_that_are_overtaken_are_dropped(calling, table):
    page = calling.page
    page.clock.install()
    page.clock.pause_at(2**32)
    table.on_signal(Press(table.clock(), "5"))
    calling.sees("rolls to save", "#detail")
    table.on_signal(Press(table.clock(), "6"))
    calling.sees("Bo: Blue 1", "h1")
    assert page.evaluate("playing.map((each) => each.text)") == ["Six: Saved."]
    page.evaluate("finish()")
    assert page.evaluate("heard") == ["Hits on three.", "Five: a hit.", "Six: Saved.", "Speed three, Bo: Blue 1."]

    table.on_signal(Press(table.clock(), "UNDO"))
    calling.sees("rolls to save", "#detail")
    assert page.evaluate("heard.slice(4)") == ["Saves on four."], "A die that was called once is not called again."


def test_over_plain_http_a_video_with_sound_plays_for_as_long_as_it_calls(calling):
    page = calling.page
    assert page.evaluate("'wakeLock' in navigator") is False
    page.locator("#menu-title").click()
    for _ in range(50):
        if page.evaluate("video.currentTime > 0"):
            break
        page.wait_for_timeout(100)
    assert page.evaluate("[video.paused, video.muted, video.videoWidth > 0]") == [False, False, True]
    page.get_by_label("Call the game aloud").uncheck()
    assert page.evaluate("[video.paused, playing.length]") == [True, 0]
