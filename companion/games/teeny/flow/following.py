"""Following the match: each view and press goes to the tracker, and the record is brought into line with its answer."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.values import Command, Undo
from companion.flow.dice import Input, ReadDie
from companion.flow.flow import Step
from companion.games.teeny.flow import (
    catching_up,
    confidence,
    costs,
    figures,
    names,
    notices,
    questions,
    rivals,
    throws,
    undo,
)
from companion.games.teeny.flow.camera import has_news, observe
from companion.games.teeny.flow.model import TeenyModel
from companion.games.teeny.flow.position import forget_positions
from companion.games.teeny.flow.state import FlowState, LastInput, Notice, PlayStyle
from companion.games.teeny.flow.story import Story, diff, load_recorded, load_stories, store_stories
from companion.tracking.beam import Scored, advance
from companion.tracking.looks import Figure
from companion.tracking.observation import EMPTY, Observation

BUTTON_MEMORY_TURNS = 2
"""For how many turns one optional button marks the players as people who use them."""
LEAVING_ARM_SECONDS = 1.5
"""An arm takes about this long to leave the board, and for the view to settle."""


def on_inputs(flow_state: FlowState, now: Moment, inputs: Sequence[Input]) -> Step[FlowState]:
    """Judges presses and read dice, together with whatever a hand did while they were held."""
    camera, first, undo_state = flow_state.camera, inputs[0], undo.remember(flow_state, by_hand=False)
    is_alone = len(inputs) == 1 and camera.status == "clear" and not has_news(camera)
    if len(inputs) == 1 and isinstance(first, ReadDie):
        flow_state = throws.learn_colour(flow_state, now, first)
    if is_alone and first.button == "OK" and camera.left_over:  # those minis are placed after all
        step = track(flow_state.but(camera=camera.but(judged_view=None, left_over=())), now, first.seconds)
    elif is_alone and (answered := questions.answer(flow_state, now, first)):
        step = conclude(flow_state, now, answered, first.seconds)
    else:
        seconds = max(inputs[-1].seconds, camera.view.seconds if camera.view and has_news(camera) else 0)
        step = track(flow_state, now, seconds, inputs)
    undoable = step.cue != "refused" or bool(step.commands) or len(inputs) > 1
    return replace(step, cue=step.cue or "taken", undoable=undoable, amends=False, undo_state=undo_state)


def track(flow_state: FlowState, now: Moment, seconds: float, inputs: Sequence[Input] = ()) -> Step[FlowState]:
    """Runs the tracker on these inputs and the latest view."""
    if not inputs:  # refilling the cache takes as long as a search, so it is done while no press awaits an answer
        forget_positions()
    camera, has_changed, undo_state = flow_state.camera, has_news(flow_state.camera), undo.remember(flow_state, True)
    recorded, seen = load_recorded(flow_state, now), observe(camera)
    if now.state.winner and not recorded.misplaced and len(flow_state.stories) == 1:  # the players are packing up
        return Step(flow_state.but(camera=camera.but(judged_view=camera.view)), cue="refused" if inputs else None)
    notice: Notice | None = None
    if has_changed and (quarters := seen.find_turn(recorded.board())):
        camera = camera.but(judged_view=None, quarter_turns=(camera.quarter_turns + quarters) % 4)
        seen, notice = observe(camera), "board-turned"
    earlier = observe(camera, camera.judged_view) if camera.judged_view else Observation({})
    looks, known = seen.fresh_looks(earlier), flow_state.figures
    new = figures.number_new_figures(known, looks)
    stories: Sequence[Scored[Story]]
    stories = load_stories(flow_state.but(figures=known | {new[at]: Figure(looks[at]) for at in looks}), now)
    if (
        flow_state.style.unseen
        and camera.status == "clear"
        and (found := catching_up.find_again(stories[0].story, seen))
    ):
        stories, notice = found, "caught-up"

    style = _restyle(flow_state, now, inputs, is_caught_up=notice == "caught-up")
    button_cost = costs.BUTTON_NOT_PRESSED * uses_buttons(style, now)
    is_movers = has_changed and _is_a_movers_die(inputs, seconds, now)
    reached = [at for at in seen.bases if is_movers and earlier.letters.get(at) == EMPTY]
    look_costs = figures.cost_looks(known, looks)
    model = TeenyModel(seen.after(earlier), earlier, button_cost, new, look_costs, reached)
    stories = advance(stories, model, inputs, has_changed)
    cost_per_input = stories[0].cost / max(1, len(inputs) + has_changed)
    if looks:
        stories, known = figures.learn(stories, known, new, looks)

    camera = camera.but(judged_view=camera.view if seen.costs else camera.judged_view)
    stories = rivals.prune(rivals.put_shown_first(stories), seen)
    doubt = 0 if notice else confidence.update_doubt(flow_state.doubt, recorded, stories[0].story, cost_per_input)
    judged = flow_state.but(camera=camera, style=style, figures=known, doubt=doubt)
    moved = _is_a_players_move(recorded, stories[0].story)
    step = conclude(judged, now, stories, seconds, notice)
    return replace(step, undoable=moved, amends=not moved, undo_state=undo_state)


def conclude(
    flow_state: FlowState, now: Moment, stories: Sequence[Scored[Story]], seconds: float, notice: Notice | None = None
) -> Step[FlowState]:
    """Makes the first story the record."""
    story, earlier = stories[0].story, load_recorded(flow_state, now)
    commands = commands_to_record(story)
    notice = story.notice or notice or notices.find_notice(earlier, story)
    flow_state = flow_state.but(
        stories=store_stories(stories),
        nameless=names.find_nameless(stories),
        style=replace(flow_state.style, scripted=flow_state.style.scripted and not commands),
        last_input=LastInput(seconds, notice, next_go=rivals.find_next_go(stories)),
    )
    return Step(flow_state, commands, notices.choose_cue(earlier, story, notice))


def commands_to_record(story: Story) -> list[Command]:
    """What must be appended to the record for it to tell this story."""
    undos, commands = diff(story.context.record, story.commands)
    return [*[Undo()] * undos, *commands]


def uses_buttons(style: PlayStyle, now: Moment) -> bool:
    """Whether these players have lately pressed a button that is not a die."""
    return style.buttons_used_in_turn is not None and now.state.turn - style.buttons_used_in_turn <= BUTTON_MEMORY_TURNS


def _is_a_movers_die(inputs: Sequence[Input], seconds: float, now: Moment) -> bool:
    """Whether one die was pressed just as an arm left. Where a special shifts its target, that arm may only obey it."""
    dice = [each for each in inputs if each.digit]
    may_shift = any(each.effect in ("push", "swap") for each in now.state.scenario.specials)
    return len(dice) == 1 and seconds - dice[0].seconds < LEAVING_ARM_SECONDS and not may_shift


def _restyle(flow_state: FlowState, now: Moment, inputs: Sequence[Input], is_caught_up: bool) -> PlayStyle:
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
