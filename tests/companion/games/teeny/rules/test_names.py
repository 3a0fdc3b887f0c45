"""What minis are called."""

import pytest

from companion.engine.match import Match
from companion.engine.values import Roll
from companion.games.teeny.presets import PRESETS, matchup
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import Attack, Dash, End, Move, Place
from companion.games.teeny.rules.setup import Recruit, Setup, Sides, Warband


def called(a, b, colours=(None, None)):
    sides = [
        Warband("Ann", colour, tuple(Recruit(f"{side}{n}", 2, 4, name) for n, name in enumerate(names)))
        for side, colour, names in zip("ab", colours, (a, b), strict=True)
    ]
    return [mini["name"] for mini in GAME.describe(GAME.start(Setup(Sides(*sides))))["minis"].values()]


def test_a_mini_without_a_name_goes_by_its_colour_and_number():
    assert called(["Grik", None, " "], [""]) == ["Grik", "Red 2", "Red 3", "Blue 1"]


@pytest.mark.parametrize("colours", [("#102030", "#ffeedd"), ("red", "Red")])
def test_a_colour_that_tells_nobody_apart_gives_way_to_the_side(colours):
    assert called([None], [None], colours) == ["Side A 1", "Side B 1"]


def test_namesakes_are_told_apart():
    assert called(["Grik", "Orc", "Orc"], ["Grik"]) == ["Red Grik", "Orc 2", "Orc 3", "Blue Grik"]


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_every_mini_of_a_preset_has_a_name_with_its_own_initial(preset):
    initials = [name[0] for name in preset.setup.mini_names().values()]
    assert len(set(initials)) == len(initials)


def logged(*commands):
    match = Match.begin(GAME, matchup([(1, 6)], [(1, 2)], ("Grik", "Odo")))
    for command in (Place("A1", "a1"), Place("B1", "f6"), Roll(5), Roll(6), *commands):
        match = match.play(command)
    return match.told_together(match.moments()[5:])


def test_a_move_is_one_sentence_told_at_its_last_square():
    assert logged(Move("A1", "b2"), Move("A1", "c3"), End("A1")) == [[], ["Grik moves to c3."], ["Grik is done."]]


def test_a_move_counts_its_dashes_and_a_strike_parts_it_from_the_next():
    dashes = [Dash("A1", square) for square in ("c3", "d4", "e5")]
    told = logged(Move("A1", "b2"), *dashes, Attack("A1", "B1"), Roll(1), Dash("A1", "d4"))
    assert [sentence for sentences in told for sentence in sentences] == [
        "Grik moves and Dashes to e5, for 3 specials.",
        "Grik attacks Odo.",
        "Red rolls 1: a miss.",
        "Grik Dashes to d4.",
    ]


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (("Blue", None), ("Blue", "Rival Blue")),
        (("Sam", "sam"), ("Sam", "Rival sam")),
        (("Sam", "Sue"), ("Sam", "Sue")),
    ],
)
def test_two_sides_never_go_by_one_name(given, shown):
    state = GAME.start(Setup(Sides(*map(Warband, given))))
    assert tuple(GAME.outline(state).names.values()) == shown
