import copy

import pytest

from companion.engine.record import imported, parse_record
from companion.report import stepping
from companion.report.reporter import Arrow
from tests.companion.report.matches import SKIRMISH, battle, do, skirmish


def played(plain):
    return imported(parse_record(plain))[0]


def test_teeny_stops_after_each_placement_roll_off_and_activation():
    passages = stepping.passages(played(skirmish()), {11: "Turning point"})
    assert [passage.end for passage in passages] == [1, 2, 3, 4, 6, 7, 12, 15, 18, 20, 21, 24]
    assert [passage.start for passage in passages[1:]] == [passage.end for passage in passages[:-1]]
    kill = passages[6]
    assert (kill.chapter, kill.part, kill.side, kill.flag) == ("Turn 1", "Speed 4", "A", "Turning point")
    assert [chapter.title for chapter in stepping.chapters(passages)] == ["Deployment", "Turn 1", "Turn 2"]


def test_a_battles_action_runs_through_its_die_and_its_narration():
    attack = stepping.passages(played(battle()), {})[-2]
    assert (attack.start, attack.end, attack.part, attack.narration) == (6, 9, "Battle", ("The gate groans.",))
    assert "Briar dies." in attack.text
    assert "groans" not in attack.text


@pytest.mark.parametrize("record", [skirmish(), battle(), skirmish(commands=[])])
def test_the_changes_add_up_to_every_state(record):
    match, holder = played(record), {}
    for step, moment in zip(stepping.steps(match), match.moments(), strict=True):
        for path, value in step.changes:
            *parents, key = ("state", *path)
            within = holder
            for parent in parents:
                within = within[parent]
            within[key] = copy.deepcopy(value)
        assert holder["state"] == match.game.describe(moment.state)


def test_commands_of_one_tap_are_one_input():
    assert [depth for depth, step in enumerate(stepping.steps(played(skirmish()))) if step.midway] == [8, 13]


def test_what_was_undone_is_not_stepped_through():
    detour = [*SKIRMISH[:7], do("move", mini="A1", to="a2"), do("undo"), *SKIRMISH[7:]]
    assert stepping.steps(played(skirmish(commands=detour))) == stepping.steps(played(skirmish()))


def test_an_act_is_drawn_as_far_as_the_rules_accept_it():
    match = played(skirmish())
    moments = match.moments()
    commands = [moment.entry.command for moment in (moments[8], moments[9], moments[1], moments[10])]
    drawn = stepping.arrows_for(match.game, moments[7].state, commands)
    assert drawn == [Arrow("move", "a1", "b2"), Arrow("strike", "b2", "c4")]
