"""A match cut into stretches, and each stretch's swing split into luck and choice."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import fsum
from typing import NamedTuple

from companion.games.teeny import events as did
from companion.games.teeny.commands import Act, Place, Target, TeenyCommand
from companion.games.teeny.rules import tried
from companion.games.teeny.state import State
from companion.games.words import Roll, Side, other
from companion.match import Entry, Match
from companion.review.findings import Mistake, Swing, SwingKind
from companion.review.teeny import words
from companion.review.teeny.search import (
    Commands,
    after,
    for_side,
    foreseen,
    gain_for,
    glance,
    searched,
    win_chance,
)

NOISE = 0.04
"""In win chance. tests/benchmarks/review.py checks that losses above it are real, by playing both choices out."""
SECOND_LOOK = 2
"""How many more activations are searched before a choice is called a mistake."""


class Stretch(NamedTuple):
    """A placement, a roll-off, an activation or an agreement. With no Moment in it, it is cheap to pickle."""

    kind: SwingKind
    start: int
    states: list[State]
    """From before its first entry to after its last."""
    entries: list[Entry]


class Weighed(NamedTuple):
    swing: Swing
    chances: list[float]
    """After each entry."""
    luck: dict[int, float]
    """For side A, by the depth of each die."""
    losses: list[float]
    """What each choice cost the side that made it."""
    mistakes: list[Mistake]


def stretches(match: Match) -> list[Stretch]:
    found: list[Stretch] = []
    for before, moment in pairwise(match.moments()):
        assert moment.entry
        kind = _kind(before.state, moment.entry)
        goes_on = kind == "roll-off" or (kind == "activation" and before.state.active)
        if not (goes_on and found and found[-1].kind == kind):
            found.append(Stretch(kind, before.depth, [before.state], []))
        found[-1].states.append(moment.state)
        found[-1].entries.append(moment.entry)
    return found


def _kind(state: State, entry: Entry) -> SwingKind:
    if isinstance(entry.command, Place):
        return "placement"
    if isinstance(entry.command, Roll) and state.waiting == "roll-off":
        return "roll-off"
    return "activation" if isinstance(entry.command, Roll | Act | Target) else "agreement"


def weigh(stretch: Stretch) -> Weighed:
    states, start = stretch.states, stretch.start
    chances = [win_chance(state) for state in states]
    # The chance before a die is the mean over its faces, so the difference is the die's luck.
    luck = {
        start + index + 1: chances[index + 1] - chances[index]
        for index, entry in enumerate(stretch.entries)
        if isinstance(entry.command, Roll)
    }
    side = _whose(stretch)
    losses, mistakes = [], []
    for index, played in _choices_made(stretch):
        assert side
        state = states[index].but(side=side)
        among = searched(state, side)
        loss = max(0.0, float(among.chances.max()) - for_side(side, _worth(after(state, *played))))
        losses.append(loss)
        if mistake := _mistake(state, start + index, side, played, among.best, loss):
            mistakes.append(mistake)
    luck_in_all = fsum(luck.values())
    choice = gain_for(other(side), fsum(losses)) if side else 0.0
    drift = chances[-1] - chances[0] - luck_in_all - choice
    told = words.stretch(stretch.kind, states, stretch.entries)
    swing = Swing(
        stretch.kind, start, start + len(stretch.entries), states[0].turn, side, told,
        before=chances[0], after=chances[-1], luck=luck_in_all, choice=choice, drift=drift,
    )  # fmt: skip
    return Weighed(swing, chances[1:], luck, losses, mistakes)


def _whose(stretch: Stretch) -> Side | None:
    state = stretch.states[0]
    if stretch.kind == "placement":
        placed = (event.mini for event in stretch.entries[0].events if isinstance(event, did.Placed))
        return next((state.minis[mini].side for mini in placed), state.side)
    return state.side if stretch.kind == "activation" else None


def _choices_made(stretch: Stretch) -> Iterator[tuple[int, Commands]]:
    """Each run of commands between dice, and where it starts."""
    run: list[TeenyCommand] = []
    for count, entry in enumerate([*stretch.entries, None]):
        if entry and isinstance(entry.command, Place | Act | Target):
            run.append(entry.command)
        elif run:
            if _can_be_judged(stretch.states[count - len(run)], run, stretch.states[count]):
                yield count - len(run), tuple(run)
            run = []


def _can_be_judged(state: State, played: Sequence[TeenyCommand], reached: State) -> bool:
    """Not if today's rules would have it otherwise, nor if the stats of what else might be placed are unknown."""
    if tried(state, *played) != reached:
        return False
    first = played[0]
    return not isinstance(first, Place) or all(mini.attack for mini in state.unplaced(state.minis[first.mini].side))


def _worth(state: State) -> float:
    """What a choice that leads here is worth, seen exactly as far ahead as the search saw its rivals."""
    return win_chance(state) if state.active else glance(state)


def _mistake(state: State, start: int, side: Side, played: Commands, better: Commands, loss: float) -> Mistake | None:
    if loss <= NOISE:
        return None
    if_better, if_played = (for_side(side, foreseen(after(state, *each), SECOND_LOOK)) for each in (better, played))
    least = min(loss, if_better - if_played)
    if least <= NOISE:
        return None
    return Mistake(
        start, start + len(played), state.turn, side, loss, "clear" if least > 2 * NOISE else "likely",
        played, words.choice(state, played), better, words.choice(state, better),
    )  # fmt: skip
