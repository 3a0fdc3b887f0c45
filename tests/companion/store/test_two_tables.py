"""Two tables edit, delete, share and restore at random. Nothing is lost or counted twice, and a repeat does nothing."""

import io
import json
import re
from base64 import b64decode, b64encode
from contextlib import ExitStack, closing
from itertools import count
from random import Random

import pytest
from PIL import Image

from companion.library.standings import Standings
from companion.store.backup import CACHES, PRIVATE, kept_files
from companion.store.pictures import PICTURES, Pictures
from companion.store.recovery import open_store
from companion.store.staging import MATCH_TABLES, STAGED
from companion.table import Table
from tests.companion.report.matches import SKIRMISH, do, skirmish
from tests.companion.store import stored
from tests.web.site import client_for
from web import backup, library, narrative

SHELVES = {"teeny-warband": "/api/teeny/warbands", "narrative-list": "/api/narrative/lists"}
STEPS = 60


class Club:
    """One table, used through its routes. Each word, picture and command that is made on it is unlike any other."""

    def __init__(self, store, random, serial):
        store.database.rows("PRAGMA synchronous = OFF")
        self.store, self.random, self.serial = store, random, serial
        self.table = Table(store, lambda: 100 * next(serial) + random.random() * 100)
        self.pictures = Pictures(store.folder / PICTURES, 10**7, reserve_bytes=0)
        pages = library.blueprint(self.table, None, self.pictures), narrative.blueprint(self.table)
        self.client = client_for(self.table, *pages, backup.blueprint(self.table))

    def call(self, method, path, body=None, fails=()):
        with self.client.open(path, method=method, **{"data" if isinstance(body, bytes) else "json": body}) as answer:
            assert answer.status_code < 300 or answer.status_code in fails, answer.text
            return answer.data

    def word(self):
        return f"word{next(self.serial)}x"

    def jpeg(self):
        noise = Image.frombytes("L", (4, 4), self.random.randbytes(16)).resize((160, 160)).convert("RGB")
        noise.save(file := io.BytesIO(), "JPEG")
        return file.getvalue()

    def any_match(self):
        return self.random.choice(self.store.matches.listings() or [None]) or self.start()

    def any_item(self, kind):
        if not self.store.documents.keys(kind):
            members = (
                {"minis": [{"name": "Grik", "attack": 2, "speed": 4}]}
                if "warband" in kind
                else {"units": [{"name": "Hoot"}]}
            )
            self.call("POST", SHELVES[kind], {"name": "Wolves", **members})
        path = f"{SHELVES[kind]}/{self.random.choice(self.store.documents.keys(kind))}"
        return path, json.loads(self.call("GET", f"{path}.json"))

    def start(self):
        record = skirmish(commands=[])
        record["setup"]["sides"]["A"]["minis"][0]["veteran"] = self.any_item("teeny-warband")[1]["minis"][0]["id"]
        return self.store.matches.listing(json.loads(self.call("POST", "/api/matches", record))["id"])

    def play(self):
        match = self.table.open_match(match_id := self.any_match().id).match
        script = [{**each, "joined": False} for each in SKIRMISH[match.now.depth :][: self.random.randint(1, 20)]]
        for command in [do("undo")] if match.outline.winner else script + [do("draw")] * self.random.randint(0, 1):
            self.call("POST", f"/api/matches/{match_id}/commands", command, fails=[422])

    def play_on(self):
        match_id = self.any_match().id
        depth = self.random.randint(0, self.table.open_match(match_id).match.now.depth)
        self.call("POST", f"/library/{match_id}/play-on", {"depth": depth}, fails=[422])

    def write(self):
        match_id, field = self.any_match().id, self.random.choice(["title", "note", "text"])
        words = self.word() + "." * self.random.choice([0, 0, 1200] if field != "title" else [0])
        self.call(
            *(("PUT", f"/library/{match_id}/captions/0") if field == "text" else ("PATCH", f"/library/{match_id}")),
            {field: words},
        )

    def photograph(self):
        self.pictures.put(self.any_match().id, 0, self.jpeg())

    def delete_match(self):
        self.call("PATCH", path := f"/library/{self.any_match().id}", {"deleted": True})
        if self.random.random() < 0.5:
            self.call("DELETE", path)

    def edit_item(self):
        path, item = self.any_item(kind := self.random.choice(list(SHELVES)))
        if "warband" in kind and self.random.random() < 0.6:
            item["minis"][0]["portrait"] = b64encode(self.jpeg()).decode()
        else:
            item["minis" if "warband" in kind else "units"][0]["name"] = self.word()
        self.call("PUT", path, item)

    def delete_item(self):
        self.call("DELETE", self.any_item(self.random.choice(list(SHELVES)))[0])

    def everything(self):
        rows = self.store.database.rows
        matches = [
            (
                each,
                [
                    rows(f"SELECT {', '.join(names)} FROM {table} WHERE match_id = ?", each.id)
                    for table, names in MATCH_TABLES.items()
                ],
            )
            for each in self.store.matches.listings()
        ]
        documents = rows(f"SELECT * FROM documents WHERE NOT ({PRIVATE} OR {CACHES}) ORDER BY kind, key")
        return matches, documents, {name: path.read_bytes() for name, path in kept_files(self.store.folder).items()}

    def keepsakes(self):
        """Every word, picture and portrait, and each beginning of each match."""
        matches, documents, files = self.everything()
        beginnings = {(born, play[:n]) for born, play in self.plays() for n in range(len(play) + 1)}
        return find_keepsakes(f"{[listing for listing, _ in matches]} {documents}") | {*files.values()} | beginnings

    def plays(self):
        matches = self.store.matches
        return [(matches.origin(each.id).match, tuple(matches.entry_rows(each.id))) for each in matches.listings()]

    def check_counts(self):
        """A command is known by its time, which no other has."""
        finished = [each.id for each in self.store.matches.listings() if each.winner and not each.deleted]
        entries = {moment.entry for each in finished for moment in self.store.matches.load(each).moments()[1:]}
        events = [type(event).__name__ for entry in entries for event in entry.events]
        tables = Standings(self.store).tables(60)
        assert sum(line.slew for line in tables.stat_lines) == events.count("Slain")
        assert sum(each.luck.dice for each in tables.players) == events.count("RolledToHit") + events.count(
            "RolledToSave"
        )
        assert sum(each.played for each in tables.players) == 2 * len({self.ending(each) for each in finished})
        minis = [mini["id"] for each in stored(self.store, "teeny-warband") for mini in each["minis"]]
        assert len(minis) == len(set(minis))
        assert self.store.documents.keys(STAGED) == []

    def ending(self, match_id):
        return self.store.matches.load(match_id).now.entry


