"""Several matches at once: one has the devices, and none disturbs another."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from random import Random

import pytest

from companion.engine.errors import CompanionError, Refused
from companion.engine.record import parse_record
from companion.engine.signals import Press, Tick, View
from companion.engine.values import Concede
from companion.jobs import Worker
from companion.listeners.opponent import Opponent
from companion.table import InPlay, Table
from companion.table.seating import MAX_BESIDE
from tests.companion.games.teeny.flow.players import rows_of
from tests.hardware.wires import eventually
from tests.web.records import duel, place, teeny

ROLL_OFF = teeny(place("A1", "c3"), place("B1", "c5"))


def begin(table, record=ROLL_OFF, replacing=None):
    return table.start(parse_record(record), replacing, beside=True).id


def roll(table, match_id):
    return table.submit(match_id, table.open_match(match_id).prompt.die.faces[2].commands)


def revisions(table):
    return {match_id: live.match.revision for match_id, live in table.open_matches().items()}


def test_the_buttons_reach_only_the_tables_match_and_each_has_its_own_undo(table):
    first, second, third = (begin(table) for _ in range(3))
    table.on_signal(Press(table.clock(), "3"))
    before = table.snapshot
    roll(table, second)
    roll(table, third)
    table.undo(second)
    assert (table.snapshot, before.live.id) == (before, first)
    assert [live.match.now.depth for live in table.open_matches().values()][1:] == [2, 3]
    assert table.open_match(first).referee.height == 1


def test_a_restart_opens_every_unfinished_match_where_it_was(table):
    first, second, third, fourth = (begin(table) for _ in range(4))
    roll(table, second)
    table.submit(third, [Concede("A")])
    table.put_aside(fourth)
    again = Table(table.store)
    assert (revisions(again), again.snapshot.live.id) == ({first: 2, second: 3}, first)


def test_a_match_takes_the_devices_only_when_they_are_free_and_the_last_stays_with_its_phones(table):
    first, second = begin(table), begin(table)
    with pytest.raises(InPlay, match="Ann v Bo is on the table"):
        table.move(second, to_devices=True)
    table.submit(first, [Concede("A")])
    table.move(second, to_devices=True)
    table.on_signal(Press(table.clock(), "3"))
    assert (table.snapshot.live.id, table.snapshot.live.referee.height, table.follow(first).id) == (second, 1, first)


def test_a_match_that_leaves_the_camera_stops_waiting_for_it(table):
    match_id = begin(table, duel())
    table.on_signal(View(table.clock(), rows_of({"c3": "A", "c5": "B"})))
    assert table.open_match(match_id).referee.flow_state.camera.status == "clear"
    table.move(match_id, to_devices=False)
    table.on_signal(Tick(table.clock()))
    assert (table.snapshot.live, table.open_match(match_id).referee.flow_state.camera.status) == (None, "blind")


def test_a_match_that_replaces_another_takes_its_place_and_its_phones(table):
    first, second = begin(table), begin(table)
    third = begin(table, replacing=begin(table, replacing=second))
    assert (list(table.open_matches()), table.follow(second).id) == ([first, third], third)


def test_past_the_limit_the_next_is_refused_until_one_is_over(table):
    ids = [begin(table) for _ in range(1 + MAX_BESIDE)]
    for refused in (lambda: begin(table), lambda: table.move(ids[0], to_devices=False)):
        with pytest.raises(Refused, match="11 matches are already being played on phones"):
            refused()
    assert len(table.store.matches.listings()) == len(ids)
    table.submit(over := ids.pop(4), [Concede("A")])
    ids.append(begin(table))
    assert (list(table.open_matches()), table.follow(over)) == (ids, None)


def test_a_tap_does_not_wait_for_another_matchs_writer(table):
    first, second = begin(table), begin(table)
    with ThreadPoolExecutor() as pool, table._writing_to_own():
        assert pool.submit(roll, table, second).result(30).match.revision == 3
    assert table.open_match(first).match.revision == 2


@pytest.mark.slow
def test_each_solo_match_gets_its_opponents_move(table):
    solo = teeny(place("A1", "c3"), solo={"side": "B"})
    ids = [begin(table, solo) for _ in range(3)]
    assert all(table.open_match(each).referee.ai_position() for each in ids)
    with closing(Worker()) as worker, closing(Opponent(table, worker)):
        eventually(lambda: not any(table.open_match(each).referee.ai_position() for each in ids), 120)


def test_no_tap_is_lost_while_matches_are_moved_closed_and_resumed(table):
    ids, random, done = [begin(table) for _ in range(3)], Random(0), threading.Event()

    def shuffle():
        while not done.is_set():
            match_id, to_devices = random.choice(ids), random.random() < 0.5
            with suppress(CompanionError):
                random.choice([table.put_aside, table.resume, lambda each: table.resume(each, beside=True)])(match_id)
                table.move(match_id, to_devices)
                table.reload()

    def play(match_id):
        for _ in range(20):
            roll(table, match_id)
            table.undo(match_id)

    with ThreadPoolExecutor(4) as pool:
        shuffling = pool.submit(shuffle)
        try:
            list(pool.map(play, ids))
        finally:
            done.set()
        shuffling.result()
    assert [table.open_match(each).match.revision for each in ids] == [42] * 3
    assert revisions(Table(table.store)) == revisions(table)
