"""What the OLED says: the step and whose it is, over one instruction, with that side's specials as pips."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.screen import Map, Pips, Screen
from companion.engine.squares import FILES, RANKS
from companion.engine.values import SIDES, Roll
from companion.flow.dice import Input
from companion.flow.flow import Glance
from companion.games.teeny.flow import activation, confidence, deployment, notices, questions, rivals, verdicts
from companion.games.teeny.flow.camera import observe
from companion.games.teeny.flow.instructions import Instruction, instruct
from companion.games.teeny.flow.state import FlowState, Go, Notice
from companion.games.teeny.flow.story import Story, load_recorded
from companion.games.teeny.flow.words import name_figure, name_mini
from companion.games.teeny.rules.prompt import result
from companion.games.teeny.rules.state import State
from companion.tracking.observation import UNSURE_NATS

_NOTICES: dict[Notice, str] = {
    "stray-die": "No die is needed now",
    "die-awaited": "Press the number that you rolled",
    "nothing-to-choose": "There is nothing to choose",
    "no-special": "No special works from here",
    "place-first": "Place a mini first",
    "bad-stat": "No mini can have that number",
    "stats-awaited": "Press its Attack and Speed first",
    "was-focus": "So that was Focus",
    "was-knockdown": "So that was a Knockdown",
    "was-special": "So that was a special",
    "changed-places": "They changed places",
    "outside-zone": "That is outside its zone",
    "was-roll-off": "So that was the roll-off",
    "was-slain": "So that one is slain",
    "changed-mind": "The record has been put right",
    "board-turned": "The board was turned",
    "caught-up": "Caught up",
    "idle-die": "That roll did not count",
    "early-die": "Now make the move",
    "equal-hit": "A hit must beat the Attack",
    "equal-save": "A save must beat the Speed",
}
_OBJECTIONS = {"too-far": "went too far", "out-of-turn": "is out of turn", "off-plan": "is off the plan"}
_LOST = "The table has lost track"


def preview(flow_state: FlowState, now: Moment, held: Sequence[Input]) -> tuple[Screen, int]:
    """The screen, and how many of the held inputs it has answered.

    Each die that is plainly awaited gets its verdict now, though it is judged only when the hand has left.
    """
    story, answered = load_recorded(flow_state, now), 0
    verdict = verdicts.find_verdict(story, now, flow_state.stories)
    for each in held:
        if not (each.digit and (rolled := story.resolve(Roll(each.digit)))):
            break
        verdict = verdicts.judge(story, story.state, each.digit, flow_state.stories)
        story, answered = rolled, answered + 1
    return replace(_compose(flow_state, now, story), verdict=verdict), answered


def glance(flow_state: FlowState, now: Moment) -> Glance:
    shown = activation.shown(load_recorded(flow_state, now))
    go = _find_called_go(flow_state, shown)
    return Glance(go.waiting, go.step, go.side, {mini.id: shown.square_of(mini) for mini in shown.state.minis.values()})


def _compose(flow_state: FlowState, now: Moment, story: Story) -> Screen:
    shown = activation.shown(story)
    state, go = shown.state, _find_called_go(flow_state, shown)
    screen = Screen(_headline(shown, go), layout="play", won=state.winner in SIDES)
    if flow_state.camera.left_over and flow_state.camera.status != "blind":
        return replace(screen, lines=("Clear the board,", "or OK to keep it"), answers=("OK",))
    if confidence.is_lost(flow_state) and state.waiting in ("activation", "roll-off"):
        lines, chore = ("Choose Catch up", "in the menu"), f"{_LOST}. Choose Catch up"
        return replace(screen, headline=f"{screen.headline}?", lines=lines, chores=(chore,), remark=_LOST)
    if question := questions.find_question(flow_state, now):
        asking = f"{name_mini(question.mini)} on {question.square}?", "OK: yes", "NEXT: no"
        return replace(screen, lines=asking, answers=("OK", "NEXT"), map=_map(shown, question.square, None))
    is_watched = not (story.context.blind or story.state.winner)
    repairs = list(_find_repairs(flow_state, story)) if is_watched else []
    tidying = list(_find_tidying(flow_state, story)) if is_watched else []
    instruction = repairs[0] if repairs else instruct(shown)
    is_ahead = go.waiting != state.waiting
    return replace(
        screen,
        lines=(*instruction.lines, "if it hit") if is_ahead and not repairs else instruction.lines,
        chores=(*(" ".join(repair.lines) for repair in repairs), *tidying),
        remark=_remark(flow_state, story),
        map=_map(shown, instruction.up, instruction.aim) if instruction.needs_map else None,
        pips=None if is_ahead else _pips(state, instruction.cost),
    )


def _find_called_go(flow_state: FlowState, shown: Story) -> Go:
    go = rivals.whose_go(shown)
    return (go.is_mid_strike and flow_state.last_input.next_go) or go


def _headline(story: Story, go: Go) -> str:
    state = story.state
    if state.winner:
        return result(state)
    if go.waiting == "roll-off":
        return f"Turn {go.turn}" + (f" of {state.scenario.turns}" if state.scenario.turns else "")
    if state.waiting == "place":
        side = state.side or (deployment.side_to_place(story) if story.context.blind else None)
        return f"{state.name(side)} places" if side else "Deploy"
    return f"Speed {go.step} {state.name(go.side or 'A')}"


def _remark(flow_state: FlowState, story: Story) -> str:
    if objection := notices.find_objection(story):
        return f"{name_figure(story, activation.selected(story))} {_OBJECTIONS[objection]}"
    notice = flow_state.last_input.notice
    return _NOTICES[notice] if notice else ""


def _find_repairs(flow_state: FlowState, story: Story) -> Iterator[Instruction]:
    """What would make the board agree with the record. Play never waits for it."""
    for name, square in story.misplaced:
        mini = story.state.minis[name]
        if home := story.square_of(mini):
            yield Instruction((f"Put {name_figure(story, mini)}", f"on {home}"), True, square, home)
    if not flow_state.last_input.may_remind:
        return
    seen = observe(flow_state.camera, flow_state.camera.judged_view)
    for square, mini in story.bases().items():
        letter, name = seen.letter(square, mini.side), name_figure(story, mini)
        if not (mini.at and letter) or letter == mini.side or seen.cost(square, story.letter(mini)) <= UNSURE_NATS:
            continue
        if letter.upper() != mini.side:
            yield Instruction((f"Put {'a mini' if name == square else name}", f"on {square}"), True, None, square)
        elif letter != story.letter(mini):
            yield Instruction((f"Stand {name}", "up again"), True, square)


def _find_tidying(flow_state: FlowState, story: Story) -> Iterator[str]:
    """What a verdict has already asked for. Only the phone keeps asking."""
    state, seen = story.state, observe(flow_state.camera, flow_state.camera.judged_view)
    for name, square in story.misplaced:
        if square and not story.square_of(state.minis[name]) and name not in story.corpses:
            yield f"Lift {name_figure(story, state.minis[name])}"
    for square, mini in story.bases().items():
        is_upright = seen.letter(square, mini.side) == mini.side
        if mini.at and is_upright and story.letter(mini) != mini.side and mini not in state.may_act():
            yield f"Lay {name_figure(story, mini)} down"


def _pips(state: State, cost: int) -> Pips | None:
    if state.step is None or state.winner or not state.side or state.pools_unknown:
        return None
    spending = min(cost, state.specials[state.side])
    return Pips(state.specials[state.side] - spending, spending)


def _map(story: Story, up: str | None, aim: str | None) -> Map | None:
    """None with no camera, when the record's squares are only stand-ins."""
    state, scenario = story.state, story.state.scenario
    if story.context.unseen or (story.context.blind and state.waiting == "place") or state.winner:
        return None
    letters = dict.fromkeys(scenario.cover, "+") | dict.fromkeys(scenario.objectives, "*")
    if state.waiting == "place" and state.side and getattr(scenario.zones, state.side, None):
        letters |= dict.fromkeys(scenario.zone(state.side), "z")
    letters |= dict.fromkeys(scenario.blocked, "#") | dict(story.board())
    return Map(tuple("".join(letters.get(file + rank, ".") for file in FILES) for rank in reversed(RANKS)), up, aim)
