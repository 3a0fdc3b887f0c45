"""Which mini is which.

The record must give every figure a name, so a story holds one guess, and beside it the names that each figure may
really have. What a figure does narrows them. When that rules the guess out, an `identify` command makes another.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import lru_cache
from math import exp, log
from statistics import fmean
from typing import NamedTuple

from msgspec import msgpack
from msgspec.structs import replace

from companion.engine.values import SIDES, Side
from companion.games.teeny.flow.story import Stories, Story
from companion.games.teeny.rules.commands import Identify, Identity
from companion.games.teeny.rules.setup import MAX_MINIS
from companion.games.teeny.rules.state import Mini
from companion.tracking.identity import (
    MAX_CACHED_ANSWERS,
    Candidates,
    Marginals,
    Weights,
    assign_names,
    find_marginals,
    names_in,
)

MIN_SURE_CHANCE = 0.8
"""A name is said only when it is at least this likely."""
MAX_RIVAL_NATS = 4.0
"""A story that is further behind than this has too little weight to cast doubt on a name."""
_OWN_NAMES = tuple(1 << row for row in range(MAX_MINIS))


class Named(NamedTuple):
    """A story in which something has been supposed of a figure's name."""

    cost: float
    story: Story
    mini: Mini
    """The figure, under the name that it now has."""


def is_in_doubt(story: Story, side: Side) -> bool:
    return bool(story.candidates[side == "B"])


def possible(story: Story, mini: Mini) -> Sequence[Mini]:
    """The minis that this one's figure may really be, itself among them."""
    if not (candidates := story.candidates[mini.side == "B"]):
        return (mini,)
    roster = story.context.rosters[mini.side]
    return story.minis(roster[number] for number in names_in(candidates[roster.index(mini.id)]))


def has_known_speed(story: Story, mini: Mini) -> bool:
    if not (candidates := story.candidates[mini.side == "B"]):
        return True
    context = story.context
    return bool(_find_speeds(candidates, context.speeds[mini.side])[context.rosters[mini.side].index(mini.id)])


def of_unknown_speed(story: Story, side: Side) -> list[Mini]:
    """A side's living figures that have yet to show which step they go in."""
    return [mini for mini in story.state.on_board(side) if not has_known_speed(story, mini)]


def chances(story: Story, mini: Mini) -> Sequence[tuple[Mini, float]]:
    """Each mini that this one's figure may really be, with the probability that it is."""
    if not is_in_doubt(story, mini.side):
        return ((mini, 1.0),)
    roster, minis = story.context.rosters[mini.side], story.state.minis
    chance = _marginals(story, mini.side).chances[roster.index(mini.id)]
    return [(minis[roster[number]], each) for number, each in chance.items()]


def chance_of_reaching(story: Story, figure: Mini, squares: int) -> float:
    """The probability that a figure's Attack is at least so many squares."""
    if squares == 1 or not is_in_doubt(story, figure.side):
        return float(figure.attack >= squares)
    return sum([chance for mini, chance in chances(story, figure) if mini.attack >= squares])


def by_speed(story: Story, figure: Mini) -> dict[int, tuple[float, list[Mini]]]:
    """For each Speed that a figure may have, the chance that it does, and the minis that it may then be."""
    found: dict[int, tuple[float, list[Mini]]] = {}
    for mini, chance in chances(story, figure):
        so_far, alike = found.get(mini.speed, (0.0, []))
        found[mini.speed] = so_far + chance, [*alike, mini]
    return found


