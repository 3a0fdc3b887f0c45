"""Restoring a backup onto a table that has matches of its own."""

import io

import pytest

from companion.cli import main
from companion.engine.errors import Malformed, StorageError
from companion.engine.match import Match
from companion.engine.signals import Tick
from companion.engine.values import Draw
from companion.games.teeny.rules.commands import End, Move
from companion.library.captions import read_captions, write_caption
from companion.library.standings import Standings
from companion.store import merging
from companion.store.backup.restoring import restore
from companion.table import Table
from tests.companion.matches import duel, kept
from tests.companion.store.conftest import backup_of, put_picture
from tests.web.site import client_for
from web import backup

pytestmark = pytest.mark.usefixtures("no_child")


@pytest.fixture
def match_id(playing, new):
    """The id of a match that both tables have."""
    restore(new, backup_of(playing.store))
    return playing.snapshot.live.id


def add(store, other_table):
    return restore(store, backup_of(other_table.store)).summary


def pictures_in(store):
    return {(path.parent.name, path.stem): path.read_bytes() for path in store.folder.glob("pictures/*/*")}


def change_a_letter(store, match_id, revision):
    with store.database.transaction() as sql:
        query = "UPDATE entries SET events = replace(events, 'ed\"', 'ex\"') WHERE match_id = ? AND revision = ?"
        sql.execute(query, (match_id, revision))


def test_a_match_that_went_further_in_the_backup_catches_up_once(playing, new, match_id):
    playing.submit(match_id, [End("A1")])
    put_picture(playing.store, match_id, 5, b"later")
    assert ["caught up: 1" in add(new, playing) for _ in range(2)] == [True, False]
    assert new.matches.listings() == playing.store.matches.listings()
    assert new.matches.record(match_id) == playing.store.matches.record(match_id)
    assert pictures_in(new) == pictures_in(playing.store)


def test_a_match_that_went_another_way_comes_back_beside_ours_once_with_its_own_pictures(playing, new, match_id):
    playing.submit(match_id, [End("A1")])
    put_picture(playing.store, match_id, 5, b"theirs")
    Table(new).submit(match_id, [Move("A1", "c2")])
    assert ["Both versions are kept of the match itself" in add(new, playing) for _ in range(2)] == [True, False]
    theirs, ours = new.matches.listings()
    assert (new.matches.record(theirs.id).id, ours.id, new.referees.current()) == (match_id,) * 3
    assert pictures_in(new) == {
        (ours.id, "4"): b"a picture",
        (theirs.id, "4"): b"a picture",
        (theirs.id, "5"): b"theirs",
    }


def test_an_empty_note_and_a_lacking_caption_are_filled_in(playing, new, match_id):
    playing.store.matches.amend(match_id, title="The weir", note="Theirs")
    write_caption(playing.store, match_id, 0, "Set out")
    write_caption(new, match_id, 1, "Ours")
    assert "Both" not in add(new, playing)
    listing = new.matches.listing(match_id)
    assert (listing.title, listing.note) == ("The weir", "Theirs")
    assert read_captions(new.documents, match_id) == {0: "Set out", 1: "Ours"}


def test_words_and_pictures_that_differ_are_both_kept_once_and_named(playing, new, match_id):
    for store, words in ((playing.store, "Theirs"), (new, "Ours")):
        store.matches.amend(match_id, title=words, note=f"{words}.")
        write_caption(store, match_id, 1, words)
        put_picture(store, match_id, 4, words.encode())
    assert "Both versions are kept of the title, the note, a caption, a picture, in “Ours”." in add(new, playing)
    assert "Both" not in add(new, playing)
    assert new.matches.listing(match_id).note == "Ours.\n\nTheirs.\n\nAlso titled: Theirs"
    assert read_captions(new.documents, match_id) == {1: "Ours\n\nTheirs"}
    assert sorted(pictures_in(new).values()) == [b"Ours", b"Theirs"]


