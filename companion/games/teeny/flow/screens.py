"""What the OLED says: whose step it is, then four short rows, the most pressing first."""

from collections.abc import Sequence

from companion.games.teeny.flow import activation, deployment, solo
from companion.games.teeny.flow.scene import Scene, heading, mini_label, mini_name, player
from companion.games.teeny.flow.solo import AiPlan
from companion.games.teeny.flow.state import Question
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.commands import Dash, TeenyCommand
from companion.games.teeny.rules.prompt import result
from companion.games.teeny.rules.state import Mini, State
from companion.games.values import SIDES, other
from companion.screen import ROWS, Screen
from companion.signals import Button


def screen(scene: Scene) -> Screen:
    shown, flow_state = activation.shown(scene), scene.flow_state
    headline = _headline(shown.state)
    if question := flow_state.question:
        answers: tuple[Button, ...] = ("OK", "NEXT") if len(question.answers) > 1 else ("OK",)
        return Screen(headline, _fitted(*_question(scene, question), flow_state.complaint), answers=answers)
    if scene.sight.left_over and scene.sight.camera != "blind" and scene.state.waiting == "place":
        return Screen(headline, ("Clear the board,", "or OK if those", "minis are placed"), answers=("OK",))
    (urgent, routine), awaited = _reminders(scene), _awaited(shown)
    dashing = _dashes(shown.commands)
    news = f"{flow_state.move.to}: {dashing}" if flow_state.move and dashing else flow_state.echo
    if urgent and len(awaited) >= ROWS - 1:
        news = ""  # it gives up its row when there is something to put right
    rows = _fitted(*urgent[:1], flow_state.complaint or news, *awaited, *urgent[1:], *routine, _pools(shown.state))
    return Screen(headline, rows, chores=(*urgent, *routine))


def _fitted(*rows: str) -> tuple[str, ...]:
    return tuple(filter(None, rows))[:ROWS]


def _headline(state: State) -> str:
    if state.winner:
        return result(state)
    if state.side is None:
        return "Deploy"
    if state.waiting in ("place", "roll-off"):
        return f"{'Place' if state.waiting == 'place' else 'Roll'}: {state.name(state.side)}"
    return f"Speed {state.step} {state.name(state.side)}"


def _question(scene: Scene, question: Question) -> list[str]:
    shift = question.answers[0]
    mini = scene.state.minis[shift.mini]
    another = "NEXT: another" if len(question.answers) > 1 else ""
    if question.objection:
        what = f"{mini.at}-{shift.to}" if mini.at else shift.to
        return [f"{what}: {question.objection}", "Put it back,", "or OK to allow"]
    who = mini.label if mini.attack else "mini"
    return [f"Is {player(scene.state, mini.side)}'s {who}", f"on {shift.to}? OK: yes", another]


def _reminders(scene: Scene) -> tuple[list[str], list[str]]:
    if scene.sight.camera == "blind" or scene.state.winner:
        return [], []
    return restoring(scene) + mishaps(scene) * scene.sight.overdue, tidying(scene)


def _awaited(scene: Scene) -> list[str]:
    state = scene.state
    if (plan := solo.plan(scene.flow_state, state)) and state.waiting != "target":
        return _plan(scene, plan)
    match state.waiting:
        case "place":
            return _placing(scene)
        case "roll-off":
            return [f"Turn {state.turn} roll-off", "Lower goes first"]
        case "activation":
            return _acting(scene)
        case "target":
            return _targeting(scene)
        case "save":
            return _saving(scene)
        case "knockdown":
            return [
                mini_label(scene, state.actor),
                f"Down {mini_name(scene, state.target)}: {activations.strike_needs(state.actor, 'knockdown')}",
            ]
        case "hit":
            kind: activations.StrikeKind = "focus" if state.activation(state.actor).focused else "attack"
            return [mini_label(scene, state.actor), f"Hits on {activations.strike_needs(state.actor, kind)}"]
    return [f"It took {state.turn} turn{'s' * (state.turn != 1)}"]


def _placing(scene: Scene) -> list[str]:
    flow_state, state = scene.flow_state, scene.state
    blind = scene.sight.camera == "blind"
    if flow_state.move:
        which = "Its" if blind else f"{flow_state.move.to}:"
        return (
            [f"{which} Attack? 1-5"]
            if flow_state.attack is None
            else [f"Attack {flow_state.attack}", f"{which} Speed? 2-6"]
        )
    if solo.places_first(flow_state, state):
        return ["Thinking"]
    sides = [state.side] if state.side else SIDES
    if blind:  # OK places the first that is listed
        sides = sorted(sides, key=lambda side: side != deployment.side_to_place(scene))
    minis = [deployment.next_mini(scene, side) for side in sides]
    rows = [f"{player(state, mini.side)}: {mini.stats if mini.attack else 'a mini'}" for mini in minis]
    if blind:
        rows[1:] = [f"NEXT: {player(state, mini.side)} first" for mini in minis[1:]]
        return [*rows, "No camera: place it,", "then OK" if minis[0].attack else "then press its Attack"]
    if state.setup.solo and not state.side:
        rows[SIDES.index(state.setup.solo.side)] = f"NEXT: {player(state, state.setup.solo.side)} first"
    picks = "NEXT: another" if minis[0].attack and len(state.unplaced(minis[0].side)) > 1 else ""
    return [*rows, picks] if state.side else ["Unluckiest first", *rows]