def narrow(story: Story, figure: Mini, names: Collection[Mini], called: Mini | None = None) -> Named | None:
    """Supposes that a figure is one of these minis, and perhaps says which to call it for now. None if it cannot be."""
    if not (candidates := story.candidates[figure.side == "B"]):
        return Named(0.0, story, figure) if any(each.id == figure.id for each in names) else None
    roster = story.context.rosters[figure.side]
    row, wanted = roster.index(figure.id), _mask(roster, names)
    narrowed = (*candidates[:row], candidates[row] & wanted, *candidates[row + 1 :])
    if narrowed == candidates and (not called or called.id == figure.id):
        return Named(0.0, story, figure)
    if not (found := _settle(story, figure.side, narrowed, {row: roster.index(called.id)} if called else {})):
        return None
    cost, story, renamed = found
    return Named(cost, story, story.state.minis[renamed.get(figure.id, figure.id)])


def call_up(story: Story, figure: Mini, names: Collection[Mini], called: Mini | None = None) -> Named | None:
    """As `narrow`, for the figure whose go it is. None if it cannot be its go under any of those names."""
    if not (named := narrow(story, figure, names, called)):
        return None
    if named.mini in named.story.position.may_act:
        return named
    # Its new name may have been credited with a go that any team-mate of that Speed could have taken.
    ready = [each for each in named.story.position.may_act if not has_known_speed(named.story, each)]
    if has_known_speed(story, figure) or story.state.active or not ready or ready[0].speed != named.mini.speed:
        return None
    name, mate = named.mini.id, ready[0].id
    credited = _identify(named.story, Identify((Identity(name, name, acted=False), Identity(mate, mate, acted=True))))
    return Named(named.cost, credited, credited.state.minis[name]) if credited else None


def doubt(story: Story, minis: Collection[Mini]) -> Story:
    """The story in which any of these minis may be any other of them on its side."""
    for side in SIDES:
        roster = story.context.rosters[side]
        if len(own := [mini for mini in minis if mini.side == side]) > 1:
            rows, shared = _mask(roster, own), _mask(roster, [each for mini in own for each in possible(story, mini)])
            widened = tuple(shared if rows >> row & 1 else mask for row, mask in enumerate(_candidates(story, side)))
            story = _with_candidates(story, side, widened)
    return story


def bind(story: Story, minis: Iterable[Mini]) -> Story:
    """The story in which these minis are certainly who the record says, because a player has said so."""
    for mini in minis:
        if candidates := story.candidates[mini.side == "B"]:
            row = story.context.rosters[mini.side].index(mini.id)
            marginals = find_marginals((*candidates[:row], 1 << row, *candidates[row + 1 :]))
            story = _with_candidates(story, mini.side, marginals.candidates if marginals else ())
    return story


def attach_figure(story: Story, mini: Mini, figure: int) -> Named:
    """Gives a mini that is being placed its figure, and costs how ill that fits the line-up.

    The figure takes the name that fits it best among those that it may have.
    """
    attached = replace(story, figures={**story.figures, mini.id: figure})
    if not story.context.line_up:
        return Named(0.0, attached, mini)
    cost = log(_marginals(story, mini.side).total / _marginals(attached, mini.side).total)
    roster = story.context.rosters[mini.side]
    best = assign_names(_candidates(story, mini.side), _weights(attached, mini.side))
    fitting = story.state.minis[roster[best[roster.index(mini.id)]]] if best else mini
    if not fitting.at and possible(story, fitting) == possible(story, mini):
        mini, attached = fitting, replace(story, figures={**story.figures, fitting.id: figure})
    return Named(cost, attached, mini)


def guess_again(story: Story, side: Side) -> Story:
    """The story with the likeliest names that its looks now give to a side."""
    found = is_in_doubt(story, side) and _settle(story, side, _candidates(story, side), {})
    return found[1] if found else story


def rename_as_in(story: Story, rival: Story) -> Story | None:
    """The story with each figure under the name that a rival gives it. None if they differ in more than names."""
    ours, theirs = story.bases(), rival.bases()
    if story.board() != rival.board() or any(mini.slain != theirs[at].slain for at, mini in ours.items()):
        return None
    renamed = {mini.id: theirs[square].id for square, mini in ours.items()}
    for roster in story.context.rosters.values():
        lifted, free = ([name for name in roster if name not in each] for each in (renamed, set(renamed.values())))
        renamed |= zip(sorted({*lifted} - {*free}), sorted({*free} - {*lifted}), strict=True)
    changed = {old: new for old, new in renamed.items() if old != new}
    following = _rename(story, changed) if changed else None
    return following and replace(following, candidates=rival.candidates, before=None)


