"""What OK, NEXT and SPECIAL do in one story. They make certain what would otherwise be inferred."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from companion.flow.flow import Input
from companion.games.teeny.flow import activation, deployment
from companion.games.teeny.flow.state import Intent, Refusal
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.commands import End

MAX_PASS_SECONDS = 3.0
"""Between the two OKs that pass."""

Option = TypeVar("Option")


def press(story: Story, press: Input) -> Story | None:
    """The story after a button that is no die; None if it does nothing there."""
    match story.state.waiting:
        case "place":
            pressed = deployment.press(story, press)
        case "target":
            pressed = _choose_target(story, press)
        case "activation" if press.button == "OK":
            pressed = _ok(story, press.seconds)
        case "activation":
            pressed = _choose(activation.shown(story), press)
        case _:
            return None
    if not pressed:
        return None
    last_command = pressed.commands[-1] if len(pressed.commands) > len(story.commands) else None
    return replace(pressed, before=None, stated=(story.stated, pressed.intent, last_command))


def refuse(story: Story, press: Input) -> Story:
    """The story in which a press meant nothing, with the reason."""
    why: Refusal
    if story.state.waiting == "place" and not story.intent.to:
        why = "place-first"
    elif story.state.waiting == "place":
        why = "bad-stat" if press.digit else "stats-awaited"
    elif press.digit:
        why = "stray-die"
    elif activation.shown(story).state.waiting not in ("activation", "over"):
        why = "die-awaited"
    else:
        why = "no-special" if press.button == "SPECIAL" else "nothing-to-choose"
    return replace(story, notice=why)


def _ok(story: Story, seconds: float) -> Story | None:
    plan, intent = activation.find_plan(story), story.intent
    if plan and not plan.strike and not intent.to and plan.to:  # the opponent's move, on the player's word
        return activation.take_on_word(story, plan)
    if intent.special and not activation.needs_die(story.state, intent.special):
        aim = activation.chosen_aim(story)
        return activation.declare(story, aim, activation.chosen_target(story, aim.targets)) if aim else None
    if plan and plan.strike and not activation.needs_die(story.state, activations.kind_of(plan.strike)):
        return activation.take_on_word(story, plan)
    if activation.has_struck(story.state):
        # The players have been shown the next activation, so this is its first OK. It may well be only habit.
        closed = activation.close(story)
        if not closed or closed.state.waiting != "activation" or plan:
            return closed
        return _ok(closed, seconds) or closed
    if plan and plan.strike and story.context.unseen:  # it planned on stand-in squares, and is really out of range
        return story.play(*plan.commands[:-1], End(plan.mini))
    if plan and plan.strike and activation.followed_plan(story):
        return None
    again = intent.pass_asked_seconds is not None and seconds - intent.pass_asked_seconds < MAX_PASS_SECONDS
    if again or plan or activation.has_begun(story):
        return activation.close(story)
    return story.intend(Intent(intent.mini, None, intent.special, intent.target, pass_asked_seconds=seconds))


def _choose(story: Story, press: Input) -> Story | None:
    if story.state.waiting != "activation" or activation.find_plan(story):
        return None
    mini, intent = activation.selected(story), story.intent
    if press.button == "SPECIAL":
        specials = [kind for kind in activations.strike_kinds(story.state) if kind != "attack"]
        aims = (activation.find_aim(story, mini, kind) for kind in specials)
        legal = [None, *(aim.kind for aim in aims if aim and aim.route.legal)]
        special = _cycle(intent.special if intent.special in legal else None, legal)
        return story.intend(Intent(mini.id, intent.to, special)) if len(legal) > 1 else None
    if intent.special in (None, "focus") and not activation.has_begun(story):
        return story.intend(Intent(_cycle(mini, story.state.may_act()).id))
    if not (aim := activation.chosen_aim(story)):
        return None
    target = _cycle(activation.chosen_target(story, aim.targets), aim.targets)
    return story.intend(Intent(mini.id, intent.to, intent.special, target.id))


def _choose_target(story: Story, press: Input) -> Story | None:
    targets = activation.hit_targets(story)
    enemy = activation.chosen_target(story, targets)
    if press.button == "NEXT":
        return story.intend(Intent(target=_cycle(enemy, targets).id))
    confirms = press.button == "OK" and activation.has_no_save(story.state, enemy)
    return activation.name_target(story, enemy) if confirms else None


def _cycle(current: Option, options: Sequence[Option]) -> Option:
    return options[(options.index(current) + 1) % len(options)]
