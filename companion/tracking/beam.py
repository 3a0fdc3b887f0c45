"""The beam search: a bounded set of stories, each extended in the likeliest ways that explain a new input.

An input is the board as it now stands, with the presses made since it was last seen. Nothing says in which order
those happened, so the search goes level by level, as a stack decoder does: each level explains one more press or one
more change on the board, and only stories that have explained equally much compete for a place in it.
"""

from __future__ import annotations

import heapq
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum, auto
from itertools import count
from math import exp, log1p
from operator import attrgetter
from typing import Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct

Story = TypeVar("Story")
Press = TypeVar("Press")
Press_contra = TypeVar("Press_contra", contravariant=True)

USUAL_STORIES = 32
MAX_WIDENING = 2.0
"""The search keeps and tries up to this much more while close stories disagree on who is where, since each of their
layouts needs its own variety of the rest."""
WIDENING_PER_LAYOUT = 0.34
MAX_CLOSE_NATS = 2.0
CROWDING_NATS = 2.0
"""The handicap of a story, for each factor of e in the number of likelier ones that leave the board the same."""
MAX_LAG_NATS = 11.0
"""A story that falls this far behind the best is dropped."""
MAX_LEVELS = 24
"""Enough for sixteen bases put down at once."""
MAX_LATE_CHANGES = 1
"""How many earlier changes a press may explain too, such as a lift. It is few, because the press awaits its answer."""
LEVEL_TRIES = 96
SIMPLE_TRIES = 56
"""For the first level of an input that is only one press or only one view, as most are."""
MAX_LAYOUT_TRIES = 48
RIVAL_TRIES = 16
"""For a level that can only find rivals to a story which already explains all that is new in the input."""
MIN_LEVEL_TRIES = 16
MAX_TRIES = 900
"""How many hypotheses one input may put to the game, however many minis there are and however bad the view."""


class Explains(Enum):
    NOTHING = auto()
    """Something that leaves no trace, such as a pass. It is tried only on the way to something that does."""
    BOARD = auto()
    PRESS = auto()


class Scored(NamedTuple, Generic[Story]):
    cost: float
    story: Story


class Hypothesis(Struct, Generic[Story], gc=False):
    """Something that may have happened next. Most are never tried, so the rules are not asked until one is."""

    explains: Explains
    cost: float
    outcomes: Callable[[], Iterable[tuple[float, Story]]]
    """The stories that it leads to, each with any further cost; none if the rules refuse it."""


class Model(Protocol[Story, Press_contra]):
    """A game's side of the search, made for one observation."""

    def summarise(self, story: Story) -> tuple[Hashable, int]:
        """A key, and what the story still leaves open as a set of bits, such as one for each special left to spend.

        A story is merged into a likelier one that has its key and all of its bits, since that has all of its futures.
        """

    def history(self, story: Story) -> object:
        """Equal for stories that tell the same events, and so are one story that was reached twice."""

    def layout(self, story: Story) -> Hashable:
        """Equal for stories that would leave the board looking the same."""

    def hypotheses(self, story: Story, press: Press_contra | None) -> Iterable[Hypothesis[Story]]:
        """What may have happened next, given the first press that the story has yet to explain."""

    def compare(self, story: Story) -> Scored[Story]:
        """The cost of all that the story leaves unexplained on the board, and the story as it is to be kept."""


def advance(
    beam: Sequence[Scored[Story]], model: Model[Story, Press], presses: Sequence[Press], has_board_changed: bool
) -> list[Scored[Story]]:
    """The stories after one input, likeliest first. Each cost includes that of the story which it extends."""
    least = min(cost for cost, _ in beam)
    layouts = {model.layout(story) for cost, story in beam if cost <= least + MAX_CLOSE_NATS}
    widening = min(MAX_WIDENING, 1 + WIDENING_PER_LAYOUT * (len(layouts) - 1))
    search = _Search(model, presses, has_board_changed, widening)
    level = [_Partial(cost, story, 0) for cost, story in beam]
    for levels_left in reversed(range(MAX_LEVELS if has_board_changed else len(presses) + MAX_LATE_CHANGES + 1)):
        search.finish(level)
        if not (levels_left and (level := search.extend(level, levels_left))):
            break
    return [Scored(each.cost, each.story) for each in _select(search.finished, model, widening)] or list(beam)


def either(cost: float, another: float) -> float:
    """The cost that one or the other of two things happened: their probabilities are added."""
    return min(cost, another) - log1p(exp(-abs(cost - another)))


class _Partial(Struct, Generic[Story], gc=False):
    """A story that has explained a part of the input."""

    cost: float
    story: Story
    pressed: int
    """How many of the input's presses it has explained."""


class _Family(Struct, gc=False):
    """The stories of one layout. They share a part of a level's tries, so that they cannot starve the others."""

    tries: int = 0


_COST = attrgetter("cost")


