"""Two dice thrown together: both saves of a mini that is down, or the roll-off if each side's die is known."""

from collections.abc import Sequence
from math import dist

from companion.engine.match import Moment
from companion.engine.values import SIDES, Roll, other
from companion.flow.flow import ReadDie
from companion.games.teeny.flow import activation
from companion.games.teeny.flow.state import FlowState
from companion.games.teeny.flow.story import Story, load_recorded

MIN_COLOUR_GAP = 60.0
"""How much better, in RGB levels, one way of giving two dice to the sides must fit than the other."""


def order_dice(flow_state: FlowState, now: Moment, dice: Sequence[ReadDie]) -> Sequence[ReadDie]:
    """The dice of a throw that count, in order; none if the players must say."""
    if len(dice) != 2:
        return ()
    story = load_recorded(flow_state, now)
    if story.state.waiting in ("target", "save"):
        return _order_saves(story, dice)
    state = ((activation.has_begun(story) and activation.close(story)) or story).state
    if (state.waiting, state.side) != ("roll-off", "A") or len(flow_state.die_colours) < len(SIDES):
        return ()

    def misfit(order: Sequence[ReadDie]) -> float:
        pairs = zip(order, SIDES, strict=True)
        return sum(dist(_rgb(die.colour), _rgb(flow_state.die_colours[side])) for die, side in pairs)

    likelier, unlikelier = sorted([dice, dice[::-1]], key=misfit)
    is_plain = all(die.colour for die in dice) and misfit(unlikelier) - misfit(likelier) >= MIN_COLOUR_GAP
    return likelier if is_plain else ()


def learn_colour(flow_state: FlowState, now: Moment, die: ReadDie) -> FlowState:
    """Notes whose die has this colour, if it is plain who rolled it."""
    state = now.state
    if not die.colour or state.waiting not in ("roll-off", "target", "save"):
        return flow_state
    side = state.side if state.waiting == "roll-off" else other(state.side)
    return flow_state.but(die_colours={**flow_state.die_colours, side: die.colour})


def _order_saves(story: Story, dice: Sequence[ReadDie]) -> Sequence[ReadDie]:
    """Two saves, the worse first. If that one slays the mini, the other is left out."""
    named: Story | None = story
    if story.state.waiting == "target":
        fallen = tuple(enemy for enemy in activation.hit_targets(story) if enemy.down)
        named = activation.name_target(story, activation.chosen_target(story, fallen)) if fallen else None
    if not (named and named.state.strike and named.state.strike.which_save == "first"):
        return ()
    worse, better = sorted(dice, key=lambda die: die.digit)
    saved = named.play(Roll(worse.digit))
    return (worse, better) if saved and saved.state.waiting == "save" else (worse,)


def _rgb(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#") or "000000")
