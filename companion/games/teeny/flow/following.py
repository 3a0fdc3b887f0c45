"""Following the match: each view and press goes to the tracker, and the record is brought into line with its answer."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.screen import Cue
from companion.engine.signals import Blind, Press, Tick, View
from companion.engine.values import SIDES, Command, Undo
from companion.flow.dice import FlowSignal, Input, ReadDie
from companion.flow.flow import Step
from companion.games.teeny.flow import activation, buttons, costs, questions, throws
from companion.games.teeny.flow.model import TeenyModel
from companion.games.teeny.flow.state import Camera, FlowState, Manner, Notice, Remark
from companion.games.teeny.flow.story import Story, diff, load_likeliest, load_stories, store_stories
from companion.games.teeny.rules.commands import Attack, Correct, Knockdown, Place, UseSpecial
from companion.tracking.beam import Scored, advance
from companion.tracking.observation import Observation

MAX_HELD_PRESSES = 10
MAX_HIDDEN_SECONDS = 10.0
"""How long a press waits for the hand to leave. Two arms in turn can hide the board for most of that."""
MAX_PARTLY_HIDDEN_SECONDS = 5.0
"""The same when most of the board can be seen, since a hand may only be resting on its edge."""
MAX_RESTING_HAND_SQUARES = 9
LULL_SECONDS = 6.0
PAUSE_SECONDS = 2.5
"""Time to read a verdict. Only those who press nothing but dice are asked so soon: an OK might be mistaken."""
MIN_PLACING_SECONDS = 1.0
MAX_UNDO_STORIES = 6
"""An undo point is stored for every input, so it keeps only the closest rivals."""
STATING_TURNS = 2
"""For how many turns one optional button marks the players as people who use them."""


def on_signal(flow_state: FlowState, now: Moment, signal: FlowSignal) -> Step[FlowState]:
    if isinstance(signal, Press):
        return _on_press(flow_state, now, signal)
    if isinstance(signal, Tick):
        return _on_tick(flow_state, now, signal.seconds)
    if isinstance(signal, ReadDie):
        return _on_press(throws.learn_colour(flow_state, now, signal), now, signal)
    if not isinstance(signal, View | Blind):
        return Step(flow_state)
    camera = _look(flow_state.camera.but(scenery=now.state.scenario.blocked), signal, now)
    return _track(flow_state.but(camera=camera), now, signal.seconds)


def rewind(earlier: FlowState, latest: FlowState, now: Moment) -> FlowState:
    """The bases stay where they really are. A hand's move is not read again: the screen says how to undo it."""
    flow_state = earlier.but(
        by_hand=False, camera=latest.camera, plans=latest.plans, remark=Remark(latest.remark.since_seconds)
    )
    if latest.camera.status == "blind" or not (
        earlier.by_hand or _differ(earlier.camera.weighed, latest.camera.weighed)
    ):
        return flow_state
    if earlier.camera.status == "hidden" and not earlier.by_hand:  # what the hand did meanwhile is still to be read
        return flow_state.but(camera=latest.camera.but(weighed=earlier.camera.weighed))
    story = load_likeliest(earlier, now).with_bases(observe(latest.camera).bases)
    return flow_state.but(stories=store_stories([Scored(0.0, story)]))


def pending_commands(flow_state: FlowState, now: Moment) -> Sequence[Command]:
    """The `end` that the players have been shown; or the last kill, if a side's last mini was lifted with no die."""
    stories = load_stories(flow_state, now)
    story = stories[0].story
    if ending := _find_ending(stories, observe(flow_state.camera)):
        return _revise(ending)
    if story.intent.to and (closed := _close_last_turn(story)):
        return _revise(closed)
    return () if flow_state.manner.scripted else _revise(activation.shown(story))


def observe(camera: Camera, view: View | None = None) -> Observation:
    """The evidence in a view, by default the latest, with the board the way round that the record has it."""
    seen = Observation.of(None if camera.status == "blind" else view or camera.view).without(camera.left_over)
    return seen.turned(camera.quarter_turns).without(camera.scenery)


