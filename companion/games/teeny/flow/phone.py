"""Where the phone meets the board: what is held goes into each choice, and a tap never leaves the table stale."""

from collections.abc import Sequence

from msgspec import structs

from companion.games.prompt import Choice, Prompt
from companion.games.teeny.flow import activation, solo, stories
from companion.games.teeny.flow.scene import Scene, heading, mini_label
from companion.games.teeny.flow.solo import AiPlan
from companion.games.teeny.flow.state import FlowState
from companion.games.teeny.rules import activations
from companion.games.teeny.rules import prompt as prompts
from companion.games.teeny.rules.commands import Act, Attack, End, Knockdown, Stand
from companion.games.teeny.rules.state import State
from companion.games.values import Command, Roll


def prompt(scene: Scene) -> Prompt:
    state, move = scene.state, scene.flow_state.move
    if activation.has_struck(state) and (following := activation.ended_unasked(scene)):
        return _after_a_strike(scene, following)
    if solo.may_place_first(state):
        return _with_opening(scene)
    if plan := solo.plan(scene.flow_state, state):
        return _planned(scene, plan)
    if solo.is_its_go(state):
        return structs.replace(prompts.prompt(state), detail="The opponent is thinking.")
    if not move or state.waiting != "activation":
        return prompts.prompt(state)
    mini, following = state.minis[move.mini], activation.ended(scene)
    own = (*prompts.strike_choices(state, mini, move.to), *_rethinking(scene, following))
    return structs.replace(
        prompts.prompt(state),
        detail=f"{mini.at} has moved to {move.to}.",
        die=None,
        choices=(*own, *_next(following).choices),
        pending=following.commands[:-1],
    )


def preface(flow_state: FlowState, state: State, command: Command) -> Sequence[Command]:
    """A script knows nothing of what is held, so whatever its command takes for granted goes before it."""
    if state.waiting != "activation" or not (flow_state.move or flow_state.owes_end):
        return ()
    scene = Scene(flow_state, state)
    mini = activation.selected(scene)
    if isinstance(command, Roll) or (isinstance(command, Act) and command.mini != mini.id):
        return activation.ended(scene).commands
    if not (flow_state.move and isinstance(command, Attack | Knockdown | End)):
        return ()
    kind: activations.StrikeKind | None = None if isinstance(command, End) else activations.kind_of(command)
    return activations.approach(state, mini, flow_state.move.to, kind) or ()


def follow(flow_state: FlowState, before: State, after: State) -> FlowState:
    """What was chosen at the table lapses. A provisional move stands, if the tap left its mini alone."""
    move = (
        flow_state.move
        if flow_state.move and before.minis[flow_state.move.mini] == after.minis[flow_state.move.mini]
        else None
    )
    same_strike = bool(before.active and after.active and before.active.mini == after.active.mini)
    return FlowState(
        sight=flow_state.sight,
        question=flow_state.question,
        move=stories.still_legal(Scene(flow_state, after), move),
        owes_end=flow_state.owes_end and same_strike,
        adrift=flow_state.adrift,
        trusting=flow_state.trusting,
        plans=flow_state.plans,
    )


def after_last_command(flow_state: FlowState, state: State, command: Command) -> FlowState:
    return (
        activation.roll(Scene(flow_state, state), command.value).flow_state if isinstance(command, Roll) else flow_state
    )


def _after_a_strike(scene: Scene, following: Scene) -> Prompt:
    onward = _next(following)
    own = () if solo.plan(scene.flow_state, scene.state) else _rethinking(scene, following)
    may_dash = f" {scene.state.actor.at} may still Dash." if len(own) > 1 else ""
    pending = following.commands[:-1]
    return structs.replace(onward, detail=onward.detail + may_dash, choices=(*onward.choices, *own), pending=pending)


def _next(following: Scene) -> Prompt:
    return prompts.prepend_commands(prompt(Scene(following.flow_state, following.state)), following.commands)


def _rethinking(scene: Scene, following: Scene) -> tuple[Choice, ...]:
    """Going somewhere else instead, or being done."""
    mini = activation.selected(scene)
    return (*prompts.move_choices(scene.state, mini), Choice("end", "End activation", following.commands, mini.id))


def _planned(scene: Scene, plan: AiPlan) -> Prompt:
    state = scene.state
    said = _said(scene, plan)
    choice = Choice("solo", "Do it", plan.commands, target=plan.to, note=said)
    assert state.side
    return Prompt(prompts.headline(state), f"{state.name(state.side)}: {said}", state.side, choices=(choice,))


def _with_opening(scene: Scene) -> Prompt:
    """The first placement, which the player may make or leave to the opponent."""
    usual = prompts.prompt(scene.state)
    if not (plan := solo.advised(scene.flow_state, scene.state)):
        return usual
    opening = Choice("opening", "Do it", plan.commands, plan.mini, plan.to, _said(scene, plan))
    return structs.replace(usual, choices=(*usual.choices, opening))


def _said(scene: Scene, plan: AiPlan) -> str:
    minis, trusting = scene.state.minis, scene.flow_state.trusting

    def name(mini: str) -> str | None:
        return mini_label(scene, minis[mini]) if trusting else minis[mini].at

    mini = minis[plan.mini]
    if plan.target:
        return f"the hit lands on {name(mini.id)}."
    if not mini.at:
        return f"{mini.stats if mini.attack else 'a mini'} goes {'anywhere' if trusting else f'on {plan.to}'}."
    deeds = ["stands up"] * isinstance(plan.commands[0], Stand)
    if plan.to:
        deeds.append(f"goes {heading(scene, mini, plan.to)}" if trusting else f"goes to {plan.to}")
    if strike := plan.strike:
        whom = f" {name(strike.target)}" if strike.target else ""
        verb = {"attack": "attacks{}", "focus": "attacks{} with Focus", "knockdown": "tries to knock down{}"}
        deeds.append(verb[activations.kind_of(strike)].format(whom))
    return f"{name(mini.id)} {' and '.join(deeds) or 'passes'}."
