"""What a hypothesis has to go on: how the board differs from a story, and the costs that several kinds share."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from math import exp, log, log1p
from typing import ParamSpec

from msgspec import Struct

from companion.engine.squares import distance
from companion.engine.values import SIDES
from companion.games.teeny.flow import activation, costs, names
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules.commands import Move, Stand, StrikeCommand
from companion.games.teeny.rules.state import Mini
from companion.tracking.beam import either
from companion.tracking.observation import Observation

Arguments = ParamSpec("Arguments")
Outcomes = Iterable[tuple[float, Story]]
"""The stories that a hypothesis leads to, each with what it costs beyond the hypothesis itself."""
Trial = Callable[[], Outcomes]
"""Puts a hypothesis to the rules. Most are never tried."""
Hypotheses = Iterator[tuple[float, Trial]]

MAX_ARRIVALS = 6
"""Of one side, the surest first. A bad view can show twenty."""
MAX_DOUBTED_ARRIVALS = 2
"""The nearest squares in doubt are tried for a mini that has left its own, and is seen nowhere."""


class Changes(Struct, frozen=True, gc=False):
    """How the board differs from a story. Minis are given by id."""

    arrivals: dict[str, list[str]]
    """By side, the squares that show a base, or may, where it has no living mini of that side."""
    gone: list[str] = []
    """The living minis that are not where it has their bases."""
    felled: list[str] = []
    risen: list[str] = []
    not_lifted: dict[str, bool] = {}
    """The slain and the pushed whose bases are still where they were, and whether each is lying down."""
    not_laid_down: list[str] = []

    @property
    def need_explaining(self) -> bool:
        return bool(self.gone or self.felled or self.risen or any(self.arrivals.values()))


class Clues(Struct, frozen=True, gc=False):
    seen: Observation
    earlier: Observation
    """What was seen at the last input."""
    changes: Changes
    button_cost: float
    """What it costs, with these players, to suppose something that a button could have said."""
    new_figures: Mapping[str, int]
    """By square, the number for a figure that is first seen there."""


def find_changes(story: Story, seen: Observation, earlier: Observation) -> Changes:
    changes, bases = Changes({side: [] for side in SIDES}), story.bases()
    for square, mini in bases.items():
        letter, expected = seen.letter(square, mini.side), story.letter(mini)
        if letter is None or (letter == expected and not mini.slain):
            continue
        if letter.upper() != mini.side:
            if story.square_of(mini):
                changes.gone.append(mini.id)
        elif mini.slain:
            if mini.id not in story.corpses:
                changes.not_lifted[mini.id] = letter.islower()
        elif letter.islower():
            changes.felled.append(mini.id)
        elif earlier.letter(square, mini.side) == expected:
            changes.risen.append(mini.id)
        else:
            changes.not_laid_down.append(mini.id)
    for name, left_on in story.misplaced:
        if not story.square_of(story.state.minis[name]):
            continue
        if not left_on:
            changes.gone.append(name)
        elif left_on in seen.bases:
            changes.not_lifted[name] = False
    gone = story.minis(changes.gone)
    for side, arrivals in changes.arrivals.items():
        has_left = any(mini.side == side for mini in gone)
        for square, letter in seen.bases.items():
            there = bases.get(square)
            is_taken = there and (seen.alike or there.side == side) and not (there.slain and has_left)
            if not is_taken and (seen.alike or letter.upper() == side) and len(arrivals) < MAX_ARRIVALS:
                arrivals.append(square)
        if len(left := [mini.square for mini in gone if mini.at and mini.side == side]) > len(arrivals):
            doubted = [each for each in seen.doubted[side] if each not in bases and each not in arrivals]
            doubted.sort(key=lambda each: min(distance(each, square) for square in left))
            arrivals += doubted[:MAX_DOUBTED_ARRIVALS]
    return changes


def single(follow: Callable[Arguments, Story | None], /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Trial:
    """The trial of a hypothesis that leads to one story at most, which this call gives."""
    return lambda: [(0.0, story)] if (story := follow(*args, **kwargs)) else []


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
    is_ranked = all(names.has_known_speed(story, each) for each in targets)  # the ranking goes by Speed
    return _choose(targets, (costs.OTHER_TARGET if is_ranked else costs.OTHER_FIGURE) + clues.button_cost)


def cost_of_untidiness(story: Story, clues: Clues) -> float:
    """What it costs to begin an activation with the last ones not tidied up."""
    changes = clues.changes
    if story.intent.to or not (changes.not_lifted or changes.not_laid_down):
        return 0
    left_lying = min(costs.NOT_LIFTED, story.cost_of(costs.SLAIN_LEFT_LYING))
    cost = sum(left_lying if is_lying else costs.NOT_LIFTED for is_lying in changes.not_lifted.values())
    # Players who use the buttons have said who is down, so it tells nothing that they have not shown it too.
    if clues.button_cost:
        return cost
    return cost + sum(cost_of_staying_upright(story, name) for name in changes.not_laid_down)


def cost_of_staying_upright(story: Story, name: str) -> float:
    """What it costs that a tripped mini is still upright as another go begins."""
    last_act = next((each for each in reversed(story.commands) if isinstance(each, Move | Stand | StrikeCommand)), None)
    is_just_tripped = isinstance(last_act, StrikeCommand) and last_act.target == name
    return costs.NOT_LAID_DOWN if is_just_tripped else costs.STILL_NOT_LAID_DOWN


def chance_of_range(story: Story, figure: Mini, square: str) -> float:
    """The probability that a figure on that square has an enemy in range, given who it may be."""
    if story.context.blind:
        return 1.0
    return names.chance_of_reaching(story, figure, story.position.range_to_enemy(figure.side, square))


def mix(chance: float, cost: float, otherwise: float) -> float:
    """The cost of a thing that has one cost with that chance, and otherwise the other."""
    return -log(chance * exp(-cost) + (1 - chance) * exp(-otherwise))


def cost_of_choosing(story: Story, figure: Mini) -> float:
    """What it costs that this figure, of all whose go it may be, is the one to move."""
    ready = story.position.may_act
    if figure not in ready or names.is_in_doubt(story, figure.side):
        return log(len(ready))
    return _choose(ready, costs.OTHER_MINI)[ready.index(figure)][0]


def _choose(options: Sequence[Mini], other_cost: float) -> list[tuple[float, Mini]]:
    """The cost of picking each option, when any but the first is that much less usual."""
    share = log1p((len(options) - 1) * exp(-other_cost)) if options else 0
    return [(share + other_cost * (number > 0), option) for number, option in enumerate(options)]