def summarise_figures(story: Story) -> tuple[Hashable, int]:
    """A key for a story's figures that ignores its guesses of names, and a bit for each name that each may have."""
    state, left_on, context = story.state, dict(story.misplaced), story.context
    figures, goes_left, involved = [], [], story.position.outlook().involved
    for side in SIDES:
        candidates = _candidates(story, side)
        speeds = _find_speeds(candidates, context.speeds[side])
        for name, mask, speed in zip(context.rosters[side], candidates, speeds, strict=True):
            mini = state.minis[name]
            role = speed and 1 + (mini.acted and not mini.slain) + 2 * (name in involved)
            figures.append(((mini.at or left_on.get(name) or "", side, mini.slain, mini.down, speed, role), mask))
            if not (speed or mini.acted):
                goes_left.append((side, mini.speed, name in involved))
    figures.sort()
    bits = 0
    for _, mask in figures:
        bits = bits << MAX_MINIS | mask
    # As bytes, the key is hashed only once, and the garbage collector has nothing to walk.
    return msgpack.encode(([figure for figure, _ in figures], sorted(goes_left))), bits


def find_nameless(stories: Stories) -> tuple[str, ...]:
    """The minis whose names the first story is only guessing, by its own doubts or by its rivals'."""
    least = min(cost for cost, _ in stories)
    close = [(exp(least - cost), story) for cost, story in stories if cost <= least + MAX_RIVAL_NATS]
    by_layout: dict[object, tuple[float, Story]] = {}
    for weight, story in close:
        key = story.layout(), story.candidates
        by_layout[key] = weight + by_layout.get(key, (0.0,))[0], story
    named = stories[0].story.bases()
    agreeing: dict[str, float] = defaultdict(float)
    total: dict[str, float] = defaultdict(float)
    for weight, story in by_layout.values():
        for square, figure in story.bases().items():
            if mini := named.get(square):
                total[mini.id] += weight
                agreeing[mini.id] += weight * _chance_of(story, figure, mini)
    for mini in stories[0].story.state.minis.values():
        if mini.slain and mini.id not in total:
            total[mini.id], agreeing[mini.id] = 1, _chance_of(stories[0].story, mini, mini)
    return tuple(name for name in total if agreeing[name] < MIN_SURE_CHANCE * total[name])


def _chance_of(story: Story, figure: Mini, name: Mini) -> float:
    if figure.side != name.side or not is_in_doubt(story, figure.side):
        return figure.id == name.id
    roster = story.context.rosters[figure.side]
    return _marginals(story, figure.side).chances[roster.index(figure.id)].get(roster.index(name.id), 0)


@lru_cache(MAX_CACHED_ANSWERS)
def _find_speeds(candidates: Candidates, speeds: tuple[int, ...]) -> tuple[int, ...]:
    """Each figure's Speed, if all of its possible names agree on it, and otherwise 0."""
    possible_speeds = ({speeds[number] for number in names_in(mask)} for mask in candidates)
    return tuple(each.pop() if len(each) == 1 else 0 for each in possible_speeds)


def _mask(roster: Sequence[str], minis: Iterable[Mini]) -> int:
    return sum({1 << roster.index(mini.id) for mini in minis})


def _candidates(story: Story, side: Side) -> Candidates:
    return story.candidates[side == "B"] or _OWN_NAMES[: len(story.context.rosters[side])]


