"""What each of the tracker's steps does to a story. `model` says when one is tried; the rules say if it can be."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.engine.values import Roll
from companion.games.teeny.flow import activation, costs
from companion.games.teeny.flow.state import Intent
from companion.games.teeny.flow.story import MAX_LATE_DIE_COMMANDS, Story
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import Correct, OutOfTurn, UnknownRoll
from companion.games.teeny.rules.state import Mini

Stories = Iterator[tuple[float, Story]]
"""Those that a step leads to, each with what it costs beyond the step itself."""


def mark_implied(story: Story, following: Story | None) -> Story | None:
    before = story.before if story.implied else story
    return following and replace(following, before=before, implied=story.implied + 1)


def _cost_of_route(route: activation.Route | None) -> float:
    return 0 if not route else costs.DASH * route.dashes if route.legal else costs.ILLEGAL_MOVE


def cost_of_striking(story: Story, aim: activation.Aim) -> float:
    """What the strike adds to a move that has been paid for: with an action kept back, more of it is Dashes."""
    paid = activation.find_route(story.position, aim.mini, story.square_of(aim.mini) or aim.mini.square, None)
    return max(0, _cost_of_route(aim.route) - _cost_of_route(paid))


def move(story: Story, mini: Mini, square: str, with_others: bool = False) -> Stories:
    intent = story.intent
    if intent.to and square == mini.at and not mini.down:
        restored = (story.before or story.intend(Intent())).forget_pass()
        yield (0.0, replace(restored, stated=story.stated))
    elif route := activation.find_route(story.position, mini, square, None):
        paid = activation.find_route(story.position, mini, intent.to, None) if intent.to else None
        plan = activation.find_plan(story)
        off_plan = costs.OFF_PLAN if plan and (plan.mini, plan.to) != (mini.id, square) else 0
        moved = replace(
            story.intend(Intent(mini.id, square)),
            misplaced=tuple(each for each in story.misplaced if each[0] != mini.id and each[1] != square),
            unnamed=tuple(sorted(set(story.unnamed) - {mini.id} | ({mini.id} if with_others else set()))),
            before=story.before if story.implied or intent.to else story,
        )
        if intent.special and activation.find_aim(moved, mini, intent.special):
            moved = moved.intend(Intent(mini.id, square, intent.special))
        yield (max(0, _cost_of_route(route) - _cost_of_route(paid)) + off_plan, moved)


def move_early(story: Story, mini: Mini, square: str) -> Stories:
    if allowed := mark_implied(story, story.play(OutOfTurn(mini.id))):
        yield from move(allowed, mini, square)


def move_renamed(story: Story, taken_for: Mini, mini: Mini, square: str) -> Stories:
    if swapped := mark_implied(story, story.play(Correct(mini=mini.id, swap=taken_for.id))):
        yield from move(swapped, swapped.state.minis[mini.id], square)


def save(story: Story, enemy: Mini, die: Roll) -> Story | None:
    named = activation.name_target(story, enemy)
    return named.resolve(die) if named and named.position.waiting == "save" else None


def slay_by_hit(story: Story, enemy: Mini) -> Stories:
    if not (named := activation.name_target(story, enemy)):
        return
    if named.position.waiting != "save":
        yield (0.0, named)
    elif slain := named.resolve(UnknownRoll(False)):
        yield (costs.UNPRESSED_SAVE, slain)


def strike_as_planned(story: Story, plan: activation.AiPlan, die: Roll) -> Story | None:
    mini = story.state.minis[plan.mini]
    if not (declared := story.play(*plan.commands)):
        return None
    if not activation.followed_plan(story):  # the base has yet to be carried there
        declared = replace(declared, misplaced=(*story.misplaced, (mini.id, story.square_of(mini))))
    return declared.resolve(die)


def strike_unpressed(story: Story, mini: Mini, kind: StrikeKind, enemy: Mini) -> Stories:
    aim = activation.find_aim(story, mini, kind)
    if not aim or enemy not in aim.targets:
        return
    struck = activation.declare(story, aim, enemy)
    if struck and struck.state.strike:
        struck = struck.resolve(UnknownRoll(True))
    if struck and struck.position.waiting == "save":
        struck = struck.resolve(UnknownRoll(False))
    if struck:
        yield (cost_of_striking(story, aim), struck)


def push_aside(story: Story, mini: str, square: str) -> Story:
    misplaced = tuple((name, square if name == mini else at) for name, at in story.misplaced)
    return replace(story, misplaced=misplaced, aside=tuple(sorted({*story.aside, mini})))


def fill_in_die(story: Story, die: Roll) -> Story | None:
    """The story with a recent unknown die given this value, if that changes nothing else."""
    commands = story.commands
    for n in range(max(0, len(commands) - MAX_LATE_DIE_COMMANDS), len(commands)):
        if isinstance(commands[n], UnknownRoll):
            filled = (*commands[:n], die, *commands[n + 1 :])
            if (position := story.context.root.after(filled)) and position.state == story.state:
                return replace(story, commands=filled, before=None)
    return None


def correct(story: Story, mini: Mini, square: str | None, cost: float) -> Stories:
    if story.intent.to and not (story := activation.close(story) or story).state.minis[mini.id].at:
        return
    if corrected := story.play(Correct(mini=mini.id, at=square) if square else Correct(mini=mini.id, slain=True)):
        yield (cost, replace(corrected, misplaced=tuple(each for each in story.misplaced if each[0] != mini.id)))
