"""What the watch-only link opens, on a whole table with every topic's routes."""

import re

import pytest
from flask import Blueprint

from companion.cli import assembly
from companion.cli.settings import values
from tests.hardware.wires import Glass, mock_pins
from tests.web.records import duel, seat
from web.auth import WATCHABLE


class WholeTable(assembly.Assembly):
    """With one more route, whose author gave watchers no thought."""

    def _blueprints(self):
        afterthought = Blueprint("afterthought", __name__)
        afterthought.get("/afterthought")(lambda: "For players.")
        return [*super()._blueprints(), afterthought]


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    data = values.Data(str(tmp_path_factory.mktemp("table")))
    settings = values.Settings(camera=values.Camera("none"), page=values.Page("127.0.0.1", 0), data=data)
    with WholeTable(settings, assembly.Drivers(mock_pins, Glass().open_bus)) as running:
        yield running


@pytest.fixture(scope="module")
def app(whole):
    return whole.app


def client_with(app, code):
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {code}"
    return client


@pytest.fixture
def player(app, whole):
    return client_with(app, whole.access.code)


@pytest.fixture
def watcher(app, whole):
    return client_with(app, whole.access.watch_key)


@pytest.fixture
def deleted(whole):
    match_id = seat(whole.table, duel())
    seat(whole.table, duel())
    whole.table.store.matches.amend(match_id, title="Best forgotten", deleted=True)
    return match_id


def test_each_watchable_endpoint_exists(app):
    assert set(WATCHABLE) <= set(app.view_functions)


@pytest.mark.parametrize("path", ["/afterthought", "/panel/screen", "/panel/oled.png", "/invite", "/lists", "/backup"])
def test_a_route_is_for_players_unless_it_is_watchable(player, watcher, path):
    assert (player.get(path).status_code, watcher.get(path).status_code) == (200, 403)


@pytest.mark.parametrize("form", ["json", "csv"])
def test_a_watcher_cannot_download_an_army_list(player, watcher, form):
    [key, *_] = re.findall(r'href="/lists/([\w-]+)"', player.get("/lists").text)
    path = f"/api/narrative/lists/{key}.{form}"
    assert (player.get(path).status_code, watcher.get(path).status_code) == (200, 403)


@pytest.mark.parametrize(
    "path",
    ["/api/matches/{}", "/api/matches/{}/log", "/api/matches/{}/record", "/library/{}", "/library/{}/export.json"],
)
def test_a_watcher_cannot_open_a_deleted_match(whole, player, watcher, deleted, path):
    assert watcher.get(path.format(whole.table.snapshot.live.id)).status_code == 200
    assert (player.get(path.format(deleted)).status_code, watcher.get(path.format(deleted)).status_code) == (200, 404)


@pytest.mark.parametrize("path", ["/library?show=deleted", "/library?deleted={}"])
def test_the_library_names_no_deleted_match_to_a_watcher(player, watcher, deleted, path):
    assert "Best forgotten" in player.get(path.format(deleted)).text
    assert "Best forgotten" not in watcher.get(path.format(deleted)).text


def test_a_page_that_does_not_exist_is_not_called_forbidden(watcher):
    assert watcher.get("/nowhere").status_code == 404
