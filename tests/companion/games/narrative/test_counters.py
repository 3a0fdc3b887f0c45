"""The players' own chits and counters, and a gang that carries on from one battle to the next."""

import json
from fractions import Fraction

import pytest

from companion.engine.errors import Malformed, Refused
from companion.games.narrative.lists import read_list
from companion.games.narrative.lists.battles import Entrant, army_of, battle, is_person
from companion.games.narrative.lists.formats import Army, Fighter, written
from companion.games.narrative.lists.ready import FERRY, MAGPIES
from companion.games.narrative.lists.spreadsheet import to_csv
from companion.games.narrative.rules import GAME
from companion.games.narrative.rules.counters import MAX_COUNTERS, Counter
from tests import SAMPLES
from tests.companion.games.narrative.battles import BOON, FLAW, ability, melee, specials

PINNED = {"name": "Pinned", "by": -1, "stacks": False}
FAME = {"name": "Fame", "by": 1, "on": "attack", "every": 2}


def holding(match, counter, unit="Ash", number=1):
    return match.do("define", counter=counter).do("tally", unit=unit, counter=counter["name"], by=number)


def test_a_chit_changes_the_sum_and_the_odds_even_of_a_die_that_is_already_awaited():
    match = holding(melee().attack(), PINNED)
    assert match.told == "Ash gains the Pinned chit."
    assert (match.prompt.die.sum, match.prompt.die.needs) == ("−1 Pinned", "4+")
    assert match.prompt.die.odds()["Miss"] == Fraction(1, 3)
    assert "rolls 5 (−1 Pinned), which makes 4: Injure" in match.roll(5).told


@pytest.mark.parametrize(("number", "told"), [(1, ""), (2, "+1 Fame 2"), (5, "+2 Fame 5")])
def test_a_counter_counts_once_for_every_so_many(number, told):
    assert holding(melee(), FAME, number=number).attack().prompt.die.sum == told


def test_a_counter_touches_only_the_rolls_that_it_names():
    assert holding(specials(Ash=[ability()]), FAME, number=2).special("ability").prompt.die.sum == ""
    cover = {"name": "Prone", "by": -2, "on": "attacked", "stacks": False}
    assert holding(melee(), cover).attack().prompt.die.sum == ""
    assert holding(melee(), cover, "Bo").attack().prompt.die.sum == "−2 Prone"


@pytest.mark.parametrize(("switch", "outcome"), [("all", "Maim"), ("injuries", "Kill")])
def test_a_boon_is_modified_by_a_counter_as_by_any_chit(switch, outcome):
    assert (
        outcome in holding(melee(tokens=(1, 0), Ash=[BOON], switches={"boon": switch}), PINNED).attack().do("boon").told
    )


def test_a_counter_given_after_a_die_neither_ends_the_chance_of_a_flaw_nor_is_lost_to_it():
    match = holding(melee(tokens=(0, 1), Ash=[FLAW]).attack().roll(6), FAME).do("flaw")
    assert (match["Bo"].dead, match["Ash"].counters) == (False, {"Fame": 1})


def test_a_chit_does_not_stack_and_no_count_goes_below_nothing():
    match = holding(melee(), PINNED, number=3).refuses("tally", "already", unit="Ash", counter="pinned")
    assert match.do("tally", unit="Ash", counter="Pinned", by=-5)["Ash"].counters == {}
    match.refuses("tally", "no counter called Fame", unit="Ash", counter="Fame")


def test_changing_or_retiring_a_counter_trims_what_the_units_hold():
    match = holding(melee(), FAME, number=4).do("define", counter={"name": "FAME", "stacks": False})
    assert match["Ash"].counters == {"Fame": 1}
    assert (match.do("retire", counter="Fame")["Ash"].counters, match.state["counters"]) == ({}, [])


def test_counters_are_limited_and_cannot_pass_for_the_games_own_chits():
    match = melee()
    with pytest.raises(Malformed, match="game's own chits"):
        match.do("define", counter={"name": "Maimed"})
    for number in range(MAX_COUNTERS):
        match.do("define", counter={"name": str(number)})
    match.refuses("define", "Remove one first", counter=FAME)