def test_notes_too_long_to_join_are_kept_in_two_versions_that_count_as_one_match(playing, new, match_id):
    playing.submit(match_id, [Draw()])
    add(new, playing)
    for store, letter in ((playing.store, "t"), (new, "o")):
        store.matches.amend(match_id, note=letter * 1500)
    for _ in range(2):
        add(new, playing)
    assert [listing.note for listing in new.matches.listings()] == ["t" * 1500, "o" * 1500]
    assert [faction.played for faction in Standings(new).tables().factions] == [1, 1]


def test_a_deleted_match_stays_deleted_and_is_named(playing, new, match_id):
    new.matches.amend(match_id, deleted=True)
    assert "“Red v Blue” stays among the deleted matches." in add(new, playing)


def test_the_live_match_is_back_on_the_table_at_once_and_as_far_as_it_got(playing, new):
    client = client_for(table := Table(new, lambda: 0), backup.blueprint(table))
    for _ in range(2):
        assert client.post("/api/backup", data=backup_of(playing.store).read()).status_code == 200
        was, live = playing.snapshot.live, table.snapshot.live
        assert (live.id, live.match.revision, live.screen) == (was.id, was.match.revision, was.screen)
        playing.undo(was.id)
        playing.undo(was.id)


def test_a_running_table_notices_a_restore_from_the_command_line(playing, new, tmp_path):
    table = Table(new)
    (tmp_path / "backup.zip").write_bytes(backup_of(playing.store).read())
    assert main(["restore", str(tmp_path / "backup.zip"), "--data", str(new.folder)]) == 0
    table.on_signal(Tick(1))
    assert table.wait(after=0, timeout=30).live.id == playing.snapshot.live.id


def test_a_match_in_play_that_the_backup_knows_nothing_of_stays_on_the_table(playing, new):
    ours = Table(new).start(duel()).id
    assert "matches 1," in add(new, playing)
    assert new.referees.current() == ours


def test_a_restore_that_fails_part_way_adds_nothing(playing, new, monkeypatch):
    def fill_the_disk(*_):
        raise StorageError("Not saved: the disk is full.")

    kept(duel(), playing.store)
    monkeypatch.setattr(merging, "publish", fill_the_disk)
    with pytest.raises(StorageError, match="full"):
        restore(new, backup_of(playing.store))
    assert [new.database.rows(f"SELECT * FROM {table}") for table in ("matches", "entries", "documents")] == [[]] * 3
    assert pictures_in(new) == {}


def test_a_backup_whose_pictures_are_cut_off_adds_nothing(playing, new):
    with pytest.raises(Malformed):
        restore(new, io.BytesIO(backup_of(playing.store).read()[:-30]))
    assert new.matches.listings() == []


def test_one_changed_letter_is_warned_of_and_all_that_is_sound_is_restored(playing, new, tmp_path, capsys):
    _, damaged = kept(duel(), playing.store)
    change_a_letter(playing.store, damaged, 3)
    warning, file = f"({damaged}) is damaged: only its first 2 commands can be read.", str(tmp_path / "backup.zip")
    for verb, store in (("backup", playing.store), ("restore", new)):
        assert main([verb, file, "--data", str(store.folder)]) == 0
        assert warning in capsys.readouterr().err
    assert [listing.revision for listing in new.matches.listings()] == [2, 4]


def test_damage_since_the_last_backup_is_warned_of_on_the_phone(playing):
    client = client_for(playing, backup.blueprint(playing))
    for warnings in (0, 1):
        with client.get("/api/backup") as answer:
            assert answer.headers["X-Backup-Warnings"] == str(warnings)
        assert len(client.get("/api/backup/latest").json["warnings"]) == warnings
        change_a_letter(playing.store, playing.snapshot.live.id, 3)


def test_matches_that_are_already_here_are_not_replayed(playing, new, match_id, monkeypatch):
    file, replayed = backup_of(playing.store), []
    monkeypatch.setattr(Match, "begin", lambda *arguments: replayed.append(arguments))
    assert ("already here: 1" in restore(new, file).summary, replayed) == (True, [])
