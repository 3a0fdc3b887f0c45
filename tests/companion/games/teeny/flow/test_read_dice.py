"""Dice that the camera reads. In a record here, "read_at" marks one."""

from contextlib import closing

import pytest

from companion.engine.record import imported
from companion.engine.signals import Throw, ThrownDie
from companion.store import Store
from companion.table import Table
from tests.companion.games.teeny.flow.players import table
from tests.companion.games.teeny.rules.diagrams import DUEL, stats
from tests.companion.tracking.scripted import ScriptedMatch

RED, WHITE = "#c02020", "#e8e8e0"


def duel(**minis):
    return table(DUEL, "c4", c4=stats(2, 5), d4=stats(2, 3), f6=stats(2, 2), **minis)


def test_a_read_die_does_what_its_digit_would_and_the_record_says_who_gave_it():
    players = duel().throw(5).wait(2).press(4)
    assert players.record == ["attack c4 d4", "roll 5 read_at", "roll 4"]
    assert players.press("UNDO", "UNDO").record == []


def test_the_same_face_twice_running_is_two_rolls():
    assert duel().throw(5).throw(5).record[1:] == ["roll 5 read_at"] * 2


def test_the_same_digit_within_two_seconds_does_nothing():
    assert duel().throw(5).press(5).record[1:] == ["roll 5 read_at"]


def test_another_digit_corrects_the_die_and_one_undo_takes_back_both():
    players = duel().throw(1).press(5)
    assert players.record == ["attack c4 d4", "roll 5"]
    assert players.press("UNDO").record == []


def test_a_correction_keeps_what_was_done_since_the_die():
    players = duel().throw(1).move("d4-d5").press(2)
    assert (players.record[:3], players.map.up) == (["attack c4 d4", "roll 2", "end c4"], "d5")


def test_a_press_made_while_a_die_tumbles_waits_behind_it():
    players = duel().tumble().press("OK")
    assert (players.record, players.cue) == ([], "taken")
    assert players.throw(1).record == ["attack c4 d4", "roll 1 read_at", "end c4"]
    assert duel().tumble().press(5).throw(5).record[1:] == ["roll 5 read_at"]


def test_a_tumble_that_comes_to_nothing_lets_the_press_go():
    assert duel().tumble().press(5).throw().record[1:] == ["roll 5"]
    assert duel().tumble().press(5).wait(3).record[1:] == ["roll 5"]


@pytest.mark.parametrize(("values", "request_"), [([None], "Press that die"), ([3, 4], "Press those dice")])
def test_a_die_that_is_unclear_or_has_no_place_is_asked_for(values, request_):
    players = duel().throw(5).throw(*values)
    assert (players.screen[1], players.cue) == (request_, "refused")
    assert players.press(4).record[1:] == ["roll 5 read_at", "roll 4"]
    assert request_ not in players.screen


@pytest.mark.parametrize(("thrown", "counted"), [((6, 4), [4, 6]), ((6, 1), [1])])
def test_two_together_are_both_saves_of_a_mini_that_is_down_the_worse_first(thrown, counted):
    players = table(DUEL.replace("A B", "A b"), "c4", d4=stats(2, 3)).throw(6).throw(*thrown)
    assert players.record[2:] == [f"roll {die} read_at" for die in counted]


@pytest.mark.parametrize(("blues", "specials"), [(WHITE, {"A": 2, "B": 5}), (RED, None)])
def test_two_together_are_the_roll_off_once_each_sides_die_is_known_by_its_colour(blues, specials):
    players = duel()
    while players.state.waiting != "roll-off":
        players.press("OK", "OK")
    players.throw(3, colours=[RED]).throw(3, colours=[blues]).throw(5, 2, colours=[blues, "#b82828"])
    assert (players.state.specials if players.state.step else None) == specials


def test_the_switch_is_off_until_the_players_turn_it_on_and_the_first_throw_offers_it():
    script = ScriptedMatch(1, size=1)
    with closing(Store()) as store:
        live = Table(store, lambda: 0)
        live.start(script.record)
        for signal in [*script.signals[:5], throw := Throw(7, (ThrownDie(3),))]:
            live.on_signal(signal)
        assert (live.snapshot.screen.remark, live.snapshot.live.match.state.side) == (
            "To have your dice read, see the menu",
            "A",
        )
        live.set_reads_dice(True)
        live.on_signal(throw)
        assert imported(store.matches.record(live.snapshot.live.id))[1][-1].command.read_at == 7
        assert Table(store).reads_dice
