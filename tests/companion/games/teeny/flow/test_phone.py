import pytest

from companion.engine.errors import Refused
from companion.engine.values import Roll
from companion.games.teeny.rules.commands import Attack, Correct, End, Move
from tests.companion.games.teeny.flow.players import table
from tests.companion.games.teeny.rules.diagrams import DUEL, stats


def test_the_phone_shows_a_provisional_move_and_its_choices_include_it():
    players = table(DUEL, "c4").move("c4-c2")
    assert players.referee.prompt().pending[-1].to == "c2"
    assert [words.split()[0] for words in players.choose("Attack Blue 2").record] == ["move", "dash", "attack"]
    assert players.press(1).record[-1] == "roll 1"


def test_a_die_tapped_on_the_phone_is_echoed_on_the_screen():
    assert table(DUEL, "c4").tap(Attack("c4", "d4"), Roll(5)).verdict == ("HIT", 5, "Red 1")


def test_a_move_on_the_phone_is_asked_for_on_the_board_and_is_no_second_move():
    players = table(DUEL, "c4").choose("Move to c5")
    assert players.screen[1:] == ["Put Red 1", "on c5"]
    assert players.move("c4-c5").press("OK").record == ["move c4 c5", "end c4"]


def test_a_scripts_command_for_the_next_activation_closes_what_the_table_holds():
    assert table(DUEL, "c4").press(1).tap(Move("f6", "e6")).record[2:] == ["end c4", "move f6 e6"]
    assert table(DUEL, "c4").move("c4-c5").tap(End("f6")).record == ["move c4 c5", "end c4", "end f6"]
    assert table(DUEL, "c4").move("c4-c5").tap(Attack("c4", "d4")).record == ["move c4 c5", "attack c4 d4"]


def test_a_script_that_strikes_must_give_its_own_end():
    with pytest.raises(Refused, match="has not ended its activation"):
        table(DUEL, "c4").tap(Attack("c4", "d4"), Roll(1)).tap(Move("f6", "e6"))


def test_after_a_strike_the_phone_offers_the_next_activation_and_the_strikers_dashes():
    players = table(DUEL, "c4").press(1)
    prompt = players.referee.prompt()
    assert (prompt.side, {choice.piece for choice in prompt.choices}) == ("B", {"c4", "d4", "f6", "a1"})


def test_a_correction_of_another_mini_leaves_a_provisional_move_standing():
    players = table(DUEL, "c4").move("c4-c5").tap(Correct(mini="f6", down=True))
    assert players.press("OK").record[1:] == ["move c4 c5", "end c4"]


def test_the_phone_is_told_what_is_a_chore():
    tidying = table(DUEL, "c4").press(6, 1).referee.screen()
    assert (tidying.answers, tidying.chores) == ((), ("Lift Blue 2",))


def test_any_mini_that_can_still_act_may_be_tapped_and_those_before_it_pass():
    players = table(DUEL, "c4", f6=stats(speed=2)).choose("Move to f5", piece="f6")
    assert players.record == ["end c4", "end d4", "end a1", "move f6 f5"]
    assert players.press("UNDO").record == []


def test_two_steps_and_then_an_attack_become_a_step_and_a_dash():
    players = (
        table(DUEL, "c4").choose("Move to c3", piece="c4").choose("Move to c2", piece="c4").choose("Attack Blue 2")
    )
    assert players.record == ["move c4 c3", "dash c4 c2", "attack c4 d4"]
    assert players.press("UNDO").record == ["move c4 c3", "move c4 c2"]


def test_the_phone_goes_on_whatever_the_camera_believes():
    players = table(DUEL, "c4").move("f6-a6").reach().press(3).choose("Pass")
    assert (players.record, players.referee.gate.inputs) == (["end c4"], ())
