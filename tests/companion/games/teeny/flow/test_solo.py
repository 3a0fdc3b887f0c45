from random import Random

import pytest

from companion.engine.record import Record
from companion.engine.values import Roll
from companion.games.teeny.ai import choose_move
from companion.games.teeny.rules.commands import Attack, Dash, End, Move, Place
from companion.jobs import Worker
from companion.listeners.opponent import Opponent
from companion.store import Store
from companion.table import Table
from tests.companion.games.teeny.flow.players import empty_table, table
from tests.companion.games.teeny.rules.diagrams import DUEL

SOLO = {"side": "B"}


def opponents_go():
    return table(DUEL, "d4", solo=SOLO)


def test_the_screen_and_the_phone_say_the_opponents_move():
    players = opponents_go()
    assert players.screen[1] == "Thinking"
    players.advise(Move("d4", "d5"), Attack("d4", "c4"))
    assert players.screen[1:] == ["Move Blue 2", "to d5"]
    assert players.referee.prompt().detail == "Blue: Blue 2 goes to d5 and attacks Red 1."
    assert players.choose("Do it").record == ["move d4 d5", "attack d4 c4"]


def test_the_camera_checks_the_move():
    players = opponents_go().advise(Move("d4", "d5"), Attack("d4", "c4"))
    assert players.move("d4-e5").remark == "Blue 2 is off the plan"
    assert players.move("e5-d5").press(1).record == ["move d4 d5", "attack d4 c4", "roll 1"]


def test_a_die_rolled_before_its_mini_is_moved_is_the_opponents():
    players = opponents_go().advise(Move("d4", "d5"), Attack("d4", "c4")).press(1)
    assert (players.record, players.chores) == (["move d4 d5", "attack d4 c4", "roll 1"], ("Put Blue 2 on d5",))


def test_the_opponent_thinks_again_after_a_change_of_mind():
    players = table(DUEL, "c4", solo=SOLO).press(4).put(d4="b")
    assert players.record == ["knockdown c4 d4", "roll 4"]
    assert players.referee.ai_position().state.minis["d4"].down


def test_the_opponent_decides_its_own_dash_after_a_strike():
    players = opponents_go().advise(Attack("d4", "c4")).press(1).advise(Dash("d4", "e4"), End("d4"))
    assert players.screen[1:] == ["Move Blue 2", "to e4"]
    assert players.move("d4-e4").move("c4-b4").record[2:] == ["dash d4 e4", "end d4"]


def test_it_thinks_ahead_while_the_player_may_still_dash():
    players = table(DUEL, "c4", solo=SOLO).press(1).advise(Move("f6", "e6"), End("f6"))
    assert players.screen[1:] == ["Move Blue 1", "to e6"]
    assert players.move("f6-e6").press("OK").record[2:] == ["end c4", "move f6 e6", "end f6"]


def test_it_thinks_as_soon_as_the_players_mini_can_do_no_more():
    players = table(DUEL, "c4", camera=False, solo=SOLO, specials=(0, 2)).tap(Move("c4", "b4"), Move("c4", "a4"))
    assert (players.screen[1], players.referee.prompt().detail) == ("Thinking", "The opponent is thinking.")
    players.advise(Move("f6", "e6"), End("f6")).choose("Do it")
    assert players.record[2:] == ["end c4", "move f6 e6", "end f6"]


def test_with_no_camera_its_dash_after_a_strike_is_still_said():
    players = table(DUEL, "d4", camera=False, solo=SOLO).advise(Attack("d4", "c4")).press(1)
    players.advise(Dash("d4", "e4"), End("d4"))
    assert players.screen[1:3] == ["Move Blue 2", "away from Red 1"]
    assert players.press("OK").record[2:] == ["dash d4 e4", "end d4"]


def test_one_ok_takes_its_pass_and_undo_takes_that_back():
    players = opponents_go().advise(End("f6"))
    assert players.press("OK").record == ["end f6"]
    assert players.press("UNDO").screen[1:3] == ["Blue 1", "Passes: OK"]


def test_it_says_where_its_minis_deploy():
    players = empty_table([(2, 3)], [(1, 6), (4, 2)], solo=SOLO).put(a1="A").advise(Place("B2", "f6"))
    assert players.screen[1:] == ["Put Blue 2", "on f6"]
    assert players.put(f6="B").record[1:] == ["place B2 f6"]


def test_a_real_opponent_plays_a_whole_match_through_the_phones_prompt():
    random, worker, table = Random(1), Worker(), Table(Store())
    sides = {side: {"minis": [{"id": f"{side}{n}", "attack": 2, "speed": 4 + n} for n in (0, 1)]} for side in "AB"}
    opponent = Opponent(table, worker)
    try:
        table.start(Record(format=1, game="teeny", setup={"sides": sides, "solo": SOLO}))
        taken = []
        while not (snapshot := table.snapshot).live.match.state.winner:
            live = snapshot.live
            if live.referee.ai_position():
                assert table.wait(snapshot.serial, timeout=60).serial > snapshot.serial
                continue
            offer = random.choice(live.prompt.die.faces if live.prompt.die else live.prompt.choices[:40])
            taken.append("die" if isinstance(offer.commands[-1], Roll) else offer.kind)
            table.submit(live.id, offer.commands)
    finally:
        opponent.close()
        worker.close()
    assert taken.count("solo") >= 3


@pytest.mark.parametrize("seed", range(6))
def test_whenever_the_phone_shows_the_opponents_go_it_offers_its_move(seed):
    random = Random(seed)
    scenario = {"objectives": ["c3", "d4"], "turns": 2}
    players = empty_table([(2, 5), (3, 3)], [(4, 4), (5, 2)], camera=False, solo=SOLO, scenario=scenario)
    while not players.state.winner:
        while position := players.referee.ai_position():
            players.advise(*choose_move(position.state, position.key))
        prompt = players.referee.prompt()
        offers = [each for each in prompt.choices if (each.kind == "solo") == (prompt.side == "B")]
        assert prompt.die or offers, prompt.detail
        players.tap(*random.choice(prompt.die.faces if prompt.die else offers).commands)


def test_next_lets_the_opponent_place_first():
    players = empty_table([(2, 3), (2, 4)], [(1, 6), (4, 2)], solo=SOLO).advise(Place("B2", "f6"))
    assert "NEXT: Blue first" in players.screen
    assert players.press("NEXT").screen[1:] == ["Put Blue 2", "on f6"]
    assert players.put(f6="B").record == ["place B2 f6"]


def test_the_player_may_still_place_first():
    players = empty_table([(2, 3)], [(1, 6)], solo=SOLO).advise(Place("B1", "f6"))
    assert players.put(a1="A").record == ["place A1 a1"]


def test_the_first_ok_after_the_players_own_strike_takes_the_opponents_move():
    players = table(DUEL, "c4", camera=False, solo=SOLO).press(1).advise(Move("f6", "e6"), End("f6"))
    assert players.press("OK").record[2:] == ["end c4", "move f6 e6", "end f6"]


def test_with_no_camera_it_moves_towards_the_enemy_that_it_attacks_and_not_the_nearest():
    players = table(DUEL, "c4", camera=False, solo=SOLO).press(1).advise(Move("d4", "c3"), Attack("d4", "a1"))
    assert "towards Red 2" in players.screen
    assert not any("Red 1" in line for line in players.screen)
