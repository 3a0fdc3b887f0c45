"""What minis are called."""

import pytest

from companion.games.teeny.presets import PRESETS
from companion.games.teeny.rules import GAME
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
