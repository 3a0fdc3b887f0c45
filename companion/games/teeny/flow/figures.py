"""Learning what each figure looks like, from the moment that it is placed."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from companion.engine.signals import Look
from companion.games.teeny.flow.story import Story
from companion.tracking.beam import Scored
from companion.tracking.looks import Figure, Gallery

MAX_RIVAL_NATS = 2.0
"""A look is not learned while a story this close puts another figure on its square."""


def number_new_figures(known: Mapping[int, Figure], looks: Mapping[str, Look]) -> dict[str, int]:
    """By square, a number for each fresh look, in case it is that of a figure which has not been seen before."""
    return {square: number for number, square in enumerate(looks, max(known, default=0) + 1)}


def cost_looks(known: Mapping[int, Figure], looks: Mapping[str, Look]) -> dict[str, dict[int, float]]:
    """For each square with a fresh look, what it costs to claim that each known figure is there."""
    gallery = Gallery({number: figure.look for number, figure in known.items()})
    return {square: gallery.mismatches(look) for square, look in looks.items()} if known else {}


def learn(
    stories: Sequence[Scored[Story]], known: Mapping[int, Figure], new: Mapping[str, int], looks: Mapping[str, Look]
) -> tuple[Sequence[Scored[Story]], dict[int, Figure]]:
    """The stories with a figure for every mini that has shown a look, and those figures with their latest looks."""
    stories = [Scored(cost, _adopt(story, new)) for cost, story in stories]
    figures = {number: Figure(looks[square]) for square, number in new.items()} | dict(known)
    close = [(story, story.bases()) for cost, story in stories if cost <= stories[0].cost + MAX_RIVAL_NATS]
    for square, look in looks.items():
        there = {story.figures.get(bases[square].id) if square in bases else None for story, bases in close}
        if len(there) == 1 and (number := there.pop()) and number in known:
            figures[number] = known[number].seen_as(look)
    used = {number for _, story in stories for number in story.figures.values()}
    return stories, {number: figure for number, figure in figures.items() if number in used}


def _adopt(story: Story, new: Mapping[str, int]) -> Story:
    """A mini that was placed unseen, as by a phone, takes the first look that its square shows."""
    if len(story.figures) == len(story.state.minis):
        return story
    found = {mini.id: new[square] for square, mini in story.bases().items() if square in new}
    return replace(story, figures=found | story.figures)
