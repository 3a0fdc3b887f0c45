"""Requests that are repeated, or sent from a stale page."""

import pytest
from playwright.sync_api import expect

from companion.engine.record import parse_record
from companion.engine.signals import Press, View
from companion.store import DATABASE
from tests.companion.games.teeny.flow.players import rows_of
from tests.companion.report.matches import SKIRMISH, shelved, skirmish
from tests.web.records import duel, seat, teeny

JPEG = b"\xff\xd8 \xff\xd9"


@pytest.fixture
def site(serve, table, pages):
    return serve(table, pages)


@pytest.fixture
def in_play(table):
    return seat(table, skirmish("Cy", "Di", SKIRMISH[:7]))


def count(table):
    return len(table.store.matches.listings())


@pytest.mark.parametrize("route", ["/api/matches/ID/rematch", "/library/ID/play-on"])
def test_a_rematch_or_playing_on_that_is_repeated_starts_one_match(client, table, route):
    path = route.replace("ID", seat(table, skirmish()))
    first, second = (client.post(path, json={"depth": 6}) for _ in range(2))
    assert (first.status_code, second.status_code, second.json["id"], count(table)) == (201, 201, first.json["id"], 2)


def test_a_rematch_of_a_match_that_has_not_begun_is_still_a_new_match(client, table):
    match_id = seat(table, skirmish(commands=[]))
    assert client.post(f"/api/matches/{match_id}/rematch").json["id"] != match_id


def test_an_undated_record_is_imported_once(client, table):
    first, second = (client.post("/library", json=skirmish()) for _ in range(2))
    assert (second.status_code, second.json, count(table)) == (200, {"id": first.json["id"], "new": False}, 1)
    assert client.post("/library", json=skirmish(commands=SKIRMISH[:-1])).json["new"]


def test_importing_a_deleted_match_brings_it_back(client, table):
    match_id = shelved(table.store, skirmish())
    export = client.get(f"/api/matches/{match_id}/record").json
    client.patch(f"/library/{match_id}", json={"deleted": True})
    assert client.post("/library", json=export).json == {"id": match_id, "new": False, "brought_back": True}
    assert [listing.deleted for listing in table.store.matches.listings()] == [False]


@pytest.mark.parametrize("path", ["/library", "/api/matches"])
def test_the_keys_of_a_setup_that_are_ignored_are_named(client, path):
    record = skirmish(commands=[])
    assert "ignored" not in client.post(path, json=record).json
    record["setup"]["sides"]["A"]["minis"][0]["atack"] = 3
    record["setup"] |= {"swiches": {}}
    assert client.post(path, json=record).json["ignored"] == ["sides.A.minis[0].atack", "swiches"]


def test_an_answer_that_cannot_be_stored_is_an_error(client, table):
    match_id = seat(table, teeny())
    table.on_signal(View(table.snapshot.live.zero, rows_of({"c3": "A"})))  # left from the last match, or placed?
    answer = {"button": "OK", "lines": table.snapshot.screen.lines}
    table.store.database.rows("PRAGMA query_only = ON")
    assert client.post(f"/api/matches/{match_id}/answers", json=answer).status_code == 507
    table.store.database.rows("PRAGMA query_only = OFF")
    assert client.post(f"/api/matches/{match_id}/answers", json=answer).status_code == 200


def test_a_script_is_never_asked_about_the_match_in_play(client, table, in_play):
    assert client.patch(f"/library/{in_play}", json={"deleted": True}).status_code == 204
    assert table.snapshot.live.id == in_play
    started = {client.post("/api/matches", json=duel()).json["id"] for _ in range(2)}
    assert len(started) == 2


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/api/matches", duel()),
        ("/api/matches/ID/resume", {}),
        ("/api/matches/ID/rematch", {}),
        ("/library/ID/play-on", {"depth": 6}),
    ],
)
def test_a_page_must_name_the_unfinished_match_that_it_replaces(client, table, in_play, route, body):
    path = route.replace("ID", shelved(table.store, skirmish()))
    refusal = client.post(f"{path}?replacing=", json=body)
    assert (refusal.status_code, refusal.json["in_play"], count(table)) == (409, in_play, 2)
    started = {client.post(f"{path}?replacing={in_play}", json=body).json["id"] for _ in range(2)}
    assert started == {table.snapshot.live.id} != {in_play}


def test_only_a_deleted_match_is_erased_and_then_nothing_of_it_is_left(client, table, pictures):
    match_id = table.start(parse_record(skirmish("Zebedee", note="Quixotic"))).id
    pictures.put(match_id, 4, JPEG)
    assert client.delete(f"/library/{match_id}").status_code == 422
    client.patch(f"/library/{match_id}", json={"deleted": True, "title": "Jabberwock"})
    assert [client.delete(f"/library/{match_id}").status_code for _ in range(2)] == [204, 404]
    assert (count(table), table.snapshot.live, pictures.revisions(match_id)) == (0, None, [])
    on_disk = b"".join(path.read_bytes() for path in table.store.folder.glob(f"{DATABASE}*"))
    assert b"SQLite format" in on_disk
    assert [word for word in (b"Zebedee", b"Quixotic", b"Jabberwock") if word in on_disk] == []


@pytest.mark.browser
def test_a_title_and_a_note_saved_from_two_phones_are_both_kept(site, phones, table):
    match_id = shelved(table.store, skirmish(commands=[]))
    ann, bo = (phones(site, f"/library/{match_id}").press("Options").press("Rename or note") for _ in range(2))
    bo.page.get_by_role("textbox", name="Note").fill("What a night")
    bo.press("Save").sees("What a night", "main")
    ann.page.get_by_label("Title").fill("The mill")
    ann.page.reload()
    expect(ann.press("Options").press("Rename or note").page.get_by_label("Title")).to_have_value("The mill")
    ann.press("Save").sees("The mill", "h1").sees("What a night")

    bo.press("Options").press("Rename or note").page.get_by_label("Title").fill("The ford")
    bo.press("Save").sees("The other phone has changed the title to “The mill”")
    bo.press("Save").sees("The ford", "h1")
    ann.press("Options").press("Rename or note").page.get_by_role("textbox", name="Note").fill("Rain")
    ann.press("Save").sees("The ford", "h1").sees("Rain")


@pytest.mark.browser
def test_a_rematch_asked_for_on_both_phones_is_one_match(site, phones, table):
    match_id = seat(table, skirmish(commands=[{"do": "concede", "side": "A"}]))
    for phone in [phones(site, f"/library/{match_id}").press("Options") for _ in range(2)]:
        phone.press("Rematch").sees("Deployment", "h1")
    assert count(table) == 2


@pytest.mark.browser
def test_a_match_begun_on_the_other_phone_is_not_replaced_or_deleted_unasked(site, phones, table):
    ann, bo = (phones(site, "/new/teeny") for _ in range(2))
    ann.page.locator("form .primary").click()
    ann.sees("Deployment", "h1")
    match_id = table.snapshot.live.id
    table.on_signal(Press(1, "OK"))
    bo.page.locator("form .primary").click()
    bo.sees("on phones only")

    bo.page.goto(f"/library/{match_id}")
    bo.press("Options").press("Delete").sees("takes it off both phones").check_usable().press("Keep playing it")
    assert (count(table), table.snapshot.live.id) == (2, match_id)
    bo.press("Options").press("Delete").press("Delete it anyway").sees("Deleted")
    expect(ann.page.locator("h1")).not_to_contain_text("Deployment")
    bo.page.goto("/library?show=deleted")
    bo.check_usable().press("Erase for good").press("Erase it").sees("No matches")
    assert count(table) == 1
