"""The server itself, over real sockets: bodies, stalled phones and stopping."""

import errno
import json
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack, closing
from http.client import HTTPConnection, HTTPResponse

import pytest
from flask import Blueprint, request

from companion.engine.errors import CompanionError
from companion.library.analyses import Review
from companion.store.pictures import Pictures
from tests.hardware.wires import eventually
from tests.web.records import duel, seat
from tests.web.site import CODE, app_for
from web import exchange, joining, library, server
from web.bodies import accepts
from web.library import reviewing

MB = 2**20
BEARER = {"Authorization": f"Bearer {CODE}"}


class Uploads:
    """Routes that take large bodies, and say what became of them."""

    def __init__(self):
        self.began, self.received, self.blueprint = threading.Event(), [], Blueprint("uploads", __name__)

        @self.blueprint.post("/upload")
        @accepts(1000 * MB)
        def upload():
            self.began.set()
            self.received.append(len(request.get_data()))
            return {}

        @self.blueprint.post("/save")
        @accepts(1000 * MB)
        def save():
            request.stream.read(1000)
            raise OSError(errno.ENOSPC, "No space left on device")

        @self.blueprint.get("/download")
        def download():
            self.began.set()
            return (bytes(MB) for _ in range(200))


@pytest.fixture
def uploads():
    return Uploads()


@pytest.fixture
def site(serve, table, uploads):
    return serve(table, uploads.blueprint)


def send_head(site, line, headers):
    """A connection on which only a request's headers have been sent."""
    connection = socket.create_connection(("127.0.0.1", site.port), timeout=10)
    fields = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    connection.sendall(f"{line} HTTP/1.1\r\nHost: localhost\r\n{fields}\r\n".encode())
    return connection


def answer_on(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, json.loads(response.read())


def post(site, path, body, headers=BEARER):
    with closing(HTTPConnection("127.0.0.1", site.port, timeout=30)) as connection:
        connection.request("POST", path, body, headers)
        response = connection.getresponse()
        return response.status, json.loads(response.read())


@pytest.mark.parametrize(
    "length", [{"Content-Length": 900 * MB}, {"Content-Length": 9}, {"Transfer-Encoding": "chunked"}]
)
def test_a_body_without_the_code_is_refused_from_its_headers(site, length):
    with send_head(site, "POST /upload", length) as connection:
        assert answer_on(connection) == (401, {"error": "This needs the table's join code."})


def test_a_watchers_body_is_refused_from_its_headers(site):
    headers = {"Authorization": f"Bearer {site.access.watch_key}", "Content-Length": 900 * MB}
    with send_head(site, "POST /upload", headers) as connection:
        assert answer_on(connection)[0] == 403


@pytest.mark.parametrize(("code", "status"), [({}, b"401"), (BEARER, b"100")])
def test_only_a_player_is_told_to_continue(site, code, status):
    with send_head(site, "POST /upload", code | {"Content-Length": MB, "Expect": "100-continue"}) as connection:
        assert connection.recv(12) == b"HTTP/1.1 " + status


def test_a_body_past_its_routes_limit_is_refused_from_its_headers(site):
    with send_head(site, "POST /api/matches/1/commands", BEARER | {"Content-Length": MB}) as connection:
        assert answer_on(connection) == (413, {"error": "That is larger than the limit of 64 kB."})


@pytest.mark.parametrize("connection", ["close", "keep-alive"])
def test_a_refusal_reaches_a_client_that_sends_everything_before_it_reads(site, connection):
    assert post(site, "/upload", bytes(30 * MB), {"Connection": connection})[0] == 401


def test_a_chunked_body_arrives_whole_or_is_told_that_it_is_too_large(site, uploads):
    assert post(site, "/upload", iter([bytes(MB)] * 3))[0] == 200
    assert uploads.received == [3 * MB]
    too_large = post(site, "/api/teeny/balance", iter([b"{}", b" " * MB]))
    assert too_large == (413, {"error": "That is larger than the limit of 64 kB."})


def test_an_upload_needs_no_room_on_the_disk(site, uploads, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "nowhere"))
    assert post(site, "/upload", bytes(8 * MB))[0] == 200
    assert uploads.received == [8 * MB]