class _Frontier(Generic[Story, Press]):
    """The stories met so far, to tell whether another is worth having."""

    def __init__(self, model: Model[Story, Press]) -> None:
        self._model = model
        self._met: dict[Hashable, list[tuple[_Partial[Story], int]]] = {}

    def admit(self, partial: _Partial[Story]) -> bool:
        """False if the story is merged into one that has been met already, which gains its probability."""
        model = self._model
        key, bits = model.summarise(partial.story)
        rivals = self._met.setdefault((key, partial.pressed), [])
        for rival, theirs in rivals:
            if rival.cost <= partial.cost and theirs & bits == bits:
                if model.history(rival.story) != model.history(partial.story):
                    rival.cost = either(rival.cost, partial.cost)
                return False
        rivals.append((partial, bits))
        return True


def _select(partials: Iterable[_Partial[Story]], model: Model[Story, Press], widening: float) -> list[_Partial[Story]]:
    """The likeliest few, with equal ones merged.

    Each story is handicapped by the number of likelier ones with its layout, so that a crowd which differs only in
    what cannot be seen does not push out the one story that has the board right.
    """
    frontier, ranked = _Frontier(model), sorted(partials, key=_COST)
    merged = [each for each in ranked if each.cost <= ranked[0].cost + MAX_LAG_NATS and frontier.admit(each)]
    merged.sort(key=_COST)
    if len(merged) <= (room := round(USUAL_STORIES * widening)):
        return merged
    ahead, handicapped = Counter[Hashable](), []
    for number, partial in enumerate(merged):
        layout = model.layout(partial.story), partial.pressed
        handicapped.append((partial.cost + CROWDING_NATS * log1p(ahead[layout]), number))
        ahead[layout] += 1
    return [merged[number] for number in sorted(number for _, number in heapq.nsmallest(room, handicapped))]


class _Search(Generic[Story, Press]):
    def __init__(
        self, model: Model[Story, Press], presses: Sequence[Press], has_board_changed: bool, widening: float
    ) -> None:
        self.finished: list[_Partial[Story]] = []
        self._model = model
        self._presses = presses
        self._has_board_changed = has_board_changed
        self._widening = widening
        self._tries_left = MAX_TRIES
        self._ceiling = float("inf")
        self._frontier = _Frontier(model)

    def finish(self, level: Iterable[_Partial[Story]]) -> None:
        """Holds each story that has explained every press against the board."""
        for each in level:
            if each.pressed == len(self._presses):
                misfit, compared = self._model.compare(each.story)
                self.finished.append(_Partial(each.cost + misfit, compared, each.pressed))
                self._ceiling = min(self._ceiling, each.cost + misfit + MAX_LAG_NATS)

    def extend(self, level: Sequence[_Partial[Story]], levels_left: int) -> list[_Partial[Story]]:
        """The next level: Dijkstra's search through what explains nothing, to the cheapest that explain more."""
        queue: list[tuple[float, int, _Partial[Story], Hypothesis[Story] | None, _Family]] = []
        order, ceiling = count(), self._ceiling

        def offer(partial: _Partial[Story], hypothesis: Hypothesis[Story] | None, family: _Family) -> None:
            if (cost := partial.cost + (hypothesis.cost if hypothesis else 0)) <= ceiling:
                heapq.heappush(queue, (cost, next(order), partial, hypothesis, family))

        families: dict[Hashable, _Family] = {}
        for partial in level:
            layout = self._model.layout(partial.story), partial.pressed
            offer(partial, None, families.setdefault(layout, _Family()))
        reached: list[_Partial[Story]] = []
        allowance = self._allow(level[0], levels_left)
        reserve = allowance // 4  # so that a level is never spent wholly on what explains nothing
        while queue and allowance:
            cost, _, source, hypothesis, family = heapq.heappop(queue)
            if cost > ceiling:
                break
            if family.tries >= MAX_LAYOUT_TRIES and reached:
                continue
            if hypothesis is None:  # a story's hypotheses are not even listed until it is the cheapest thing left
                press = self._presses[source.pressed] if source.pressed < len(self._presses) else None
                for each in self._model.hypotheses(source.story, press):
                    offer(source, each, family)
                continue
            if (is_silent := hypothesis.explains is Explains.NOTHING) and allowance <= reserve:
                continue
            allowance, self._tries_left, family.tries = allowance - 1, self._tries_left - 1, family.tries + 1
            pressed = source.pressed + (hypothesis.explains is Explains.PRESS)
            for further, story in hypothesis.outcomes():
                if not self._frontier.admit(partial := _Partial(cost + further, story, pressed)):
                    continue
                if is_silent:
                    offer(partial, None, family)
                else:
                    reached.append(partial)
                    ceiling = min(ceiling, partial.cost + MAX_LAG_NATS)
        return _select(reached, self._model, self._widening)

    def _allow(self, likeliest: _Partial[Story], levels_left: int) -> int:
        """How many hypotheses a level may try, with some kept back for each level that may follow."""
        is_explained = likeliest.cost + MAX_LAG_NATS >= self._ceiling
        is_answered = not self._has_board_changed and likeliest.pressed == len(self._presses)
        if self._tries_left == MAX_TRIES:
            wanted = SIMPLE_TRIES if len(self._presses) + self._has_board_changed == 1 else LEVEL_TRIES
        else:
            wanted = RIVAL_TRIES if is_explained or is_answered else LEVEL_TRIES
        spare = min(self._tries_left // 4, self._tries_left - MIN_LEVEL_TRIES * levels_left)
        return max(min(round(wanted * self._widening), spare), min(MIN_LEVEL_TRIES, self._tries_left))
