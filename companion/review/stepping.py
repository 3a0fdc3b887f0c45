"""A match laid out for stepping through: a step for each moment, gathered into passages and chapters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct

from companion.games.game import Game
from companion.games.values import Command, Event, Refusal
from companion.match import Match, Moment
from companion.review.blocks import Chapter, Passage
from companion.review.game_review import Arrow, review_for

Change = tuple[tuple[str, ...], Any]
"""A path of keys into the described state, and what is there now."""


class ViewerStep(Struct, frozen=True, omit_defaults=True):
    """What one command did. Whole states would make a long battle's page many megabytes, so it holds changes."""

    changes: list[Change]
    told: list[str] = []
    asides: list[str] = []
    """Sentences that only keep the players' place, for when there is nothing else to say."""
    arrows: list[Arrow] = []
    midway: bool = False
    """Whether the same press or tap went on to the next step."""


def steps(match: Match) -> list[ViewerStep]:
    """One for each moment that stands, from the opening."""
    moments, before, found = match.moments(), None, []
    for moment, following in zip(moments, [*moments[1:], None], strict=True):
        described = match.game.describe(moment.state)
        drawn = _arrows(match.game, _events(match.game, moment))
        midway = bool(following and following.entry and following.entry.joined and moment.earlier)
        told = list(_sentences(match.game, moment))
        found.append(
            ViewerStep(list(changes(before, described)), told, [] if told else match.told(moment), drawn, midway)
        )
        before = described
    return found


def changes(before: Any, after: Any, path: tuple[str, ...] = ()) -> Iterator[Change]:
    """Yields the differences between two described states, each as a path of keys and its new value."""
    if isinstance(before, dict) and isinstance(after, dict) and list(before) == list(after):
        for key, value in after.items():
            if value != before[key]:
                yield from changes(before[key], value, (*path, key))
    else:
        yield path, after


def arrows_for(game: Game[Any], state: Any, commands: Iterable[Command]) -> list[Arrow]:
    """What these commands would draw, for as far as the rules accept them."""
    events = []
    for command in commands:
        decided = game.decide(state, command)
        if isinstance(decided, Refusal):
            break
        for event in decided:
            events.append((state, event))
            state = game.apply(state, event)
    return _arrows(game, events)


def passages(match: Match, flags: Mapping[int, str]) -> list[Passage]:
    """Cuts the whole match into passages. Each takes the first of the `flags`, by depth, that falls within it."""
    game_review, moments, found, start = review_for(match.game), match.moments(), [], 0
    narration = game_review.narration(match)
    for moment, following in zip(moments[1:], [*moments[2:], None], strict=False):
        if following and not game_review.ends_passage(moment.state, following.entry):
            continue
        depths = range(start + 1, moment.depth + 1)
        chapter, part, side = game_review.locate(moments[start].state)
        text = " ".join(sentence for depth in depths for sentence in _sentences(match.game, moments[depth]))
        said = tuple(words for depth in depths for words in narration.get(depth, ()))
        flag = next((flags[depth] for depth in depths if depth in flags), "")
        found.append(Passage(start, moment.depth, chapter, part, side, text, said, flag))
        start = moment.depth
    return found


def chapters(all_passages: Sequence[Passage]) -> tuple[Chapter, ...]:
    """Groups the passages that have any text by chapter."""
    telling = (passage for passage in all_passages if passage.text or passage.narration)
    return tuple(Chapter(title, tuple(own)) for title, own in groupby(telling, lambda passage: passage.chapter))


def _events(game: Game[Any], moment: Moment) -> Iterator[tuple[Any, Event]]:
    """Each event that led to a moment, with the state before it."""
    if moment.entry and moment.earlier:
        state = moment.earlier.state
        for event in moment.entry.events:
            yield state, event
            state = game.apply(state, event)


def _sentences(game: Game[Any], moment: Moment) -> Iterator[str]:
    is_aside = review_for(game).is_aside
    return filter(None, (game.tell(*happening) for happening in _events(game, moment) if not is_aside(*happening)))


def _arrows(game: Game[Any], events: Iterable[tuple[Any, Event]]) -> list[Arrow]:
    arrows = review_for(game).arrows
    return [arrow for state, event in events for arrow in arrows(state, event)]
