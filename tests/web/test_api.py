import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.companion.report.matches import battle
from tests.web.records import duel, place, roll, seat, teeny
from tests.web.site import client_for

MOVE = {"do": "move", "mini": "A1", "to": "c4"}
END = {"do": "end", "mini": "A1"}


@pytest.fixture
def client(table):
    return client_for(table)


@pytest.fixture
def path(table):
    return f"/api/matches/{seat(table, duel())}"


def test_a_record_starts_a_match_and_makes_it_the_tables(client, table):
    answer = client.post("/api/matches", json=teeny(place("A1", "c3")))
    assert answer.status_code == 201
    assert list(answer.json) == ["id", "revision", "state"]
    assert answer.json["revision"] == 1
    assert answer.json["state"]["minis"]["A1"]["at"] == "c3"
    assert table.snapshot.live.id == answer.json["id"]
    assert client.get(f"/api/matches/{answer.json['id']}").json == answer.json


def test_a_command_is_answered_with_the_state_after_it(client, path):
    answer = client.post(f"{path}/commands", json=MOVE | {"revision": 4})
    assert (answer.status_code, answer.json["revision"]) == (200, 5)
    assert answer.json["state"]["minis"]["A1"]["at"] == "c4"


@pytest.mark.parametrize(
    "record",
    [duel({"do": "attack", "mini": "A1", "target": "B1"}), battle() | {"commands": []}],
    ids=["teeny", "narrative"],
)
def test_the_table_rolls_once_when_asked_and_the_record_says_so_even_at_another_table(client, table, record):
    path, seen = f"/api/matches/{seat(table, record)}", {"revision": len(record["commands"])}
    assert [client.post(f"{path}/roll", json=seen).status_code for _ in range(2)] == [200, 409]
    exported = client.get(f"{path}/record").json
    assert [each.get("by_table") for each in exported["commands"]] == [None] * seen["revision"] + [True]
    copy = client.post("/api/matches", json={key: exported[key] for key in ("format", "game", "setup", "commands")})
    assert client.get(f"/api/matches/{copy.json['id']}/log").json[0]["sentences"][0] == "The table throws the die."


def test_the_table_rolls_every_face_and_only_when_a_die_is_awaited(client, path, table):
    assert client.post(f"{path}/roll").json == {"error": "No die is awaited."}
    client.post(f"{path}/commands", json={"do": "attack", "mini": "A1", "target": "B1"})
    faces = set()
    for _ in range(200):  # fair dice leave a face out of so many less than one time in 10**15
        client.post(f"{path}/roll")
        faces.add(table.snapshot.live.match.now.entry.command.value)
        client.post(f"{path}/undo")
        if len(faces) == 6:
            break
    assert faces == {1, 2, 3, 4, 5, 6}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (MOVE | {"revision": 3}, 409, "moved on"),
        (MOVE | {"revision": 5}, 409, "moved on"),
        (MOVE | {"to": "f6"}, 422, "f6 is not next to c3"),
        (roll(3), 422, "No die is awaited"),
        (MOVE | {"revision": "4"}, 400, "revision"),
        (MOVE | {"revision": True}, 400, "revision"),
        (MOVE | {"too": "c4"}, 400, "too"),
        ({"do": "fly"}, 400, "fly"),
        ([MOVE], 400, "object"),
        (b"", 400, "empty"),
        (b"{", 400, "not JSON"),
        pytest.param(b"[" * 50_000, 400, "nested", id="deep"),
        pytest.param(MOVE | {"mini": "x" * 70_000}, 413, "64 kB", id="large"),
    ],
)
def test_a_command_that_is_not_taken_says_why_and_changes_nothing(client, path, body, status, cause):
    before = client.get(f"{path}/record").data
    answer = client.post(f"{path}/commands", data=body if isinstance(body, bytes) else json.dumps(body))
    assert answer.status_code == status
    assert cause in answer.json["error"]
    assert client.get(f"{path}/record").data == before


@pytest.mark.parametrize(
    ("record", "status", "cause"),
    [
        (teeny() | {"format": 2}, 400, "newer release"),
        (teeny() | {"game": "chess"}, 400, "no game called"),
        (teeny(a=[(9, 4)]), 400, "attack"),
        (teeny(place("A1", "c3"), place("B1", "c3")), 422, "Command 2"),
        pytest.param(teeny() | {"note": "x" * 17 * 2**20}, 413, "16 MB", id="large"),
    ],
)
def test_a_bad_record_is_refused_whole(client, table, record, status, cause):
    answer = client.post("/api/matches", json=record)
    assert answer.status_code == status
    assert cause in answer.json["error"]
    assert table.store.matches.listings() == []