def test_a_gang_carries_its_dead_its_injuries_and_its_counters_through_two_battles():
    first = melee().attack().roll(6).give("Bex", injury=2, defense=1).do("finish", winner="A")
    holding(first, FAME, "Bex", 3)
    cult = army_of(first.match.setup, first.match.state, "B", fought=True)
    assert cult.units == (Fighter("Bo", dead=True), Fighter("Bex", injury=2, counters={"Fame": 3}))
    setup = battle({"A": Entrant(cult), "B": Entrant(MAGPIES)}, FERRY)
    [bex] = GAME.start(setup).army("A")
    assert (bex.name, bex.injury, bex.defense, bex.counters) == ("Bex", 2, 0, {"Fame": 3})
    later = army_of(setup, GAME.start(setup), "A", fought=True)
    assert (later.title, later.units) == ("Cult, after battle 2", cult.units[::-1])


def test_a_gang_with_nobody_left_cannot_be_fielded():
    with pytest.raises(Refused, match="Everybody in Ghosts is dead"):
        battle({"A": Entrant(Army("Ghosts", (Fighter("Boo", dead=True),))), "B": Entrant()}, FERRY)


def test_two_gangs_that_mean_different_things_by_one_name_each_keep_their_own():
    def gang(by):
        return Entrant(Army("Gang", (Fighter("Al", counters={"Luck": 1}),), counters=(Counter("Luck", by),)))

    assert len(battle({"A": gang(1), "B": gang(1)}, FERRY).counters) == 1
    setup = battle({"A": gang(1), "B": gang(2)}, FERRY)
    assert (setup.counters, setup.sides.B.units[0].counters) == (
        (Counter("Luck", 1), Counter("Luck (2)", 2)),
        {"Luck (2)": 1},
    )


def test_a_side_is_a_person_only_if_its_player_gave_a_name():
    setup = battle({"A": Entrant(MAGPIES, "Zoë"), "B": Entrant(Army("Owls", (Fighter("Hoot"),)))}, FERRY)
    assert (is_person(setup, "A"), is_person(setup, "B")) == (True, False)


def test_a_spreadsheet_needs_only_to_name_a_counter():
    sheet = "Unit;Injuries;Dead;Counter;Held\nAl;2;;XP;3\n;;;Pinned;\nBea;;yes;xp;0\n"
    army = read_list(sheet.encode(), "Gang.csv").contents
    assert army.units == (Fighter("Al", injury=2, counters={"XP": 3, "Pinned": 1}), Fighter("Bea", dead=True))


@pytest.mark.parametrize(
    ("sheet", "why"),
    [
        ("unit,counter,by\nAl,XP,1\nBea,XP,2", "Row 3, column B .counter.: XP does something else"),
        ("unit,counter,held\nAl,XP,lots", "Row 2, column C .held."),
        ("unit,counter\nAl,Dead", "game's own chits"),
        ('{"name": "x", "units": [{"name": "Al", "counters": {"XP": 1}}]}', "Al has XP, which is not among"),
    ],
)
def test_a_mistake_about_a_counter_is_named(sheet, why):
    with pytest.raises(Malformed, match=why):
        read_list(sheet.encode(), "")


@pytest.mark.parametrize("kind", ["army", "battlefield"])
def test_a_list_of_the_first_format_is_written_as_it_was(kind):
    data = (SAMPLES / f"narrative-{kind}-1.json").read_bytes()
    saved = read_list(data, "").contents
    assert json.loads(written(saved)) == json.loads(data)
    assert to_csv(saved).decode().splitlines() == (SAMPLES / f"narrative-{kind}-1.csv").read_text().splitlines()


@pytest.mark.parametrize("form", ["json", "csv"])
def test_the_sample_of_the_second_format_opens_whole(form):
    army = read_list((SAMPLES / f"narrative-army-2.{form}").read_bytes(), "").contents
    assert (army.format, army.battles, army.counters) == (2, 1, (Counter(**PINNED), Counter(**FAME)))
    assert army.units == (
        Fighter("Hoot", injury=1, maimed=True, counters={"Fame": 3}, forfeited=("Shields",)),
        Fighter("Pip", dead=True),
    )
