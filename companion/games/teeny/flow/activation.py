"""The activation in hand: whose it is, what it could strike from where it stands, and how it would close."""

from typing import NamedTuple

from companion.games.teeny.flow import solo
from companion.games.teeny.flow.scene import Scene, mini_name, player
from companion.games.teeny.rules import activations, dice
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import Act, Attack, Correct, End, Place, Target, TeenyCommand
from companion.games.teeny.rules.decide import is_legal, try_commands
from companion.games.teeny.rules.legality import enemies_in_range
from companion.games.teeny.rules.prompt import outcome, specials
from companion.games.teeny.rules.state import Mini, State
from companion.games.values import Roll, other
from companion.squares import NEIGHBOURS


class Aim(NamedTuple):
    """A strike that one digit would make."""

    mini: Mini
    kind: StrikeKind
    steps: list[TeenyCommand]
    targets: list[Mini]


def selected(scene: Scene) -> Mini:
    """The mini that has moved, or else the one chosen with NEXT, or else the first in warband order."""
    flow_state, minis = scene.flow_state, scene.state.may_act()
    chosen = flow_state.move.mini if flow_state.move else flow_state.selected
    return next((mini for mini in minis if mini.id == chosen), minis[0])


def has_struck(state: State) -> bool:
    """Whether a strike is settled, and its mini has only Dashes and its `end` to come."""
    return state.waiting == "activation" and bool(state.active and state.active.struck)


def has_begun(scene: Scene) -> bool:
    return bool(scene.flow_state.move or scene.state.active)


def aim(scene: Scene, kind: StrikeKind) -> Aim | None:
    """None if the selected mini cannot strike in that way from where it stands."""
    mini = selected(scene)
    steps = activations.approach(scene.state, mini, scene.square_of(mini) or mini.square, kind)
    if steps is None or not (there := try_commands(scene.state, *steps)):
        return None
    find = _targets_on_trust if scene.flow_state.trusting else activations.legal_targets
    targets = find(there, there.minis[mini.id], kind)
    return Aim(mini, kind, steps, targets) if targets else None


def chosen_aim(scene: Scene) -> Aim | None:
    return aim(scene, scene.flow_state.special or "attack")


def chosen_target(scene: Scene, targets: list[Mini]) -> Mini:
    return next((enemy for enemy in targets if enemy.id == scene.flow_state.target), targets[0])


def hit_targets(scene: Scene) -> list[Mini]:
    """The enemies that a hit with no target may have landed on, the likeliest kill first."""
    state = scene.state
    everyone = activations.rank_enemies(state, state.actor)
    if (plan := solo.plan(scene.flow_state, state)) and plan.target:
        return [state.minis[plan.target]]
    reachable = [] if scene.flow_state.trusting else enemies_in_range(state, state.actor)
    return [enemy for enemy in everyone if enemy in reachable] or everyone


def has_no_save(state: State, mini: Mini) -> bool:
    return not dice.saves_to_make(mini.speed, mini.down, state.switches.six_saves)


def agreed(state: State, command: Place | Act | Target) -> TeenyCommand:
    """The command itself if the rules allow it, and otherwise the players' correction that does."""
    return command if is_legal(state, command) else Correct(allow=command)


def ended(scene: Scene) -> Scene:
    """The selected mini makes its provisional move, if it has one, and its activation is over."""
    mini = selected(scene)
    steps = activations.approach(scene.state, mini, scene.square_of(mini) or mini.square) or []
    return over(scene.do(*steps, End(mini.id)))


def over(scene: Scene) -> Scene:
    """What an activation leaves in mind."""
    return scene.hold(owes_end=False, adrift=scene.flow_state.adrift or scene.sight.camera == "blind")


def ended_unasked(scene: Scene) -> Scene | None:
    """The scene with this activation over, if going on to the next one may end it without an OK."""
    if scene.state.waiting != "activation":
        return None
    if plan := solo.plan(scene.flow_state, scene.state):
        carried_out = plan.to in (None, scene.square_of(scene.state.minis[plan.mini]))
        return over(scene.do(*plan.commands)) if carried_out and not plan.strike else None
    return ended(scene) if has_begun(scene) else None


def shown(scene: Scene) -> Scene:
    """What the players are shown: after a strike, the next activation at once."""
    return (ended_unasked(scene) if has_struck(scene.state) else None) or scene


def _targets_on_trust(state: State, mini: Mini, kind: StrikeKind) -> list[Mini]:
    """Whom it could strike if they were beside it."""
    beside = NEIGHBOURS[mini.square][0]
    return [
        enemy
        for enemy in activations.rank_enemies(state, mini)
        if is_legal(state.with_mini(enemy.id, at=beside), activations.strike_command(mini, kind, enemy))
    ]


def strike(scene: Scene, aim: Aim, die: int) -> Scene:
    """The target of an attack is left open only if the die hits and there is a choice."""
    command = activations.strike_command(aim.mini, aim.kind, chosen_target(scene, aim.targets))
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
    enemy = chosen_target(scene, hit_targets(scene))
    return scene.sound("no-save") if has_no_save(scene.state, enemy) else scene
