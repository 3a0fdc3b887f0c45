"""What the OLED says: the step and whose it is, over one instruction, with that side's specials as pips.

After a die, its verdict fills the screen in one word.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.screen import Map, Pips, Screen, Verdict
from companion.engine.values import SIDES, Roll
from companion.flow.flow import Glance, Input
from companion.games.teeny.flow import activation, catching_up, deployment, notices, rivals
from companion.games.teeny.flow.camera import observe
from companion.games.teeny.flow.instructions import Instruction, instruct
from companion.games.teeny.flow.position import Position
from companion.games.teeny.flow.state import FlowState, Go, Notice, StoredStory
from companion.games.teeny.flow.story import Story, load_recorded
from companion.games.teeny.flow.words import name_figure, name_mini
from companion.games.teeny.rules import dice
from companion.games.teeny.rules.commands import Attack, Correct, Target
from companion.games.teeny.rules.decide import is_legal
from companion.games.teeny.rules.prompt import outcome, result
from companion.games.teeny.rules.state import State
from companion.tracking.observation import UNSURE_NATS, as_rows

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
    verdict = _find_verdict(story, now, flow_state.stories)
    for each in held:
        if not (each.digit and (rolled := story.resolve(Roll(each.digit)))):
            break
        verdict = _judge_die(story, story.state, each.digit, flow_state.stories)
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
    if catching_up.is_lost(flow_state) and state.waiting in ("activation", "roll-off"):
        lines, chore = ("Choose Catch up", "in the menu"), f"{_LOST}. Choose Catch up"
        return replace(screen, headline=f"{screen.headline}?", lines=lines, chores=(chore,), remark=_LOST)
    if question := rivals.find_question(flow_state, now):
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
    """The board for the OLED; None with no camera, when the record's squares are only stand-ins."""
    state, scenario = story.state, story.state.scenario
    if story.context.unseen or (story.context.blind and state.waiting == "place") or state.winner:
        return None
    letters = dict.fromkeys(scenario.cover, "+") | dict.fromkeys(scenario.objectives, "*")
    if state.waiting == "place" and state.side and getattr(scenario.zones, state.side, None):
        letters |= dict.fromkeys(scenario.zone(state.side), "z")
    letters |= dict.fromkeys(scenario.blocked, "#") | dict(story.board())
    return Map(as_rows(letters), up, aim)


def _find_verdict(story: Story, now: Moment, rivals: Sequence[StoredStory]) -> Verdict | None:
    """The verdict of the record's last die, or of a hit that allowed no save, if that has only just happened."""
    for moment in islice(now.backwards(), 2):
        if not (moment.entry and moment.earlier):
            break
        command, state = moment.entry.command, moment.earlier.state
        if isinstance(command, Roll):  # an imported one may be a roll that today's rules refuse
            return _judge_die(story, state, command.value, rivals) if is_legal(state, command) else None
        if isinstance(command, Correct) and isinstance(command.allow, Roll):
            word = "SAVED" if state.waiting == "save" else "HIT"
            return Verdict(word, "as played", command.allow.value, _identify_die(state))
        if isinstance(command, Target) and moment.state.minis[command.mini].slain:
            return Verdict("SLAIN", name_figure(story, state.minis[command.mini]), None, _identify_die(state))
    return None


def _judge_die(story: Story, state: State, die: int, rivals: Sequence[StoredStory]) -> Verdict:
    """The verdict of the die that `state` awaits. The story is only asked for names."""
    verdict = Verdict(outcome(state, die).upper(), "", die, _identify_die(state))
    if verdict.word == "TIE":
        return replace(verdict, detail="Roll again")
    if state.waiting == "roll-off":
        return replace(verdict, word="SPECIALS", detail=state.name(state.side or "A"))
    if state.waiting != "hit":
        return replace(verdict, detail=name_figure(story, state.target))
    if state.strike and state.strike.target and _slays(state, die):
        return replace(verdict, word="SLAIN", detail=name_figure(story, state.target))
    may_be_focus = _would_focus_hit(state, die, rivals)
    return replace(verdict, detail="unless Focus" if may_be_focus else name_figure(story, state.actor))


def _identify_die(state: State) -> str:
    """A key for the awaited die. It is the same once a held die is recorded, so that its verdict shows once."""
    return f"{state.turn} {state.side} {state.active and state.active.mini} {state.strike and state.strike.saves_left}"


def _slays(state: State, die: int) -> bool:
    rolled = Position.of(state).after([Roll(die)])
    return bool(rolled and rolled.state.minis[state.target.id].slain)


def _would_focus_hit(state: State, die: int, rivals: Sequence[StoredStory]) -> bool:
    """Whether a rival story has this miss as a hit with Focus."""
    mini = state.actor
    if dice.hits(die, mini.attack, state.activation(mini).focused) or not dice.hits(die, mini.attack, True):
        return False
    commands = (command for rival in rivals for command in rival.commands[-2:])
    return any(isinstance(each, Attack) and each.focus and each.mini == mini.id for each in commands)
