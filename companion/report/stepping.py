"""A match laid out for stepping through: a step for each moment, gathered into passages and chapters."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

from msgspec import Struct

from companion.engine.game import Game
from companion.engine.match import Match, Moment
from companion.engine.values import Command, Event, Refusal
from companion.report.blocks import Chapter, Passage
from companion.report.prose import Deed
from companion.report.reporter import Arrow, reporter_for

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
    """The viewer's step for each moment that stands, from the opening."""
    moments, before, found = match.moments(), None, []
    for moment, following, told in zip(moments, [*moments[1:], None], _sentences(match, moments), strict=True):
        described = match.game.describe(moment.state)
        drawn = arrows_at(match.game, [moment])
        midway = bool(following and following.entry and following.entry.joined and moment.earlier)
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


def arrows_at(game: Game[Any], moments: Iterable[Moment]) -> list[Arrow]:
    """The arrows for the commands that led to these moments."""
    return _arrows(game, (happening for moment in moments for happening in moment.history(game)))


def arrows_for(game: Game[Any], state: Any, commands: Iterable[Command]) -> list[Arrow]:
    """The arrows for these commands, as far as the rules accept them."""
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
    reporter, moments, found, start = reporter_for(match.game), match.moments(), [], 0
    narration = reporter.narration(match)
    for moment, following in zip(moments[1:], [*moments[2:], None], strict=False):
        if following and not reporter.ends_passage(moment.state, following.entry):
            continue
        depths = range(start + 1, moment.depth + 1)
        chapter, part, side = reporter.locate(moments[start].state)
        side = reporter.acting_side(moments[start + 1].state) or side
        text = " ".join(chain.from_iterable(_sentences(match, moments[start + 1 : moment.depth + 1])))
        said = tuple(words for depth in depths for words in narration.get(depth, ()))
        flag = next((flags[depth] for depth in depths if depth in flags), "")
        found.append(Passage(start, moment.depth, chapter, part, side, text, said, flag))
        start = moment.depth
    return found


def deeds(game: Game[Any], moments: Sequence[Moment], passage: Passage) -> list[Deed]:
    """What a battle report can tell of a passage. `moments` are all of the match's."""
    history = [each for moment in moments[passage.start + 1 : passage.end + 1] for each in moment.history(game)]
    return list(reporter_for(game).deeds(history))


def chapters(all_passages: Sequence[Passage]) -> tuple[Chapter, ...]:
    """Groups the passages that have any text by chapter."""
    telling = (passage for passage in all_passages if passage.text or passage.narration)
    return tuple(Chapter(title, tuple(own)) for title, own in groupby(telling, lambda passage: passage.chapter))


def _sentences(match: Match, moments: Sequence[Moment]) -> list[list[str]]:
    return match.told_together(moments, leave_out=reporter_for(match.game).is_aside)


def _arrows(game: Game[Any], events: Iterable[tuple[Any, Event]]) -> list[Arrow]:
    arrows = reporter_for(game).arrows
    return [arrow for state, event in events for arrow in arrows(state, event)]