def test_an_upload_that_fills_the_disk_is_told_so(site):
    status, answer = post(site, "/save", bytes(30 * MB), BEARER | {"Connection": "close"})
    assert (status, answer) == (507, {"error": "The disk is full. Make some room on it, then try again."})


@pytest.mark.parametrize(
    ("length", "half"), [({"Content-Length": 8}, b"half"), ({"Transfer-Encoding": "chunked"}, b"4\r\nhalf\r\n")]
)
def test_an_upload_that_stalls_is_given_up_and_never_taken_for_whole(site, uploads, monkeypatch, length, half):
    monkeypatch.setattr(exchange, "IDLE_SECONDS", 0.2)
    with send_head(site, "POST /upload", BEARER | length) as connection:
        connection.sendall(half)
        assert answer_on(connection) == (400, {"error": "The request was malformed, or did not all arrive."})
    assert uploads.received == []


def test_join_forms_that_never_arrive_leave_threads_for_the_players(site):
    form = {"Content-Type": "application/x-www-form-urlencoded", "Content-Length": 20}
    with ExitStack() as stack:
        for _ in range(server.MAX_THREADS + joining.MAX_JOINING):
            stack.enter_context(send_head(site, "POST /join", form))
        with send_head(site, "GET /api/table", BEARER) as connection:
            assert answer_on(connection)[0] == 200


def test_the_oldest_idle_connection_makes_room_for_a_new_one(serve, table, monkeypatch):
    monkeypatch.setattr(server, "MAX_CONNECTIONS", 3)
    site = serve(table)
    with ExitStack() as stack:
        idle = [stack.enter_context(socket.create_connection(("127.0.0.1", site.port), timeout=10)) for _ in range(3)]
        assert site.call("GET", "/api/table")[0] == 200
        assert idle[0].recv(1) == b""


@pytest.mark.parametrize(
    ("line", "headers"), [("POST /upload", {"Content-Length": MB}), ("GET /download", {})], ids=["upload", "download"]
)
def test_stopping_waits_for_no_stream_and_no_stalled_phone(site, uploads, monkeypatch, caplog, line, headers):
    monkeypatch.setattr(exchange, "IDLE_SECONDS", 3600)
    with site.open("GET", "/api/table/events"), send_head(site, line, BEARER | headers):
        uploads.began.wait()
        stopping = threading.Thread(target=site.close, daemon=True)
        stopping.start()
        eventually(lambda: not stopping.is_alive(), seconds=15)
    assert caplog.messages == []


class EndlessReviewer:
    def __init__(self):
        self.asked = threading.Event()

    def review(self, match_id):
        self.asked.set()
        return Review()


def test_stopping_waits_for_no_export_that_waits_for_the_evaluator(serve, table, tmp_path, monkeypatch):
    monkeypatch.setattr(reviewing, "MAX_EXPORT_WAIT_SECONDS", 90)
    reviewer = EndlessReviewer()
    site = serve(table, library.blueprint(table, reviewer, Pictures(tmp_path / "pictures", MB)))
    with send_head(site, f"GET /library/{seat(table, duel())}/export.md", BEARER):
        eventually(reviewer.asked.is_set)
        stopping = threading.Thread(target=site.close, daemon=True)
        stopping.start()
        eventually(lambda: not stopping.is_alive(), seconds=45)


def test_a_port_that_is_taken_is_named(site, table):
    with pytest.raises(CompanionError, match=f"port {site.port}: address already in use"):
        server.Server(app_for(table), "127.0.0.1", site.port)


@pytest.mark.skipif(not socket.has_dualstack_ipv6(), reason="this machine has no IPv6")
def test_serving_on_every_ipv6_address_serves_the_ipv4_one_that_phones_are_given(table):
    with closing(server.Server(app_for(table), "::", 0)) as served:
        served.start()
        with send_head(served, "GET /api/table", BEARER) as connection:
            assert answer_on(connection)[0] == 200


@pytest.mark.slow
def test_scripts_are_served_as_scripts_whatever_the_windows_registry_calls_them():
    script = "import mimetypes as m; m.add_type('text/plain', '.js'); import web.app; print(m.guess_type('a.js')[0])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "text/javascript\n"
