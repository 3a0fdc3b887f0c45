import io
from contextlib import closing

import pytest

from companion.cli.settings import read_without_passwords
from companion.engine.signals import Press
from companion.store.backup import back_up
from companion.store.recovery import open_store
from companion.table import Table
from tests.companion.matches import duel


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


def put_picture(store, match_id, revision, data):
    (album := store.folder / "pictures" / match_id).mkdir(parents=True, exist_ok=True)
    (album / f"{revision}.jpg").write_bytes(data)


def backup_of(store, settings=None):
    with back_up(store.folder, lambda: read_without_passwords(settings)) as (_, chunks):
        return io.BytesIO(b"".join(chunks))
