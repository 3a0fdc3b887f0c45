"""Long matches and large records stay out of the table's way. tests/benchmarks/memory.py has the figures."""

import json
import resource
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest

from companion import jobs
from companion.engine.errors import TooLarge
from companion.engine.match import Match, PackedMoments
from companion.engine.parsing import parse_json
from companion.engine.record import imported, parse_record
from companion.engine.signals import Press
from companion.games.teeny.rules.commands import End
from companion.jobs import child
from companion.library.copies import play_on
from companion.store.recovery import open_store
from tests.companion.matches import duel, kept
from tests.companion.report.matches import battle
from tests.web.site import client_for
from web import narrative

NARRATION = [{"do": "narrate", "text": f"Line {number} of a {'long, ' * 16}story."} for number in range(2100)]
LONG_BATTLE = battle() | {"commands": NARRATION}


def parse_under_a_cap(count):
    cap = psutil.Process().memory_info().vms + 20 * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    return len(parse_json(b"[" + b"{}," * count + b"{}]", "The record"))


def test_a_large_record_is_started_and_exported_whole_by_child_processes(playing):
    client = client_for(playing)
    started = client.post("/api/matches", json=LONG_BATTLE | {"setup": LONG_BATTLE["setup"] | {"tokns": 1}}).json
    assert (started["id"], started["revision"], started["ignored"]) == (playing.snapshot.live.id, 2100, ["tokns"])
    with client.get(f"/api/matches/{started['id']}/record") as export:
        assert [command["text"] for command in export.json["commands"]] == [each["text"] for each in NARRATION]
    assert not list(playing.store.folder.glob(".companion-scratch-*"))


def test_playing_on_in_a_long_match_twice_gives_one_copy(playing, pictures):
    long_id = playing.start(parse_record(LONG_BATTLE)).id
    first, again = (play_on(playing, pictures, long_id, 300, replacing=long_id) for _ in range(2))
    assert first == again == playing.snapshot.live.id != long_id
    assert (playing.snapshot.live.match.revision, len(playing.store.matches.listings())) == (300, 3)


def test_a_long_match_keeps_few_states_in_memory_and_can_be_stepped_back_to_its_start():
    match, entries = imported(parse_record(LONG_BATTLE))
    loose, moment = 0, match.now
    while not isinstance(moment.past, PackedMoments):
        loose, moment = loose + 1, moment.past
    assert loose <= 1250
    assert [moment.entry for moment in match.moments()] == [None, *entries]


def test_a_record_of_empty_objects_is_refused_before_it_is_parsed():
    with pytest.raises(TooLarge, match="more than 1,000,000 lists and objects"):
        parse_json(b"[" + b"{}," * 1_000_000 + b"this is never reached", "The record")
    assert len(parse_json(json.dumps("{" * 1_000_001), "The record")) == 1_000_001


def test_a_command_of_more_events_than_any_game_makes_is_refused():
    with pytest.raises(TooLarge, match="Command 1 has more than 1,000 events"):
        imported(parse_record(battle() | {"commands": [NARRATION[0] | {"events": [{}] * 1001}]}))


def test_a_record_that_there_is_no_room_for_is_refused_with_the_cause(playing, monkeypatch):
    monkeypatch.setattr(child, "RESERVE_BYTES", 2**60)
    answer = client_for(playing).post("/api/matches", json=LONG_BATTLE)
    assert answer.json == {"error": "The record needs about 3 MB of memory, and this machine has 0 MB free."}
    assert (answer.status_code, len(playing.store.matches.listings())) == (413, 1)


def test_under_a_cap_on_memory_a_job_that_meets_it_is_refused_with_the_cause():
    with pytest.raises(TooLarge, match="The record needs more memory than this machine has free"):
        jobs.run(parse_under_a_cap, 900_000, what="The record")


@pytest.mark.parametrize(
    "use",
    [
        lambda table, match_id: table.open_match(match_id),
        lambda table, match_id: table.submit(match_id, [End("A1")]),
        lambda table, match_id: table.resume(match_id),
    ],
    ids=["show", "submit", "resume"],
)
def test_a_press_does_not_wait_for_an_old_match_to_open(playing, monkeypatch, use):
    def load_slowly(match_id):
        loading.set()
        assert pressed.wait(10)
        return load(match_id)

    (_, old_id), before = kept(duel(), playing.store), playing.snapshot.serial
    loading, pressed, load = threading.Event(), threading.Event(), playing.store.matches.load
    monkeypatch.setattr(playing.store.matches, "load", load_slowly)
    with ThreadPoolExecutor() as phone:
        opened = phone.submit(use, playing, old_id)
        assert loading.wait(10)
        playing.on_signal(Press(2, "UNDO"))
        assert playing.snapshot.serial > before
        pressed.set()
        assert opened.result().id == old_id


def test_what_a_killed_job_left_is_cleared_at_the_next_start_but_not_what_is_in_use(tmp_path):
    killed = (
        "import os, pathlib, sys; from companion.jobs.scratch import scratch_folder\n"
        "with scratch_folder(pathlib.Path(sys.argv[1]), '') as folder: (folder / 'left').touch(); os._exit(1)"
    )
    with closing(open_store(tmp_path)) as store, store.scratch() as in_use:
        store.close()
        subprocess.run([sys.executable, "-c", killed, tmp_path], check=False)
        assert list(tmp_path.glob("*/left"))
        open_store(tmp_path).close()
        assert (list(tmp_path.glob("*/left")), in_use.is_dir()) == ([], True)


def test_a_long_battles_ledger_is_worked_out_by_a_child_process(playing, monkeypatch):
    def ledger(*commands):
        match_id = playing.start(parse_record(battle() | {"commands": [battle()["commands"][0], *commands]})).id
        with client.get(f"/api/narrative/battles/{match_id}/ledger") as answer:
            return answer.json

    client = client_for(playing, narrative.blueprint(playing))
    short = ledger()
    monkeypatch.delattr(Match, "moments")
    assert ledger(*NARRATION) == short != []
