"""The two rows under the OLED's headline: which mini, and the one thing to do with it.

A row holds about 17 letters, and 12 beside the map. The map is asked for only where the words would not find a mini.
"""

from typing import NamedTuple

from companion.engine.screen import ROW_LETTERS, die_face, needed_face
from companion.engine.values import SIDES, other
from companion.games.teeny.flow import activation, deployment, names
from companion.games.teeny.flow.activation import AiPlan
from companion.games.teeny.flow.story import Story
from companion.games.teeny.flow.words import describe_move, has_own_name, name_figure, name_mini, name_player
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.state import Mini, State


class Instruction(NamedTuple):
    lines: tuple[str, ...]
    """Any after the second take turns with it."""
    needs_map: bool = False
    up: str | None = None
    """The square of the mini that is meant."""
    aim: str | None = None
    """The square that it is to strike or to go to."""
    cost: int = 0
    """In specials."""


def instruct(story: Story) -> Instruction:
    """What the story awaits."""
    state = story.state
    if (plan := activation.find_plan(story)) and state.waiting != "target":
        return _follow_plan(story, plan)
    match state.waiting:
        case "place":
            return _type_stats(story) if story.intent.to else _place(story)
        case "roll-off":
            return _roll_off(state)
        case "activation":
            return _act(story)
        case "target":
            targets = activation.hit_targets(story)
            return _save(story, activation.chosen_target(story, targets), has_choice=len(targets) > 1)
        case "save":
            return _save(story, state.target, has_choice=False)
        case "knockdown":
            return _strike(story, state.actor, "knockdown", state.target)
        case "special":
            lines = state.special.name, f"{name_figure(story, state.target)}: {needed_face(f'{state.special.needs}+')}"
            return Instruction(lines, True, state.actor.at, state.target.at)
        case "hit":
            target = state.target if state.strike and state.strike.target else None
            return _attack(story, state.actor, "focus" if state.activation(state.actor).focused else "attack", target)
    return Instruction((f"In turn {state.turn}",))


def _place(story: Story) -> Instruction:
    state, scenario, blind = story.state, story.state.scenario, story.context.blind
    if activation.is_placing_first(story):
        return Instruction(("Thinking",))
    side = deployment.side_to_place(story)
    has_terrain = any((scenario.zones, scenario.blocked, scenario.cover, scenario.objectives))
    offer = () if state.side or not (blind or state.setup.solo) else (f"NEXT: {name_player(state, other(side))} first",)
    if not (state.side or blind):
        return Instruction(("Unluckiest first", "Place any mini", *offer))
    mini, needs_map = deployment.next_mini(story, side), has_terrain and not blind
    if not mini.attack:
        return Instruction(("Any mini", "Press its Attack" if blind else "Put it down", *offer), needs_map)
    stats = f"Attack {mini.attack}", f"Speed {mini.speed}"
    if needs_map:
        return Instruction((name_mini(mini), *stats), needs_map)
    if blind:
        return Instruction((name_mini(mini), ", ".join(stats), "Place it, then OK", *offer))
    others = " or any" if len(state.unplaced(side)) > 1 else ""
    return Instruction((name_mini(mini) + others, ", ".join(stats)))


def _type_stats(story: Story) -> Instruction:
    attack = story.intent.attack
    lines = ("Its Attack?", "Press 1 to 5") if attack is None else ("Its Speed?", "Press 2 to 6")
    return Instruction(lines, True, story.intent.to)


def _roll_off(state: State) -> Instruction:
    side = state.side or "A"
    purpose = "for specials" if side == "A" else f"against {die_face(state.specials['A'])}"
    lines = [f"{state.name(side)} rolls", purpose]
    if any(state.points):
        behind, ahead = sorted(SIDES, key=state.points_of)
        most, fewest = state.points_of(ahead), state.points_of(behind)
        lines.append(f"Points: {most} all" if most == fewest else f"{name_player(state, ahead)} leads {most}–{fewest}")
    return Instruction(tuple(lines))


