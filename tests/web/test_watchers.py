"""What the watch-only link opens, on a whole table with every topic's routes."""

import re

import pytest
from flask import Blueprint

from companion.cli import assembly
from companion.cli.settings import values
from companion.engine.record import parse_record
from tests.hardware.wires import Glass, mock_pins
from tests.web.records import duel, seat
from web.auth import ABOUT_NO_MATCH, WATCHABLE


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
    assert set(ABOUT_NO_MATCH) <= set(WATCHABLE) <= set(app.view_functions)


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


@pytest.fixture
def boards(whole):
    """The ids of a match on phones, and of the table's own."""
    own, beside = seat(whole.table, duel()), whole.table.start(parse_record(duel()), beside=True).id
    yield beside, own
    whole.table.put_aside(beside)


def test_one_matchs_key_opens_no_route_to_another_match(whole, app, boards):
    mine, other = boards
    watcher, opened = client_with(app, whole.access.match_key(mine)), set()
    values = {"match_id": other, "key": other, "revision": 1, "read_at": 1.0, "name": "A1", "filename": "match.css"}
    values |= {"kind": "json", "part": "results"}
    for rule in app.url_map.iter_rules():
        if rule.endpoint in WATCHABLE and "GET" in rule.methods:
            path = rule.build({name: values[name] for name in rule.arguments})[1]
            for query in ("", f"?match={other}", f"?match={other}&match={mine}", f"?match_id={mine}&key={mine}"):
                with watcher.get(path + query) as answer:
                    opened |= {rule.endpoint} if answer.status_code != 403 else set()
    assert opened == set(ABOUT_NO_MATCH)


@pytest.mark.parametrize("path", ["/matches/{}", "/api/table?match={}", "/api/matches/{}/log", "/library/{}"])
def test_one_matchs_key_reads_that_match_and_changes_nothing(whole, app, boards, path):
    watcher = client_with(app, whole.access.match_key(boards[0]))
    assert watcher.get(path.format(boards[0])).status_code == 200
    assert watcher.post(f"/api/matches/{boards[0]}/undo").status_code == 403


def test_one_matchs_key_cannot_be_made_into_anothers(whole, app, boards):
    mine, other = boards
    key, phone = whole.access.match_key(mine).replace(mine, other), app.test_client()
    phone.set_cookie("table", key)
    assert {each.get(f"/matches/{other}").status_code for each in (phone, client_with(app, key))} == {401}


def test_one_matchs_watcher_goes_on_to_its_review_and_not_to_the_match_that_replaces_it(whole, app, boards):
    phone, own = app.test_client(), boards[1]
    assert phone.get(f"/j/{whole.access.match_key(own)}", follow_redirects=True).request.path == f"/matches/{own}"
    assert phone.get("/watch/board.jpg").status_code == 204
    seat(whole.table, duel())
    assert phone.get(f"/matches/{own}", follow_redirects=True).request.path == f"/library/{own}"
    assert phone.get("/watch/board.jpg").status_code == 403


@pytest.mark.parametrize(("held", "page"), [("code", "/invite"), ("watch_key", "/library")])
def test_a_phone_that_tries_one_matchs_link_keeps_what_it_could_see(whole, app, boards, held, page):
    phone = app.test_client()
    for key in (getattr(whole.access, held), whole.access.match_key(boards[0])):
        phone.get(f"/j/{key}")
    assert phone.get(page).status_code == 200
