"""What a die may be, if it is no strike's and no save."""

from math import exp, log1p

from msgspec.structs import replace

from companion.engine.values import Roll
from companion.games.teeny.flow import activation, costs
from companion.games.teeny.flow.hypotheses.clues import Clues, Hypotheses, cost_of_untidiness, single
from companion.games.teeny.flow.story import MAX_LATE_DIE_COMMANDS, Story
from companion.games.teeny.rules.commands import UnknownRoll


def awaited_die(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """It is the die that the rules are waiting for, and nothing about it is left to choose."""
    yield 0, single(story.resolve, die)


def roll_off(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """It is the roll-off's die, for the side that the rules are waiting for."""
    cost = cost_of_untidiness(story, clues) if story.state.side == "A" else 0
    if _may_be_reversed(story, die):
        cost -= log1p(-exp(-story.cost_of(costs.ROLL_OFF_REVERSED) - clues.button_cost))
    yield cost, single(story.resolve, die)


def roll_off_reversed(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """It is side A's die in the roll-off, and side B's was pressed before it."""

    def reverse() -> Story | None:
        commands = (*story.commands[:-1], die, story.commands[-1])
        if not (position := story.context.root.after(commands)):
            return None
        return replace(story.showing(habit), position=position, commands=commands, before=None)

    if _may_be_reversed(story, die):
        habit = costs.ROLL_OFF_REVERSED
        yield story.cost_of(habit) + clues.button_cost, single(reverse)


def idle_roll(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """Somebody is fiddling with the die between goes."""
    is_between_goes = story.position.waiting == "activation" or story.state.side == "A"
    if is_between_goes and not (story.implied or story.intent.special or story.context.blind):
        habit = costs.IDLE_ROLL
        yield story.cost_of(habit) + clues.button_cost, single(replace, story.showing(habit), notice="idle-die")


def roll_before_moving(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """It is the die of the next mini to be moved. `moves` spends it."""
    follows_a_pass = story.implied > 1 or (story.before and story.implied and not activation.has_begun(story.before))
    if activation.has_begun(story) or follows_a_pass:
        return
    if not (story.context.blind or clues.changes.need_explaining or activation.find_plan(story)):
        habit = costs.ROLL_BEFORE_MOVING
        kept = single(replace, story.showing(habit), early_die=die, notice="early-die", implied=0, before=None)
        yield story.cost_of(habit) + clues.button_cost, kept


def late_die(story: Story, clues: Clues, die: Roll) -> Hypotheses:
    """It is a recent die that was recorded as unknown, and giving it this value changes nothing else."""
    commands = story.commands
    recent = range(max(0, len(commands) - MAX_LATE_DIE_COMMANDS), len(commands))

    def fill_in(unknown: list[int]) -> Story | None:
        for number in unknown:
            filled = (*commands[:number], die, *commands[number + 1 :])
            if (position := story.context.root.after(filled)) and position.state == story.state:
                return replace(story, commands=filled, before=None)
        return None

    if not story.implied and (unknown := [number for number in recent if type(commands[number]) is UnknownRoll]):
        yield costs.LATE_DIE, single(fill_in, unknown)


def _may_be_reversed(story: Story, die: Roll) -> bool:
    """Whether this is the roll-off's second die, and the order matters. With no camera, nothing could ever tell."""
    if story.state.side != "B" or story.context.blind or not story.commands:
        return False
    return isinstance(first := story.commands[-1], Roll) and first.value != die.value
