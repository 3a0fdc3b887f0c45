"""What happens when time passes and nobody does anything."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.values import Command
from companion.flow.flow import Step
from companion.games.teeny.flow import activation, buttons, following, questions
from companion.games.teeny.flow.camera import is_hand_resting, observe
from companion.games.teeny.flow.state import FlowState
from companion.games.teeny.flow.story import Story, load_stories, store_stories
from companion.tracking.beam import Scored
from companion.tracking.observation import Observation

ASK_AFTER_SECONDS = 2.5
"""Time to read a verdict. Only players who press nothing but dice are asked so soon, since others' OKs mean more."""
REMIND_AFTER_SECONDS = 6.0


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
        has_rival = any(each.cost <= questions.MAX_CLOSE_NATS for each in flow_state.stories[1:2])
        may_ask = has_rival and not last.may_ask and not following.uses_buttons(flow_state.style, now)
        return Step(flow_state.but(last_input=replace(last, may_ask=True)) if may_ask else flow_state)
    if ending := _find_ending(load_stories(flow_state, now), observe(camera)):
        return replace(following.conclude(flow_state, now, [Scored(0.0, ending)], seconds), amends=True)
    return Step(flow_state.but(last_input=replace(last, may_ask=True, may_remind=True)))


def pending_commands(flow_state: FlowState, now: Moment) -> Sequence[Command]:
    """The `end` that the players have been shown; or the last kill, if a side's last mini was lifted with no die."""
    stories = load_stories(flow_state, now)
    story = stories[0].story
    if ending := _find_ending(stories, observe(flow_state.camera)) or (story.intent.to and _close_last_turn(story)):
        return following.commands_to_record(ending)
    return () if flow_state.style.scripted else following.commands_to_record(activation.shown(story))


def _find_ending(stories: Sequence[Scored[Story]], seen: Observation) -> Story | None:
    """Play does not go on after the last strike, so a side that has no base left is taken to have lost."""
    recorded = stories[0].story
    if activation.has_struck(recorded.state) and (closed := _close_last_turn(recorded)):
        return closed
    bases = recorded.bases()
    sides = (bases[at].side if seen.alike and at in bases else letter.upper() for at, letter in seen.bases.items())
    left = {
        side
        for side, at in zip(sides, seen.bases, strict=True)
        if at not in bases or bases[at].id not in recorded.corpses
    }
    if recorded.state.winner or len(left) != 1:
        return None
    won = (story for _, story in stories if story.state.winner in left)
    return next((story for story in won if len(story.misplaced) == len(story.corpses)), None)


def _close_last_turn(story: Story) -> Story | None:
    """The story with its activation ended, if that is the end of a scenario's last turn."""
    closed = activation.close(story) if story.state.waiting == "activation" else None
    return closed if closed and closed.state.winner else None
