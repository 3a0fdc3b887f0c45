"""What may have happened without a press or a trace on the board."""

from functools import partial

from msgspec.structs import replace

from companion.engine.squares import distance
from companion.engine.values import SIDES, other
from companion.games.teeny.flow import activation, costs, names
from companion.games.teeny.flow.hypotheses.clues import Clues, Hypotheses, choose_actor, single
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules.commands import End, UnknownRoll, UnknownRollOff
from companion.tracking.beam import Explains


def end_of_activation(story: Story, clues: Clues) -> Hypotheses:
    """The mini that has moved or struck is done."""
    if story.position.waiting != "activation":
        return
    if story.intent.special:
        yield single(Explains.NOTHING, costs.UNUSED_SPECIAL, partial(activation.close, story))
    elif activation.has_begun(story):
        yield single(Explains.NOTHING, _cost_of_ending(story, clues), partial(activation.close, story))
    elif (plan := activation.followed_plan(story)) and not plan.strike:
        yield single(Explains.NOTHING, 0, partial(activation.close, story))


def passing(story: Story, clues: Clues) -> Hypotheses:
    """A mini whose go it is does nothing."""
    if story.position.waiting != "activation" or story.intent.special or activation.has_begun(story):
        return
    cost = costs.PASS + clues.button_cost + (costs.OFF_PLAN if activation.find_plan(story) else 0)
    for actor_cost, mini in choose_actor(story, clues):
        yield single(Explains.NOTHING, cost + actor_cost, partial(story.play, End(mini.id)))


def unpressed_roll_off(story: Story, clues: Clues) -> Hypotheses:
    """A new turn has begun, and nobody pressed its roll-off."""
    if story.position.waiting == "roll-off":
        habit = costs.UNPRESSED_ROLL_OFF
        for side in SIDES:
            rolled = partial(story.showing(habit).play, UnknownRollOff(side))
            yield single(Explains.NOTHING, story.cost_of(habit) + clues.button_cost, rolled)


def unpressed_die(story: Story, clues: Clues) -> Hypotheses:
    """Nobody pressed the die that an open strike is waiting for."""
    if (waiting := story.position.waiting) not in ("save", "hit", "knockdown", "special"):
        return
    habit = costs.UNPRESSED_SAVE if waiting == "save" else costs.UNPRESSED_STRIKE
    cost, shown = story.cost_of(habit) + costs.SAVED + clues.button_cost, story.showing(habit)
    yield single(Explains.NOTHING, cost, partial(shown.resolve, UnknownRoll(waiting == "save")))
    if waiting != "save" and (clues.changes.gone or clues.changes.felled):
        yield single(Explains.NOTHING, cost, partial(shown.resolve, UnknownRoll(True)))


def no_move_after_all(story: Story, clues: Clues) -> Hypotheses:
    """The die that was kept for a move to come meant nothing."""
    if story.early_die:
        yield single(Explains.NOTHING, costs.NO_MOVE_AFTER_ALL, partial(replace, story, early_die=None))


def _cost_of_ending(story: Story, clues: Clues) -> float:
    """A mini that could have struck usually does."""
    mini = activation.selected(story)
    if activation.has_struck(story.state) or activation.followed_plan(story):
        return 0
    square = story.square_of(mini) or mini.square
    nearest = min(distance(square, enemy.square) for enemy in story.state.on_board(other(mini.side)))
    if any(each.attack < nearest for each in names.possible(story, mini)):
        return 0
    steps = distance(mini.square, square) + mini.down
    if steps <= 1:
        return costs.NO_STRIKE
    return costs.NO_STRIKE_AFTER_RUNNING if steps - 1 <= story.state.specials[mini.side] else 0
