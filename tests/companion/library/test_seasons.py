"""Pairing a season, and ranking its players."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from msgspec import structs

from companion.library.seasons import Player
from companion.library.seasons.results import Fixture, rank
from companion.library.seasons.schedule import Pairing, reschedule

SIZES = range(2, 17)


def meetings(rounds):
    for pairings in rounds:
        seated = [player for each in pairings for player in each.players]
        assert pairings and len(seated) == len(set(seated))
    return Counter(frozenset(each.players) for pairings in rounds for each in pairings)


def begun(rounds):
    return [each for pairings in rounds for each in pairings if each.is_begun]


def play(rounds, count, random, share=1.0):
    """Begins that share of the pairings of the first few rounds."""
    return tuple(
        tuple(structs.replace(each, paper="draw") if n < count and random.random() < share else each for each in round_)
        for n, round_ in enumerate(rounds)
    )


@pytest.mark.parametrize("size", SIZES)
def test_everybody_meets_everybody_once_in_the_fewest_rounds_with_fair_sides_and_byes(size):
    rounds = reschedule((), players := [f"p{n}" for n in range(size)])
    assert meetings(rounds) == Counter(map(frozenset, combinations(players, 2)))
    assert len(rounds) == size - 1 + size % 2
    assert all(len(pairings) == size // 2 for pairings in rounds)
    as_a = Counter(each.players[0] for pairings in rounds for each in pairings)
    assert all(abs(as_a[player] - (size - 1) / 2) <= 0.5 for player in players)


@pytest.mark.parametrize("size", SIZES)
def test_everybody_still_meets_everybody_once_whoever_comes_leaves_or_returns(size):
    for seed in range(10):
        random, playing, gone = Random(f"{size} {seed}"), [f"p{n}" for n in range(size)], []
        rounds = reschedule((), playing)
        for step in range(6):
            before = rounds = play(rounds, step, random, random.choice([0.3, 1]))
            if random.random() < 0.5 and playing:
                gone.append(playing.pop(random.randrange(len(playing))))
            else:
                playing.append(gone.pop() if gone and random.random() < 0.5 else f"late{step}")
            rounds = reschedule(rounds, playing)
            kept = {frozenset(each.players) for each in begun(before)}
            assert meetings(rounds) == Counter(kept | set(map(frozenset, combinations(playing, 2))))
            assert begun(rounds) == begun(before)
            assert reschedule(rounds, playing) == rounds


@pytest.mark.parametrize("size", SIZES)
def test_a_latecomer_takes_the_byes_or_adds_only_the_rounds_that_they_need(size):
    players, count = [f"p{n}" for n in range(size)], size // 3
    before = play(reschedule((), players), count, Random(0))
    rounds = reschedule(before, [*players, "late"])
    assert len(rounds) == len(before) if size % 2 else len(rounds) <= count + size + 1


def test_a_drop_out_leaves_byes_and_moves_nobody():
    before = play(reschedule((), "abcdef"), 1, Random(0))
    later = tuple(tuple(each for each in pairings if "c" not in each.players) for pairings in before[1:])
    assert reschedule(before, "abdef") == (before[0], *later)


def places(results):
    """Each result is as in "a>b" or "a=b"."""
    players = {name: Player(id=name, name=name) for name in sorted(set(results) - set("=> "))}
    fixtures = [
        Fixture(1, Pairing((a, b), paper=a if sign == ">" else "draw"), {"A": players[a], "B": players[b]}, None)
        for a, sign, b in results.split()
    ]
    return " ".join(f"{each.place}{each.name}:{each.points}" for each in rank(list(players.values()), fixtures))


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ("b>a a>c b=c", "1b:4 2a:3 3c:1"),
        ("b>a a>c a>d b>c d>b c>d", "1b:6 2a:6 3c:3 4d:3"),  # their games against each other
        ("a=c a=d a=e b>c", "1b:3 2a:3 3c:1 3d:1 3e:1"),  # most wins
        ("a>b b>c c>a", "1a:3 1b:3 1c:3"),
    ],
)
def test_ties_are_broken_as_the_page_says(results, expected):
    assert places(results) == expected