def _for_undo(flow_state: FlowState, by_hand: bool) -> FlowState:
    camera = Camera(flow_state.camera.status, weighed=flow_state.camera.weighed)
    return flow_state.but(stories=flow_state.stories[:MAX_UNDO_STORIES], camera=camera, plans={}, by_hand=by_hand)


def _on_press(flow_state: FlowState, now: Moment, press: Input) -> Step[FlowState]:
    camera, undo_state = flow_state.camera, _for_undo(flow_state, by_hand=False)
    if press.button == "OK" and camera.left_over and camera.status == "clear":  # those minis are placed after all
        step = _track(flow_state.but(camera=camera.but(weighed=None, left_over=())), now, press.seconds)
    elif answered := questions.answer(flow_state, now, press):
        step = _conclude(flow_state, now, answered, press.seconds)
    else:
        step = _track(flow_state.but(presses=(*flow_state.presses, press)), now, press.seconds)
    undoable = step.cue != "refused" or bool(step.commands)
    return replace(step, cue=step.cue or "taken", undoable=undoable, amends=False, undo_state=undo_state)


def _on_tick(flow_state: FlowState, now: Moment, seconds: float) -> Step[FlowState]:
    step = _track(flow_state, now, seconds)
    if step.flow_state != flow_state:
        return replace(step, amends=True)
    first, remark = flow_state.stories[0], flow_state.remark
    asked = first.intent.pass_asked_seconds
    if asked is not None and seconds - asked >= buttons.MAX_PASS_SECONDS and not flow_state.presses:
        stories = [Scored(cost, story.forget_pass()) for cost, story in load_stories(flow_state, now)]
        return Step(flow_state.but(stories=store_stories(stories)))
    status = flow_state.camera.status
    is_at_the_table = status == "clear" or (status == "blind" and not flow_state.manner.scripted)
    if remark.lull or not is_at_the_table or (quiet := seconds - remark.since_seconds) < PAUSE_SECONDS:
        return step
    if quiet < LULL_SECONDS:
        has_rival = any(each.cost <= questions.MAX_CLOSE_NATS for each in flow_state.stories[1:2])
        may_ask = has_rival and not remark.pause and not _is_stating(flow_state.manner.stated_in_turn, now)
        return Step(flow_state.but(remark=replace(remark, pause=True))) if may_ask else step
    stories, seen = load_stories(flow_state, now), observe(flow_state.camera)
    if ending := _find_ending(stories, seen):
        return replace(_conclude(flow_state, now, [Scored(0.0, ending)], seconds), amends=True)
    return Step(flow_state.but(remark=replace(remark, pause=True, lull=True)))


def _look(camera: Camera, signal: View | Blind, now: Moment) -> Camera:
    if isinstance(signal, Blind):
        return camera.but(status="blind")
    if not signal.is_settled:
        view = signal if signal.rows and len(signal.hidden) <= MAX_RESTING_HAND_SQUARES else View(signal.seconds, None)
        return camera.but(status="hidden", view=view)
    bases = Observation.of(signal).without(camera.scenery).bases
    left_over = tuple(square for square in camera.left_over if square in bases or square in signal.hidden)
    if now.state.waiting != "place":
        left_over = ()
    elif camera.weighed is None and camera.status == "blind":
        strays = tuple(square for square in bases if square not in signal.unsure and not now.state.on(square))
        left_over = strays if signal.seconds < MIN_PLACING_SECONDS * len(strays) else ()
    return camera.but(status="clear", view=signal, left_over=left_over)


