import errno
import resource
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path
from zipfile import ZipFile

import pytest

from companion.cli import main
from companion.engine.errors import StorageError
from companion.engine.signals import Press, View
from companion.games.teeny.rules.commands import End
from companion.store import DATABASE
from companion.store.recovery import open_store
from companion.table import Table
from tests.companion.games.teeny.flow.players import rows_of
from tests.companion.matches import duel
from tests.web.site import client_for
from web import library


@contextmanager
def full(store):
    """The kernel refuses to let any file grow past the log's present size."""
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, ((store.folder / f"{DATABASE}-wal").stat().st_size, limits[1]))
    try:
        yield "full"
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@contextmanager
def read_only(store):
    """A test cannot remount a disk, so SQLite is told to fail as it does on one."""
    store.database.rows("PRAGMA query_only = ON")
    yield "read-only"
    store.database.rows("PRAGMA query_only = OFF")


@pytest.fixture
def table(tmp_path):
    with closing(open_store(tmp_path)) as store:
        table = Table(store, lambda: 0)
        table.start(duel())
        table.on_signal(View(0, rows_of({"c3": "A", "d4": "B"})))
        yield table


@pytest.mark.parametrize("trouble", [full, read_only])
def test_a_disk_that_will_not_take_an_input_refuses_it_aloud_and_recovers(table, trouble):
    before = table.snapshot.live
    with trouble(table.store) as cause:
        table.on_signal(Press(1, "6"))
        refused = table.snapshot
        with pytest.raises(StorageError, match=cause):
            table.submit(before.id, [End("A1")])
    assert (refused.cue, refused.screen.headline, refused.live) == ("refused", "Not saved", before)
    assert refused.screen.lines[0].startswith("The disk is") and cause in refused.screen.lines[0]
    table.on_signal(Press(2, "6"))
    assert (table.snapshot.trouble, table.store.matches.load(before.id).state.waiting) == (None, "save")


def test_a_move_seen_while_the_disk_was_full_counts_once_it_is_not(table):
    with full(table.store):
        table.on_signal(View(1, rows_of({"c4": "A", "d4": "B"})))
    table.on_signal(Press(2, "OK"))
    assert table.snapshot.live.match.state.minis["A1"].at == "c4"


def test_a_second_table_on_the_same_data_is_refused_until_the_first_is_closed(tmp_path):
    with closing(open_store(tmp_path)):
        second = [sys.executable, "-m", "companion", "serve", "--host", "127.0.0.1", "--port", "0", "--data", tmp_path]
        refused = subprocess.run(second, capture_output=True, text=True, timeout=120)
    assert refused.returncode == 1
    assert refused.stderr.endswith(f"Another table is already running on {tmp_path}. Stop that one first.\n")
    open_store(tmp_path).close()


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StorageError, match=r"file/data cannot be used: Not a directory"):
        open_store(tmp_path / "file" / "data")


def test_a_database_from_a_newer_release_is_refused_and_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / DATABASE)) as newer:
        newer.execute("PRAGMA user_version = 999")
    before = (tmp_path / DATABASE).read_bytes()
    with pytest.raises(StorageError, match="from a newer release"):
        open_store(tmp_path)
    assert (tmp_path / DATABASE).read_bytes() == before


def test_a_match_can_be_deleted_and_erased_while_the_disk_is_full(table, pictures):
    match_id = table.snapshot.live.id
    for _ in range(10):  # so that the log outgrows the file, as it soon does in play
        table.start(duel())
    client = client_for(table, library.blueprint(table, None, pictures))
    with full(table.store):
        assert client.patch(f"/library/{match_id}", json={"note": "No room"}).status_code == 507
        assert client.patch(f"/library/{match_id}", json={"deleted": True}).status_code == 204
        assert client.delete(f"/library/{match_id}").status_code == 204
    assert not table.store.matches.has(match_id)


def test_a_backup_to_another_disk_needs_no_room_on_the_tables(playing, tmp_path, monkeypatch, no_child):
    def make_folder(path, *args, mkdir=Path.mkdir, **options):
        if playing.store.folder in path.parents:
            raise OSError(errno.ENOSPC, "No space left on device")
        mkdir(path, *args, **options)

    monkeypatch.setattr(Path, "mkdir", make_folder)
    assert main(["backup", str(tmp_path / "backup.zip"), "--data", str(playing.store.folder)]) == 0
    assert DATABASE in ZipFile(tmp_path / "backup.zip").namelist()
