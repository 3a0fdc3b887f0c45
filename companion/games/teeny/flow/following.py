"""Following the match: each view and press goes to the tracker, and the record is brought into line with its answer.

When time passes and nobody does anything, the table asks, reminds, or takes the match to be over.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.signals import Look
from companion.engine.values import Command, Undo
from companion.flow.flow import Input, ReadDie, Step
from companion.games.teeny.flow import activation, buttons, catching_up, costs, names, notices, rivals, throws, undo
from companion.games.teeny.flow.camera import has_news, is_hand_resting, observe
from companion.games.teeny.flow.model import TeenyModel
from companion.games.teeny.flow.position import forget_positions
from companion.games.teeny.flow.state import FlowState, LastInput, Notice, PlayStyle
from companion.games.teeny.flow.story import Stories, Story, diff, load_recorded, load_stories, store_stories
from companion.tracking.beam import Scored, advance
from companion.tracking.looks import Figure, cost_looks
from companion.tracking.observation import EMPTY, Observation

BUTTON_MEMORY_TURNS = 2
"""For how many turns one optional button marks the players as people who use them."""
LEAVING_ARM_SECONDS = 1.5
"""An arm takes about this long to leave the board, and for the view to settle."""
MAX_RIVAL_NATS = 2.0
"""A look is not learned while a story this close puts another figure on its square."""
ASK_AFTER_SECONDS = 2.5
"""Time to read a verdict. Only players who press nothing but dice are asked so soon, since others' OKs mean more."""
REMIND_AFTER_SECONDS = 6.0


def on_inputs(flow_state: FlowState, now: Moment, inputs: Sequence[Input]) -> Step[FlowState]:
    """Judges presses and read dice, together with whatever a hand did while they were held."""
    camera, first, undo_state = flow_state.camera, inputs[0], undo.remember(flow_state, by_hand=False)
    is_alone = len(inputs) == 1 and camera.status == "clear" and not has_news(camera)
    if len(inputs) == 1 and isinstance(first, ReadDie):
        flow_state = throws.learn_colour(flow_state, now, first)
    if is_alone and first.button == "OK" and camera.left_over:  # those minis are placed after all
        step = track(flow_state.but(camera=camera.but(judged_view=None, left_over=())), now, first.seconds)
    elif is_alone and (answered := rivals.answer_question(flow_state, now, first)):
        step = _conclude(flow_state, now, answered, first.seconds)
    else:
        seconds = max(inputs[-1].seconds, camera.view.seconds if camera.view and has_news(camera) else 0)
        step = track(flow_state, now, seconds, inputs)
    undoable = step.cue != "refused" or bool(step.commands) or len(inputs) > 1
    return replace(step, cue=step.cue or "taken", undoable=undoable, amends=False, undo_state=undo_state)


