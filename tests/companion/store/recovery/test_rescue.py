import shutil
import sqlite3
from contextlib import closing
from random import Random

import pytest
from msgspec import structs

from companion.engine.errors import StorageError
from companion.engine.match import Moment
from companion.engine.record import opening
from companion.games.teeny.rules.commands import End
from companion.store import DATABASE
from companion.store.recovery import open_store
from companion.table import Table
from tests.companion.games.teeny.rules.chance import any_record, played_out
from tests.companion.matches import duel, kept

PAGE = 4096


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """A data folder, and its records by id."""
    folder, random = tmp_path_factory.mktemp("sound"), Random(0)
    with closing(open_store(folder)) as store:
        for _ in range(6):
            record = any_record(random)
            kept(structs.replace(record, commands=played_out(random, opening(record), most=60)), store)
        store.documents.put("list", "mine", {"name": "Mine"})
        Table(store).start(duel())
        return folder, records_in(store)


@pytest.fixture
def file(sound, tmp_path):
    return shutil.copytree(sound[0], tmp_path / "data") / DATABASE


def records_in(store):
    return {listing.id: store.matches.record(listing.id) for listing in store.matches.listings()}


def overwrite(file, offset, data):
    with file.open("r+b") as opened:
        opened.seek(offset)
        opened.write(data)


def test_with_its_header_gone_it_is_set_aside_untouched_and_rescued_whole(sound, file):
    overwrite(file, 0, b"\xff" * PAGE)
    damaged = file.read_bytes()
    with closing(open_store(file.parent)) as store:
        assert store.notice == (
            "The database was damaged. Matches rescued: 7 whole, 0 in part. The old file is kept in damaged-1."
        )
        assert list(records_in(store).items()) == list(sound[1].items())
        assert store.documents.get("list", "mine") == {"name": "Mine"}
        assert Table(store).snapshot.live.match.revision == 4
    assert (file.parent / "damaged-1" / DATABASE).read_bytes() == damaged


def test_whichever_page_is_lost_the_table_starts_and_what_is_rescued_is_true(sound, tmp_path):
    pages, commands_rescued = (sound[0] / DATABASE).stat().st_size // PAGE, []
    for page in range(pages):
        file = shutil.copytree(sound[0], tmp_path / str(page)) / DATABASE
        overwrite(file, page * PAGE, Random(page).randbytes(PAGE))
        damaged = file.read_bytes()
        with closing(open_store(file.parent)) as store:
            rescued = records_in(store)
            Table(store).start(duel())
        assert (file.parent / "damaged-1" / DATABASE).read_bytes() == damaged
        for match_id, record in rescued.items():
            assert record.commands == sound[1][match_id].commands[: len(record.commands)]
        commands_rescued.append(sum(len(record.commands) for record in rescued.values()))
    everything = sum(len(record.commands) for record in sound[1].values())
    assert (
        sum(count > 0.7 * everything for count in commands_rescued) >= pages - 2
    )  # bar the setups' and entries' roots


def test_a_file_that_is_cut_short_gives_what_it_has(file):
    file.write_bytes(file.read_bytes()[: -2 * PAGE - 100])
    with closing(open_store(file.parent)) as store:
        assert len(records_in(store)) == 7
        assert "0 in part" not in store.notice


def test_a_second_damage_does_not_overwrite_the_first(file):
    for junk in (b"first" * 1000, b"second" * 1000):
        file.write_bytes(junk)
        open_store(file.parent).close()
    assert [(file.parent / f"damaged-{n}" / DATABASE).read_bytes()[:5] for n in (1, 2)] == [b"first", b"secon"]


def test_inputs_that_were_only_in_the_log_are_rescued_too(file, tmp_path):
    with closing(open_store(file.parent)) as store:
        table = Table(store)
        match_id = table.submit(table.snapshot.live.id, [End("A1")]).id
        cut = shutil.copytree(file.parent, tmp_path / "cut")
    overwrite(cut / DATABASE, 0, bytes(100))
    with closing(open_store(cut)) as store:
        assert store.matches.listing(match_id).revision == 5


def test_damage_that_is_met_in_play_is_named_and_mended_by_the_next_start(sound, file):
    oldest = list(sound[1])[-1]
    with closing(sqlite3.connect(file)) as sql, sql:
        sql.execute("UPDATE entries SET events = '[{' WHERE match_id = ? AND revision = 9", (oldest,))
    with closing(open_store(file.parent)) as store, pytest.raises(StorageError, match="Restart the table"):
        store.matches.load(oldest)
    with closing(open_store(file.parent)) as store:
        assert "6 whole, 1 in part" in store.notice
        assert store.matches.load(oldest).revision == 8


def test_a_rescue_that_is_cut_off_is_taken_up_again(sound, file, monkeypatch):
    def power_cut(*_, **__):
        raise KeyboardInterrupt

    overwrite(file, 0, bytes(100))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("companion.store.recovery.rescue.mend", power_cut)
        open_store(file.parent)
    with closing(open_store(file.parent)) as store:
        assert records_in(store) == sound[1]


def test_a_file_cut_to_three_quarters_gives_up_the_beginning_of_every_match(sound, file):
    file.write_bytes(file.read_bytes()[: file.stat().st_size * 3 // 4])
    with closing(open_store(file.parent)) as store:
        rescued = records_in(store)
    assert rescued.keys() == sound[1].keys()
    assert any(record.commands for record in rescued.values())
    for match_id, record in rescued.items():
        assert record.commands == sound[1][match_id].commands[: len(record.commands)]


def test_a_file_that_has_been_emptied_is_not_taken_for_a_new_one(file):
    file.write_bytes(b"")
    with closing(open_store(file.parent)) as store:
        assert store.notice.startswith("The database was damaged. Matches rescued: 0 whole")
        assert store.notice.endswith("Restore a backup if you have one.")


def test_an_error_in_apply_makes_one_match_unreadable_and_leaves_the_data_alone(sound, file, monkeypatch):
    def after(moment, game, entry, revision):
        if revision == 3:
            raise KeyError("a bug")
        return without_bug(moment, game, entry, revision)

    without_bug, live = Moment.after, next(iter(sound[1]))
    with monkeypatch.context() as patch:
        patch.setattr(Moment, "after", after)
        for _ in range(2):
            with closing(open_store(file.parent)) as store:
                assert Table(store).snapshot.live is None
                assert store.notice == "The match in play cannot be opened. It is kept in the library."
                assert (store.matches.unreadable, records_in(store)) == ({live}, sound[1])
    with closing(open_store(file.parent)) as store:
        assert (Table(store).snapshot.live.match.revision, store.notice) == (4, None)
    assert not list(file.parent.glob("damaged-*"))
