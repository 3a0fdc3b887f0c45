import io
import threading
import tomllib
import zipfile
from contextlib import closing

import pytest

from companion.cli import main
from companion.engine.errors import Malformed
from companion.engine.record import parse_record
from companion.games.teeny.rules.commands import Correct, End
from companion.store import DATABASE
from companion.store.backup.restoring import restore
from companion.store.recovery import open_store
from companion.store.staging import erase
from companion.table import Table
from tests.companion.matches import duel, kept
from tests.companion.report.matches import skirmish
from tests.companion.store.conftest import backup_of
from tests.web.site import client_for
from web import backup
from web.access import Access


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
    assert "matches 0" in restored.summary and "already here: 1" in restored.summary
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
    assert "pictures and cases 1," in restore(new, file).summary
    assert not list(tmp_path.rglob("stray"))


def test_a_backup_is_not_for_strangers(playing):
    client = client_for(playing, backup.blueprint(playing))
    assert client.get("/api/backup", headers={"Authorization": ""}).status_code == 401


SETTINGS = """
[camera]
source = "rtsp://admin:hunter#2@cam.local:8554/live?token=hunter3"  # was http://me:hunter1@old/video
[hotspot]
name = "Skirmish"
"Password" = '''hunter4'''
# password = "hunter\\"5"
"""


def test_a_backup_holds_no_password_code_or_secret(playing, tmp_path, no_child):
    Access(playing.store.documents).change("OPENSESAME")
    secret = playing.store.documents.get("table", "access")["secret"]
    (settings := tmp_path / "settings.toml").write_text(SETTINGS)
    with zipfile.ZipFile(backup_of(playing.store, settings)) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode(errors="replace")
        left = tomllib.loads(archive.read("settings.toml").decode())
    assert [word for word in ("hunter", "OPENSESAME", secret) if word in everything] == []
    assert left["hotspot"] == {"name": "Skirmish", "Password": ""}
    assert left["camera"] == {"source": "rtsp://cam.local:8554"}


def test_the_files_that_hold_the_join_code_are_their_owners_alone(playing):
    assert [path.stat().st_mode & 0o777 for path in playing.store.folder.glob(f"{DATABASE}*")] == [0o600] * 3


def test_nothing_that_is_made_of_a_match_outlasts_its_erasure(playing, no_child):
    store, match_id = kept(parse_record(skirmish("Erasmus")), playing.store)
    store.matches.amend(match_id, deleted=True)
    erase(store, match_id)
    store.documents.attach("captions", match_id, {"turns": {"1": "Erasmus"}})
    files = [path.read_bytes() for path in store.folder.glob(f"{DATABASE}*")]
    assert b"Erasmus" not in b"".join([*files, zipfile.ZipFile(backup_of(store)).read(DATABASE)])


@pytest.mark.browser
def test_a_phone_saves_a_backup_and_restores_it_to_another_table(playing, new, serve, phones, tmp_path):
    phone = phones(serve(playing, backup.blueprint(playing)), "/backup")
    with phone.page.expect_download() as download:
        phone.page.get_by_role("link", name="Save a backup").click()
    download.value.save_as(tmp_path / "saved.zip")
    other = Table(new)
    ours = other.start(duel()).id
    site = serve(other, backup.blueprint(other))
    phone, at_the_table = phones(site, "/backup"), phones(site)

    def choose(button):
        with phone.page.expect_file_chooser() as chooser:
            phone.press(button)
        chooser.value.set_files(tmp_path / "saved.zip")

    def holds(*match_ids):
        assert [listing.id for listing in new.matches.listings()] == list(match_ids)
        at_the_table.page.wait_for_selector(f'[data-match="{match_ids[-1]}"]', state="attached")

    choose("Replace with a backup")
    phone.sees("exactly what the backup does").sees("Bring it back").check_usable()
    holds(theirs := playing.snapshot.live.id)
    with phone.page.expect_response("**/set-aside/*.zip"):
        phone.press("Bring it back")
    holds(ours)
    choose("Add from a backup")
    phone.sees("Restored: matches 1")
    holds(theirs, ours)


def test_a_backup_whose_manifest_gives_no_format_is_refused(tmp_path):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("backup.json", "{}")
        archive.writestr("companion.db", "")
    with closing(open_store(tmp_path)) as store, pytest.raises(Malformed, match="missing required field `format`"):
        restore(store, io.BytesIO(file.getvalue()))
