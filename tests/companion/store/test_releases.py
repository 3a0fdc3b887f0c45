"""Backups and files that each release's own running table wrote. The database inside a backup is a copy of its own.

Each holds a finished match and a copy that was played on from it, a battle, a deleted match, a live one whose sides are
both called Blue, and two lists. The second release adds a warband, a caption, a scenario, a map with its position, and
the review of an erased match. The other table has a warband of the very same name, with another portrait.
"""

import base64
import io
import json
import sqlite3
from contextlib import ExitStack, closing
from zipfile import ZipFile

import pytest

from companion.games.teeny.warbands import Warbands, parse_warband
from companion.library.captions import read_captions
from companion.library.imports import RecordSource, add_record
from companion.library.standings import Standings
from companion.store import DATABASE
from companion.store.backup import kept_files
from companion.store.backup.restoring import restore
from companion.store.recovery import open_store
from companion.table import Table
from tests import SAMPLES
from tests.companion.store import stored
from tests.companion.store.conftest import backup_of

pytestmark = pytest.mark.usefixtures("no_child")

EXPORTS = json.loads((SAMPLES / "exports-second-release.json").read_text())
WAYS = ["upgraded", "rescued", "added", "replaced"]


def sample(name):
    return io.BytesIO((SAMPLES / f"backup-1-{name}.zip").read_bytes())


@pytest.fixture
def opened(tmp_path):
    def store_of(name, way="upgraded"):
        folder = tmp_path / name
        if way in ("upgraded", "rescued"):
            ZipFile(sample(name)).extractall(folder)
        if way == "rescued":
            (folder / f"{DATABASE}-damaged").touch()
        store = stack.enter_context(closing(open_store(folder)))
        if way in ("added", "replaced"):
            assert restore(store, sample(name), replace=way == "replaced").warnings == []
        return store

    with ExitStack() as stack:
        yield store_of


def records_of(store):
    return [(each.name, each.summary) for each in Standings(store).tables(60).minis]


def imported(store, plain, tmp_path):
    (tmp_path / "record.json").write_text(json.dumps(plain))
    return add_record(store, RecordSource.of_file(tmp_path / "record.json"), "library").listing


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["first-release", "second-release"])
def test_all_that_a_release_stored_opens_and_its_own_backup_adds_nothing_to_it(opened, name, way, tmp_path):
    store = opened(name, way)
    with closing(sqlite3.connect(ZipFile(sample(name)).extract(DATABASE, tmp_path))) as old:
        for rows in ("* FROM entries", "id, title, note, started, deleted, revision FROM matches"):
            assert (
                store.database.rows(f"SELECT {rows} ORDER BY 1") == old.execute(f"SELECT {rows} ORDER BY 1").fetchall()
            )
    assert [store.matches.load(each.id).revision for each in store.matches.listings()] == [6, 10, 0, 16, 24]
    assert (len(kept_files(store.folder)), len(store.documents.keys("narrative-list"))) == (2, 2)
    assert Table(store).snapshot.live.match.outline.names["B"] == store.matches.listings()[0].name_b == "Rival Blue"
    tables = Standings(store).tables(60)
    assert (sum(line.slew for line in tables.stat_lines), sum(each.luck.dice for each in tables.players)) == (2, 5)
    assert "matches 0, pictures and cases 0, lists and other items 0" in restore(store, sample(name)).summary


@pytest.mark.parametrize("way", WAYS)
def test_what_the_second_release_added_opens_without_what_it_leaked(opened, way):
    store = opened("second-release", way)
    [(key, warband)] = (warbands := Warbands(store.documents)).by_name().items()
    grik, old_grik = warbands.shared(key).minis[0], parse_warband(EXPORTS["warband"]).minis[0]
    assert grik.id != old_grik.id and grik.portrait == old_grik.portrait
    assert {each.veteran for each in Standings(store).tables(60).minis} == {mini.id for mini in warband.minis}
    assert records_of(store) == [("Grik", "2 battles, 1 kill, 0 deaths"), ("Odo", "2 battles, 1 kill, 0 deaths")]
    assert read_captions(store.documents, store.matches.listings()[-1].id) == {1: "Grik strikes first."}
    assert [each["scenario"]["name"] for each in stored(store, "teeny-scenario")] == ["Fog"]
    maps = [store.matches.record(store.matches.listings()[2].id).setup, *stored(store, "narrative-list")]
    assert [b"WhereWeLive" in base64.b64decode(each["picture"]) for each in maps if "picture" in each] == [False] * 2
    assert b"Erasmus" not in ZipFile(backup_of(store)).read(DATABASE)
    assert all(path.stat().st_mode & 0o077 == 0 for path in store.folder.glob("restored-settings.toml"))


@pytest.mark.parametrize("is_upgraded_first", [True, False])
def test_two_tables_namesakes_keep_their_own_records_and_portraits(opened, is_upgraded_first):
    store = opened("second-release")
    restore(store, backup_of(opened("another-table")) if is_upgraded_first else sample("another-table"))
    ours, theirs = (warbands := Warbands(store.documents)).by_name()
    assert sorted(summary for name, summary in records_of(store) if name == "Grik") == [
        "1 battle, 1 kill, 0 deaths",
        "2 battles, 1 kill, 0 deaths",
    ]
    portrait = warbands.shared(theirs).minis[0].portrait
    assert portrait != warbands.shared(ours).minis[0].portrait
    warbands.remove(ours)
    assert warbands.shared(theirs).minis[0].portrait == portrait


def test_files_without_ids_are_known_by_the_table_that_they_came_from(opened, tmp_path):
    store = opened("second-release")
    assert {imported(store, EXPORTS[each], tmp_path) for each in ("early", "record")} == {store.matches.listings()[-1]}
    warbands = Warbands(store.documents)
    assert [warbands.add(parse_warband(EXPORTS["warband"]))] == list(warbands.by_name())


def test_a_record_without_an_id_catches_up_with_a_later_one_and_with_a_backup(new, tmp_path):
    early, later = (imported(new, EXPORTS[each], tmp_path) for each in ("early", "record"))
    assert (early.revision, later.revision, later.id, later.title) == (15, 24, early.id, "At the weir")
    restore(new, sample("second-release"))
    assert len(new.matches.listings()) == 5
    assert read_captions(new.documents, early.id) == {1: "Grik strikes first."}
    assert sum(line.slew for line in Standings(new).tables(60).stat_lines) == 2
