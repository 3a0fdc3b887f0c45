"""Noticing that the match has been lost: the table keeps a score of how often the go that it called was then taken.

The score is a cumulative sum of log-odds, as in Page's change-point test. While the table follows, about one call in
four fails, mostly for a silent pass. Once it is lost, most of them do.
"""

from companion.games.teeny.flow import activation
from companion.games.teeny.flow.state import FlowState
from companion.games.teeny.flow.story import Story

FAILED_CALL_NATS = 1.0
"""Also for an input that only a correction explains."""
GOOD_CALL_NATS = -1.0
LOST_NATS = 5.0
MAX_DOUBT_NATS = 6.0
"""However long it has been lost, two good calls bring the table back."""
MAX_PLAIN_INPUT_NATS = 7.0
"""An input that costs more than this to explain took a broken rule or a correction."""


def update_doubt(doubt: float, earlier: Story, story: Story, cost: float) -> float:
    """The doubt after an input that took the record from one story to the other, at that cost."""
    was_called = _was_called(earlier, story)
    doubt += 0 if was_called is None else GOOD_CALL_NATS if was_called else FAILED_CALL_NATS
    doubt += FAILED_CALL_NATS * (cost > MAX_PLAIN_INPUT_NATS)
    return min(max(doubt, 0), MAX_DOUBT_NATS)


def is_lost(flow_state: FlowState) -> bool:
    return flow_state.doubt >= LOST_NATS and flow_state.camera.status != "blind"


def _was_called(earlier: Story, story: Story) -> bool | None:
    """Whether the table had called the go of the mini that has just been moved. None if there was no call to test."""
    if not (story.state.turn and story.intent.to and story.intent.mini) or activation.has_struck(story.state):
        return None
    mini = story.state.minis[story.intent.mini]
    if earlier.intent.to and earlier.state.minis[earlier.intent.mini or ""].at == mini.at:
        return None
    called = (activation.close(earlier) or earlier if earlier.intent.to else activation.shown(earlier)).state
    return (called.step, called.side) == (mini.speed, mini.side) if called.step else None