def _track(flow_state: FlowState, now: Moment, seconds: float) -> Step[FlowState]:
    """Runs the tracker, if there is anything new that it can judge."""
    camera, presses = flow_state.camera, flow_state.presses
    has_changed = camera.status == "clear" and _differ(camera.weighed, camera.view)
    if _must_hold(flow_state, seconds) or not (presses or has_changed):
        return Step(flow_state)
    stories = load_stories(flow_state, now)
    likeliest, seen = stories[0].story, observe(camera)
    notice: Notice | None = None
    if now.state.winner and not likeliest.misplaced and len(stories) == 1:  # the players are packing up
        return Step(
            flow_state.but(camera=camera.but(weighed=camera.view), presses=()), cue="refused" if presses else None
        )
    if has_changed and (quarters := seen.find_turn(likeliest.board())):
        camera = camera.but(weighed=None, quarter_turns=(camera.quarter_turns + quarters) % 4)
        seen, notice = observe(camera), "board-turned"
    if flow_state.manner.unseen and camera.status == "clear" and (caught_up := _catch_up(likeliest, seen)):
        stories, notice = [Scored(0.0, caught_up)], "caught-up"
    earlier = observe(camera, camera.weighed) if camera.weighed else Observation({})
    stated_in_turn = now.state.turn if any(not press.digit for press in presses) else flow_state.manner.stated_in_turn
    is_stating = _is_stating(stated_in_turn, now)
    stories = advance(
        stories, TeenyModel(seen.after(earlier), earlier, costs.UNSAID * is_stating), presses, has_changed
    )

    unseen = camera.status == "blind" or (flow_state.manner.unseen and notice != "caught-up")
    manner = Manner(stated_in_turn, unseen, flow_state.manner.scripted)
    judged = flow_state.but(
        camera=camera.but(weighed=camera.view if seen.costs else camera.weighed), presses=(), manner=manner
    )
    step = _conclude(judged, now, _prune(stories), seconds, notice)
    moved = _is_a_players_move(likeliest, stories[0].story)
    return replace(
        step, undoable=moved, amends=bool(presses) or not moved, undo_state=_for_undo(flow_state, by_hand=True)
    )


def _conclude(
    flow_state: FlowState, now: Moment, stories: Sequence[Scored[Story]], seconds: float, notice: Notice | None = None
) -> Step[FlowState]:
    """Makes the first story the record."""
    story, earlier = stories[0].story, load_likeliest(flow_state, now)
    commands = _revise(story)
    manner = Manner(
        flow_state.manner.stated_in_turn, flow_state.manner.unseen, flow_state.manner.scripted and not commands
    )
    remark = Remark(seconds, story.refusal or notice or _find_notice(earlier, story))
    flow_state = flow_state.but(stories=store_stories(stories), manner=manner, remark=remark)
    return Step(flow_state, commands, "refused" if remark.notice == "outside-zone" else _choose_cue(earlier, story))


def _is_stating(stated_in_turn: int | None, now: Moment) -> bool:
    return stated_in_turn is not None and now.state.turn - stated_in_turn <= STATING_TURNS


def _must_hold(flow_state: FlowState, seconds: float) -> bool:
    camera, presses = flow_state.camera, flow_state.presses
    if camera.status != "hidden" or not presses or len(presses) >= MAX_HELD_PRESSES:
        return False
    patience = MAX_PARTLY_HIDDEN_SECONDS if camera.view and camera.view.rows else MAX_HIDDEN_SECONDS
    return seconds - presses[0].seconds < patience


def _prune(stories: Sequence[Scored[Story]]) -> Sequence[Scored[Story]]:
    """Drops the rivals that could only win by revising what a player has stated, or more than the last turn."""
    best = stories[0].story
    if best.context.blind or (best.state.winner and not best.misplaced):
        return stories[:1]

    def may_stay(rival: Story) -> bool:
        undos, _ = diff(best.commands, rival.commands)
        return rival.stated == best.stated and undos <= reach

    position, reach = best.context.root, len(best.commands)
    for number, command in enumerate(best.commands, 1):
        position = position.after([command]) or position
        if position.state.turn < best.state.turn - 1:
            reach = len(best.commands) - number
    return [each for each in stories if may_stay(each.story)]


