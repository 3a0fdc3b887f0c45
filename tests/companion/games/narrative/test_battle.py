"""Attacks, and each row of Crunch that bears on them."""

import pytest

from tests.companion.games.narrative.battles import ability, battle, crunch, melee, trait

PLAIN = ["Miss", "Defend", "Injure", "Injure", "Maim", "Kill"]
ONE_UP = ["Defend", "Injure", "Injure", "Maim", "Kill", "Kill"]
ONE_DOWN = ["Miss", "Miss", "Defend", "Injure", "Injure", "Maim"]


@pytest.mark.parametrize(
    ("die", "attacker", "target"),
    [
        (1, {}, {}),
        (2, {"defense": 1}, {}),
        (3, {}, {"injury": 1}),
        (4, {}, {"injury": 1}),
        (5, {}, {"maimed": True}),
        (6, {}, {"dead": True}),
    ],
)
def test_the_battle_table(die, attacker, target):
    fight = melee().attack().roll(die)
    assert (fight.chits("Ash"), fight.chits("Bo")) == (attacker, target)


def test_attacks_that_are_refused():
    fight = melee().link("Asp", "Bo").give("Asp", maimed=True).refuses("roll", "No die", value=3)
    fight.refuses("attack", "cannot reach", unit="Ash", target="Bex")
    fight.refuses("attack", "no enemy", unit="Ash", target="Asp").refuses("attack", "maimed", unit="Asp", target="Bo")
    fight.refuses("attack", "not theirs", unit="Bo", target="Ash")
    fight.give("Bex", dead=True).refuses("attack", "dead", unit="Ash", target="Bex")
    fight.attack().refuses("done", "First roll").roll(1).refuses("attack", "no attack left", unit="Ash", target="Bo")


def test_declaring_spends_one_defense_chit_for_minus_one():
    fight = melee().give("Bo", defense=2).attack()
    assert (fight.chits("Bo"), fight.outcomes(), fight.prompt.die.sum) == ({"defense": 1}, ONE_DOWN, "−1 Defense")


def test_the_sum_is_shown_before_the_roll_and_told_after_it():
    fight = melee(Ash=[trait("strength", "attack", name="Keen")]).give("Ash", injury=2).attack()
    assert (fight.prompt.die.sum, fight.prompt.die.needs) == ("−2 injuries, +1 Keen: −1 in all", "4+")
    assert fight.roll(6).told == "Ash rolls 6 (−2 injuries, +1 Keen), which makes 5: Maim. Bo is maimed."


@pytest.mark.parametrize(("by", "always"), [(9, "Kill"), (-9, "Miss")])
def test_a_modified_roll_is_held_to_one_to_six(by, always):
    assert melee(Ash=[crunch("attack", by)]).attack().outcomes() == [always] * 6


@pytest.mark.parametrize("holder", ["Ash", "A", "yard"])
def test_attack_counts_from_unit_faction_or_area(holder):
    assert melee(**{holder: [crunch("attack")]}).attack().outcomes() == ONE_UP


def test_effects_add_up_and_turf_holds_for_both_sides():
    fight = melee(Ash=[crunch("attack")], A=[crunch("attack")], yard=[crunch("attack", -1)])
    assert fight.attack().outcomes() == ONE_UP
    assert fight.roll(2).done().give("Bo", injury=-1).attack("Bo", "Ash").outcomes() == ONE_DOWN


@pytest.mark.parametrize("only", ["melee", "ranged"])
@pytest.mark.parametrize(
    ("holder", "on", "face", "changed"),
    [
        ("Ash", "attack", {}, ONE_UP),
        ("B", "attacked", {}, ONE_UP),
        ("Ash", "attack-table", {"face": 4}, ["Miss", "Defend", "Injure", "Maim", "Maim", "Kill"]),
        ("B", "attacked-table", {"face": 1}, ["Defend", "Defend", "Injure", "Injure", "Maim", "Kill"]),
    ],
)
def test_the_first_four_rows_may_hold_at_one_range_only(holder, on, face, changed, only):
    given = {"A": [crunch("reach")], holder: [crunch(on, only=only, **face)]}
    seen = {"melee": melee(**given).attack().outcomes(), "ranged": melee(**given).attack("Ash", "Bex").outcomes()}
    assert seen == {"melee": PLAIN, "ranged": PLAIN, only: changed}


def test_a_table_changes_the_modified_roll_and_both_tables_add_up_before_they_stop_at_the_end():
    fight = melee(Ash=[crunch("attack"), crunch("attack-table", face=6)], Bo=[crunch("attacked-table", -2, face=6)])
    assert fight.attack().outcomes() == ["Defend", "Injure", "Injure", "Maim", "Maim", "Maim"]


def test_a_table_with_no_face_changes_every_roll():
    outcomes = melee(Ash=[crunch("attack-table", -1)]).attack().outcomes()
    assert outcomes == ["Miss", "Miss", "Defend", "Defend", "Injure", "Maim"]


