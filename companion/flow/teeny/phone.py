"""Where the phone meets the board: what is held goes into each choice, and a tap never leaves the table stale."""

from collections.abc import Sequence

from msgspec import structs

from companion.flow.teeny import activation, solo, stories, striking
from companion.flow.teeny.held import Held
from companion.flow.teeny.names import heading, mini_label
from companion.flow.teeny.scene import Scene
from companion.flow.teeny.solo import Plan
from companion.games.prompt import Choice, Prompt
from companion.games.teeny import plans
from companion.games.teeny import prompt as prompts
from companion.games.teeny.commands import Act, Attack, End, Knockdown, Stand
from companion.games.teeny.state import State
from companion.games.words import Command, Roll


def prompt(scene: Scene) -> Prompt:
    state, move = scene.state, scene.held.move
    if activation.has_struck(state) and (following := activation.ended_unasked(scene)):
        return _after_a_strike(scene, following)
    if solo.may_place_first(state):
        return _with_opening(scene)
    if plan := solo.plan(scene.held, state):
        return _planned(scene, plan)
    if solo.is_its_go(state):
        return structs.replace(prompts.prompt(state), detail="The opponent is thinking.")
    if not move or state.waiting != "activation":
        return prompts.prompt(state)
    mini, following = state.minis[move.mini], activation.ended(scene)
    own = (*prompts.strikes(state, mini, move.to), *_rethinking(scene, following))
    return structs.replace(
        prompts.prompt(state),
        detail=f"{mini.at} has moved to {move.to}.",
        die=None,
        choices=(*own, *_next(following).choices),
        pending=following.commands[:-1],
    )


def preface(held: Held, state: State, command: Command) -> Sequence[Command]:
    """A script knows nothing of what is held, so whatever its command takes for granted goes before it."""
    if state.waiting != "activation" or not (held.move or held.owes_end):
        return ()
    scene = Scene(held, state)
    mini = activation.selected(scene)
    if isinstance(command, Roll) or (isinstance(command, Act) and command.mini != mini.id):
        return activation.ended(scene).commands
    if not (held.move and isinstance(command, Attack | Knockdown | End)):
        return ()
    kind: plans.StrikeKind | None = None if isinstance(command, End) else plans.kind_of(command)
    return plans.approach(state, mini, held.move.to, kind) or ()


def follow(held: Held, before: State, after: State) -> Held:
    """What was chosen at the table lapses. A provisional move stands, if the tap left its mini alone."""
    move = held.move if held.move and before.minis[held.move.mini] == after.minis[held.move.mini] else None
    same_strike = bool(before.active and after.active and before.active.mini == after.active.mini)
    return Held(
        sight=held.sight,
        question=held.question,
        move=stories.still_legal(Scene(held, after), move),
        owes_end=held.owes_end and same_strike,
        adrift=held.adrift,
        trusting=held.trusting,
        plans=held.plans,
    )


def overhear(held: Held, state: State, command: Command) -> Held:
    return striking.roll(Scene(held, state), command.value).held if isinstance(command, Roll) else held


def _after_a_strike(scene: Scene, following: Scene) -> Prompt:
    onward = _next(following)
    own = () if solo.plan(scene.held, scene.state) else _rethinking(scene, following)
    may_dash = f" {scene.state.actor.at} may still Dash." if len(own) > 1 else ""
    pending = following.commands[:-1]
    return structs.replace(onward, detail=onward.detail + may_dash, choices=(*onward.choices, *own), pending=pending)


def _next(following: Scene) -> Prompt:
    return prompts.preceded(prompt(Scene(following.held, following.state)), following.commands)


def _rethinking(scene: Scene, following: Scene) -> tuple[Choice, ...]:
    """Going somewhere else instead, or being done."""
    mini = activation.selected(scene)
    return (*prompts.walks(scene.state, mini), Choice("end", "End activation", following.commands, mini.id))


def _planned(scene: Scene, plan: Plan) -> Prompt:
    state = scene.state
    said = _said(scene, plan)
    choice = Choice("solo", "Do it", plan.commands, target=plan.to, note=said)
    assert state.side
    return Prompt(prompts.headline(state), f"{state.name(state.side)}: {said}", state.side, choices=(choice,))


def _with_opening(scene: Scene) -> Prompt:
    """The first placement, which the player may make or leave to the opponent."""
    usual = prompts.prompt(scene.state)
    if not (plan := solo.advised(scene.held, scene.state)):
        return usual
    opening = Choice("opening", "Do it", plan.commands, plan.mini, plan.to, _said(scene, plan))
    return structs.replace(usual, choices=(*usual.choices, opening))


def _said(scene: Scene, plan: Plan) -> str:
    minis, trusting = scene.state.minis, scene.held.trusting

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
        deeds.append(verb[plans.kind_of(strike)].format(whom))
    return f"{name(mini.id)} {' and '.join(deeds) or 'passes'}."
