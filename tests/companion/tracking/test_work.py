"""The tracker's work is bounded by a count, and nothing new costs nothing."""

from itertools import permutations
from random import Random

import pytest
from msgspec.structs import replace

from companion.engine.squares import SQUARES
from companion.games.teeny.flow import following
from companion.games.teeny.flow.model import TeenyModel
from companion.tracking.beam import MAX_TRIES, MAX_WIDENING, USUAL_STORIES
from companion.tracking.matching import match_bases
from tests.companion.games.teeny.flow.players import table

EIGHT_A_SIDE = """6 . B B B B .
                  5 . B B B B .
                  4 . . . . . .
                  3 . . . . . .
                  2 . A A A A .
                  1 . A A A A ."""


@pytest.fixture
def taken(monkeypatch):
    """Each hypothesis that the search puts to the rules."""
    tried, offer = [], TeenyModel.hypotheses

    def counted(model, story, press):
        for each in offer(model, story, press):
            yield replace(each, outcomes=lambda each=each: tried.append(each) or each.outcomes())

    monkeypatch.setattr(following, "TeenyModel", type("Counted", (TeenyModel,), {"hypotheses": counted}))
    return tried


def test_five_lifted_minis_and_twenty_squares_in_doubt_are_bounded_at_eight_a_side(taken):
    random, players = Random(1), table(EIGHT_A_SIDE, "b2")
    for _ in range(3):
        lifted = random.sample(sorted(players.board), 5)
        free = random.sample([square for square in SQUARES if square not in players.board], 5)
        players.reach().press(3, 4, 5).carry(*(f"{start}-{end}" for start, end in zip(lifted, free, strict=True)))
        taken.clear()
        players.withdraw(unsure=tuple(random.sample(SQUARES, 20)))
        assert MAX_TRIES // 2 < len(taken) <= MAX_TRIES
        assert len(players.referee.flow_state.stories) <= USUAL_STORIES * MAX_WIDENING


def test_an_unchanged_board_and_passing_time_cost_nothing(taken):
    players = table(EIGHT_A_SIDE, "b2").move("b2-b3").lift("e6")
    assert taken
    taken.clear()
    players.reach().withdraw().wait(1).wait(60).withdraw()
    assert not taken


@pytest.mark.parametrize(("pieces", "bases"), [(5, 5), (5, 3), (2, 5), (0, 2), (2, 0)])
def test_bases_are_matched_at_the_least_cost_that_any_pairing_has(pieces, bases):
    random = Random(pieces * 10 + bases)
    costs = [[random.randint(-9, 9) for _ in range(bases)] for _ in range(pieces)]
    pairs = match_bases(range(pieces), range(bases), lambda piece, base: costs[piece][base])
    totals = (
        sum(costs[piece][base] for piece, base in enumerate(order) if piece < pieces and base < bases)
        for order in permutations(range(max(pieces, bases)))
    )
    assert len(set(pairs.values())) == min(pieces, bases)
    assert sum(costs[piece][base] for piece, base in pairs.items()) == min(totals)
