"""The routes behind the narrative pages."""

import pytest
from werkzeug.http import parse_options_header

from companion.engine.signals import Press
from companion.games.narrative.lists.catalogue import CATALOGUE
from companion.games.narrative.lists.ready import DROWNED
from companion.games.narrative.lists.shelf import KIND
from companion.games.narrative.lists.spreadsheet import to_csv
from companion.table import Table
from tests.companion.games.narrative.battles import BOON, crunch, record, trait
from tests.companion.store import stored
from tests.web.site import client_for
from web import narrative

LISTS = "/api/narrative/lists"


@pytest.fixture
def client(table):
    return client_for(table, narrative.blueprint(table))


def test_a_list_is_imported_edited_shared_played_and_deleted(client, table):
    key = client.post(f"{LISTS}?file=crew.csv", data=to_csv(DROWNED)).json["key"]
    edited = client.get(f"{LISTS}/{key}.json").json | {"name": '../<b>"Crew"'}
    assert client.put(f"{LISTS}/{key}", json=edited).status_code == 200
    assert client.get(f"{LISTS}/{key}.csv").headers["Content-Disposition"] == "attachment; filename=bCrew.csv"
    assert all("<b>&#34;Crew" not in client.get(page).text for page in ("/lists", f"/lists/{key}", "/new/narrative"))
    order = {"A": {"army": key}, "B": {"army": "magpies"}, "battlefield": "foundry"}
    assert client.post("/api/narrative/battles", json=order).status_code == 201
    assert client.delete(f"{LISTS}/{key}").status_code == 204
    assert client.get(f"/lists/{key}").status_code == 404
    state = table.snapshot.live.match.state
    assert (state.name("A"), state.phase, state.switches.map) == ('../<b>"Crew"', "gambit", "large")


def test_bad_requests_say_why_and_keep_nothing(client, table):
    answers = [
        client.post(LISTS, data=b"unit,trait\nPip,Wings\n"),
        client.post(LISTS, data=b"unit\n" + b"x" * 2**20),
        client.delete(f"{LISTS}/drowned"),
        client.post("/api/narrative/battles", json={"A": {"army": "abbey"}}),
        client.post("/api/narrative/battles", json={"battlefield": "gone"}),
    ]
    assert [answer.status_code for answer in answers] == [400, 413, 422, 400, 404]
    assert answers[0].json["error"].startswith("Row 2, column B")
    assert (table.store.documents.keys(KIND), table.snapshot.live) == ([], None)


def test_a_list_from_a_newer_release_is_kept_and_does_not_hide_the_rest(client, table):
    table.store.documents.put(KIND, "future", {"format": 9})
    page = client.get("/lists").text
    assert "from a newer release" in page and "Lamp Guild" in page


def test_a_trait_is_read_back_with_a_warning_for_its_holder(client):
    client.post("/api/matches", json=record(Ash=[crunch("attack"), BOON]))
    draft = {"trait": trait("weakness", "attack", -1, name="Clumsy")}
    answers = [client.post("/api/narrative/traits", json=draft | {"unit": unit}).json for unit in ("Ash", "Bo", "Zed")]
    assert answers[0]["sentence"] == "−1 to its attacks"
    assert [bool(answer["warning"]) for answer in answers] == [True, False, False]


def test_a_battlefield_is_saved_from_a_battle_once_its_set_up_is_over(client):
    guided = client.post("/api/narrative/battles", json={}).json["id"]
    assert client.post(f"/api/narrative/battles/{guided}/lists/A").status_code == 422
    fought = client.post("/api/matches", json=record(gate=[BOON])).json["id"]
    key = client.post(f"/api/narrative/battles/{fought}/lists/battlefield").json["key"]
    saved = client.get(f"{LISTS}/{key}.json").json
    assert (saved["name"], saved["areas"][1]["traits"]) == ("yard, gate, crypt", [BOON])


