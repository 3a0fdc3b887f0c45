"""Does the table stay quick as a match, and the library, grow? Run as `python -m tests.benchmarks.growth`.

The server runs in a process of its own, on a database on disk, with twenty phones listening. Times are wall times
over the loopback interface, so run it on a quiet machine.
"""

import json
import multiprocessing
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import msgspec
from flask import Blueprint

from companion.engine.record import imported, opening
from companion.engine.values import Roll
from companion.games.teeny.presets import PRESETS
from companion.jobs import Worker
from companion.library.analyses import Reviewer
from companion.store import Store
from companion.store.pictures import Pictures
from companion.table import Table
from tests.web.site import CODE, Site
from web import library

COMMANDS = 10_000
SAMPLE = 300
PHONES = 20
MATCHES = 5_000
ANSWER_TARGET_MS, REACH_TARGET_MS, LIST_TARGET_MS = 10, 50, 100
HEADERS = {"Authorization": f"Bearer {CODE}"}


def endless_match(count):
    """Random legal play by ten minis in which every attack misses, so that the board stays full."""
    chance, match, commands = random.Random(1), opening(PRESETS[0].record()), []
    while len(commands) < count:
        command = Roll(1) if match.state.waiting == "hit" else chance.choice(match.game.legal(match.state))
        match = match.play(command)
        commands.append(msgspec.to_builtins(command))
    return commands


def fill_library(store, commands):
    record = msgspec.structs.replace(PRESETS[0].record(), commands=commands)
    match, entries = imported(record)
    with store.database.transaction():
        for _ in range(MATCHES):
            store.matches.add(record, match, entries)


def baseline(folder):
    """The least that any server must do for a command: take a request, and sync one row."""
    database = sqlite3.connect(folder / "baseline.db", isolation_level=None, check_same_thread=False)
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
    database.execute("CREATE TABLE IF NOT EXISTS rows (body)")
    routes = Blueprint("baseline", __name__)

    @routes.post("/baseline")
    def one_row():
        database.execute("INSERT INTO rows VALUES ('a command')")
        return {}

    return routes


def serve(folder, pipe):
    with closing(Store(folder / "table.db")) as store, closing(Worker()) as worker:
        table = Table(store)
        pages = library.blueprint(table, Reviewer(store, worker), Pictures(folder / "pictures", 2**20))
        with closing(Site(table, [pages, baseline(folder)])) as site:
            pipe.send(site.port)
            pipe.recv()


@contextmanager
def served(folder):
    """A function that makes a new connection to a server on that folder."""
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    server = processes.Process(target=serve, args=(folder, theirs))
    server.start()
    theirs.close()
    port = ours.recv()
    try:
        yield partial(HTTPConnection, "127.0.0.1", port)
    finally:
        ours.send("stop")
        server.join()


def call(connection, method, path, body=None):
    connection.request(method, path, body and json.dumps(body), HEADERS)
    response = connection.getresponse()
    answer = response.read()
    assert response.status in (200, 201), answer
    return answer


def since(began):
    return 1000 * (time.perf_counter() - began)


def timed(task):
    began = time.perf_counter()
    task()
    return since(began)


class Listener:
    """A phone's stream. It asks again when the server ends one, as the page does."""

    def __init__(self, connect):
        self._connect = connect
        self._listen()
        self.wait_for(b"data: {")

    def _listen(self):
        self._connection = self._connect()
        self._connection.request("GET", "/api/table/events", headers=HEADERS)
        self._stream = self._connection.getresponse()
        assert self._stream.status == 200

    def wait_for(self, text):
        while text not in (line := self._stream.readline())[:200]:
            if not line:
                self.close()
                self._listen()

    def close(self):
        self._connection.close()


def sample(connect, path, commands, revision):
    """For each command: ms for the baseline, ms until it is answered, and ms until the last phone has it."""
    with ExitStack() as stack:
        script = stack.enter_context(closing(connect()))
        phones = [stack.enter_context(closing(Listener(connect))) for _ in range(PHONES)]
        rows = []
        for number, command in enumerate(commands, revision + 1):
            least = timed(partial(call, script, "POST", "/baseline"))
            began = time.perf_counter()
            call(script, "POST", path, command)
            answered = since(began)
            for phone in phones:
                phone.wait_for(b'"revision":%d,' % number)
            rows.append((least, answered, since(began)))
    return list(zip(*rows, strict=True))


def report(what, times_ms, target_ms=None):
    median, slow = statistics.median(times_ms), statistics.quantiles(times_ms, n=20)[-1]
    met = target_ms is None or median <= target_ms
    verdict = "baseline" if target_ms is None else f"target {target_ms} ms: {'met' if met else 'MISSED'}"
    print(f"  {what:<34} median {median:6.1f} ms   95th percentile {slow:6.1f} ms   {verdict}")
    return met


def long_match(folder, commands):
    with served(folder) as connect:
        with closing(connect()) as script:
            started = json.loads(call(script, "POST", "/api/matches", msgspec.to_builtins(PRESETS[0].record())))
        path = f"/api/matches/{started['id']}/commands"
        first = sample(connect, path, commands[:SAMPLE], 0)
        with closing(connect()) as script:
            for command in commands[SAMPLE:-SAMPLE]:
                call(script, "POST", path, command)
        last = sample(connect, path, commands[-SAMPLE:], COMMANDS - SAMPLE)
    for start, (least, answered, reached) in ((0, first), (COMMANDS - SAMPLE, last)):
        print(f"Commands {start + 1:,} to {start + SAMPLE:,}")
        report("a request that syncs one row", least)
        yield report("the command is answered", answered, ANSWER_TARGET_MS)
        yield report(f"it has reached all {PHONES} phones", reached, REACH_TARGET_MS)


def large_library(folder, commands):
    print(f"{MATCHES:,} stored matches")
    with closing(Store(folder / "table.db")) as store:
        fill_library(store, commands[:20])
        report(
            "SQLite reads their rows", [timed(lambda: store.database.rows("SELECT * FROM matches")) for _ in range(20)]
        )
    with served(folder) as connect, closing(connect()) as phone:
        for what, path in (("the library's page", "/library"), ("a search of it", "/library?q=blue")):
            yield report(what, [timed(partial(call, phone, "GET", path)) for _ in range(20)], LIST_TARGET_MS)


def main():
    commands = endless_match(COMMANDS)
    # The usual temporary folder may be in memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        return all([*long_match(Path(folder), commands), *large_library(Path(folder), commands)])


if __name__ == "__main__":
    sys.exit(not main())
