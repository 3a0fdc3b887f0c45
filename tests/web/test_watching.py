"""The big screen, and the camera's view on it."""

from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from calibration.board import Board
from tests.web.records import duel, roll, seat
from web import watching

CORK, ROOM = (90, 140, 190), (255, 0, 255)


@pytest.fixture
def site(serve, table):
    frame = np.full((300, 400, 3), ROOM, np.uint8)
    frame[45:256, 95:306] = CORK
    board = Board.from_corners(np.array([(100, 50), (300, 50), (300, 250), (100, 250)], float))
    seat(table, duel({"do": "attack", "mini": "A1", "target": "B1"}, roll(5)))
    return serve(table, watching.blueprint(table, SimpleNamespace(still=SimpleNamespace(frame=frame, board=board))))


def test_watchers_see_the_board_alone_and_only_while_the_players_allow_it(site):
    client = site.app.test_client()
    player, watcher = ({"Authorization": f"Bearer {code}"} for code in (site.code, site.access.watch_key))
    assert client.post("/watch/camera", data={"shared": "yes"}, headers=watcher).status_code == 403
    assert client.get("/watch/board.jpg", headers=watcher).status_code == 204

    for _ in range(2):
        client.post("/watch/camera", data={"shared": "yes"}, headers=player)
    jpeg = client.get("/watch/board.jpg", headers=watcher).data
    assert np.abs(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR) - np.array(CORK)).max() < 10
    assert client.get("/watch/board.jpg").status_code == 401

    client.post("/watch/camera", data={"shared": "no"}, headers=player)
    assert client.get("/watch/board.jpg", headers=watcher).status_code == 204


@pytest.mark.browser
def test_the_watch_link_fills_a_tv_or_a_tablet(site, phones):
    phones(site, "/invite").press("Also show the camera's view").sees("Stop showing")
    page = phones(site, code=site.access.watch_key, size=(1920, 1080)).sees("Hit", "#last-die").page
    for width, height in ((1920, 1080), (1024, 768)):
        page.set_viewport_size({"width": width, "height": height})
        for part in ("#board", "#track", "#last-die", "#camera-view"):
            expect(page.locator(part)).to_be_in_viewport(ratio=1)
        assert page.locator("#board").bounding_box()["height"] > 0.7 * height
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
