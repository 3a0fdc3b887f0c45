import random

import pytest

from companion.engine.errors import Refused
from companion.engine.match import Match
from companion.engine.squares import SQUARES, letters
from companion.games.teeny.arranging import Choice, arrange
from companion.games.teeny.rules import GAME
from companion.games.teeny.rules.commands import Correct, Place
from companion.games.teeny.rules.setup import Setup, Sides, Warband
from tests.companion.games.teeny.rules.diagrams import position

BOARD = """6 . . . . . B
           5 . . . . . .
           4 . . A B . .
           3 . . . . . .
           2 . . . . . .
           1 A . . . . ."""


def rows(**squares):
    flat = "".join(squares.get(square, ".") for square in SQUARES)
    return [flat[start : start + 6] for start in range(0, 36, 6)]


def played(match, commands):
    for command in commands:
        match = match.play(command)
    return match


def shown(state):
    return {mini.at: mini.side.lower() if mini.down else mini.side for mini in state.minis.values() if mini.at}


@pytest.fixture
def match():
    return position(BOARD, "c4")


def test_the_same_position_needs_nothing(match):
    assert arrange(match.state, rows(f6="B", c4="A", d4="B", a1="A"), {}).commands == ()


def test_minis_are_taken_to_have_gone_the_shortest_way(match):
    proposal = arrange(match.state, rows(f6="B", c5="A", d4="B", b2="A"), {})
    assert proposal.commands == (Correct("c4", at="c5"), Correct("a1", at="b2"))


def test_the_players_may_say_otherwise(match):
    proposal = arrange(match.state, rows(f6="B", c5="A", d4="B", b2="A"), {"c5": Choice("a1")})
    assert proposal.commands == (Correct("c4", at="b2"), Correct("a1", at="c5"))


def test_enemies_that_have_changed_places_are_swapped(match):
    assert arrange(match.state, rows(f6="B", c4="B", d4="A", a1="A"), {}).commands == (Correct("c4", swap="d4"),)


def test_the_slain_and_the_fallen_are_spelt_out(match):
    proposal = arrange(match.state, rows(c4="A", d4="b", a1="A"), {})
    assert proposal.other_changes == (
        "Blue 1 is not in the photo, so it is slain.",
        "Blue 2 is knocked down.",
    )
    assert proposal.commands == (Correct("f6", slain=True), Correct("d4", down=True))


def test_more_minis_than_a_side_has_are_refused(match):
    with pytest.raises(Refused, match="3 minis for Red, who has only 2"):
        arrange(match.state, rows(a1="A", a2="A", a3="A"), {})


def test_a_deployment_alternates_and_asks_for_stats_that_were_never_given():
    match = Match.begin(GAME, Setup(Sides(Warband(size=2), Warband(size=1))))
    photo = rows(a1="A", b1="A", f6="B")
    assert arrange(match.state, photo, {}).missing == "Give the Attack and Speed of the mini on a1."
    commands = arrange(match.state, photo, dict.fromkeys(("a1", "b1", "f6"), Choice(attack=2, speed=4))).commands
    assert commands == (Place("A1", "a1", 2, 4), Place("B1", "f6", 2, 4), Place("A2", "b1", 2, 4))
    assert played(match, commands).state.waiting == "roll-off"


@pytest.mark.parametrize("seed", range(20))
def test_any_run_of_photos_is_reached_by_commands_that_the_rules_accept(seed):
    chance = random.Random(seed)
    match = Match.begin(GAME, Setup(Sides(Warband(size=4), Warband(size=4))))
    stats = dict.fromkeys(SQUARES, Choice(attack=2, speed=3))
    for _ in range(8):
        minis = chance.choices("Aa", k=chance.randint(0, 4)) + chance.choices("Bb", k=chance.randint(1, 4))
        photo = rows(**dict(zip(chance.sample(SQUARES[:9], len(minis)), minis, strict=True)))
        match = played(match, arrange(match.state, photo, stats).commands)
        assert shown(match.state) == letters(photo)
        assert GAME.check_invariants(match.state) is None
