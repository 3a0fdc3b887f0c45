"""Dice that are tapped on the Table page while the camera follows the minis."""

import pytest

from calibration.live import LiveCamera
from companion.games.teeny.presets import PRESETS
from companion.table import Table
from tests.hardware.wires import Clock
from tests.web.site import client_for
from tests.web.teeny.players import camera_sees
from web import camera

DEPLOYMENT = {"c2": "A", "f4": "B", "e2": "A", "b4": "B", "a2": "A", "d6": "B"}


def deploy(table):
    for count in range(len(DEPLOYMENT) + 1):
        camera_sees(table, **dict(list(DEPLOYMENT.items())[:count]))


def pages_for(table, tmp_path):
    return camera.blueprint(LiveCamera(table.store.documents, tmp_path), table)


def test_a_die_that_is_tapped_twice_at_once_or_on_a_stale_page_counts_once(table, tmp_path):
    table = Table(table.store, clock := Clock())
    old, live = (table.start(PRESETS[1].record()) for _ in range(2))
    deploy(table)
    client = client_for(table, pages_for(table, tmp_path))

    def tap(match, value):
        return client.post("/camera/dice/taps", json={"match": match.id, "value": value}).status_code

    assert [tap(old, 3), tap(live, 7), tap(live, 3), tap(live, 3)] == [409, 400, 204, 409]
    clock.seconds += 1
    assert tap(live, 3) == 204
    commands = client.get(f"/api/matches/{live.id}/record").json["commands"]
    assert [command["value"] for command in commands if command["do"] == "roll"] == [3, 3]


@pytest.mark.browser
def test_a_player_moves_a_mini_and_taps_only_the_die(table, tmp_path, serve, phones):
    table.start(PRESETS[1].record())
    camera_sees(table)
    phone = phones(serve(table, pages_for(table, tmp_path))).sees("Put Kit on the board")
    deploy(table)
    phone.sees("Roll for me").roll(2).sees("rolls 2", "#log").roll(5).sees("Red has impetus", "#log")
    camera_sees(table, **DEPLOYMENT | {"c2": ".", "c3": "A"})
    phone.sees("Kit has moved", "#detail").check_usable().roll(4).sees("Odo must save", "#log")
