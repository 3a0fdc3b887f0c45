"""Players who state everything get exactly what they stated."""

import pytest

from companion.engine.record import opening
from companion.engine.values import Roll
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import End
from tests.companion.tracking.marking import finish, follow
from tests.companion.tracking.scripted import ScriptedMatch


def told(state, commands):
    """Each die with what it was for, and the whole state after each go."""
    for command in commands:
        if isinstance(command, Roll):
            yield state.waiting, state.side, command.value
        state = GAME.after(state, [command])
        if isinstance(command, End) or state.winner:
            yield GAME.describe(state)


def assert_recorded_as_stated(script):
    *_, (_, referee) = follow(script.record, script.signals)
    start, commands = opening(script.record).state, [each.entry.command for each in finish(referee).moments()[1:]]
    assert list(told(start, commands)) == list(told(start, script.commands))


@pytest.mark.slow
@pytest.mark.parametrize("manner", ["buttons", "buttons+brisk", "buttons+brisk+any-order"])
@pytest.mark.parametrize("seed", range(4))
def test_players_who_press_every_button_get_the_match_that_they_played(seed, manner):
    assert_recorded_as_stated(ScriptedMatch(seed, *manner.split("+")))
