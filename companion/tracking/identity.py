"""Which figure has which name, when that is known only in part.

Each figure has a set of candidate names, as a bit mask, and no two figures share a name. That stands for every
assignment of names that is still possible without listing them: five figures have 120, and eight have 40,320.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache, lru_cache
from math import log
from typing import NamedTuple

from companion.tracking.matching import match_bases

Candidates = tuple[int, ...]
"""For each figure, the names that it may have. Bit n stands for name n."""
Weights = tuple[tuple[float, ...], ...] | None
"""By figure and then by name, how well the figure's look fits that name. None if there are no looks to go by."""

MAX_CACHED_ANSWERS = 2048
RENAMING_NATS = 0.2
"""What an assignment must gain for each figure that it renames, so that names do not change for nothing."""
IMPOSSIBLE_NATS = 1000.0


class Marginals(NamedTuple):
    total: float
    """The weight of all the possible assignments, which is their number if there are no weights."""
    candidates: Candidates
    """Those that were given, less every name that no whole assignment gives to that figure."""
    chances: tuple[dict[int, float], ...]
    """For each figure, the probability of each of its names."""


@cache
def names_in(mask: int) -> tuple[int, ...]:
    return tuple(name for name in range(mask.bit_length()) if mask >> name & 1)


@lru_cache(MAX_CACHED_ANSWERS)
def find_marginals(candidates: Candidates, weights: Weights = None) -> Marginals | None:
    """Sums over every assignment by the forward-backward algorithm. None if no assignment is possible."""
    # For each figure, the weight of each set of names that the figures before it may have taken.
    forward: list[dict[int, float]] = [{0: 1.0}]
    for figure, mask in enumerate(candidates):
        following: dict[int, float] = defaultdict(float)
        for taken, weight in forward[-1].items():
            for name in names_in(mask & ~taken):
                following[taken | 1 << name] += weight * weights[figure][name] if weights else weight
        forward.append(following)
    if not (total := sum(forward[-1].values())):
        return None

    backward, chances = dict.fromkeys(forward[-1], 1.0), list[dict[int, float]]()
    for figure in reversed(range(len(candidates))):
        earlier: dict[int, float] = defaultdict(float)
        chance: dict[int, float] = defaultdict(float)
        for taken, weight in forward[figure].items():
            for name in names_in(candidates[figure] & ~taken):
                if rest := backward.get(taken | 1 << name):
                    rest *= weights[figure][name] if weights else 1
                    earlier[taken] += rest
                    chance[name] += weight * rest / total
        backward = earlier
        chances.insert(0, dict(chance))
    return Marginals(total, tuple(sum(1 << name for name in chance) for chance in chances), tuple(chances))


@lru_cache(MAX_CACHED_ANSWERS)
def assign_names(candidates: Candidates, weights: Weights = None) -> tuple[int, ...] | None:
    """The likeliest name of each figure, which is its own number unless there is cause. None if there is no way."""
    everyone = range(len(candidates))
    if not weights and all(mask >> figure & 1 for figure, mask in enumerate(candidates)):
        return tuple(everyone)

    def cost(figure: int, name: int) -> float:
        if not candidates[figure] >> name & 1:
            return IMPOSSIBLE_NATS
        return RENAMING_NATS * (figure != name) - (log(weights[figure][name]) if weights else 0)

    names = match_bases(everyone, everyone, cost)
    is_possible = all(candidates[figure] >> name & 1 for figure, name in names.items())
    return tuple(names[figure] for figure in everyone) if is_possible else None
