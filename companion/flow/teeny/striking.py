"""From a digit to a strike, and each die's echo."""

from companion.flow.teeny import activation
from companion.flow.teeny.activation import Aim, agreed
from companion.flow.teeny.names import mini_name, player
from companion.flow.teeny.scene import Scene
from companion.games.teeny import dice, plans
from companion.games.teeny.commands import Attack, Target
from companion.games.teeny.prompt import outcome, specials
from companion.games.teeny.state import Mini
from companion.games.words import Roll, other


def strike(scene: Scene, aim: Aim, die: int) -> Scene:
    """The target of an attack is left open only if the die hits and there is a choice."""
    command = plans.strike_command(aim.mini, aim.kind, activation.chosen_target(scene, aim.targets))
    if isinstance(command, Attack) and len(aim.targets) > 1 and dice.hits(die, aim.mini.attack, command.focus):
        command = Attack(aim.mini.id, focus=command.focus)
    there = scene.do(*aim.steps)
    return roll(there.do(agreed(there.state, command)).hold(owes_end=True), die)


def roll(scene: Scene, die: int) -> Scene:
    state = scene.state
    assert state.side
    roller = other(state.side) if state.waiting == "save" else state.side
    verdict = outcome(state, die).lower()
    rolled = scene.do(Roll(die))
    tied = state.side == "B" and rolled.state.waiting == "roll-off"
    if state.waiting == "roll-off" and not tied:
        verdict = specials(die)
    elif state.waiting in ("save", "knockdown"):
        verdict = f"{mini_name(scene, state.target)} {verdict}"
    if state.waiting == "hit" and state.strike and state.strike.target and rolled.state.minis[state.target.id].slain:
        rolled, verdict = rolled.sound("no-save"), f"{mini_name(scene, state.target)} slain"
    return sound_the_target(rolled.hold(echo=f"{player(state, roller)} {die}: {verdict}"))


def name_target(scene: Scene, enemy: Mini) -> Scene:
    named = scene.do(agreed(scene.state, Target(enemy.id)))
    slain = named.state.minis[enemy.id].slain
    return named.hold(echo=f"{mini_name(scene, enemy)} slain: no save") if slain else named


def sound_the_target(scene: Scene) -> Scene:
    """A target with no save has a sound of its own, so that nobody rolls one."""
    if scene.state.waiting != "target":
        return scene
    enemy = activation.chosen_target(scene, activation.hit_targets(scene))
    return scene.sound("no-save") if activation.has_no_save(scene.state, enemy) else scene
