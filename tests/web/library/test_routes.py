import pytest

from companion.engine.record import imported, parse_record
from companion.library import copies
from tests.companion.report.matches import SKIRMISH, TRICKY, battle, do, shelved, skirmish
from tests.companion.store.test_pictures import jpeg
from tests.web.site import CODE, app_for
from web.access import Access


def test_an_import_leaves_the_table_alone_and_is_not_doubled(client, table):
    playing = table.start(parse_record(battle())).id
    added = client.post("/library", json=skirmish(title="Final", note="Close"))
    export = client.get(f"/library/{added.json['id']}/export.json")
    again = client.post("/library", data=export.data)
    assert (added.status_code, again.status_code, again.json["id"]) == (201, 200, added.json["id"])
    assert (export.json["title"], export.json["note"]) == ("Final", "Close")
    assert table.snapshot.live.id == playing
    assert len(table.store.matches.listings()) == 2


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("POST", "/library", {"format": 1}, 400),
        ("POST", "/library", skirmish(commands=[do("roll", value=1)]), 422),
        ("GET", "/library?page=0", None, 400),
        ("GET", "/library?show=everything", None, 400),
        ("GET", "/library/nothing", None, 404),
        ("GET", "/library/nothing/export.json", None, 404),
        ("GET", "/library/ID/export.exe", None, 404),
        ("GET", "/library/ID/pictures/3.jpg", None, 404),
        ("PATCH", "/library/ID", {"title": "x" * 201}, 400),
        ("PATCH", "/library/ID", {"winner": "B"}, 400),
        ("PATCH", "/library/nothing", {"title": "x"}, 404),
        ("POST", "/library/ID/play-on", {"depth": -1}, 404),
        ("POST", "/library/ID/play-on", {"depth": 25}, 404),
        ("POST", "/library/ID/play-on", {"depth": 24}, 422),
        ("POST", "/library/ID/play-on", {"depth": 3, "revision": 5}, 409),
    ],
)
def test_a_bad_request_is_told_why_and_changes_nothing(client, table, method, path, body, status):
    match_id = shelved(table.store, skirmish())
    before = table.store.matches.listings()
    response = client.open(path.replace("ID", match_id), method=method, json=body)
    assert (response.status_code, bool(response.json["error"])) == (status, True)
    assert table.store.matches.listings() == before


@pytest.mark.parametrize(("record", "depth"), [(skirmish(), 0), (skirmish(), 9), (battle(), 7)])
def test_playing_on_starts_a_new_match_at_that_moment(client, table, record, depth):
    match_id = shelved(table.store, record)
    before = table.store.matches.record(match_id)
    started = client.post(f"/library/{match_id}/play-on", json={"depth": depth})
    live = table.snapshot.live
    assert started.json["id"] == live.id != match_id
    assert live.match.state == imported(parse_record(record))[0].moments()[depth].state
    assert table.store.matches.record(match_id) == before


def test_playing_on_brings_the_pictures_of_the_moments_that_stood(client, table, pictures):
    first, *rest = SKIRMISH
    match_id = shelved(table.store, skirmish(commands=[first, do("place", mini="B1", to="a6"), do("undo"), *rest]))
    kept, undone, replaced, too_late = (jpeg(fill=fill) for fill in (b"a", b"b", b"c", b"d"))
    for revision, picture in {1: kept, 2: undone, 4: replaced, 6: too_late}.items():
        pictures.put(match_id, revision, picture)
    again = client.post(f"/library/{match_id}/play-on", json={"depth": 3}).json["id"]
    assert {n: client.get(f"/library/{again}/pictures/{n}.jpg").data for n in pictures.revisions(again)} == {
        1: kept,
        2: replaced,
    }
    assert pictures.revisions(match_id) == [1, 2, 4, 6]


