"""From a video to a file that outlives the table: `watch` makes the match, and Chromium steps through it."""

from base64 import b64encode
from contextlib import closing
from itertools import takewhile

import pytest
from playwright.sync_api import expect

from companion.cli import main
from companion.engine.recorded_inputs import read_presses
from companion.library.analyses import Reviewer
from companion.store.pictures import Pictures
from companion.store.recovery import open_store
from companion.table import Table
from hardware.video import VideoFile
from tests import RECORDING
from tests.web.site import Site
from web import library

pytestmark = pytest.mark.browser
SECONDS = 55


def watch_the_opening(folder, monkeypatch):
    frames = VideoFile.frames
    monkeypatch.setattr(
        VideoFile, "frames", lambda self, wanted: takewhile(lambda shot: shot[0] < SECONDS, frames(self, wanted))
    )
    presses = [press for press in read_presses(RECORDING / "presses.csv") if press.seconds < SECONDS]
    (folder / "presses.csv").write_text("seconds,button\n" + "".join(f"{p.seconds},{p.button}\n" for p in presses))
    flags = {"setup": RECORDING / "setup.json", "presses": folder / "presses.csv", "out": folder / "match.json"}
    words = [f"--{flag}={path}" for flag, path in (flags | {"data": folder}).items()]
    assert main(["watch", str(RECORDING / "video.mp4"), *words]) == 0


def stepped_through(page):
    """The diagram and the picture at each stop, checking that every picture really loads."""
    expect(page.locator("#standing")).to_contain_text("Win chance")
    page.keyboard.press("Home")
    seen = []
    while page.get_by_label("Step forward").get_attribute("aria-disabled") == "false":
        page.keyboard.press("ArrowRight")
        assert page.locator("#photo img").evaluate("(img) => img.decode().then(() => img.naturalWidth)") >= 200
        seen.append(
            (page.locator(".board").get_attribute("aria-label"), page.locator("#photo img").get_attribute("src"))
        )
    return seen


def test_a_watched_match_is_stepped_through_with_its_pictures_even_once_the_server_is_gone(
    tmp_path, monkeypatch, phones, worker
):
    watch_the_opening(tmp_path, monkeypatch)
    with closing(open_store(tmp_path)) as store, closing(Reviewer(store, worker)) as reviewer:
        table, pictures = Table(store), Pictures(tmp_path / "pictures", 10**8)
        with closing(Site(table, [library.blueprint(table, reviewer, pictures)])) as site:
            phone = phones(site, f"/library/{table.snapshot.live.id}")
            live = stepped_through(phone.page)
            jpegs = {src: site.open("GET", src).read() for _, src in live}
            with phone.page.expect_download() as download:
                phone.check_usable().press("Options").press("Other files").press("Review as a web page")
            download.value.save_as(tmp_path / "match.html")

    requests = []
    phone.page.on("request", lambda request: requests.append(request.url))
    phone.page.goto((tmp_path / "match.html").as_uri())
    offline = stepped_through(phone.page)
    phone.check_usable()

    assert len({picture for _, picture in live}) >= 11, "ten placements and a move"
    assert offline == [(board, f"data:image/jpeg;base64,{b64encode(jpegs[src]).decode()}") for board, src in live]
    assert [url for url in requests if not url.startswith("data:")] == [(tmp_path / "match.html").as_uri()]