@pytest.mark.parametrize("route", ["", "/record", "/log", "/commands", "/taps", "/undo", "/resume", "/rematch"])
def test_a_match_that_does_not_exist_is_not_found(client, route):
    method = "GET" if route in ("", "/record", "/log") else "POST"
    answer = client.open(f"/api/matches/nothing{route}", method=method, json=MOVE)
    assert (answer.status_code, answer.json) == (404, {"error": "There is no such match."})


def test_a_command_in_other_letter_case_with_a_byte_order_mark_reads_the_same(client, path):
    body = '\ufeff{"DO": "Move",\r\n"Mini": "A1", "To": "C4", "Revision": 4}'
    assert client.post(f"{path}/commands", data=body.encode()).json["state"]["minis"]["A1"]["at"] == "c4"


def test_an_export_imports_to_the_same_state(client, path):
    before = client.post(f"{path}/commands", json=MOVE).json
    after = client.post("/api/matches", data=client.get(f"{path}/record").data).json
    assert after["id"] != before["id"]
    assert (after["revision"], after["state"]) == (before["revision"], before["state"])


def test_a_taps_commands_are_stored_together_or_not_at_all(client, path):
    assert client.post(f"{path}/taps", json={"commands": [MOVE, MOVE]}).status_code == 422
    assert client.post(f"{path}/taps", json={"commands": [MOVE, {"do": "undo"}]}).status_code == 400
    assert client.get(path).json["revision"] == 4
    assert client.post(f"{path}/taps", json={"commands": [MOVE, END], "revision": 4}).json["revision"] == 6


def test_a_players_undo_takes_back_a_whole_tap_and_only_once(client, path):
    before = client.get(path).json["state"]
    client.post(f"{path}/taps", json={"commands": [MOVE, END]})
    shown = client.get("/api/table").json["match"]
    seen = {"revision": shown["revision"], "height": shown["height"]}
    assert client.post(f"{path}/undo", json=seen).json["state"] == before
    assert client.post(f"{path}/undo", json=seen).status_code == 409


def test_of_many_phones_that_tap_at_once_one_is_counted(serve, table):
    site, path = serve(table), f"/api/matches/{seat(table, teeny(place('A1', 'c3'), place('B1', 'c5')))}"
    with ThreadPoolExecutor(8) as phones:
        answers = phones.map(lambda _: site.call("POST", f"{path}/commands", roll(3) | {"revision": 2}), range(8))
    assert sorted(status for status, _ in answers) == [200] + [409] * 7


def test_a_rematch_has_the_same_setup_and_the_old_match_can_be_resumed(client, table, path):
    rematch = client.post(f"{path}/rematch").json
    assert (rematch["revision"], table.snapshot.live.id) == (0, rematch["id"])
    assert (
        client.get(f"/api/matches/{rematch['id']}/record").json["setup"] == client.get(f"{path}/record").json["setup"]
    )
    assert client.post(f"{path}/resume").json["id"] == table.snapshot.live.id != rematch["id"]


def test_the_log_comes_a_page_at_a_time(client, table):
    ties = teeny(place("A1", "c3"), place("B1", "c5"), *[roll(3)] * 38)
    path = f"/api/matches/{seat(table, ties)}/log"
    latest = client.get(path).json
    earlier = client.get(f"{path}?before={latest[-1]['depth']}").json
    assert [told["depth"] for told in latest + earlier] == list(range(40, 0, -1))
    assert (len(latest), earlier[-1]["sentences"]) == (30, ["Ann places Red 1, Attack 2 and Speed 4, on c3."])


def test_a_disk_that_takes_nothing_refuses_the_command_and_recovers(client, table, path):
    table.store.database.rows("PRAGMA query_only = ON")
    answer = client.post(f"{path}/commands", json=MOVE)
    assert (answer.status_code, answer.json) == (507, {"error": "Not saved: the disk is read-only."})
    assert client.get("/api/table").json["trouble"] == answer.json["error"]
    table.store.database.rows("PRAGMA query_only = OFF")
    assert client.post(f"{path}/commands", json=MOVE).json["revision"] == 5


def test_an_answer_to_a_question_that_is_gone_is_stale(client, path):
    assert client.post(f"{path}/answers", json={"button": "OK", "lines": ["Put it back"]}).status_code == 409


def test_trouble_is_a_page_for_a_browser(client):
    answer = client.get("/nowhere", headers={"Accept": "text/html"})
    assert (answer.status_code, answer.mimetype) == (404, "text/html")
    assert "There is nothing at this address." in answer.text
