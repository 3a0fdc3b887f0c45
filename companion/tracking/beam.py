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
from operator import attrgetter, ge
from typing import Generic, NamedTuple, Protocol, TypeVar

from msgspec import Struct

Story = TypeVar("Story")
Press = TypeVar("Press")
Press_contra = TypeVar("Press_contra", contravariant=True)

MAX_STORIES = 40
MAX_LAYOUT_STORIES = 16
"""Of those, how many may put every base in the same place. The next view cannot tell them apart."""
MAX_LAG_NATS = 11.0
"""A story that falls this far behind the best is dropped."""
MAX_LEVELS = 24
"""Enough for sixteen bases put down at once."""
MAX_LATE_CHANGES = 1
"""How many earlier changes a press may explain too, such as a lift. It is few, because the press awaits its answer."""
MAX_LEVEL_STEPS = 96
MAX_LAYOUT_STEPS = 48
MAX_RIVAL_STEPS = 20
"""For a level that can only find rivals to a story which already explains all that is new in the input."""
MIN_LEVEL_STEPS = 16
MAX_STEPS = 900
"""How many steps one input may put to the game, however many minis there are and however bad the view."""


class Explains(Enum):
    NOTHING = auto()
    """Something that leaves no trace, such as a pass. It is taken only on the way to a step that does."""
    BOARD = auto()
    PRESS = auto()


class Scored(NamedTuple, Generic[Story]):
    cost: float
    story: Story


class Step(Struct, Generic[Story], gc=False):
    """Something that may have happened next. Most are never taken, so the rules are not asked until one is."""

    explains: Explains
    cost: float
    take: Callable[[], Iterable[tuple[float, Story]]]
    """The stories that it leads to, each with any further cost; none if the rules refuse it."""


class Model(Protocol[Story, Press_contra]):
    """A game's side of the search, made for one observation."""

    def key(self, story: Story) -> Hashable:
        """Stories with equal keys have the same future, as far as their resources go."""

    def resources(self, story: Story) -> tuple[int, ...]:
        """What is left to spend. A story is dropped if one with its key is as likely, and has no less of any."""

    def layout(self, story: Story) -> Hashable:
        """Equal for stories that would leave the board looking the same."""

    def steps(self, story: Story, press: Press_contra | None) -> Iterable[Step[Story]]:
        """What may have happened next, given the first press that the story has yet to explain."""

    def compare(self, story: Story) -> Scored[Story]:
        """The cost of all that the story leaves unexplained on the board, and the story as it is to be kept."""


def advance(
    beam: Sequence[Scored[Story]], model: Model[Story, Press], presses: Sequence[Press], has_board_changed: bool
) -> list[Scored[Story]]:
    """The stories after one input, likeliest first, with costs counted from the likeliest."""
    search = _Search(model, presses, has_board_changed)
    level = [_Partial(cost, story, 0) for cost, story in beam]
    for levels_left in reversed(range(MAX_LEVELS if has_board_changed else len(presses) + MAX_LATE_CHANGES + 1)):
        search.finish(level)
        if not (levels_left and (level := search.extend(level, levels_left))):
            break
    if not (kept := _select(search.finished, model)):
        return list(beam)
    return [Scored(each.cost - kept[0].cost, each.story) for each in kept]


class _Partial(Struct, Generic[Story], gc=False):
    cost: float
    story: Story
    pressed: int
    """How many of the input's presses it has explained."""


class _Family(Struct, gc=False):
    """The stories of one layout. They share a part of a level's steps, so that they cannot starve the others."""

    steps: int = 0


class _Frontier(Generic[Story, Press]):
    """The stories met so far, to tell whether another is worth having."""

    def __init__(self, model: Model[Story, Press]) -> None:
        self._model = model
        self._met: dict[Hashable, list[tuple[float, tuple[int, ...]]]] = {}

    def admit(self, partial: _Partial[Story]) -> bool:
        """False if a story with the same key is as likely, and has as much left to spend."""
        rivals = self._met.setdefault((self._model.key(partial.story), partial.pressed), [])
        resources = self._model.resources(partial.story)
        for cost, theirs in rivals:
            if cost <= partial.cost and all(map(ge, theirs, resources)):
                return False
        rivals.append((partial.cost, resources))
        return True


