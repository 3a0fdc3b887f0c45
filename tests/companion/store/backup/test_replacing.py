"""Making a table exactly what a backup holds. `test_two_tables.py` does so at random, and brings the old one back."""

import pytest

from companion.cli import main
from companion.engine.errors import Stale, StorageError
from companion.engine.signals import Tick
from companion.games.teeny.rules.commands import End, Move
from companion.store.backup import replacing
from companion.store.backup.replacing import list_set_aside
from companion.store.backup.restoring import restore
from companion.table import Table
from tests.companion.matches import duel
from tests.companion.store.conftest import backup_of
from web.access import Access

pytestmark = pytest.mark.usefixtures("no_child")


def test_the_join_code_stays(playing, new):
    code = Access(new.documents).code
    Access(playing.store.documents)
    restore(new, backup_of(playing.store), replace=True)
    assert Access(new.documents).code == code


def test_a_running_table_stores_nothing_in_a_match_that_was_replaced_under_it(playing, new, tmp_path):
    restore(new, backup_of(playing.store))
    table, match_id = Table(new), playing.snapshot.live.id
    table.submit(match_id, [Move("A1", "c2")])
    playing.submit(match_id, [Move("A1", "b2")])
    (tmp_path / "backup.zip").write_bytes(backup_of(playing.store).read())
    assert main(["restore", str(tmp_path / "backup.zip"), "--replace", "--data", str(new.folder)]) == 0
    with pytest.raises(StorageError, match="A restore"):
        table.submit(match_id, [End("A1")])
    serial = table.snapshot.serial
    table.on_signal(Tick(1))
    assert table.wait(after=serial + 1, timeout=30).live.match.state.minis["A1"].at == "b2"


def test_what_is_played_while_the_table_is_being_set_aside_stops_the_replacement(playing, new, monkeypatch):
    def play_meanwhile(*args, set_aside=replacing._set_aside):
        path = set_aside(*args)
        table.submit(ours, [End("A1")])
        return path

    ours = (table := Table(new)).start(duel()).id
    monkeypatch.setattr(replacing, "_set_aside", play_meanwhile)
    with pytest.raises(Stale, match="try again"):
        restore(new, backup_of(playing.store), replace=True)
    assert ([(each.id, each.revision) for each in new.matches.listings()], list_set_aside(new)) == ([(ours, 5)], [])