def _with_candidates(story: Story, side: Side, candidates: Candidates) -> Story:
    if all(mask.bit_count() == 1 for mask in candidates):
        candidates = ()
    a, b = story.candidates
    return replace(story, candidates=(candidates, b) if side == "A" else (a, candidates))


def _marginals(story: Story, side: Side) -> Marginals:
    marginals = find_marginals(_candidates(story, side), _weights(story, side))
    assert marginals, "the story's own guess is always possible"
    return marginals


def _weights(story: Story, side: Side) -> Weights:
    """How well each of a side's figures fits each of its names, where 1 is as well as the average name."""
    context = story.context
    if not (story.figures and context.line_up):
        return None

    def weigh(figure: int | None) -> tuple[float, ...]:
        if (figure, side) not in context.figure_weights:
            known = context.figures.get(figure) if figure is not None else None
            fits = {name: exp(-cost) for name, cost in context.line_up.mismatches(known.look if known else ()).items()}
            mean = fmean(fits.values()) if fits else 1.0
            context.figure_weights[figure, side] = tuple(fits.get(name, mean) / mean for name in context.rosters[side])
        return context.figure_weights[figure, side]

    return tuple(weigh(story.figures.get(name)) for name in context.rosters[side])


def _settle(
    story: Story, side: Side, narrowed: Candidates, pinned: dict[int, int]
) -> tuple[float, Story, Mapping[str, str]] | None:
    """The cost of narrowing a side's candidates, the story with a guess that fits, and each new name by the old."""
    weights, roster, state = _weights(story, side), story.context.rosters[side], story.state
    if not (marginals := find_marginals(narrowed, weights)):
        return None
    cost = log(_marginals(story, side).total / marginals.total)
    if state.active and state.actor.side == side and has_known_speed(story, state.actor):
        pinned = {roster.index(state.actor.id): roster.index(state.actor.id)} | pinned
    allowed = tuple(mask & 1 << pinned[row] if row in pinned else mask for row, mask in enumerate(marginals.candidates))
    if not (numbers := assign_names(allowed, weights)):
        return None
    renamed = {roster[row]: roster[number] for row, number in enumerate(numbers) if row != number}
    if not (following := _rename(story, renamed) if renamed else story):
        return None
    by_new_name = tuple(mask for _, mask in sorted(zip(numbers, marginals.candidates, strict=True)))
    return cost, _with_candidates(following, side, by_new_name), renamed


def _rename(story: Story, renamed: Mapping[str, str]) -> Story | None:
    """The story with each figure's new name in place of its old."""
    acted = _share_out_goes(story, renamed)
    identities = tuple(Identity(new, old, acted[new]) for old, new in renamed.items())
    if not (identified := _identify(story, Identify(identities))):
        return None
    intent = story.intent
    return replace(
        identified,
        intent=replace(intent, mini=renamed.get(intent.mini, intent.mini)) if intent.to and intent.mini else intent,
        misplaced=tuple((renamed.get(name, name), square) for name, square in story.misplaced),
        corpses=tuple(renamed.get(name, name) for name in story.corpses),
        figures={renamed.get(name, name): figure for name, figure in story.figures.items()},
    )


def _identify(story: Story, command: Identify) -> Story | None:
    """As `Story.play`, but the activation in hand goes on."""
    position = story.position.after([command])
    return replace(story, position=position, commands=(*story.commands, command)) if position else None


def _share_out_goes(story: Story, renamed: Mapping[str, str]) -> dict[str, bool]:
    """Which of the new names have had their go, such that each Speed has as many goes left as before.

    A figure whose Speed is known took its own go, and keeps it. Any other go was known only by the name that took it.
    """
    minis = story.state.minis
    keeps_its_go = {old for old in renamed if has_known_speed(story, minis[old])}
    acted = {}
    for old, new in renamed.items():
        holder = old if old in keeps_its_go else new
        while old not in keeps_its_go and holder in keeps_its_go:
            holder = renamed[holder]
        acted[new] = minis[holder].acted
    return acted
