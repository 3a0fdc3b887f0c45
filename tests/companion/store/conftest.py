import io
from contextlib import closing

import pytest

from companion import jobs
from companion.engine.signals import Press
from companion.store.backup import write_backup
from companion.store.recovery import open_store
from companion.table import Table
from tests.companion.matches import duel

SMALL = {"needs_bytes": 0}


@pytest.fixture
def playing(tmp_path):
    """A table with a match in mid-choice, a list and a picture."""
    with closing(open_store(tmp_path / "old")) as store:
        table = Table(store, lambda: 0)
        match_id = table.start(duel()).id
        table.on_signal(Press(1, "SPECIAL"))
        store.documents.put("list", "mine", {"name": "Mine"})
        put_picture(store, match_id, 4, b"a picture")
        yield table


@pytest.fixture
def new(tmp_path):
    with closing(open_store(tmp_path / "new")) as store:
        yield store


@pytest.fixture
def no_child(monkeypatch):
    """Runs each job in this process, which saves a second a time."""
    monkeypatch.setattr(jobs, "run", lambda job, *args, run=jobs.run, **options: run(job, *args, **options | SMALL))


def put_picture(store, match_id, revision, data):
    (album := store.folder / "pictures" / match_id).mkdir(parents=True, exist_ok=True)
    (album / f"{revision}.jpg").write_bytes(data)


def backup_of(store):
    write_backup(store, file := io.BytesIO())
    return io.BytesIO(file.getvalue())
