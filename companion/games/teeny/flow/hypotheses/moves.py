"""What it may mean that a base has left one square and come to another, or has been stood up."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import product
from math import dist, log

from msgspec.structs import replace

from companion.engine.squares import distance
from companion.engine.values import other
from companion.games.teeny.flow import activation, costs, names
from companion.games.teeny.flow.hypotheses import strikes
from companion.games.teeny.flow.hypotheses.clues import (
    Clues,
    Hypotheses,
    Outcomes,
    chance_of_range,
    cost_of_choosing,
    cost_of_staying_upright,
    cost_of_untidiness,
    find_changes,
    mix,
    single,
)
from companion.games.teeny.flow.state import Intent
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules.commands import Correct, OutOfTurn
from companion.games.teeny.rules.state import Mini

MAX_CACHED_LEGS = 2048


def move_in_turn(story: Story, clues: Clues) -> Hypotheses:
    """A mini whose go it is moves or stands up. One that has begun its go may think again, or Dash after a strike."""
    for cost, figure in _find_movers(story, clues, _find_moved(story, clues)):
        for way_cost, square in _find_ways(story, clues, figure):
            yield cost + way_cost, partial(_move_as_named, story, clues, figure, square)


def move_with_covered_tracks(story: Story, clues: Clues) -> Hypotheses:
    """A mini whose go it is moves, though its old square is hidden or still shows a base."""
    movers = [activation.selected(story)] if activation.has_begun(story) else story.position.may_act
    for mini in movers:
        if mini.id not in clues.changes.gone and clues.changes.arrivals[mini.side]:
            is_in_view = story.square_of(mini) in clues.seen.costs
            cost = _cost_of_moving(story, clues, mini) + costs.COVERED_TRACKS * is_in_view
            for square in clues.changes.arrivals[mini.side]:
                yield cost + _cost_of_way(story, mini, square), partial(_move_as_named, story, clues, mini, square)


def move_and_swap(story: Story, clues: Clues) -> Hypotheses:
    """A mini went to a square and used a scenario's special to swap with an enemy, who is on that square now."""
    if any(each.effect == "swap" for each in story.state.scenario.specials):
        for cost, figure in _find_movers(story, clues, story.minis(clues.changes.gone)):
            for square in clues.changes.arrivals[other(figure.side)]:
                yield cost, partial(_move_as_named, story, clues, figure, square)


def move_under_another_name(story: Story, clues: Clues) -> Hypotheses:
    """A mini moves that cannot be one whose go it is, unless the table has had it and a team-mate mixed up."""
    for figure in _find_jumpers(story, clues):
        if figure.side == story.state.side and not figure.acted:
            cost = costs.MISTAKEN_NAME + clues.button_cost + _cost_of_moving(story, clues, figure)
            for mate, (way_cost, square) in product(story.position.may_act, _find_ways(story, clues, figure)):
                yield cost + way_cost, partial(_move_as, story, clues, figure, mate, square)


def move_out_of_turn(story: Story, clues: Clues) -> Hypotheses:
    """A mini moves or stands up whose go it is not, and the players let it."""
    if story.implied > 1:
        return
    for mini in _find_jumpers(story, clues):
        overtaken = sum(each.speed > mini.speed for each in story.state.minis.values() if each.at and not each.acted)
        early_cost = story.cost_of(costs.OUT_OF_TURN) + costs.MINI_OVERTAKEN * overtaken
        cost = costs.SECOND_ACTIVATION if mini.acted else early_cost
        for way_cost, square in _find_ways(story, clues, mini):
            yield cost + way_cost, partial(_move_early, story, clues, mini, square)


