"""What the flow keeps for UNDO, and what it makes of the board afterwards."""

from msgspec.structs import replace

from companion.engine.match import Moment
from companion.games.teeny.flow.camera import differ, has_news, observe
from companion.games.teeny.flow.state import Camera, FlowState, LastInput
from companion.games.teeny.flow.story import load_recorded, store_stories
from companion.tracking.beam import Scored

MAX_UNDO_STORIES = 6
"""An undo point is stored for every input, so it keeps only the closest rivals."""


def remember(flow_state: FlowState, by_hand: bool) -> FlowState:
    """As much of the flow state as `rewind` needs. A change that has yet to be judged counts as still hidden."""
    camera = flow_state.camera
    judged_view = camera.judged_view and replace(camera.judged_view, looks={})
    camera = Camera("hidden" if has_news(camera) else camera.status, judged_view=judged_view)
    stories = flow_state.stories[:MAX_UNDO_STORIES]
    return flow_state.but(stories=stories, camera=camera, figures={}, plans={}, by_hand=by_hand)


def rewind(earlier: FlowState, latest: FlowState, now: Moment) -> FlowState:
    """The flow state after an UNDO. A hand's move is not read again: the screen says how to put the board back."""
    camera = latest.camera
    flow_state = earlier.but(
        by_hand=False,
        camera=camera,
        figures=latest.figures,
        plans=latest.plans,
        last_input=LastInput(latest.last_input.seconds),
    )
    if camera.status == "blind" or not (earlier.by_hand or differ(earlier.camera.judged_view, camera.judged_view)):
        return flow_state
    if earlier.camera.status == "hidden" and not earlier.by_hand:  # what the hand did meanwhile is still to be read
        return flow_state.but(camera=camera.but(judged_view=earlier.camera.judged_view))
    seen = observe(camera)
    story = load_recorded(earlier, now).with_bases(seen.bases, seen.alike)
    return flow_state.but(stories=store_stories([Scored(0.0, story)]))
