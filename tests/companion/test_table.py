import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
from msgspec import structs

from companion.engine.errors import NotFound, Refused, Stale
from companion.engine.signals import Press, Tick, View
from companion.flow.referee import Referee
from companion.games.teeny.rules.commands import Correct, End, Move
from companion.store import Store
from companion.table import Table
from tests.companion.games.teeny.flow.players import rows_of
from tests.companion.matches import duel

BOARD = {"c3": "A", "d4": "B"}


class Evening:
    """A table on a real file, with a clock that the test winds."""

    def __init__(self, path):
        self.seconds = 100.0
        self.table = Table(Store(path), lambda: self.seconds)

    def press(self, *buttons):
        for button in buttons:
            self.seconds += 1
            self.table.on_signal(Press(self.seconds, button))

    def show(self, board):
        self.seconds += 1
        self.table.on_signal(View(self.seconds, board and rows_of(board)))

    @property
    def live(self):
        return self.table.snapshot.live

    def close(self):
        self.table.store.close()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "companion.db"


@pytest.fixture
def evening(path):
    with closing(Evening(path)) as evening:
        evening.table.start(duel())
        evening.show(BOARD)
        yield evening


def restarted(evening, path):
    evening.close()
    return closing(Evening(path))


def test_a_restart_resumes_mid_roll(evening, path):
    evening.press("6")
    with restarted(evening, path) as again:
        assert again.live.screen == evening.live.screen
        again.press("1")
        assert again.live.match.state.winner == "A"


def test_a_restart_keeps_a_provisional_move_a_chosen_special_and_a_held_die(evening, path):
    evening.show({"c4": "A", "d4": "B"})
    evening.press("SPECIAL")
    evening.show(None)
    evening.press("2")
    with restarted(evening, path) as again:
        again.show({"c4": "A", "d4": "B"})
        assert again.live.match.state.waiting == "save"
        assert again.live.match.state.specials["A"] == 0


def test_undo_goes_back_input_by_input_across_a_restart(evening, path):
    start = evening.live.screen
    evening.press("SPECIAL", "1", "OK", "OK")
    with restarted(evening, path) as again:
        again.show(BOARD)
        again.press("UNDO", "UNDO", "UNDO", "UNDO")
        assert again.live.screen == start


def test_an_input_is_stored_before_it_is_shown(evening, path):
    found = []

    def look():
        snapshot = evening.table.wait(serial, timeout=30)
        with closing(Store(path)) as other:
            found.append(other.matches.listing(snapshot.live.id).revision)

    serial, phone = evening.table.snapshot.serial, threading.Thread(target=look)
    phone.start()
    evening.press("6")
    phone.join()
    assert found == [6]


def test_a_taps_commands_are_stored_together_or_not_at_all(evening):
    with pytest.raises(Refused):
        evening.table.submit(evening.live.id, [Move("A1", "c4"), Move("A1", "f6")])
    assert evening.table.store.matches.load(evening.live.id).revision == 4


def test_of_many_taps_on_one_revision_exactly_one_applies(evening):
    outcomes = []

    def tap(specials):
        try:
            outcomes.append(evening.table.submit(evening.live.id, [Correct(side="A", specials=specials)], 4))
        except Stale:
            outcomes.append(None)

    phones = [threading.Thread(target=tap, args=(number,)) for number in range(20)]
    for phone in phones:
        phone.start()
    for phone in phones:
        phone.join()
    assert (outcomes.count(None), evening.live.match.revision) == (19, 5)


def test_a_match_that_is_not_on_the_table_can_be_played_on_and_resumed(evening):
    first = evening.live.id
    evening.table.start(duel())
    evening.table.submit(first, [End("A1")])
    assert evening.live.match.revision == 4
    assert evening.table.resume(first).match.revision == 5
    with pytest.raises(NotFound):
        evening.table.resume("nothing")


def test_the_views_and_presses_are_kept_so_that_a_dispute_can_be_replayed(evening):
    evening.press("6")
    assert evening.table.store.matches.signals(evening.live.id) == [View(1, rows_of(BOARD)), Press(2, "6")]


def test_a_clock_that_jumps_back_reorders_nothing(evening):
    first = evening.live.id
    evening.press("1")
    evening.seconds -= 3600
    evening.press("1")
    earlier = evening.table.start(structs.replace(duel(), started="1970-01-01T00:00:00+00:00")).id
    matches = evening.table.store.matches
    assert [listing.id for listing in matches.listings()] == [earlier, first]
    attackers = [command["mini"] for command in matches.record(first).commands if command["do"] == "attack"]
    assert attackers == ["A1", "B1"]


