"""What a release stored, every later one opens whole. The samples never change: a new format gets a new one."""

import json
import shutil
from contextlib import closing

import pytest
from msgspec.structs import replace

from companion.engine.record import exported, imported, read_record
from companion.engine.signals import Press, View
from companion.games.narrative.lists.formats import as_list
from companion.games.narrative.lists.shelf import open_shelf
from companion.store import DATABASE
from companion.store.backup.restoring import restore
from companion.store.recovery import open_store
from companion.table import Table
from tests import SAMPLES
from tests.companion.games.teeny.flow.players import rows_of


def from_the_database(folder):
    shutil.copy(SAMPLES / "database-1.db", folder / DATABASE)
    return open_store(folder)


def from_the_backup(folder):
    store = open_store(folder)
    with (SAMPLES / "backup-1.zip").open("rb") as file:
        restored = restore(store, file)
    assert "pictures and cases 1," in restored.summary and "restored-settings.toml" in restored.summary
    return store


def test_a_teeny_record_with_every_event_opens_whole():
    record = read_record(SAMPLES / "teeny-record-1.json")
    match, entries = imported(record)
    assert (match.revision, match.now.depth, match.state.turn, match.state.specials) == (112, 104, 9, {"A": 4, "B": 0})
    assert {mini.id: mini.at for mini in match.state.minis.values()} == {"A0": "a5", "B0": None, "B1": "c5"}
    assert exported(match, entries, record.title, record.note, record.started) == record


@pytest.mark.parametrize("opened", [from_the_database, from_the_backup])
def test_format_1_opens_with_its_matches_its_lists_and_the_die_that_was_being_held(opened, tmp_path):
    with closing(opened(tmp_path)) as store:
        playing, teeny, narrative = store.matches.listings()
        assert (store.notice, teeny.deleted, narrative.title) == (None, True, "The mill")
        assert store.matches.record(teeny.id) == replace(read_record(SAMPLES / "teeny-record-1.json"), id=teeny.id)
        battle, _ = imported(read_record(SAMPLES / "narrative-record-1.json"))
        assert store.matches.load(narrative.id).state == battle.state
        army = as_list(json.loads((SAMPLES / "narrative-army-1.json").read_text()))
        assert open_shelf(store.documents).get("sample").with_ids(None, [None] * len(army.units)) == army

        table = Table(store, lambda: 0)
        table.on_signal(View(1, rows_of({"c4": "A", "d4": "B"})))
        played = store.matches.record(playing.id).commands[4:]
        assert [command["do"] for command in played] == ["dash", "attack", "roll"]
        for seconds in (2, 3, 4):
            table.on_signal(Press(seconds, "UNDO"))
        assert table.snapshot.screen.chores == ("Put Red 1 on c3",)
