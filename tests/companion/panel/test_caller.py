"""What a phone is given to say."""

from companion.engine.signals import Throw, ThrownDie
from companion.panel.caller import find_last_die, list_calls
from tests.companion.report.matches import battle
from tests.web.records import duel, place, roll, seat, teeny

ATTACK = {"do": "attack", "mini": "A1", "target": "B1"}


def said(table, record=None):
    if record:
        for side, name in zip("AB", ("Grik", "Odo"), strict=True):
            record["setup"]["sides"][side]["minis"][0]["name"] = name
        seat(table, record)
    live = table.snapshot.live
    return " ".join([find_last_die(live.match).call, *list_calls(live.prompt, live.screen)])


def test_an_attack_is_called_die_by_die(table):
    assert said(table, duel()) == "Five: Ann has impetus. Speed four, Ann: Grik."
    assert said(table, duel(ATTACK)).endswith(" Hits on three.")
    assert said(table, duel(ATTACK, roll(2))) == "Two: a miss. Speed three, Bo: Odo."
    assert said(table, duel(ATTACK, roll(5))) == "Five: a hit. Saves on four."
    assert said(table, duel(ATTACK, roll(5), roll(1))) == "One: Odo is slain. Ann wins!"


def test_a_hit_that_allows_no_save_says_who_is_slain(table):
    record = duel({"do": "end", "mini": "B1"}, ATTACK, roll(6), b=[(2, 6)])
    assert said(table, record) == "Six: a hit. Odo is slain. Ann wins!"


def test_a_scenarios_points_last_turn_and_specials_are_called(table):
    shove = {"name": "Shove", "target": "enemy", "range": 2, "needs": 3, "effect": "push"}
    scenario = {"objectives": ["c3"], "turns": 2, "specials": [shove]}
    turn = [{"do": "special", "mini": "A1", "name": "Shove", "target": "B1"}, roll(3)]
    assert said(table, duel(turn[0], scenario=scenario)).endswith(" Works on three.")
    turn += [{"do": "end", "mini": "A1"}, {"do": "end", "mini": "B1"}]
    assert said(table, duel(*turn, scenario=scenario)) == "Three: Pushed. Last turn. Ann leads, 1 to 0. Roll, Ann."


def test_a_die_that_the_camera_could_not_read_is_asked_for(table):
    said(table, duel(ATTACK))
    table.set_reads_dice(True)
    table.on_signal(Throw(table.clock(), (ThrownDie(None),)))
    assert said(table).endswith("Press that die. Hits on three.")


def test_there_is_no_last_die_before_the_first_or_once_it_is_undone(table):
    seat(table, teeny(place("A1", "c3"), place("B1", "c5"), roll(2), {"do": "undo"}))
    assert find_last_die(table.snapshot.live.match) is None


def test_the_narrative_games_dice_are_called_too(table):
    record = battle()
    first = next(number for number, command in enumerate(record["commands"]) if command["do"] == "attack")
    seat(table, record | {"commands": [*record["commands"][: first + 1], roll(1)]})
    assert find_last_die(table.snapshot.live.match).call.lower().startswith("one: ")
    assert find_last_die(table.snapshot.live.match).outcome == "Miss"
