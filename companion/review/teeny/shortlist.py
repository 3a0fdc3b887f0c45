"""Keeps a search quick when several minis may act: only the most promising fights have their retreats worked out.

Retreats are most of a search, since every result of every strike has a best one to find. They seldom change who should
strike whom.
"""

from collections.abc import Sequence

from companion.games.teeny.state import State
from companion.review.teeny import endings
from companion.review.teeny.options import Option
from companion.review.teeny.positions import Array
from companion.review.teeny.weights import Weights

SHORTLIST = 5
"""In fights. With no more than twice as many on offer, choosing among them would cost about what it saved."""

Fight = tuple[str, str]
"""The ids of a mini and its target."""


def weigh(state: State, options: Sequence[Option], weights: Weights) -> Array:
    """Side A's win chance after each option. Those off the shortlist are taken to stay where they strike."""
    fights = [(option.mini.id, option.target.id) if option.target else None for option in options]
    if len(set(fights) - {None}) <= 2 * SHORTLIST:
        return endings.weigh(state, options, weights)
    chances = endings.weigh(state, [option._replace(retreat=0) for option in options], weights)
    shortlist = _most_promising(fights, chances if state.side == "A" else -chances)
    chosen = [index for index, fight in enumerate(fights) if fight in shortlist]
    chances[chosen] = endings.weigh(state, [options[index] for index in chosen], weights)
    return chances


def _most_promising(fights: Sequence[Fight | None], promise: Array) -> list[Fight]:
    best_first = (fights[index] for index in (-promise).argsort(kind="stable"))
    return list(dict.fromkeys(filter(None, best_first)))[:SHORTLIST]
