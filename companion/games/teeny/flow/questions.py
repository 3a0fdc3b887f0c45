"""The one thing that the table asks: whether a mini is on a square."""

from typing import NamedTuple

from companion.engine.match import Moment
from companion.flow.dice import Input
from companion.games.teeny.flow import names
from companion.games.teeny.flow.state import FlowState
from companion.games.teeny.flow.story import Story, load_stories
from companion.games.teeny.rules.state import Mini
from companion.tracking.beam import Scored

MAX_CLOSE_NATS = 0.7
"""Two stories are close if neither is twice as likely as the other."""


class Question(NamedTuple):
    """Is this mini on that square?"""

    mini: Mini
    square: str


def find_question(flow_state: FlowState, now: Moment) -> Question | None:
    """In a pause, a square that two close stories give to minis with different stats.

    Nothing is asked about a figure that has yet to show who it is, since its first go will.
    """
    if not flow_state.last_input.may_ask or flow_state.camera.status != "clear" or not now.state.turn:
        return None
    close = 1 + sum(each.cost <= MAX_CLOSE_NATS for each in flow_state.stories[1:])
    recorded, *rivals = (story for _, story in load_stories(flow_state, now, close))
    for rival in rivals:
        theirs = rival.bases()
        for square, mini in recorded.bases().items():
            other = theirs.get(square, mini)
            is_known = len(names.possible(recorded, mini)) == len(names.possible(rival, other)) == 1
            if mini.at and is_known and other.stats != mini.stats:
                return Question(mini, square)
    return None


def answer(flow_state: FlowState, now: Moment, press: Input) -> list[Scored[Story]] | None:
    """The stories that agree with OK (yes) or NEXT (no); None if the press answers nothing."""
    if press.button not in ("OK", "NEXT") or not (question := find_question(flow_state, now)):
        return None

    def says_yes(story: Story) -> bool:
        mini = story.bases().get(question.square)
        return bool(mini and (mini.side, mini.stats) == (question.mini.side, question.mini.stats))

    return [each for each in load_stories(flow_state, now) if says_yes(each.story) == (press.button == "OK")]
