"""The ready battles, and where their places lie on the map."""

from itertools import combinations

import pytest
from msgspec.structs import replace

from companion.games.narrative.lists.battles import Entrant, ready_battle
from companion.games.narrative.lists.ready import BATTLES
from companion.games.narrative.rules import GAME
from companion.games.narrative.rules.pins import pins
from companion.games.narrative.rules.setup import Area, Switches


@pytest.mark.parametrize("ready", BATTLES, ids=lambda ready: ready.name)
def test_each_has_objectives_with_a_catch_and_a_map_whose_pins_stand_apart(ready):
    state = GAME.start(ready_battle(ready, {"A": Entrant(name="Sam")}, Switches()))
    assert (state.name("A"), state.name("B")) == ("Sam", ready.B.army.name)
    assert all(faction.objective and faction.complication for faction in state.factions.values())
    assert set(pins(state)) == set(state.places())
    assert all(abs(x - u) >= 18 or abs(y - v) >= 25 for (x, y), (u, v) in combinations(pins(state).values(), 2))


def test_an_area_that_was_given_no_pin_still_gets_one():
    setup = ready_battle(BATTLES[0], {})
    pinned = pins(GAME.start(replace(setup, areas=(*setup.areas, Area("Weir"), Area("Mill")))))
    assert (pinned["Ferry"], len(set(pinned.values()))) == (setup.areas[1].at, 6)