def test_a_rematch_keeps_the_stats_that_were_typed_at_the_table(table):
    commands = [do("place", mini="A1", to="a1", attack=2, speed=5), do("place", mini="B1", to="f6", attack=4, speed=3)]
    record = skirmish(commands=commands) | {"setup": {"sides": {"A": {"size": 1}, "B": {"size": 1}}}}
    again = table.store.matches.load(copies.start_rematch(table, shelved(table.store, record)).id)
    assert ([mini.stats for mini in again.state.minis.values()], again.revision) == (["A2 S5", "A4 S3"], 0)


def test_a_rematch_keeps_a_guided_set_up(table):
    record = battle()
    record["setup"]["guide"] = ["terrain"]
    record["commands"][:0] = [do("describe", text="A drowned abbey"), do("done")]
    again = copies.start_rematch(table, shelved(table.store, record)).match
    assert (again.state.terrain, again.state.turn, again.state.phase) == ("A drowned abbey", 1, "gambit")


def test_a_download_has_a_harmless_name_and_waits_for_the_evaluator(client, table):
    match_id = shelved(table.store, skirmish(title=f'../"Zoë"\r\n{TRICKY}', started="2026-03-04T20:00:00Z"))
    response = client.get(f"/library/{match_id}/export.md")
    assert "filename=2026-03-04-zoe-img-src-x-onerror-alert-1-a-b.md;" in response.headers["Content-Disposition"]
    assert "## Where it turned" in response.text


def test_a_match_that_has_moved_on_is_reviewed_again(client, table):
    match_id = table.start(parse_record(skirmish(commands=SKIRMISH[:12]))).id
    client.get(f"/library/{match_id}/export.csv")
    assert 'id="pending"' not in client.get(f"/library/{match_id}").text
    client.post(f"/api/matches/{match_id}/commands", json=do("end", mini="A2"))
    assert 'id="pending"' in client.get(f"/library/{match_id}").text


def test_a_watcher_can_read_everything_and_change_nothing(table, pages):
    access = Access(table.store.documents, CODE)
    watcher = app_for(table, pages, access=access).test_client()
    watcher.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {access.watch_key}"
    match_id = shelved(table.store, battle())
    before = table.store.matches.listings()
    for path in ("", "/players", f"/{match_id}", f"/{match_id}/export.html"):
        assert watcher.get(f"/library{path}").status_code == 200
    changes = [
        watcher.post("/library", json=skirmish()),
        watcher.patch(f"/library/{match_id}", json={"deleted": True}),
        watcher.post(f"/library/{match_id}/play-on", json={"depth": 1}),
    ]
    assert [response.status_code for response in changes] == [403] * 3
    assert table.store.matches.listings() == before


def test_a_match_that_cannot_be_opened_is_marked_and_what_can_be_read_of_it_is_copied_once(client, table):
    match_id = shelved(table.store, skirmish())
    with table.store.database.transaction() as sql:
        sql.execute("UPDATE entries SET events = replace(events, 'A1', 'A9') WHERE revision = 8")
    assert "This match cannot be opened" in client.get(f"/library/{match_id}").text
    assert "Cannot be opened" in client.get("/library").text
    assert client.get("/library/players").status_code == 200
    [copy_id] = {client.post(f"/library/{match_id}/recover").json["id"] for _ in range(2)}
    assert {each.id: each.revision for each in table.store.matches.listings()} == {match_id: 24, copy_id: 7}


@pytest.mark.parametrize(("scenario", "has_chances"), [({"name": "Only a name"}, True), ({"turns": 9}, False)])
@pytest.mark.usefixtures("no_child")
def test_only_the_plain_game_has_chances_on_its_page_and_in_its_exports(client, table, scenario, has_chances):
    record = skirmish()
    record["setup"]["scenario"] = scenario
    path = f"/library/{shelved(table.store, record)}"
    first_die = client.get(f"{path}/export.csv").text.splitlines()[1]
    assert bool(first_die.split(",")[-1]) == has_chances
    for ending in ("", "/report", "/export.md"):
        assert ("% → " in client.get(path + ending).text) == has_chances, ending
    assert ('"chances"' in client.get(path).text) == has_chances
