"""What a hypothesis has to go on, and the few helpers that all the kinds share."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from math import exp, log1p

from msgspec import Struct

from companion.games.teeny.flow import activation, costs, names
from companion.games.teeny.flow.changes import Changes
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules.state import Mini
from companion.tracking.beam import Explains, Hypothesis, either
from companion.tracking.observation import Observation

Hypotheses = Iterator[Hypothesis[Story]]
Outcomes = Iterator[tuple[float, Story]]
"""The stories that a hypothesis leads to, each with what it costs beyond the hypothesis itself."""


class Clues(Struct, frozen=True, gc=False):
    seen: Observation
    earlier: Observation
    """What was seen at the last input."""
    changes: Changes
    button_cost: float
    """What it costs, with these players, to suppose something that a button could have said."""
    new_figures: Mapping[str, int]
    """By square, the number for a figure that is first seen there."""


def single(explains: Explains, cost: float, follow: Callable[[], Story | None]) -> Hypothesis[Story]:
    """A hypothesis that leads to one story at most."""
    return Hypothesis(explains, cost, lambda: [(0.0, story)] if (story := follow()) else [])


def choose_actor(story: Story, clues: Clues) -> list[tuple[float, Mini]]:
    """Those whose go it may be, with what it costs that it is. One stands for all whose figures are not known yet."""
    if story.intent.mini or story.intent.special or story.state.active:
        return [(0.0, activation.selected(story))]
    actors = _choose(story.position.may_act, costs.OTHER_MINI + clues.button_cost)
    unknown = [each for each in actors if not names.has_known_speed(story, each[1])]
    if len(unknown) < 2:
        return actors
    any_of_them = reduce(either, (cost for cost, _ in unknown)), unknown[0][1]
    return [any_of_them, *(each for each in actors if each not in unknown)]


def choose_target(story: Story, clues: Clues, targets: Sequence[Mini]) -> list[tuple[float, Mini]]:
    if story.intent.target:
        return [(0, activation.chosen_target(story, targets))]
    return _choose(targets, costs.OTHER_TARGET + clues.button_cost)


def untidiness(story: Story, clues: Clues) -> float:
    """What it costs to begin an activation with the last ones not tidied up."""
    changes = clues.changes
    if story.intent.to or not (changes.not_lifted or changes.not_laid_down):
        return 0
    left_lying = min(costs.NOT_LIFTED, story.cost_of(costs.SLAIN_LEFT_LYING))
    cost = sum(left_lying if is_lying else costs.NOT_LIFTED for is_lying in changes.not_lifted.values())
    # Players who use the buttons have said who is down, so it tells nothing that they have not shown it too.
    return cost if clues.button_cost else cost + costs.NOT_LAID_DOWN * len(changes.not_laid_down)


def _choose(options: Sequence[Mini], other_cost: float) -> list[tuple[float, Mini]]:
    """The cost of picking each option, when any but the first is that much less usual."""
    share = log1p((len(options) - 1) * exp(-other_cost)) if options else 0
    return [(share + other_cost * (number > 0), option) for number, option in enumerate(options)]