@pytest.mark.parametrize(("by", "limit"), [(0, 4), (1, 5), (-2, 2), (-9, 1)])
def test_toughness(by, limit):
    fight = melee(Bo=[crunch("toughness", by)])
    if limit > 1:
        assert fight.give("Bo", injury=limit - 1).attack().outcomes()[2] == "Injure: dies"
        fight.do("undo").give("Bo", injury=-1).attack().roll(3)
        assert not fight["Bo"].dead
        fight.until("battle")
    assert fight.attack().roll(3).chits("Bo") == {"injury": limit, "dead": True}


def test_toughness_is_checked_only_when_an_injury_is_gained():
    fight = battle(gate=[crunch("toughness", -2)]).give("Ash", injury=3).until("movement")
    assert fight.do("move", unit="Ash", to="gate").until("movement").chits("Ash") == {"injury": 3}


@pytest.mark.parametrize(("injury", "outcomes"), [(0, PLAIN), (1, PLAIN), (2, ONE_DOWN)])
def test_grit(injury, outcomes):
    fight = melee(Ash=[crunch("grit")])
    assert (fight.give("Ash", injury=injury) if injury else fight).attack().outcomes() == outcomes


@pytest.mark.parametrize(
    ("given", "outcomes"),
    [
        ({"Bo": [crunch("attacked-table", -3)]}, ["Miss", "Miss", "Kill", "Kill", "Kill", "Kill"]),
        ({"Bo": [crunch("finish")]}, ["Miss", "Defend", "Injure", "Kill", "Kill", "Kill"]),
        ({"Bo": [crunch("finish", -1)]}, ["Miss", "Kill", "Kill", "Kill", "Kill", "Kill"]),
        ({"Ash": [crunch("attack", -1)]}, ["Miss", "Miss", "Defend", "Kill", "Kill", "Kill"]),
        ({"Ash": [crunch("attack", -1)], "switches": {"finish": "natural"}}, ["Miss", "Miss"] + ["Kill"] * 4),
        ({"Ash": [crunch("attack")], "switches": {"finish": "natural"}}, ["Defend", "Injure"] + ["Kill"] * 4),
    ],
)
def test_finishing_the_maimed(given, outcomes):
    assert melee(**given).give("Bo", maimed=True).attack().outcomes() == outcomes


@pytest.mark.parametrize(("by", "targets"), [(0, []), (1, ["Bo"]), (2, ["Bo", "Bex"]), (3, ["Bo", "Bex"])])
def test_reach(by, targets):
    fight = battle(Ash=[crunch("reach", by)]).put("Bex", "crypt").until("battle")
    assert [choice.target for choice in fight.offered("attack")] == targets


def test_attacks():
    fight = melee(Ash=[crunch("attacks")]).attack().roll(1).attack().roll(1)
    fight.refuses("attack", "no attack left", unit="Ash", target="Bo").until("battle").attack()


@pytest.mark.parametrize(("by", "gained"), [(1, 2), (-1, 0), (-2, 0)])
def test_defend(by, gained):
    assert melee(Ash=[crunch("defend", by)]).give("Ash", defense=1).attack().roll(2)["Ash"].defense == 1 + gained


@pytest.mark.parametrize(("by", "room"), [(0, 4), (-3, 1), (1, 5), (-5, 0)])
def test_crowd_limits_melee_attacks_but_not_ranged_ones(by, room):
    fight = melee(Ash=[crunch("attacks", 9)], Asp=[crunch("reach")], Bo=[crunch("crowd", by)])
    for _ in range(room):
        fight.attack().roll(1)
    fight.refuses("attack", "has room for", unit="Ash", target="Bo").attack("Asp", "Bo")


def test_death_clears_all_but_injuries():
    fight = battle(Bo=[ability(name="Pray")]).until("movement", "B").do("move", unit="Bo", to="gate")
    fight.do("slow", unit="Bo").until("special", "B").special("Pray", "Bo", "Bo").roll(3).until("battle")
    fight.link("Ash", "Bo").give("Bo", injury=2, defense=3, maimed=True).attack().roll(6)
    assert (fight.chits("Bo"), fight["Ash"].engaged) == ({"injury": 2, "dead": True}, ())
    assert fight.give("Bo", dead=-1).until("movement")["Bo"].area == "yard"


def test_a_trait_with_no_effect_is_shown_at_roll_time_beside_plus_and_minus_one():
    fight = melee(Ash=[trait("strength", name="Hates cultists")], Bo=[trait("weakness", name="Day-blind")])
    fight.refuses("adjust", "No die", by=1).attack()
    assert {(each.target, each.label) for each in fight.offered("adjust")} == {
        (name, label) for name in ("Hates cultists", "Day-blind", None) for label in ("−1", "+1")
    }
    fight.do("adjust", by=1, trait="Hates cultists")
    assert (fight.outcomes(), fight.prompt.die.sum) == (ONE_UP, "+1 Hates cultists")
