"""Attempts, each row of what an ability does, Special Weaknesses and turf events."""

import pytest

from tests.companion.games.narrative.battles import BOON, FLAW, ability, battle, crunch, hazard, specials

PRAY = ability(name="Pray")
FAIL, CHIT, SUCCESS = "Fail", "Fail, +1 chit", "Success"


@pytest.mark.parametrize(
    ("traits", "outcomes"),
    [
        ([], [FAIL, FAIL, CHIT, CHIT, SUCCESS, SUCCESS]),
        ([crunch("special")], [FAIL, CHIT, CHIT, SUCCESS, SUCCESS, SUCCESS]),
        ([crunch("special-table", face=2)], [FAIL, CHIT, CHIT, CHIT, SUCCESS, SUCCESS]),
        ([crunch("special-table", -2, face=6)], [FAIL, FAIL, CHIT, CHIT, SUCCESS, FAIL]),
        ([crunch("attack", 3)], [FAIL, FAIL, CHIT, CHIT, SUCCESS, SUCCESS]),
    ],
)
def test_the_special_table(traits, outcomes):
    assert specials(Ash=[PRAY, *traits]).special("Pray").outcomes() == outcomes


@pytest.mark.parametrize("holder", ["Ash", "A", "yard"])
def test_a_unit_has_one_attempt_from_itself_its_faction_or_its_area(holder):
    fight = specials(**{holder: [PRAY]}).special("Pray", "Ash").roll(1)
    fight.refuses("special", "made its attempt", unit="Ash", trait="Pray").refuses(
        "attempt", "made", unit="Ash", name="X"
    )


def test_attempts_that_are_refused():
    fight = specials(A=[PRAY, BOON], gate=[ability(name="Bathe")]).put("Bo", "gate").give("Asp", maimed=True)
    fight.refuses("special", "not in yard", unit="Ash", trait="Pray", target="Bo")
    fight.refuses("special", "no ability", unit="Ash", trait="Bathe").refuses(
        "special", "no ability", unit="Ash", trait="Oath"
    )
    fight.refuses("special", "maimed", unit="Asp", trait="Pray")


def test_a_plus_one_is_spent_when_that_same_action_is_declared_and_may_be_earned_again():
    fight = specials(Ash=[PRAY, ability(name="Dig")]).special("Pray").roll(3)
    assert fight.until("special").special("Dig").prompt.die.sum == ""
    assert fight.roll(4).chits("Ash") == {"plus_one": ["Dig", "Pray"]}
    fight.until("special").special("Pray")
    assert (fight.chits("Ash"), fight.prompt.die.needs) == ({"plus_one": ["Dig"]}, "4+")
    assert fight.roll(2).chits("Ash") == {"plus_one": ["Dig", "Pray"]}


def test_plus_ones_may_accumulate_until_a_success_that_stands():
    fight = specials(Ash=[PRAY, FLAW], tokens=(0, 1), switches={"plus_one": "accumulates"}).special("Pray").roll(3)
    fight.until("special").special("Pray").roll(1).until("special").special("Pray").roll(2)
    assert fight.until("special").special("Pray").prompt.die.sum == "+2 chits"
    assert fight.roll(3).chits("Ash") == {}
    assert fight.do("flaw").chits("Ash") == {"plus_one": ["Pray", "Pray"]}


@pytest.mark.parametrize(
    ("on", "by", "before", "after"),
    [
        ("injury", 1, {}, {"injury": 1}),
        ("injury", 3, {"injury": 2}, {"injury": 4, "dead": True}),
        ("injury", -1, {"injury": 2}, {"injury": 1}),
        ("defense", 1, {"defense": 1}, {"defense": 2}),
        ("defense", -2, {"defense": 1}, {}),
        ("maimed", 1, {}, {"maimed": True}),
        ("maimed", 1, {"maimed": True}, {"maimed": True}),
        ("maimed", -1, {"maimed": True}, {}),
        ("slowed", 1, {}, {"slowed": True}),
        ("slowed", -1, {"slowed": True}, {}),
        ("dead", 1, {"defense": 1, "injury": 1}, {"injury": 1, "dead": True}),
        ("dead", -1, {"dead": True}, {}),
    ],
)
def test_an_ability_adds_or_removes_a_chit_on_success_only(on, by, before, after):
    fight = specials(Ash=[ability(on, by)]).give("Bo", **before).special(on)
    assert fight.roll(4).chits("Bo") == before
    assert fight.do("undo").roll(5).chits("Bo") == after


@pytest.mark.parametrize("on", ["injury", "defense", "maimed", "slowed", "dead", "tokens"])
def test_an_effect_with_nothing_to_change_does_nothing(on):
    fight = specials(Ash=[ability(on, -1)]).special(on).roll(6)
    assert (fight.chits("Bo"), fight.tokens, fight.state["waiting"]) == ({}, (0, 0), "choice")


@pytest.mark.parametrize(
    ("on", "by"),
    [("injury", -1), *((on, 1) for on in ("injury", "defense", "maimed", "slowed", "tokens", "shove", "lend"))],
)
def test_on_the_dead_only_revival_has_effect(on, by):
    fight = specials(Ash=[ability(on, by)]).give("Bo", injury=1, dead=True)
    before = fight["Bo"]
    assert (fight.special(on).roll(6)["Bo"], fight.tokens, fight.state["waiting"]) == (before, (0, 0), "choice")