def _select(partials: Iterable[_Partial[Story]], model: Model[Story, Press]) -> list[_Partial[Story]]:
    """The likeliest few, without those that are dominated, and with only so many of any one layout."""
    kept: list[_Partial[Story]] = []
    frontier, layouts = _Frontier(model), Counter[Hashable]()
    for partial in sorted(partials, key=attrgetter("cost")):
        if len(kept) == MAX_STORIES or (kept and partial.cost > kept[0].cost + MAX_LAG_NATS):
            break
        layout = model.layout(partial.story), partial.pressed
        if layouts[layout] < MAX_LAYOUT_STORIES and frontier.admit(partial):
            layouts[layout] += 1
            kept.append(partial)
    return kept


class _Search(Generic[Story, Press]):
    def __init__(self, model: Model[Story, Press], presses: Sequence[Press], has_board_changed: bool) -> None:
        self.finished: list[_Partial[Story]] = []
        self._model = model
        self._presses = presses
        self._has_board_changed = has_board_changed
        self._steps_left = MAX_STEPS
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
        """The next level: Dijkstra's search through steps that explain nothing, to the cheapest that explain more."""
        queue: list[tuple[float, int, _Partial[Story], Step[Story] | None, _Family]] = []
        order, ceiling = count(), self._ceiling

        def offer(partial: _Partial[Story], step: Step[Story] | None, family: _Family) -> None:
            if (cost := partial.cost + (step.cost if step else 0)) <= ceiling:
                heapq.heappush(queue, (cost, next(order), partial, step, family))

        families: dict[Hashable, _Family] = {}
        for partial in level:
            layout = self._model.layout(partial.story), partial.pressed
            offer(partial, None, families.setdefault(layout, _Family()))
        reached: list[_Partial[Story]] = []
        allowance = self._allow(level[0], levels_left)
        reserve = allowance // 4  # so that a level is never spent wholly on steps that explain nothing
        while queue and allowance:
            cost, _, source, step, family = heapq.heappop(queue)
            if cost > ceiling:
                break
            if family.steps >= MAX_LAYOUT_STEPS and reached:
                continue
            if step is None:  # a story's steps are not even listed until it is the cheapest thing left
                press = self._presses[source.pressed] if source.pressed < len(self._presses) else None
                for each in self._model.steps(source.story, press):
                    offer(source, each, family)
                continue
            if (is_idle := step.explains is Explains.NOTHING) and allowance <= reserve:
                continue
            allowance, self._steps_left, family.steps = allowance - 1, self._steps_left - 1, family.steps + 1
            for further, story in step.take():
                pressed = source.pressed + (step.explains is Explains.PRESS)
                if not self._frontier.admit(partial := _Partial(cost + further, story, pressed)):
                    continue
                if is_idle:
                    offer(partial, None, family)
                else:
                    reached.append(partial)
                    ceiling = min(ceiling, partial.cost + MAX_LAG_NATS)
        return _select(reached, self._model)

    def _allow(self, likeliest: _Partial[Story], levels_left: int) -> int:
        """How many steps a level may take, with some kept back for each that may follow."""
        allowance = min(MAX_LEVEL_STEPS, self._steps_left // 4, self._steps_left - MIN_LEVEL_STEPS * levels_left)
        is_explained = likeliest.cost + MAX_LAG_NATS >= self._ceiling
        is_answered = not self._has_board_changed and likeliest.pressed == len(self._presses)
        if (is_explained or is_answered) and self._steps_left < MAX_STEPS:
            allowance = min(allowance, MAX_RIVAL_STEPS)
        return max(allowance, min(MIN_LEVEL_STEPS, self._steps_left))