def test_a_helpful_weakness_and_a_harmful_strength_are_warned_of(client):
    def warning(*about):
        return client.post("/api/narrative/traits", json={"trait": trait(*about, name="It")}).json["warning"]

    assert warning("weakness", "attacked", -1) == "It helps its holder, yet counts as a disadvantage."
    assert warning("special-weakness", "injury", -1) == "It helps its holder, yet counts as a disadvantage."
    assert warning("strength", "attack", -1) == "It harms its holder, yet counts as an advantage."
    assert warning("weakness", "attack", 0) == "It changes nothing, yet counts as a disadvantage."
    assert not any(warning(each.kind, each.effect.on, each.effect.by) for each in CATALOGUE if each.effect)


def test_a_list_with_a_name_in_another_script_downloads_under_that_name(client):
    key = client.post(LISTS, json={"name": "Ночная стража", "units": [{"name": "Ян"}]}).json["key"]
    _, options = parse_options_header(client.get(f"{LISTS}/{key}.csv").headers["Content-Disposition"])
    assert options["filename"] == "Ночная_стража.csv"


def test_a_preview_saves_a_list_only_if_it_is_unicode(client, table):
    sheet = "Faction,Unit,Trait\n赤鬼組,太郎,Fleet\n赤鬼組,花子,Shields\n"
    preview = client.post(f"{LISTS}?preview", data=sheet.encode("shift_jis")).json
    assert preview["names"] == ["太郎", "花子", "赤鬼組"]
    assert preview["encodings"][preview["encoding"]] == "Shift JIS (Japanese)"
    assert not table.store.documents.keys("narrative-list")
    saved = client.post(f"{LISTS}?preview", data=sheet.encode()).json
    confirmed = client.post(f"{LISTS}?encoding={preview['encoding']}", data=sheet.encode("shift_jis")).json
    assert (saved["read_as"], confirmed["read_as"]) == (None, "Shift JIS (Japanese)")
    assert [client.get(f"{LISTS}/{each['key']}.json").json["name"] for each in (saved, confirmed)] == ["赤鬼組"] * 2


@pytest.mark.parametrize("encoding", ["zlib", "unicode_escape", "nonsense", "%00"])
def test_an_encoding_that_is_no_code_page_is_refused(client, encoding):
    answer = client.post(f"{LISTS}?encoding={encoding}", data=b"unit\nZo\xeb")
    assert answer.status_code == 400
    assert "`encoding`" in answer.json["error"]


def test_a_list_that_is_sent_twice_is_kept_once_and_a_stale_save_is_refused(client, table):
    key, again = (client.post(LISTS, data=to_csv(DROWNED)).json["key"] for _ in range(2))
    plain, revision = client.get(f"{LISTS}/{key}.json").json, client.get(f"{LISTS}/{key}").json["revision"]
    saves = [client.put(f"{LISTS}/{key}?revision={revision}", json=plain | {"name": name}) for name in "AAB"]
    assert (again, [save.status_code for save in saves]) == (key, [200, 200, 409])
    client.post(LISTS, data=to_csv(DROWNED))
    assert sorted(each["name"] for each in stored(table.store, KIND)) == ["A", "Drowned Crew"]


def test_a_large_list_is_read_in_a_child_process_with_the_same_answers(client):
    sheet = b"unit,trait\nPip,Fleet\nPip,Fleet\n" + b"\n" * 2**17
    assert client.post(LISTS, data=sheet).json["repeats"] == ["units", "traits"]
    key = client.post(f"{LISTS}?repeats=units", data=sheet).json["key"]
    assert len(client.get(f"{LISTS}/{key}.json").json["units"]) == 2


