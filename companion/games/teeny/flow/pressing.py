"""What each button does."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import structs

from companion.games.teeny.flow import activation, deployment, looking, solo, stories
from companion.games.teeny.flow.scene import Scene
from companion.games.teeny.flow.solo import AiPlan
from companion.games.teeny.flow.state import Question
from companion.games.teeny.rules.commands import End
from companion.signals import Press

PASS_SECONDS = 3.0
"""How long the question "pass?" stands."""

Option = TypeVar("Option")


def press(scene: Scene, press: Press) -> Scene:
    earlier, waiting = scene.flow_state, scene.state.waiting
    scene = scene.hold(pass_asked=None, warned=None, range_asked=False, complaint="")
    if earlier.question and (answered := _answer(scene, earlier.question, press)):
        return answered
    if waiting == "place":
        return deployment.press(scene, press)
    if waiting == "over":
        return scene.refuse("")
    if waiting == "target":
        return _press_for_target(scene, press)
    if waiting != "activation":
        return activation.roll(scene, press.digit) if press.digit else scene.refuse("Press the die")
    if press.digit:
        return _digit(scene, press.digit, insisting=earlier.warned == press.digit)
    if press.button == "OK" and earlier.range_asked and scene.sight.camera == "blind":
        return scene.choose(trusting=True, adrift=True, complaint="Press the die again")
    if press.button == "OK":
        return _ok(scene, passing=earlier.pass_asked is not None)
    scene = activation.shown(scene)
    if scene.state.waiting != "activation" or solo.plan(scene.flow_state, scene.state):
        return scene.refuse("")
    return _next(scene) if press.button == "NEXT" else _special(scene)


def must_wait(scene: Scene, press: Press) -> bool:
    """Only a digit waits for the hand to leave, and only if what the hand is doing could change its meaning."""
    if not press.digit or scene.sight.camera != "hidden":
        return False
    if scene.state.waiting == "target":
        return any(activation.has_no_save(scene.state, enemy) for enemy in activation.hit_targets(scene))
    return scene.state.waiting == "activation" or (scene.state.waiting == "place" and not scene.flow_state.move)


def _answer(scene: Scene, question: Question, press: Press) -> Scene | None:
    """A press answers a question only if the players could see both it and the board."""
    if scene.sight.camera != "clear" or scene.seconds <= question.since:
        return None
    if press.button == "NEXT" and len(question.answers) > 1:
        turned = (*question.answers[1:], question.answers[0])
        return scene.hold(question=structs.replace(question, answers=turned)).sound("taken")
    if press.button != "OK":
        return None
    shift, scene = question.answers[0], scene.hold(question=None)
    return stories.allowed(scene, shift) if scene.state.minis[shift.mini].at else deployment.place(scene, shift)


def _digit(scene: Scene, die: int, insisting: bool) -> Scene:
    """The selected mini's die; or, if that mini has done all it can, the die of whatever comes next."""
    onward: Scene | None = scene
    while onward:
        if onward.state.waiting == "roll-off":
            return activation.roll(onward, die)
        plan = solo.plan(onward.flow_state, onward.state)
        if (plan and plan.strike) or (not plan and activation.chosen_aim(onward)):
            break
        onward = activation.ended_unasked(onward)
    unmoved = onward and plan and plan.to not in (None, onward.square_of(onward.state.minis[plan.mini]))
    if not insisting and (scene.flow_state.question or (unmoved and scene.sight.camera == "clear")):
        return scene.hold(warned=die).refuse(f"{die} again: play on")
    if scene.flow_state.question:
        return _digit(looking.play_on(scene).sound("taken"), die, insisting)
    if not onward and plan:
        return scene.refuse("It rolls no die")
    if not onward and scene.sight.camera == "blind":
        return scene.hold(range_asked=True).refuse("In range? OK to allow")
    if not onward:
        return scene.refuse("It cannot attack")
    if plan:
        return activation.roll(onward.do(*plan.commands).hold(owes_end=True), die)
    aim = activation.chosen_aim(onward)
    assert aim
    return activation.strike(onward, aim, die)


def _ok(scene: Scene, passing: bool) -> Scene:
    if activation.has_struck(scene.state) and (shown := activation.ended_unasked(scene)):
        # The next activation is what the players see, so this is its first OK. It may well be only habit.
        asks = shown.state.waiting == "activation" and not solo.plan(shown.flow_state, shown.state)
        return shown.hold(pass_asked=scene.seconds if asks else None)
    if plan := solo.plan(scene.flow_state, scene.state):
        return _carry_out(scene, plan)
    if passing or activation.has_begun(scene):
        return activation.ended(scene)
    return scene.choose(pass_asked=scene.seconds)


def _carry_out(scene: Scene, plan: AiPlan) -> Scene:
    if not plan.strike:
        return activation.over(scene.do(*plan.commands))
    if scene.flow_state.trusting:  # it planned on stand-in squares, and the player finds its target out of range
        return activation.over(scene.do(*plan.commands[:-1], End(plan.mini)))
    return scene.refuse("Roll for it")


def _next(scene: Scene) -> Scene:
    if scene.flow_state.special == "knockdown" and (aim := activation.chosen_aim(scene)):
        return scene.choose(target=_after(activation.chosen_target(scene, aim.targets), aim.targets).id)
    if activation.has_begun(scene):
        return scene.refuse("OK ends its go")
    return scene.choose(selected=_after(activation.selected(scene), scene.state.may_act()).id, special=None)


def _special(scene: Scene) -> Scene:
    """Focus, Knockdown, neither, skipping what is not legal from where the mini stands."""
    legal = [None, *(kind for kind in ("focus", "knockdown") if activation.aim(scene, kind))]
    if len(legal) == 1:
        return scene.refuse("No special from here")
    current = scene.flow_state.special if scene.flow_state.special in legal else None
    return scene.choose(special=_after(current, legal), target=None)


def _press_for_target(scene: Scene, press: Press) -> Scene:
    targets = activation.hit_targets(scene)
    enemy = activation.chosen_target(scene, targets)
    if press.button == "NEXT":
        return activation.sound_the_target(scene.choose(target=_after(enemy, targets).id))
    if not activation.has_no_save(scene.state, enemy):
        return activation.roll(activation.name_target(scene, enemy), press.digit) if press.digit else scene.refuse("")
    return activation.name_target(scene, enemy) if press.button == "OK" else scene.sound("no-save")


def _after(current: Option, options: Sequence[Option]) -> Option:
    return options[(options.index(current) + 1) % len(options)]