@pytest.mark.parametrize(("target", "by", "tokens"), [("Ash", 1, (2, 1)), ("Bo", 1, (1, 2)), ("Bo", -2, (1, 0))])
def test_tokens_are_the_targets_sides(target, by, tokens):
    assert specials(Ash=[ability("tokens", by)], tokens=(1, 1)).special("tokens", target).roll(5).tokens == tokens


def test_a_slowed_chit_goes_with_its_move():
    fight = (
        battle(Asp=[ability("slowed", -1)]).until("movement").do("move", unit="Ash", to="gate").do("slow", unit="Ash")
    )
    assert fight.until("special").special("slowed", "Ash", "Asp").roll(6).until("movement")["Ash"].area == "yard"


@pytest.mark.parametrize(
    ("step", "area", "engaged"), [({"to": "gate"}, "gate", ()), ({"target": "Asp"}, "yard", ("Asp",)), ({}, "yard", ())]
)
def test_a_shove_is_one_step_of_any_kind(step, area, engaged):
    fight = specials(Ash=[ability("shove")]).link("Ash", "Bo").refuses("shove", "Nobody").special("shove").roll(5)
    assert (fight.state["waiting"], fight.prompt.side) == ("shove", "A")
    fight.refuses("done", "where Bo is shoved").refuses("shove", "no enemy", target="Bex")
    fight.refuses("shove", "one step", to="gate", target="Ash").do("shove", **step)
    assert (fight["Bo"].area, fight["Bo"].engaged, fight.state["waiting"]) == (area, engaged, "choice")


def test_lent_crunch_is_one_point_until_the_turn_ends():
    fight = specials(Asp=[ability("lend", 2, crunch="attack", only="melee")]).link("Ash", "Bo")
    fight.special("lend", "Ash", "Asp").roll(5)
    assert fight.until("battle").attack().prompt.die.sum == "+1 lend"
    assert fight.roll(1).until("battle").attack().prompt.die.sum == ""


def test_a_free_form_attempt_earns_chits_by_its_name_and_may_have_an_effect():
    fight = specials().do("attempt", unit="Ash", name="Throw sand", target="Bo").roll(3).until("special")
    fight.refuses("attempt", "can lend it", unit="Ash", name="Train", effect={"on": "attack", "by": 1})
    fight.do("attempt", unit="Ash", name="Throw sand", target="Bo", effect={"on": "injury", "by": 1}).roll(4)
    assert fight.chits("Bo") == {"injury": 1}


def test_a_special_weakness_acts_by_itself_as_its_sides_part_opens_each_turn():
    fight = specials(Bo=[hazard("injury")])
    assert fight.chits("Bo") == {}
    assert fight.done().chits("Bo") == {"injury": 1}
    assert fight.until("special", "B").chits("Bo") == {"injury": 2}


def test_a_turf_event_acts_on_both_sides_but_only_in_its_area():
    fight = battle(yard=[hazard("defense")]).put("Asp", "gate").give("Bex", dead=True).until("battle")
    assert [fight[unit].defense for unit in ("Ash", "Asp", "Bo", "Bex")] == [1, 0, 1, 0]


@pytest.mark.parametrize(("die", "chits"), [(2, {"injury": 1}), (4, {"injury": 1, "plus_one": ["injury"]}), (5, {})])
def test_a_hazard_is_rolled_against_first_and_does_not_use_up_the_attempt(die, chits):
    fight = specials(Ash=[PRAY, hazard("injury", resist=True)])
    fight.refuses("special", "must roll against", unit="Ash", trait="Pray").refuses("done", "must roll against")
    assert fight.do("resist", unit="Ash", trait="injury").roll(die).chits("Ash") == chits
    fight.refuses("resist", "no injury to roll against", unit="Ash", trait="injury").special("Pray")


def test_the_maimed_still_resist_and_the_dead_need_not():
    fight = battle(Ash=[hazard("dead", resist=True), hazard("injury", resist=True)]).give("Ash", maimed=True)
    fight.until("special").do("resist", unit="Ash", trait="dead").roll(1).done()
    assert fight.chits("Ash") == {"dead": True}


def test_a_flawed_resistance_lets_the_hazard_act():
    fight = specials(Ash=[FLAW, hazard("injury", resist=True)], tokens=(0, 1)).do("resist", unit="Ash", trait="injury")
    assert fight.roll(6).do("flaw").chits("Ash") == {"injury": 1}


def test_the_opponent_says_where_a_hazard_shoves():
    fight = specials(Ash=[hazard("shove")])
    assert (fight.prompt.side, fight.do("shove", to="crypt")["Ash"].area) == ("B", "crypt")


def test_turf_that_raises_the_dead_asks_each_for_its_forfeit():
    fight = battle(yard=[hazard("dead", -1)], A=[BOON]).give("Ash", dead=True).give("Asp", dead=True).until("special")
    fight.do("forfeit", unit="Ash", trait="Oath").do("forfeit", unit="Asp", trait="Oath").done()
    assert (fight.chits("Ash"), fight.chits("Asp")) == ({}, {})