def find_keepsakes(text):
    return {*re.findall(r"word\d+x", text), *map(b64decode, re.findall(r"/9j/[\w/+=]+", text))}


def receive(club, path, file, keepsakes):
    before = club.keepsakes()
    club.call("POST", path, file)
    assert (before | keepsakes) - club.keepsakes() == set()
    after = club.everything()
    club.call("POST", path, file)
    assert club.everything() == after


def replace(club, file, everything):
    before = club.everything()
    for _ in range(2):
        club.call("POST", "/api/backup?mode=replace", file)
        assert club.everything() == everything
    assert (club.table.snapshot.live and club.table.snapshot.live.id) == club.store.referees.current()
    if before != everything and club.random.random() < 0.7:
        path = f"/api/backup/set-aside/{json.loads(club.call('GET', '/api/backup/set-aside'))[0]['name']}"
        for _ in range(2):
            club.call("POST", path, fails=[404])
            assert club.everything() == before


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 14, 41])
def test_whatever_two_tables_do(seed, tmp_path, no_child):
    random, serial, files, backups = Random(seed), count(), [], []
    edits = [Club.start, Club.play_on, Club.photograph, Club.delete_match, Club.delete_item]
    edits += [Club.play, Club.write, Club.edit_item] * 3
    with ExitStack() as stack:
        clubs = [Club(stack.enter_context(closing(open_store(tmp_path / name))), random, serial) for name in "AB"]
        for _ in range(STEPS):
            club, step = random.choice(clubs), random.random()
            if step < 0.55:
                random.choice(edits)(club)
            elif step < 0.62:
                record = club.call("GET", f"/api/matches/{(match_id := club.any_match().id)}/record")
                play = json.loads(record)["id"], tuple(club.store.matches.entry_rows(match_id))
                files.append(("/library", record, find_keepsakes(record.decode()) | {play}))
            elif step < 0.67:
                item = json.dumps(club.any_item(kind := random.choice(list(SHELVES)))[1])
                files.append((SHELVES[kind], item.encode(), find_keepsakes(item)))
            elif step < 0.76 and files:
                receive(club, *random.choice(files))
            elif step < 0.84 or not backups:
                backups.append((club.call("GET", "/api/backup"), club.keepsakes(), club.everything()))
            elif step < 0.96:
                receive(club, "/api/backup", *random.choice(backups[-3:])[:2])
            else:
                replace(club, *random.choice(backups)[::2])
            club.check_counts()
