"""What may have happened without a press or a trace on the board."""

from msgspec.structs import replace

from companion.engine.squares import distance
from companion.engine.values import SIDES
from companion.games.teeny.flow import activation, costs, names
from companion.games.teeny.flow.hypotheses.clues import Clues, Hypotheses, chance_of_range, choose_actor, mix, single
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules.commands import End, UnknownRoll, UnknownRollOff


def end_of_activation(story: Story, clues: Clues) -> Hypotheses:
    """The mini that has moved or struck is done."""
    if story.intent.special:
        yield costs.UNUSED_SPECIAL, single(activation.close, story)
    elif activation.has_begun(story):
        yield _cost_of_ending(story, clues), single(activation.close, story)
    elif (plan := activation.followed_plan(story)) and not plan.strike:
        yield 0, single(activation.close, story)


def passing(story: Story, clues: Clues) -> Hypotheses:
    """A mini whose go it is does nothing."""
    if story.intent.special or activation.has_begun(story):
        return
    surcharge = clues.button_cost + (costs.OFF_PLAN if activation.find_plan(story) else 0)
    for cost, mini in choose_actor(story, clues):
        figures = [mini] if names.has_known_speed(story, mini) else names.of_unknown_speed(story, mini.side)
        chance = sum([chance_of_range(story, figure, figure.square) for figure in figures]) / len(figures)
        cost += mix(chance, costs.PASS, costs.PASS_FROM_AFAR)
        yield cost + surcharge, single(story.play, End(mini.id))


def unpressed_roll_off(story: Story, clues: Clues) -> Hypotheses:
    """A new turn has begun, and nobody pressed its roll-off."""
    habit = costs.UNPRESSED_ROLL_OFF
    for side in SIDES:
        yield story.cost_of(habit) + clues.button_cost, single(story.showing(habit).play, UnknownRollOff(side))


def unpressed_die(story: Story, clues: Clues) -> Hypotheses:
    """Nobody pressed the die that an open strike is waiting for."""
    waiting = story.position.waiting
    habit = costs.UNPRESSED_SAVE if waiting == "save" else costs.UNPRESSED_STRIKE
    cost, shown = story.cost_of(habit) + costs.SAVED + clues.button_cost, story.showing(habit)
    yield cost, single(shown.resolve, UnknownRoll(waiting == "save"))
    if waiting != "save" and (clues.changes.gone or clues.changes.felled):
        yield cost, single(shown.resolve, UnknownRoll(True))


def no_move_after_all(story: Story, clues: Clues) -> Hypotheses:
    """The die that was kept for a move to come meant nothing."""
    if story.early_die:
        yield costs.NO_MOVE_AFTER_ALL, single(replace, story, early_die=None)


def _cost_of_ending(story: Story, clues: Clues) -> float:
    """What it costs that the selected mini is done without a strike. One that could have struck usually does."""
    mini = activation.selected(story)
    if activation.has_struck(story.state) or activation.followed_plan(story):
        return 0
    square = story.stands_on(mini)
    dashes = distance(mini.square, square) + mini.down - 1
    if dashes > story.state.specials[mini.side]:
        return 0
    cost = costs.NO_STRIKE_AFTER_RUNNING if dashes > 0 else costs.NO_STRIKE
    return mix(chance_of_range(story, mini, square), cost, 0)