def _revise(story: Story) -> list[Command]:
    """What must be appended to the record for it to tell this story."""
    undos, commands = diff(story.context.record, story.commands)
    return [*[Undo()] * undos, *commands]


def _find_ending(stories: Sequence[Scored[Story]], seen: Observation) -> Story | None:
    """Play does not go on after the last strike, so a side that has no base left is taken to have lost."""
    if activation.has_struck(stories[0].story.state) and (closed := _close_last_turn(stories[0].story)):
        return closed
    left = {letter.upper() for letter in seen.bases.values()}
    if stories[0].story.state.winner or len(left) != len(SIDES) - 1:
        return None
    return next((story for _, story in stories if story.state.winner in left and not story.misplaced), None)


def _close_last_turn(story: Story) -> Story | None:
    """The story with its activation ended, if that is the end of a scenario's last turn."""
    closed = activation.close(story) if story.state.waiting == "activation" else None
    return closed if closed and closed.state.winner else None


def _catch_up(story: Story, seen: Observation) -> Story | None:
    """The story corrected to the board, if every square is plain."""
    commands = questions.corrections_to_match(story.state, seen)
    caught_up = None if commands is None else story.play(*commands)
    return caught_up and replace(caught_up, misplaced=())


def _is_a_players_move(earlier: Story, story: Story) -> bool:
    """Whether a hand did something that UNDO should take back by itself. Tidying up after a die is part of that die."""
    if story.intent.to and (story.intent.mini, story.intent.to) != (earlier.intent.mini, earlier.intent.to):
        return True
    undos, commands = diff(earlier.commands, story.commands)
    return bool(commands and not undos)


def _find_notice(earlier: Story, story: Story) -> Notice | None:
    undos, commands = diff(earlier.commands, story.commands)
    match undos, commands[-1:]:
        case 0, [Correct(mini=str(one), swap=str(another))] if (
            story.state.minis[one].side != story.state.minis[another].side
        ):
            return "changed-places"
        case 0, [Correct(allow=Place(mini, to))] if to not in story.state.scenario.zone(story.state.minis[mini].side):
            return "outside-zone"
        case (0, _) | (_, []):
            return None
    withdrawn = earlier.commands[-undos:]
    for command in (each for each in commands if each not in withdrawn):
        if isinstance(command, Attack) and command.focus:
            return "was-focus"
        if isinstance(command, Knockdown):
            return "was-knockdown"
        if isinstance(command, UseSpecial):
            return "was-special"
    if story.state.turn > earlier.state.turn:
        return "was-roll-off"
    slain = any(mini.slain and not earlier.state.minis[mini.id].slain for mini in story.state.minis.values())
    if slain:
        return "was-slain"
    withdrawn_from = story.context.root.after(story.commands[: -len(commands)])
    was_shown = withdrawn_from and withdrawn_from.layout != earlier.position.layout
    return "changed-mind" if was_shown else None  # a die that only changes its meaning moves nobody


def _choose_cue(earlier: Story, story: Story) -> Cue | None:
    state = story.state
    if story.refusal or (story.intent.to != earlier.intent.to and questions.find_objection(story)):
        return "refused"
    if (story.commands, story.intent) == (earlier.commands, earlier.intent):
        return None
    if state.winner:
        return None if earlier.state.winner else "won"
    if state.waiting == "target":
        enemy = activation.chosen_target(story, activation.hit_targets(story))
        return "no-save" if activation.has_no_save(state, enemy) else "taken"
    if len(story.misplaced) > len(earlier.misplaced) and earlier.state.waiting == "activation":
        return "no-save"
    return "taken" if activation.shown(story).state.side == activation.shown(earlier).state.side else "turn"


def _differ(one: View | None, another: View | None) -> bool:
    if not (one and another):
        return one is not another
    return (one.rows, one.unsure, one.hidden, one.scores) != (
        another.rows,
        another.unsure,
        another.hidden,
        another.scores,
    )