def test_an_anticipated_press_changes_nothing_until_it_comes_and_is_then_not_judged_again(evening, monkeypatch):
    before = evening.table.snapshot
    evening.table.anticipate("6")
    assert (evening.table.snapshot, evening.table.store.matches.signals(evening.live.id)[1:]) == (before, [])
    monkeypatch.setattr(Referee, "on_signal", lambda *_: pytest.fail("It was judged again."))
    evening.seconds += 0.01
    evening.table.on_signal(Press(evening.seconds, "6"))
    assert evening.table.store.matches.signals(evening.live.id)[1:] == [Press(1.0, "6")]
    assert evening.live.match.revision > before.live.match.revision


@pytest.mark.parametrize(
    "meanwhile",
    [
        lambda evening: evening.press("1"),
        lambda evening: evening.press("6"),
        lambda evening: [evening.table.on_signal(Press(evening.seconds, "6")) for _ in range(2)],
        lambda evening: evening.table.on_signal(Press(evening.seconds, "1")),
        lambda evening: [evening.table.on_signal(each) for each in (View(101, None), Press(101, "6"))],
    ],
    ids=["another later", "the same later", "the same twice", "another at once", "a hand first"],
)
def test_whatever_follows_an_anticipated_press_is_played_as_if_it_had_not_been(meanwhile, evening, tmp_path):
    with closing(Evening(tmp_path / "other.db")) as other:
        other.table.start(duel())
        other.show(BOARD)
        evening.table.anticipate("6")
        meanwhile(evening)
        meanwhile(other)
        ours, theirs = ((each.live.match.state, each.live.screen, each.live.referee.gate) for each in (evening, other))
        assert ours == theirs
        assert evening.table.store.matches.signals(evening.live.id) == other.table.store.matches.signals(other.live.id)


MOVED = {"c4": "A", "d4": "B"}


def press_under_a_hand(evening, *buttons):
    evening.show(None)
    evening.press(*buttons)
    evening.show(MOVED)


def test_an_undo_is_stored_and_shown_before_the_move_that_it_uncovers_is_searched_for(evening, monkeypatch):
    before = evening.live.match.state
    press_under_a_hand(evening, "6")
    assert evening.live.match.state != before
    with monkeypatch.context() as patch:
        patch.setattr("companion.games.teeny.flow.following.advance", lambda *_: pytest.fail("It searched."))
        evening.table.press("UNDO")
    assert evening.live.match.state == evening.table.store.matches.load(evening.live.id).state == before


@pytest.mark.parametrize("held", [["6"], ["6", "1"], ["SPECIAL", "6", "1"]])
@pytest.mark.parametrize("then", [["UNDO"], ["UNDO", "UNDO"], ["UNDO", "5"], ["UNDO", "UNDO", "UNDO", "OK"]])
def test_an_undo_that_is_answered_early_ends_as_its_replay_does(held, then, evening, tmp_path):
    with closing(Evening(tmp_path / "other.db")) as replay:
        replay.table.start(duel())
        replay.show(BOARD)
        for each in (evening, replay):
            press_under_a_hand(each, *held)
        for button in then:
            evening.table.press(button)
            replay.table.on_signal(Press(replay.seconds, button))
        evening.table.on_signal(Tick(evening.seconds))
        ours, theirs = (
            (each.match.state, each.referee.flow_state, each.referee.height) for each in (evening.live, replay.live)
        )
        assert ours == theirs


def test_an_undo_gets_past_a_fault_that_every_tick_meets(evening, monkeypatch):
    before = evening.live.match.state
    evening.table.press("6")
    assert evening.live.match.state != before
    monkeypatch.setattr("companion.games.teeny.flow.following.on_tick", lambda *_: 1 / 0)
    evening.table.press("UNDO")
    assert evening.live.match.state == before


def test_a_restart_straight_after_an_undo_still_reads_the_move_that_it_uncovered(evening, path):
    press_under_a_hand(evening, "6", "1")
    evening.table.press("UNDO")
    with restarted(evening, path) as again:
        again.show(MOVED)
        assert (again.live.match.state.waiting, again.live.match.state.minis["A1"].at) == ("save", "c4")


def test_other_threads_give_way_to_a_press_but_not_to_one_that_is_stuck(evening, monkeypatch):
    judging, finish, on_signal = threading.Event(), threading.Event(), Referee.on_signal
    monkeypatch.setattr(Referee, "on_signal", lambda *args: (judging.set(), finish.wait(60), on_signal(*args))[-1])
    with ThreadPoolExecutor() as threads:
        pressing = threads.submit(evening.press, "6")
        assert judging.wait(60)
        evening.table.give_way()
        assert not pressing.done()
        monkeypatch.setattr("companion.table.MAX_GIVE_WAY_SECONDS", 60)
        phone = threads.submit(lambda: (evening.table.give_way(), finish.is_set())[-1])
        assert not wait([phone], timeout=0.05).done
        finish.set()
    assert phone.result()
