"""A record counts once however it arrives, and a watcher gets the camera's pictures only when they are shared."""

import io
from base64 import b64encode

import pytest
from PIL import Image

from companion.engine.record import parse_record
from companion.games.teeny.portraits import Portraits
from companion.library.standings import Standings
from tests.companion.report.matches import SKIRMISH, do, skirmish
from tests.web.site import CODE, client_for
from web import watching
from web.access import Access


@pytest.fixture
def exports(client, table):
    """Two records of one match, which the table no longer has: after 9 commands, and after it has ended."""
    path = f"/api/matches/{(match_id := client.post('/api/matches', json=skirmish(commands=SKIRMISH[:9])).json['id'])}"
    early = client.get(f"{path}/record").json
    client.post(f"{path}/commands", json=do("draw"))
    later = client.get(f"{path}/record").json
    client.patch(f"/library/{match_id}", json={"deleted": True})
    client.delete(f"/library/{match_id}")
    return early, later


@pytest.mark.parametrize("route", ["/library", "/api/matches"])
def test_a_later_record_catches_its_match_up_even_on_the_table(client, table, exports, route):
    early, later = exports
    assert (
        client.post("/api/matches", json=early).json["id"] == client.post(route, json=later).json["id"] == early["id"]
    )
    assert (len(table.store.matches.listings()), table.snapshot.live.match.outline.winner) == (1, "draw")


def test_starting_from_an_earlier_record_leaves_the_later_play_in_the_library(client, table, exports):
    early, later = exports
    client.post("/library", json=later)
    assert [client.post("/api/matches?replacing=", json=early).json["revision"] for _ in range(2)] == [9, 9]
    assert [listing.revision for listing in table.store.matches.listings()] == [9, 10]
    assert client.get("/library").text.count("Another version") == 1


def test_a_finished_match_that_is_started_again_from_its_record_counts_once(client, table, exports):
    assert len({client.post("/api/matches", json=exports[1]).json["id"] for _ in range(2)}) == 2
    assert [player.played for player in Standings(table.store).tables().players] == [1, 1]


def test_a_hand_written_id_is_no_id(client):
    assert len({client.post("/api/matches", json=skirmish(id="game 1")).json["id"] for _ in range(2)}) == 2


def test_a_watcher_gets_nothing_that_the_camera_saw_of_the_live_match_unless_shared(table, pages, pictures, no_child):
    client = client_for(table, pages, watching.blueprint(table, None))
    record = skirmish(commands=[*SKIRMISH[:4], do("roll", value=2, read_at=1.5)])
    record["setup"]["scenario"] = {"turns": 9}  # which spares the evaluator
    live = table.start(parse_record(record))
    Image.effect_noise((416, 416), 50).convert("RGB").save(photo := io.BytesIO(), "JPEG")
    pictures.put(live.id, 4, photo.getvalue())
    pictures.put_throw(live.id, 1.5, photo.getvalue())
    (portraits := Portraits(table.store.documents)).cut(live.id, live.match.state, photo.getvalue())
    face = b64encode(portraits.of_match(live.id, live.match.setup, with_camera=True)["A1"]).decode()

    def seen():
        def get(path):
            return client.get(
                path, headers={"Authorization": f"Bearer {Access(table.store.documents, CODE).watch_key}"}
            )

        path = f"/library/{live.id}"
        return [
            *(get(f"{path}/{picture}.jpg").status_code == 200 for picture in ("pictures/4", "throws/1.500")),
            *(face[-200:] in get(f"{path}{page}").text for page in ("", "/export.html")),
            *("image/jpeg" in get(f"{path}/{page}").text for page in ("export.html", "report")),
            bool(get(f"/api/matches/{live.id}/portraits").json),
        ]

    assert not any(seen())
    client.post("/watch/camera", data={"shared": "yes"})
    assert all(seen())
