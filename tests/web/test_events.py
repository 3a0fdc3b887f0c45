import gzip
import json
import socket
import threading
from contextlib import ExitStack

from tests.hardware.wires import eventually
from tests.web.records import duel, place, roll, seat, teeny
from tests.web.site import client_for
from web import events

EVENTS = "/api/table/events"


def next_update(stream):
    return next(json.loads(line[6:]) for line in stream if line.startswith(b"data: {"))


def test_a_hundred_phones_each_hear_of_a_command_and_hold_no_thread(serve, table):
    site, match_id = serve(table), seat(table, duel())
    threads = threading.active_count()
    with ExitStack() as stack:
        streams = [stack.enter_context(site.open("GET", EVENTS)) for _ in range(100)]
        assert [next_update(stream)["match"]["revision"] for stream in streams] == [4] * 100
        assert threading.active_count() < threads + 20
        assert len(table._subscribers) == 1
        site.call("POST", f"/api/matches/{match_id}/commands", {"do": "draw"})
        assert [next_update(stream)["match"]["outline"]["winner"] for stream in streams] == ["draw"] * 100


def test_hundreds_of_abandoned_connections_starve_nobody(serve, table):
    site, match_id = serve(table), seat(table, duel())
    asking = f"GET {EVENTS} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {site.code}\r\n\r\n".encode()
    with ExitStack() as stack:
        stream = stack.enter_context(site.open("GET", EVENTS))
        assert next_update(stream)["match"]["revision"] == 4
        for last_words in (asking, asking[:20], b"") * 100:
            stack.enter_context(socket.create_connection(("127.0.0.1", site.port))).sendall(last_words)
        assert site.call("POST", f"/api/matches/{match_id}/commands", {"do": "draw"})[0] == 200
        assert site.call("GET", "/api/table")[1]["match"]["revision"] == 5
        assert next_update(stream)["match"]["revision"] == 5


def test_a_phone_that_hangs_up_leaves_no_subscriber_behind(serve, table, monkeypatch):
    monkeypatch.setattr(events, "HEARTBEAT_SECONDS", 0.01)
    with serve(table).open("GET", EVENTS) as stream:
        next_update(stream)
        assert table._subscribers
    eventually(lambda: not table._subscribers)


def test_a_change_wakes_a_stream_with_no_help_from_the_heartbeat(serve, table, monkeypatch):
    monkeypatch.setattr(events, "HEARTBEAT_SECONDS", 3600)
    with serve(table).open("GET", EVENTS) as stream:
        assert next_update(stream)["match"] is None
        seat(table, duel())
        assert next_update(stream)["match"]["revision"] == 4


def test_a_quiet_stream_beats(serve, table, monkeypatch):
    monkeypatch.setattr(events, "HEARTBEAT_SECONDS", 0.01)
    with serve(table).open("GET", EVENTS) as stream:
        assert next_update(stream)["match"] is None
        assert b"event: beat\n" in iter(stream.readline, b"")


def test_a_stream_ends_by_itself(serve, table, monkeypatch):
    monkeypatch.setattr(events, "MAX_STREAM_SECONDS", 0)
    with serve(table).open("GET", EVENTS) as stream:
        assert stream.read() == b"event: again\ndata:\n\n"


def test_changing_the_code_ends_the_streams_before_they_tell_any_more(serve, table):
    site = serve(table)
    with site.open("GET", EVENTS) as stream:
        next_update(stream)
        site.access.change()
        seat(table, duel())
        assert b"Ann" not in stream.read()


def test_polling_says_only_what_is_new(table):
    client = client_for(table)
    first = client.get("/api/table").json
    seen = f"/api/table?seen={first['run']}-{first['serial']}"
    assert client.get(seen).status_code == 204
    assert client_for(table).get(seen).status_code == 200, "After a restart, the same serial means nothing."
    seat(table, duel())
    assert client.get(seen).json["match"]["prompt"]["headline"] == "Speed 4: Ann"


def test_an_update_is_no_larger_late_in_a_match_than_early(table):
    def size_after(ties):
        seat(table, teeny(place("A1", "c3"), place("B1", "c5"), *[roll(3)] * 2 * ties))
        return len(client_for(table).get("/api/table").data)

    assert size_after(1000) < 1.1 * size_after(20)


def test_text_is_compressed_for_those_who_ask_and_is_not_sent_twice(table):
    client, asks = client_for(table), {"Accept-Encoding": "gzip"}
    with client.get("/static/app.css") as plain, client.get("/static/app.css", headers=asks) as packed:
        assert gzip.decompress(packed.data) == plain.data
    with client.get("/static/app.css", headers=asks | {"If-None-Match": packed.headers["ETag"]}) as again:
        assert again.status_code == 304
