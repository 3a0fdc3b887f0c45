"""Sets of possible names, held against a list of every assignment."""

from itertools import permutations
from math import prod
from random import Random

import pytest

from companion.tracking.identity import assign_names, find_marginals


@pytest.mark.parametrize("seed", range(12))
def test_the_chance_of_each_name_is_its_share_of_all_the_possible_assignments(seed):
    random, everyone = Random(seed), range(4)
    candidates = tuple(random.randrange(1, 16) for _ in everyone)
    weights = tuple(tuple(random.uniform(0.1, 3) for _ in everyone) for _ in everyone)
    possible = {
        names: prod(weights[figure][name] for figure, name in enumerate(names))
        for names in permutations(everyone)
        if all(candidates[figure] >> name & 1 for figure, name in enumerate(names))
    }
    marginals, guess = find_marginals(candidates, weights), assign_names(candidates, weights)
    if not possible:
        assert (marginals, guess) == (None, None)
        return
    assert guess in possible
    for figure in everyone:
        shares = {name: sum(each for names, each in possible.items() if names[figure] == name) for name in everyone}
        expected = {name: share / sum(possible.values()) for name, share in shares.items() if share}
        assert marginals.chances[figure] == pytest.approx(expected)