def _acting(scene: Scene) -> list[str]:
    flow_state, mini = scene.flow_state, activation.selected(scene)
    label = mini_label(scene, mini)
    if solo.is_its_go(scene.state) and not activation.has_begun(scene):
        return ["Thinking"]
    if flow_state.pass_asked is not None:
        return [label, "Pass? OK again"]
    if not activation.has_begun(scene) and len(scene.state.may_act()) > 1:
        label += " or NEXT"
    if not (aim := activation.chosen_aim(scene)):
        steps = activations.approach(scene.state, mini, scene.square_of(mini) or mini.square) or []
        advice = "OK: done" if activation.has_begun(scene) else "Move, or OK twice"
        return [label, ", ".join(filter(None, [_dashes(steps), advice]))]
    needs = activations.strike_needs(mini, aim.kind)
    if aim.kind == "knockdown":
        enemy = activation.chosen_target(scene, aim.targets)
        strike = f"Down {mini_name(scene, enemy)}: {needs}"
    else:
        strike = f"{'Focus' if aim.kind == 'focus' else 'Hits'} on {needs}"
    return [label, ", ".join(filter(None, [strike, _dashes(aim.steps)]))]


def _targeting(scene: Scene) -> list[str]:
    targets = activation.hit_targets(scene)
    enemy = activation.chosen_target(scene, targets)
    label = mini_label(scene, enemy) + " or NEXT" * (len(targets) > 1)
    if activation.has_no_save(scene.state, enemy):
        return [label, "No save: lift, or OK"]
    return [label, _save(scene.state, enemy)]


def _saving(scene: Scene) -> list[str]:
    state, target = scene.state, scene.state.target
    assert state.strike
    if state.strike.which_save == "second":
        return [
            mini_label(scene, target),
            f"{player(state, target.side)}: 2nd save {activations.lowest_save(state, target)}",
        ]
    return [mini_label(scene, target), _save(state, target)]


def _save(state: State, mini: Mini) -> str:
    """It names who rolls, since the headline still names the attacker."""
    return f"{player(state, mini.side)}: save {activations.lowest_save(state, mini)}{' twice' * mini.down}"


def _plan(scene: Scene, plan: AiPlan) -> list[str]:
    mini, trusting = scene.state.minis[plan.mini], scene.flow_state.trusting
    if not mini.at:
        return [
            f"Put {mini.stats if mini.attack else 'a mini'} {'anywhere' if trusting else f'on {plan.to}'}",
            "Then OK" * (scene.sight.camera == "blind"),
        ]
    first = mini_label(scene, mini)
    if plan.to and plan.to != scene.square_of(mini):
        name = mini_name(scene, mini)
        first = f"Move {name} {heading(scene, mini, plan.to)}" if trusting else f"Move {name} to {plan.to}"
    if not (strike := plan.strike):
        return [first, "Then OK" if plan.to else "It passes: OK"]
    kind = activations.kind_of(strike)
    verb = {"attack": "Attack", "focus": "Focus", "knockdown": "Down"}[kind]
    whom = f" {mini_name(scene, scene.state.minis[strike.target])}" if strike.target else ""
    return [first, f"{verb}{whom}: roll {activations.strike_needs(mini, kind)}", "Out of range? OK" * trusting]


def _dashes(commands: Sequence[TeenyCommand]) -> str:
    count = sum(isinstance(command, Dash) for command in commands)
    return f"{count} Dash{'es' * (count > 1)}" if count else ""


def _pools(state: State) -> str:
    if state.step is None or state.winner or not state.side:
        return ""
    return f"Specials {state.specials[state.side]}, foe {state.specials[other(state.side)]}"


def restoring(scene: Scene) -> list[str]:
    """After an UNDO or a move on the phone: the bases that are not where the record has them."""
    return [
        f"Put {base} on {scene.square_of(mini)}"
        for mini, base in _bases(scene)
        if mini.at and base != scene.square_of(mini)
    ] + [_put_back(scene, mini) for mini in _missing(scene) if mini.id not in scene.sight.lifted]


def tidying(scene: Scene) -> list[str]:
    """What the dice or an UNDO decided, and the players have yet to show."""
    acting = scene.state.may_act()
    return [f"Lift {base}" for mini, base in _bases(scene) if not mini.at] + [
        f"Lay {base} down"
        for mini, base in _bases(scene)
        if mini.down and mini not in acting and scene.sight.letters.get(base) == mini.side
    ]


def mishaps(scene: Scene) -> list[str]:
    """Minis that have vanished or fallen over, which changes nothing."""
    sight = scene.sight
    return [_put_back(scene, mini) for mini in _missing(scene) if mini.id in sight.lifted] + [
        f"Stand {base} up"
        for mini, base in _bases(scene)
        if mini.at and not mini.down and sight.letters.get(base) == mini.side.lower() and base not in sight.unsure
    ]


def _missing(scene: Scene) -> list[Mini]:
    return [mini for mini in scene.state.minis.values() if mini.at and mini.id not in scene.sight.bases]


def _put_back(scene: Scene, mini: Mini) -> str:
    return f"Put {mini.stats} on {scene.square_of(mini)}"


def _bases(scene: Scene) -> list[tuple[Mini, str]]:
    return [(scene.state.minis[mini], base) for mini, base in scene.sight.bases.items()]