def move_out_of_step(story: Story, clues: Clues) -> Hypotheses:
    """A mini moves in its turn, and it is the table that has lost its place in the order."""
    if story.implied or story.state.step is None or story.state.winner:
        return
    going = story.intent.mini or (story.state.active and story.state.active.mini)
    for figure in _find_moved(story, clues):
        if figure.at and figure.id in clues.changes.gone and figure.id != going:
            for chance, alike in names.by_speed(story, figure).values():
                cost = costs.LOST_THE_ORDER + clues.button_cost - log(chance)
                for way_cost, square in _find_ways(story, clues, figure):
                    yield cost + way_cost, partial(_move_given_the_go, story, clues, figure, alike, square)


def corpse_pushed_aside(story: Story, clues: Clues) -> Hypotheses:
    """A slain mini's base is pushed to a spare square. Once play has gone on, only a base that lies may be."""

    def push(name: str, square: str) -> Story:
        misplaced = tuple((each, square if each == name else at) for each, at in story.misplaced)
        return replace(story, misplaced=misplaced, corpses=tuple(dict.fromkeys((*story.corpses, name))))

    for name, square in story.misplaced:
        mini = story.state.minis[name]
        if not story.implied and mini.slain and square and clues.seen.rules_out(square, mini.side):
            for spare in clues.changes.arrivals[mini.side]:
                if clues.seen.letters[spare].islower():
                    yield costs.PUSHED_ASIDE, single(push, name, spare)
                elif activation.has_struck(story.state):
                    yield costs.LEFT_STANDING, single(push, name, spare)


def _find_moved(story: Story, clues: Clues) -> list[Mini]:
    """The figures that have left their squares and may have come to others, and those that have stood up."""
    changes, minis = clues.changes, story.state.minis
    return [minis[each] for each in changes.gone if changes.arrivals[minis[each].side]] + story.minis(changes.risen)


def _find_movers(story: Story, clues: Clues, figures: Iterable[Mini]) -> Iterator[tuple[float, Mini]]:
    """Those of the figures whose go it may be, each with what it costs that it is."""
    for figure in figures:
        if figure.side == story.state.side and _find_names(story, figure):
            yield _cost_of_moving(story, clues, figure), figure


def _find_jumpers(story: Story, clues: Clues) -> list[Mini]:
    """The figures that have been moved or stood up between goes, though it cannot be their go."""
    if activation.has_begun(story):
        return []
    figures = _find_moved(story, clues)
    return [each for each in figures if each.side != story.state.side or not _find_names(story, each)]


def _find_names(story: Story, figure: Mini) -> Sequence[Mini]:
    """The minis that a figure may be, if it is the one whose go it is."""
    ready, possible = story.position.may_act, names.possible(story, figure)
    if story.intent.to:
        return possible if story.intent.mini == figure.id else ()
    if names.has_known_speed(story, figure):
        return possible if figure in ready else ()
    if all(names.has_known_speed(story, each) for each in ready):
        return ()
    alike = [each for each in possible if each.speed == ready[0].speed]
    return alike if not story.state.active or ready[0] in alike else ()


def _find_ways(story: Story, clues: Clues, figure: Mini) -> list[tuple[float, str]]:
    """Where a figure that has gone may now be. One that has only stood up is where it was."""
    if figure.id in clues.changes.risen:
        return [(costs.STAND_UP - costs.MOVE, figure.square)]
    was_upright = story.letter(figure).islower() and clues.earlier.letter(figure.square, figure.side) == figure.side
    cost = cost_of_staying_upright(story, figure.id) if was_upright and not clues.button_cost else 0
    return [(cost + _cost_of_way(story, figure, square), square) for square in clues.changes.arrivals[figure.side]]


def _cost_of_moving(story: Story, clues: Clues, figure: Mini) -> float:
    if story.intent.to:
        return costs.SECOND_THOUGHT
    if activation.has_struck(story.state):
        return costs.DASH_AFTER_STRIKING
    cost = mix(chance_of_range(story, figure, figure.square), costs.MOVE, costs.MOVE_FROM_AFAR)
    return cost + cost_of_choosing(story, figure) + cost_of_untidiness(story, clues)


