"""A game is one package and one line of the registry."""

from contextlib import closing

import pytest

from companion.engine.registry import PACKAGES
from companion.jobs import Worker
from companion.library.analyses import Reviewer
from companion.store.pictures import PICTURES, Pictures
from companion.store.recovery import open_store
from companion.table import Table
from hardware.oled.drawing import pages
from tests.hardware.player import Player
from tests.web.site import client_for
from web import library


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(PACKAGES, "race", "tests.companion.games.race")


def test_it_is_started_and_played_on_the_oled():
    with closing(Player()) as player:
        player.choose("New race", "To ten").press("6", "2")
        assert (player.screen.headline, player.screen.lines) == ("Ann rolls", ("6 to 2",))
        before = pages(player.screen)
        player.press("1", "UNDO", "4")
        assert (player.screen.headline, player.screen.lines) == ("Ann wins", ("Hold OK for the menu",))
        assert pages(player.screen) != before
        assert player.choose("Rematch").press("OK").screen.lines == ("0 to 0",)


def test_it_is_played_stored_and_exported_through_the_api(tmp_path):
    with closing(open_store(tmp_path)) as store:
        client = client_for(Table(store))
        started = client.post("/api/matches", json={"format": 1, "game": "race", "setup": {"goal": 5}, "commands": []})
        path = f"/api/matches/{started.json['id']}"
        answers = [client.post(f"{path}/commands", json={"do": "roll", "value": die}) for die in (2, 9, 5)]
        assert [answer.status_code for answer in answers] == [200, 422, 200]

    with closing(open_store(tmp_path)) as store, closing(Worker()) as worker:
        table = Table(store)
        with closing(Reviewer(store, worker)) as reviewer:
            client = client_for(table, library.blueprint(table, reviewer, Pictures(tmp_path / PICTURES, 0)))
            state = client.get(path).json["state"]
            assert (state["pips"], state["winner"]) == ({"A": 2, "B": 5}, "B")
            assert client.post("/api/matches", json=client.get(f"{path}/record").json).json["state"] == state
            assert "Ben scores 5." in client.get(f"/library/{started.json['id']}").text
            assert "Ben scores 5." in client.get(f"/library/{started.json['id']}/export.html").text
