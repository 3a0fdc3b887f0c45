"""A match by players who press only their dice, through the real table and store."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from itertools import pairwise
from threading import Event
from zipfile import ZipFile

import pytest

from companion.cli import main
from companion.engine.record import imported, read_record, written
from companion.engine.recorded_inputs import format_views, read_views
from companion.engine.signals import Blind, Press, View
from companion.engine.values import Roll
from companion.games.teeny.flow import following
from companion.store import Store
from companion.table import Table
from tests.companion.tracking.marking import mark
from tests.companion.tracking.scripted import HABITS, ScriptedMatch
from web.transfers import write_inputs


def three_a_side(seed):
    script = ScriptedMatch(seed, size=3)
    return script.record, script.signals, script.state


def squares(state):
    return {mini.id: mini.at for mini in state.minis.values()}


def play(store, record, signals):
    seconds = 0
    table = Table(store, lambda: seconds)
    table.start(record)
    for signal in signals:
        seconds = signal.seconds
        if isinstance(signal, Press) and table.snapshot.live.match.state.waiting == "roll-off":
            live = table.submit(table.snapshot.live.id, [Roll(signal.digit % 6 + 1)])  # on the phone, with a slip
            table.submit(table.undo(live.id).id, [Roll(signal.digit)])
        else:
            table.on_signal(signal)
    return table.snapshot.live


def test_it_is_followed_to_the_end_and_its_raw_inputs_give_the_same_match_again(tmp_path):
    record, signals, end = three_a_side(1)
    with closing(Store()) as store:
        played = play(store, record, signals)
        write_inputs(store, played.id, archive := BytesIO())
    assert (played.match.state.winner, squares(played.match.state)) == (end.winner, squares(end))

    ZipFile(archive).extractall(tmp_path)
    files = {"--setup": "setup.json", "--presses": "presses.csv", "--taps": "taps.jsonl", "--out": "again.json"}
    main(["watch", str(tmp_path / "views.jsonl"), *(f"{flag}={tmp_path / name}" for flag, name in files.items())])
    again, _ = imported(read_record(tmp_path / "again.json"))
    assert [moment.state for moment in again.moments()] == [moment.state for moment in played.match.moments()]


def test_a_press_does_not_wait_for_the_search_after_a_move(monkeypatch):
    record, signals, _ = three_a_side(1)
    searching, answered, advance = Event(), Event(), following.advance

    def slow(*args):
        searching.set()
        assert answered.wait(10)
        return advance(*args)

    with closing(Store()) as store:
        table = Table(store, lambda: 0)
        table.start(record)
        for signal in signals[:12]:  # a hand is putting the last mini down
            table.on_signal(signal)
        monkeypatch.setattr(following, "advance", slow)
        with ThreadPoolExecutor() as camera:
            seen = camera.submit(table.on_signal, signals[12])
            assert searching.wait(10)
            table.on_signal(Press(signals[12].seconds, "3"))
            assert (table.snapshot.cue, table.snapshot.live.match.state.waiting) == ("taken", "place")
            answered.set()
            seen.result()
        assert table.snapshot.live.match.state.specials["A"] == 3


def test_a_restart_keeps_every_story(tmp_path):
    record, signals, _ = three_a_side(2)
    with closing(Store(tmp_path / "table.sqlite")) as store:
        before = play(store, record, signals[:18]).referee
    with closing(Store(tmp_path / "table.sqlite")) as store:
        after = Table(store).snapshot.live.referee
    assert len(before.flow_state.stories) > 1
    assert (after.flow_state, after.height) == (before.flow_state, before.height)


def test_all_that_a_camera_says_survives_a_views_file(tmp_path):
    views = [View(1, ("A.....",) * 6, ("a1",), ("a1",), True, {"b2": (0, -1, -6, -6, -6)}), View(2, None), Blind(3)]
    (tmp_path / "views.jsonl").write_bytes(format_views(views))
    assert read_views(tmp_path / "views.jsonl") == views


def test_watch_traces_each_change_in_what_the_table_shows(tmp_path):
    script = ScriptedMatch(3, size=2)
    presses = [f"{each.seconds},{each.button}\n" for each in script.signals if isinstance(each, Press)]
    (tmp_path / "presses").write_text("".join(["seconds,button\n", *presses]))
    (tmp_path / "views.jsonl").write_bytes(format_views([each for each in script.signals if isinstance(each, View)]))
    (tmp_path / "setup").write_bytes(written(script.record))
    flags = (f"--{name}={tmp_path / name}" for name in ("setup", "presses", "out", "trace"))
    main(["watch", str(tmp_path / "views.jsonl"), *flags])

    trace = [json.loads(line) for line in (tmp_path / "trace").read_text().splitlines()]
    seconds = [line.pop("seconds") for line in trace]
    assert seconds == sorted(seconds)
    assert all(line != following for line, following in pairwise(trace))
    assert (trace[0]["waiting"], trace[-1]["waiting"], trace[-1]["minis"]) == ("place", "over", squares(script.state))
    goes = [line for line in trace if line["waiting"] == "activation"]
    assert goes
    assert all(line["headline"].startswith(f"Speed {line['step']} ") for line in goes)


@pytest.mark.slow
@pytest.mark.parametrize("habit", HABITS)
def test_players_with_each_habit_are_followed_to_the_end(habit):
    marks = mark(ScriptedMatch(1, habit, size=4), by_name=habit != "any-order")
    assert marks["ends"]
    assert marks["found"] >= 0.9 * marks["positions"]