def _cost_of_way(story: Story, mini: Mini, square: str) -> float:
    """What a move's length adds, beyond what a provisional move has already been charged for its own."""
    return _cost_of_leg(mini.square, story.stands_on(mini), square)


@lru_cache(MAX_CACHED_LEGS)
def _cost_of_leg(start: str, via: str, end: str) -> float:
    further = max(0, _further_squares(start, end) - _further_squares(start, via))
    inches = dist(list(map(ord, via)), list(map(ord, end)))  # as the hand travels, and not in king's moves
    return costs.FURTHER_SQUARE * further + costs.INCH * inches


def _move_as_named(story: Story, clues: Clues, figure: Mini, square: str) -> Outcomes:
    possible, ready = _find_names(story, figure), story.position.may_act
    called = None if figure in ready else next((each for each in possible if each in ready), None)
    if named := names.call_up(story, figure, possible, called):
        surcharge = clues.button_cost * (named.mini.id != figure.id)
        for cost, moved in _move(named.story, clues, named.mini, square, story):
            yield named.cost + surcharge + cost, moved


def _move_as(story: Story, clues: Clues, figure: Mini, mate: Mini, square: str) -> Outcomes:
    if named := names.call_up(names.doubt(story, [figure, mate]), figure, [mate]):
        yield from _move(named.story, clues, named.mini, square, story)


def _move_early(story: Story, clues: Clues, mini: Mini, square: str) -> Outcomes:
    named = names.narrow(story, mini, [each for each in names.possible(story, mini) if each.speed == mini.speed], mini)
    if named and (allowed := named.story.showing(costs.OUT_OF_TURN).play(OutOfTurn(mini.id))):
        yield from _move(allowed, clues, allowed.state.minis[mini.id], square, story)


def _move_given_the_go(story: Story, clues: Clues, figure: Mini, alike: list[Mini], square: str) -> Outcomes:
    closed = activation.close(story) if story.intent.to else story
    named = closed and closed.state.step and names.narrow(closed, figure, alike)
    if named and (given := named.story.play(Correct(go=named.mini.id))):
        yield from _move(given, clues, given.state.minis[named.mini.id], square, story)


def _move(story: Story, clues: Clues, mini: Mini, square: str, before: Story) -> Outcomes:
    """Makes the move provisionally, or takes it back. `before` is the story from before the move was supposed."""
    intent = story.intent
    if intent.to and square == mini.at and not mini.down:
        restored = (story.before or story.intend(Intent())).forget_pass()
        yield 0.0, replace(restored, stated=story.stated)
        return
    if not (route := activation.find_route(story.position, mini, square, None)):
        return
    paid = activation.find_route(story.position, mini, intent.to, None) if intent.to else None
    plan = activation.find_plan(story)
    cost = strikes.cost_of_route(route) - strikes.cost_of_route(paid)
    if not route.legal:  # once a move is too far, it is hardly rarer for being further still
        cost -= costs.FURTHER_SQUARE * _further_squares(mini.square, square)
    cost = max(0, cost)
    cost += costs.OFF_PLAN if plan and (plan.mini, plan.to) != (mini.id, square) else 0
    moved = replace(
        story.intend(Intent(mini.id, square)),
        misplaced=tuple(each for each in story.misplaced if each[0] != mini.id and each[1] != square),
        before=before.before if before.implied or intent.to else before,
    )
    if intent.special and activation.find_aim(moved, mini, intent.special):
        moved = moved.intend(Intent(mini.id, square, intent.special))
    if not (die := moved.early_die):
        yield cost, moved
        return
    moved, cost = replace(moved, early_die=None), cost - costs.MOVE  # the die has already paid for there being a move
    clues = replace(clues, changes=find_changes(moved, clues.seen, clues.earlier))
    for strike_cost, trial in strikes.strike(moved, clues, die):
        yield from ((cost + strike_cost + further, struck) for further, struck in trial())


def _further_squares(start: str, end: str) -> int:
    return max(0, distance(start, end) - 1)
