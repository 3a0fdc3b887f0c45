"""Deployment: whose placement it is, and what the buttons do during it."""

from itertools import zip_longest

from companion.engine.squares import FILES
from companion.engine.values import Side, other
from companion.flow.flow import Input
from companion.games.teeny.flow import activation, names
from companion.games.teeny.flow.state import Intent
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import play
from companion.games.teeny.rules.commands import Place
from companion.games.teeny.rules.setup import ATTACKS, SPEEDS
from companion.games.teeny.rules.state import Mini

_UNSEEN_RANKS = {"A": "321456", "B": "456321"}


def next_mini(story: Story, side: Side) -> Mini:
    """The next in warband order, unless NEXT or the solo opponent has picked another."""
    plan, unplaced = activation.find_plan(story), story.state.unplaced(side)
    wanted = plan.mini if plan else story.intent.mini
    return next((mini for mini in unplaced if mini.id == wanted), unplaced[0])


def side_to_place(story: Story) -> Side:
    """The side to place. At first it is the one that NEXT has picked, or else the first that a player holds."""
    state, picked = story.state, story.intent.mini
    if state.side:
        return state.side
    if picked:
        return state.minis[picked].side
    return other(state.setup.solo.side) if state.setup.solo else "A"


def press(story: Story, press: Input) -> Story | None:
    """The story after a button; None if the button does nothing now."""
    side = side_to_place(story)
    if press.button == "NEXT":
        return None if story.intent.to else _pick_another(story)
    if press.digit:
        return _type_stat(story, press.digit)
    if press.button != "OK" or story.intent.to:
        return None
    if plan := activation.find_plan(story):
        return activation.take_on_word(story, plan)
    if not story.context.blind or activation.is_placing_first(story):
        return None
    mini = next_mini(story, side)
    return place(names.bind(story, [mini]), mini, _unseen_square(story, side))


def place(story: Story, mini: Mini, square: str) -> Story | None:
    """Places the mini, or holds it until its stats have been typed."""
    if mini.attack:
        return story.play(activation.allow(story.position, Place(mini.id, square)))
    if (plan := activation.find_plan(story)) and isinstance(planned := plan.commands[0], Place):
        return story.play(activation.allow(story.position, Place(planned.mini, square, planned.attack, planned.speed)))
    return None if story.state.on(square) else story.intend(Intent(mini.id, square))


def _pick_another(story: Story) -> Story:
    """Selects the next mini. Before anyone has placed, the sides take turns, so one NEXT gives the other the go."""
    state, first = story.state, side_to_place(story.intend(Intent()))
    warbands = [state.unplaced(side) for side in ([first] if state.side else [first, other(first)])]
    minis = [mini.id for rank in zip_longest(*warbands) for mini in rank if mini]
    current = minis.index(story.intent.mini) if story.intent.mini in minis else 0
    return story.intend(Intent(minis[(current + 1) % len(minis)]))


def _type_stat(story: Story, digit: int) -> Story | None:
    """Takes a digit as the Attack of the mini being placed, and the next as its Speed."""
    side, intent = side_to_place(story), story.intent
    if not intent.to and story.context.blind and not next_mini(story, side).attack:
        intent = Intent(next_mini(story, side).id, _unseen_square(story, side))
    if not (intent.mini and intent.to):
        return None
    if intent.attack is None:
        return story.intend(Intent(intent.mini, intent.to, attack=digit)) if digit in ATTACKS else None
    place = Place(intent.mini, intent.to, intent.attack, digit)
    return story.play(activation.allow(story.position, place)) if digit in SPEEDS else None


def _unseen_square(story: Story, side: Side) -> str:
    """A stand-in square for a mini that is placed with no camera. The sides are drawn up in two lines."""
    state = story.state
    squares = (file + rank for rank in _UNSEEN_RANKS[side] for file in FILES)
    free = [square for square in squares if not play.unavailable(state, square)]
    return min(free, key=lambda square: square not in play.deployment_squares(state, side))
