"""What is offered to save taps, and what is never skipped for it."""

from companion.engine.values import Roll
from companion.games.narrative.flow.shortcuts import battle_prompt
from companion.games.narrative.rules.commands import Attack, Attempt, Done, Engage
from tests.companion.games.narrative.battles import FLAW, ability, crunch, hazard, melee, movement, specials

BOW = crunch("reach")


def offered(match):
    return battle_prompt(match.match.state)


def commands(match, kind):
    return [choice.commands for choice in offered(match).choices if choice.kind == kind]


def test_a_phase_in_which_nobody_can_act_is_looked_past_but_both_sides_may_still_attempt_something():
    match = specials(Bo=[BOW])
    assert (offered(match).headline, offered(match).side) == ("Turn 1: battle", "B")
    assert offered(match).die.faces[0].commands == (Done(), Done(), Done(), Attack("Bo", "Ash"), Roll(1))
    assert (Done(), Attempt("Bex", "Something else")) in commands(match, "attempt")
    assert len(commands(match, "attempt")) == 4


def test_an_ability_holds_the_phase_only_while_it_could_change_something():
    match = specials(Ash=[ability("injury", -1)]).give("Bo", injury=1)
    assert (offered(match).phase, len(commands(match, "special"))) == ("gambit", 4)
    assert offered(match.give("Asp", injury=1)).suggested == ("Ash", "Asp")


def test_declared_moves_wait_for_done_so_that_they_can_be_slowed():
    match = movement().do("move", unit="Ash", to="gate").do("move", unit="Asp", to="gate")
    assert (offered(match).side, len(commands(match, "slow")), commands(match, "done")) == ("A", 2, [(Done(),)])


def test_no_die_is_laid_out_while_a_flaw_is_on_offer():
    match = melee(tokens=(0, 1), Ash=[FLAW], Asp=[BOW]).attack().roll(3)
    assert (offered(match).die, offered(match).suggested) == (None, ("Asp", "Bo"))
    assert offered(match.do("flaw")).die


def test_a_weakness_that_strikes_by_itself_is_seen_to_before_play_goes_on():
    match = specials(Bo=[hazard("injury")])
    assert (offered(match).phase, offered(match).side) == ("special", "A")


def test_the_environment_phase_waits_only_for_a_side_with_a_token():
    assert offered(specials(tokens=(0, 1), switches={"environment": True})).side == "B"
    assert offered(specials(switches={"environment": True})).phase == "gambit"


def test_pairing_off_spreads_the_units_over_the_enemy():
    assert commands(movement(), "pair-off") == [(Engage("Ash", "Bo"), Engage("Asp", "Bex"))]
    assert commands(movement().link("Ash", "Bex"), "pair-off") == [(Engage("Asp", "Bo"),)]


def test_the_caller_has_short_words_for_a_part_a_die_and_each_face():
    assert offered(movement()).call == "Movement, Watch."
    prompt = offered(melee().give("Bo", injury=3))
    assert prompt.call == "Next, Ash attacks Bo in melee. Needs three."
    assert [face.call for face in prompt.die.faces[:3]] == ["a miss", "Ash takes guard", "Bo dies"]
