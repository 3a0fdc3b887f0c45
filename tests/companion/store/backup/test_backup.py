import io
import threading
import zipfile
from contextlib import closing

import pytest

from companion.cli import main
from companion.engine.errors import Malformed
from companion.games.teeny.rules.commands import Correct, End
from companion.store import DATABASE
from companion.store.backup import restore
from companion.store.recovery import open_store
from companion.table import Table
from tests.companion.store.conftest import backup_of
from tests.web.site import client_for
from web import backup


def zipped(files):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return io.BytesIO(file.getvalue())


def test_the_command_line_moves_everything_to_another_table_while_a_match_runs(playing, tmp_path, capsys):
    file, settings, was = str(tmp_path / "backup.zip"), tmp_path / "settings.toml", playing.snapshot.live
    settings.write_text("# mine\n")
    assert main(["backup", file, "--data", str(playing.store.folder), "--settings", str(settings)]) == 0
    assert main(["restore", file, "--data", str(tmp_path / "new")]) == 0
    assert "Restored: matches 1, pictures and cases 1" in capsys.readouterr().out
    with closing(open_store(tmp_path / "new")) as store:
        live = Table(store).snapshot.live
        assert (live.id, live.screen) == (was.id, was.screen)
        assert store.matches.record(was.id) == playing.store.matches.record(was.id)
        assert store.documents.get("list", "mine") == {"name": "Mine"}
        assert (store.folder / "pictures" / was.id / "4.jpg").read_bytes() == b"a picture"
        assert (store.folder / "restored-settings.toml").read_text() == "# mine\n"


def test_a_backup_made_during_taps_holds_only_whole_ones(playing, new, no_child):
    match_id, done = playing.snapshot.live.id, threading.Event()

    def tap():
        while not done.wait(0.001):
            playing.submit(match_id, [Correct(side=side, specials=1) for side in "AB"])

    phone = threading.Thread(target=tap)
    phone.start()
    try:
        backups = [backup_of(playing.store) for _ in range(4)]
    finally:
        done.set()
        phone.join()
    for each in backups:
        restore(new, each)
    assert {listing.revision % 2 for listing in new.matches.listings()} == {0}


def test_restoring_never_takes_a_match_or_a_list_back(playing, no_child):
    earlier, match_id = backup_of(playing.store), playing.snapshot.live.id
    playing.submit(match_id, [End("A1")])
    playing.store.documents.put("list", "mine", {"name": "Newer"})
    restored = restore(playing.store, earlier)
    assert (restored.matches, restored.already_here, restored.documents_kept) == (0, 1, 1)
    assert playing.store.matches.listing(match_id).revision == 5
    assert playing.store.documents.get("list", "mine") == {"name": "Newer"}


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda data: io.BytesIO(data[: len(data) // 2]), "cut off"),
        (lambda data: io.BytesIO(b""), "not a backup"),
        (lambda data: zipped({"holiday.jpg": b""}), "not a backup of a table"),
        (lambda data: zipped({"backup.json": '{"format": 2}', DATABASE: b""}), "from a newer release"),
        (lambda data: zipped({"backup.json": '{"format": 1}', DATABASE: b"junk" * 2000}), "database is damaged"),
    ],
)
def test_a_bad_backup_is_named_and_changes_nothing(playing, new, spoil, cause, no_child):
    before = sorted(new.folder.iterdir())
    with pytest.raises(Malformed, match=cause):
        restore(new, spoil(backup_of(playing.store).getvalue()))
    assert (new.matches.listings(), sorted(new.folder.iterdir())) == ([], before)


def test_only_pictures_and_cases_are_unpacked(playing, new, tmp_path, no_child):
    with zipfile.ZipFile(file := backup_of(playing.store), "a") as archive:
        for name in ("pictures/../../stray", "../stray", "stray"):
            archive.writestr(name, "x")
    file.seek(0)
    assert restore(new, file).files == 1
    assert not list(tmp_path.rglob("stray"))


def test_a_backup_is_not_for_strangers(playing):
    client = client_for(playing, backup.blueprint(playing))
    assert client.get("/api/backup", headers={"Authorization": ""}).status_code == 401


@pytest.mark.browser
def test_a_phone_saves_a_backup_and_restores_it_to_another_table(playing, new, serve, phones, tmp_path):
    phone = phones(serve(playing, backup.blueprint(playing)), "/backup")
    with phone.page.expect_download() as download:
        phone.page.get_by_role("link", name="Save a backup").click()
    download.value.save_as(tmp_path / "saved.zip")
    other = Table(new)
    phone = phones(serve(other, backup.blueprint(other)), "/backup")
    phone.page.set_input_files("#file", tmp_path / "saved.zip")
    phone.sees("Restored: matches 1")
    phone.check_usable()
    assert new.matches.has(playing.snapshot.live.id)