def track(flow_state: FlowState, now: Moment, seconds: float, inputs: Sequence[Input] = ()) -> Step[FlowState]:
    """Runs the tracker on these inputs and the latest view."""
    if not inputs:  # refilling the cache takes as long as a search, so it is done while no press awaits an answer
        forget_positions()
    camera, has_changed = flow_state.camera, has_news(flow_state.camera)
    recorded, seen = load_recorded(flow_state, now), observe(camera)
    if now.state.winner and not recorded.misplaced and len(flow_state.stories) == 1:  # the players are packing up
        return Step(flow_state.but(camera=camera.but(judged_view=camera.view)), cue="refused" if inputs else None)
    notice: Notice | None = None
    if has_changed and (quarters := seen.find_turn(recorded.board())):
        camera = camera.but(judged_view=None, quarter_turns=(camera.quarter_turns + quarters) % 4)
        seen, notice = observe(camera), "board-turned"
    earlier = observe(camera, camera.judged_view) if camera.judged_view else Observation({})
    looks, known = seen.fresh_looks(earlier), flow_state.figures
    # Each fresh look gets a number, in case it is that of a figure which has not been seen before.
    new = {square: number for number, square in enumerate(looks, max(known, default=0) + 1)}
    stories: Stories = load_stories(flow_state.but(figures=known | {new[at]: Figure(looks[at]) for at in looks}), now)
    is_back_in_view = flow_state.style.unseen and camera.status == "clear"
    if is_back_in_view and (found := catching_up.find_again(stories[0].story, seen)):
        stories, notice = found, "caught-up"

    style = _update_style(flow_state, now, inputs, is_caught_up=notice == "caught-up")
    button_cost = costs.BUTTON_NOT_PRESSED * _uses_buttons(style, now)
    is_movers = has_changed and _is_a_movers_die(inputs, seconds, now)
    reached = [at for at in seen.bases if is_movers and earlier.letters.get(at) == EMPTY]
    model = TeenyModel(seen.after(earlier), earlier, button_cost, new, cost_looks(known, looks), reached)
    stories = advance(stories, model, inputs, has_changed)
    cost_per_input = stories[0].cost / max(1, len(inputs) + has_changed)
    if looks:
        stories, known = _learn_looks(stories, known, new, looks)

    camera = camera.but(judged_view=camera.view if seen.costs else camera.judged_view)
    stories = rivals.prune(rivals.put_shown_first(stories), seen)
    doubt = 0 if notice else catching_up.update_doubt(flow_state.doubt, recorded, stories[0].story, cost_per_input)
    judged = flow_state.but(camera=camera, style=style, figures=known, doubt=doubt)
    moved = _is_a_players_move(recorded, stories[0].story)
    step = _conclude(judged, now, stories, seconds, notice)
    return replace(step, undoable=moved, amends=not moved, undo_state=undo.remember(flow_state, by_hand=True))


def on_tick(flow_state: FlowState, now: Moment, seconds: float) -> Step[FlowState]:
    camera, last = flow_state.camera, flow_state.last_input
    if is_hand_resting(camera, seconds):
        return Step(flow_state.but(camera=camera.but(status="resting")))
    asked = flow_state.stories[0].intent.pass_asked_seconds
    if asked is not None and seconds - asked >= buttons.MAX_PASS_SECONDS and camera.status != "hidden":
        stories = [Scored(cost, story.forget_pass()) for cost, story in load_stories(flow_state, now)]
        return Step(flow_state.but(stories=store_stories(stories)))
    is_at_the_table = camera.status == "clear" or (camera.status == "blind" and not flow_state.style.scripted)
    if last.may_remind or not is_at_the_table or (quiet := seconds - last.seconds) < ASK_AFTER_SECONDS:
        return Step(flow_state)
    if quiet < REMIND_AFTER_SECONDS:
        has_rival = any(each.cost <= rivals.MAX_CLOSE_NATS for each in flow_state.stories[1:2])
        may_ask = has_rival and not last.may_ask and not _uses_buttons(flow_state.style, now)
        return Step(flow_state.but(last_input=last.but(may_ask=True)) if may_ask else flow_state)
    if ending := _find_ending(load_stories(flow_state, now), observe(camera)):
        return replace(_conclude(flow_state, now, [Scored(0.0, ending)], seconds), amends=True)
    return Step(flow_state.but(last_input=last.but(may_ask=True, may_remind=True)))


def pending_commands(flow_state: FlowState, now: Moment) -> Sequence[Command]:
    """The `end` that the players have been shown; or the last kill, if a side's last mini was lifted with no die."""
    stories = load_stories(flow_state, now)
    story = stories[0].story
    if ending := _find_ending(stories, observe(flow_state.camera)) or (story.intent.to and _close_last_turn(story)):
        return _commands_to_record(ending)
    return () if flow_state.style.scripted else _commands_to_record(activation.shown(story))


def _conclude(
    flow_state: FlowState, now: Moment, stories: Stories, seconds: float, notice: Notice | None = None
) -> Step[FlowState]:
    """Makes the first story the record."""
    story, earlier = stories[0].story, load_recorded(flow_state, now)
    commands = _commands_to_record(story)
    notice = story.notice or notice or notices.find_notice(earlier, story)
    flow_state = flow_state.but(
        stories=store_stories(stories),
        nameless=names.find_nameless(stories),
        style=flow_state.style.but(scripted=flow_state.style.scripted and not commands),
        last_input=LastInput(seconds, notice, next_go=rivals.find_next_go(stories)),
    )
    return Step(flow_state, commands, notices.choose_cue(earlier, story, notice))