def test_words_typed_in_a_step_that_the_ok_button_ended_reach_the_match_once(client, table):
    plain = record()
    plain["setup"]["guide"] = ["terrain", "atmosphere"]
    drafts = f"/api/narrative/battles/{client.post('/api/matches', json=plain).json['id']}/drafts"
    assert client.post(drafts, json=[{"topic": "objective", "text": "Whose?"}]).status_code == 400
    client.post(drafts, json=[{"topic": "terrain", "text": "A mill"}])
    table.on_signal(Press(table.clock(), "OK"))
    assert [client.post(drafts, json=[]).json[0]["text"] for _ in range(2)] == ["A mill"] * 2
    match = table.snapshot.live.match
    assert (match.state.terrain, match.state.atmosphere, match.revision) == ("A mill", "", 2)


def test_a_late_slow_goes_before_the_done_and_only_once(client, table):
    commands = [
        {"do": "gambit", "side": "A", "take": "token"},
        {"do": "move", "unit": "Ash", "to": "gate"},
        {"do": "done"},
    ]
    late = (
        f"/api/narrative/battles/{client.post('/api/matches', json=record() | {'commands': commands}).json['id']}/late"
    )
    tries = [("Asp", 3), ("Ash", 3), ("Ash", 3), ("Ash", 6)]
    answers = [client.post(late, json={"command": {"do": "slow", "unit": unit}, "revision": n}) for unit, n in tries]
    state = table.snapshot.live.match.state
    assert [answer.status_code for answer in answers] == [422, 200, 409, 422]
    assert (state.units["Ash"].area, state.tokens("A"), state.side) == ("yard", 1, "B")


def test_a_late_slow_is_one_write_which_one_undo_takes_back(client, table):
    commands = [{"do": "gambit", "side": "A", "take": "token"}, {"do": "move", "unit": "Ash", "to": "gate"}]
    commands += [{"do": "done"}, {"do": "narrate", "text": "One."}, {"do": "narrate", "text": "Two."}]
    match_id = client.post("/api/matches", json=record() | {"commands": commands}).json["id"]
    before, slow = table.snapshot, {"do": "slow", "unit": "Ash"}
    client.post(f"/api/narrative/battles/{match_id}/late", json={"command": slow, "revision": 5})
    played = [moment.entry.command for moment in table.snapshot.live.match.moments()[3:]]
    assert [getattr(each, "text", "") or type(each).__name__ for each in played] == ["Slow", "Done", "One.", "Two."]
    assert table.snapshot.serial == before.serial + 1
    assert table.undo(match_id).match.state == before.live.match.state


def test_guided_words_outlast_a_restart(client, table):
    plain = record()
    plain["setup"]["guide"] = ["terrain"]
    drafts = f"/api/narrative/battles/{client.post('/api/matches', json=plain).json['id']}/drafts"
    client.post(drafts, json=[{"topic": "terrain", "text": "A mill"}])
    restarted = Table(table.store)
    assert client_for(restarted, narrative.blueprint(restarted)).post(drafts, json=[]).json[0]["text"] == "A mill"


def test_a_gang_that_is_saved_keeps_its_name_and_words_and_is_told_apart_from_its_twin(client):
    gang = client.post(LISTS, json={"name": "Owls", "text": "Night folk.", "units": [{"name": "Hoot"}]}).json["key"]
    order = {"A": {"army": gang, "name": "Ann"}, "B": {"army": gang}, "battlefield": "ferry"}
    match = client.post("/api/narrative/battles", json=order).json["id"]

    def save(part):
        key = client.post(f"/api/narrative/battles/{match}/lists/{part}").json["key"]
        return client.get(f"{LISTS}/{key}.json").json

    first = save("A?as=now")
    assert (first["name"], first["text"], save("A?as=now"), save("A")["id"]) == ("Owls", "Night folk.", first, gang)
    assert save("battlefield")["name"] == client.get(f"{LISTS}/ferry.json").json["name"]
    client.post(f"/api/matches/{match}/commands", json={"do": "correct", "unit": "A1", "chit": "injury", "by": 1})
    save("A?as=now")
    assert all("Owls, after battle 1 (2)" in client.get(page).text for page in ("/lists", "/new/narrative"))