def _act(story: Story) -> Instruction:
    state, intent, has_begun = story.state, story.intent, activation.has_begun(story)
    mini, aim = activation.selected(story), activation.chosen_aim(story)
    if activation.is_opponents_go(state) and not has_begun:
        return Instruction(("Thinking",))
    is_open = not (has_begun or intent.mini) and (len(state.may_act()) > 1 or mini.id in story.context.nameless)
    if intent.pass_asked_seconds is not None:
        return _point_at(story, mini, "OK to pass")
    if is_open and not story.context.blind:
        return Instruction((_list_candidates(story), "Move or attack"))
    if not aim:
        route = activation.route_taken(story, mini)
        instruction = _point_at(story, mini, "OK if done" if has_begun else "Move it")
        return instruction._replace(cost=route.dashes if route else 0)
    target = activation.chosen_target(story, aim.targets)
    is_aimed = intent.target or activations.special_of(state.scenario, aim.kind)
    instruction = (_strike if is_aimed else _attack)(story, mini, aim.kind, target)
    if is_open:
        lines = f"{name_mini(mini)} or NEXT", *instruction.lines[1:]
        instruction = instruction._replace(lines=lines, needs_map=False)
    return instruction._replace(cost=aim.route.dashes + (aim.kind != "attack"))


def _list_candidates(story: Story) -> str:
    """Those that may go, by name if there is room."""
    minis = story.state.may_act()
    listed = " or ".join(map(name_mini, minis))
    are_known = not any(mini.id in story.context.nameless for mini in minis)
    return listed if are_known and len(listed) < ROW_LETTERS else f"Any of Speed {story.state.step}"


def _point_at(story: Story, mini: Mini, task: str) -> Instruction:
    is_sure = mini.id not in story.context.nameless
    is_picked = story.intent.mini == mini.id and not activation.has_begun(story)
    who = name_mini(mini) if is_sure or is_picked else "This mini"
    return Instruction((who, task), is_picked or not has_own_name(story, mini), story.square_of(mini))


def _attack(story: Story, mini: Mini, kind: StrikeKind, target: Mini | None) -> Instruction:
    """An attack whose target need not be said."""
    needs = needed_face(activations.strike_needs(mini, kind))
    task = f"Focus: {needs}" if kind == "focus" else f"Hits on {needs}"
    instruction = _point_at(story, mini, task)
    if instruction.lines[0] != name_mini(mini) and kind != "focus":  # what its die needs depends on who it is
        instruction = _point_at(story, mini, "Roll to hit")
    return instruction._replace(aim=target.at if target else None)


def _strike(story: Story, mini: Mini, kind: StrikeKind, target: Mini) -> Instruction:
    """A strike at one enemy in particular."""
    needs = activations.strike_needs(mini, kind, story.state.scenario)
    lines = activations.strike_name(kind), f"{name_figure(story, target)}: {needed_face(needs) if needs else 'OK'}"
    return Instruction(lines, True, story.square_of(mini), target.at)


def _save(story: Story, enemy: Mini, has_choice: bool) -> Instruction:
    state, blind, name = story.state, story.context.blind, name_figure(story, enemy)
    if state.waiting == "target" and not names.has_known_speed(story, enemy):
        lines = f"Save {name}", "Roll, or lift"
    elif state.waiting == "target" and activation.has_no_save(state, enemy):
        lines = (f"{name}: no save", "Press OK") if blind else (f"Lift {name}", "No save")
    else:
        needs = needed_face(activations.lowest_save(state, enemy))
        is_second = state.waiting == "save" and state.strike and state.strike.saves_left == 1
        lines = f"Save {name}", f"{needs} {'again' if is_second else 'twice'}" if enemy.down else f"Roll {needs}"
    if has_choice and blind:
        return Instruction((*lines, "NEXT: another"))
    return Instruction(lines, has_choice or not has_own_name(story, enemy), state.actor.at, enemy.at)


def _follow_plan(story: Story, plan: AiPlan) -> Instruction:
    """What the solo opponent wants done. With a camera it is told a step at a time."""
    state, blind, strike = story.state, story.context.blind, plan.strike
    mini = state.minis[plan.mini]
    name, at = name_mini(mini) if mini.attack else "a mini", story.square_of(mini)
    if not mini.at:
        lines = (f"Put {name}", "anywhere, then OK") if blind else (f"Put {name}", f"on {plan.to}")
        return Instruction(lines, not blind, None, plan.to)
    move = (f"Move {name}", describe_move(story, plan, plan.to)) if plan.to and plan.to != at else ()
    if move and not blind:
        return Instruction(move, True, at, plan.to)
    if strike and strike.target:
        task = _strike(story, mini, activations.kind_of(strike), state.minis[strike.target])
    elif strike:
        task = _attack(story, mini, activations.kind_of(strike), None)
    else:
        task = _point_at(story, mini, "Then OK" if plan.to else "Passes: OK")
    if not blind:
        return task
    deed = " ".join(task.lines) if strike and strike.target else task.lines[-1]
    way_out = ["Too far? OK"] if strike and story.context.unseen else []
    return Instruction((*(move or [name]), deed, *way_out))