def _commands_to_record(story: Story) -> list[Command]:
    """What must be appended to the record for it to tell this story."""
    undos, commands = diff(story.context.record, story.commands)
    return [*[Undo()] * undos, *commands]


def _uses_buttons(style: PlayStyle, now: Moment) -> bool:
    """Whether these players have lately pressed a button that is not a die."""
    return style.buttons_used_in_turn is not None and now.state.turn - style.buttons_used_in_turn <= BUTTON_MEMORY_TURNS


def _is_a_movers_die(inputs: Sequence[Input], seconds: float, now: Moment) -> bool:
    """Whether one die was pressed just as an arm left. Where a special shifts its target, that arm may only obey it."""
    dice = [each for each in inputs if each.digit]
    may_shift = any(each.effect in ("push", "swap") for each in now.state.scenario.specials)
    return len(dice) == 1 and seconds - dice[0].seconds < LEAVING_ARM_SECONDS and not may_shift


def _update_style(flow_state: FlowState, now: Moment, inputs: Sequence[Input], is_caught_up: bool) -> PlayStyle:
    style = flow_state.style
    used_in_turn = now.state.turn if any(not each.digit for each in inputs) else style.buttons_used_in_turn
    unseen = flow_state.camera.status == "blind" or (style.unseen and not is_caught_up)
    return PlayStyle(used_in_turn, unseen, style.scripted)


def _is_a_players_move(earlier: Story, story: Story) -> bool:
    """Whether a hand did something that UNDO should take back by itself. Tidying up after a die is part of that die."""
    if story.intent.to and (story.intent.mini, story.intent.to) != (earlier.intent.mini, earlier.intent.to):
        return True
    undos, commands = diff(earlier.commands, story.commands)
    return bool(commands and not undos)


def _learn_looks(
    stories: Stories, known: Mapping[int, Figure], new: Mapping[str, int], looks: Mapping[str, Look]
) -> tuple[Stories, dict[int, Figure]]:
    """The stories with a figure for every mini that has shown a look, and those figures with their latest looks."""
    stories = [Scored(cost, _adopt_figures(story, new)) for cost, story in stories]
    figures = {number: Figure(looks[square]) for square, number in new.items()} | dict(known)
    close = [(story, story.bases()) for cost, story in stories if cost <= stories[0].cost + MAX_RIVAL_NATS]
    for square, look in looks.items():
        there = {story.figures.get(bases[square].id) if square in bases else None for story, bases in close}
        if len(there) == 1 and (number := there.pop()) and number in known:
            figures[number] = known[number].seen_as(look)
    used = {number for _, story in stories for number in story.figures.values()}
    return stories, {number: figure for number, figure in figures.items() if number in used}


def _adopt_figures(story: Story, new: Mapping[str, int]) -> Story:
    """A mini that was placed unseen, as by a phone, takes the first look that its square shows."""
    if len(story.figures) == len(story.state.minis):
        return story
    found = {mini.id: new[square] for square, mini in story.bases().items() if square in new}
    return replace(story, figures=found | story.figures)


def _find_ending(stories: Stories, seen: Observation) -> Story | None:
    """The story in which the match is over, if its last turn has ended or a side has no base left."""
    recorded = stories[0].story
    if activation.has_struck(recorded.state) and (closed := _close_last_turn(recorded)):
        return closed
    bases = recorded.bases()
    left = set()
    for square, letter in seen.bases.items():
        mini = bases.get(square)
        if not (mini and mini.id in recorded.corpses):
            left.add(mini.side if mini and seen.alike else letter.upper())
    if recorded.state.winner or len(left) != 1:
        return None
    won = (story for _, story in stories if story.state.winner in left)
    return next((story for story in won if len(story.misplaced) == len(story.corpses)), None)


def _close_last_turn(story: Story) -> Story | None:
    """The story with its activation ended, if that is the end of a scenario's last turn."""
    closed = activation.close(story) if story.state.waiting == "activation" else None
    return closed if closed and closed.state.winner else None
