"""Which story the players are shown, which of its rivals are kept, and the question that chooses between them."""

from collections import defaultdict
from collections.abc import Iterable
from math import exp
from typing import NamedTuple

from companion.engine.match import Moment
from companion.flow.flow import Input
from companion.games.teeny.flow import activation, names, notices
from companion.games.teeny.flow.state import FlowState, Go
from companion.games.teeny.flow.story import Stories, Story, diff, load_stories
from companion.games.teeny.rules.state import Mini
from companion.tracking.beam import Scored
from companion.tracking.observation import Observation

MAX_VOTING_NATS = 2.5
"""The stories that are this close to the likeliest have a say in what the players are shown."""
MAX_OTHER_READING_NATS = 2.0
"""A rival that takes a button to state something else is kept only if it is this close, as when it is another's go."""
MIN_GO_OVER_CHANCE = 0.2
"""While a save is awaited, the next go is called if it is at least this likely that no save will come."""
MAX_CLOSE_NATS = 0.7
"""Two stories are close if neither is twice as likely as the other."""


class Question(NamedTuple):
    """Is this mini on that square?"""

    mini: Mini
    square: str


def put_shown_first(stories: Stories) -> Stories:
    """Puts first the best story with the go that most agree on, since many outweigh a single likelier one."""
    votes = _count_votes(stories)
    elected = max(votes, key=votes.__getitem__)
    first = next(each for each in stories if whose_go(each.story) == elected)
    return [first, *(each for each in stories if each is not first)]


def find_next_go(stories: Stories) -> Go | None:
    """The go to call while the first story awaits a save, if the die may as well have ended the go.

    A 3 beside an enemy is a hit, or a Knockdown that failed. After a hit the players roll again without looking up,
    so it is those for whom it failed who need the headline.
    """
    if not whose_go(stories[0].story).is_mid_strike:
        return None
    votes = _count_votes(stories)
    over = {go: weight for go, weight in votes.items() if go.waiting in ("activation", "roll-off")}
    return max(over, key=over.__getitem__) if sum(over.values()) >= MIN_GO_OVER_CHANCE * sum(votes.values()) else None


def whose_go(story: Story) -> Go:
    state = activation.shown(story).state
    return Go(state.turn, state.waiting, state.step, state.side)


def prune(stories: Stories, seen: Observation) -> Stories:
    """Drops the rivals that could only win by revising what a player has stated, or more than the last turn."""
    least, best = stories[0]
    if best.state.winner and not best.misplaced and seen.bases.keys() <= best.bases().keys():
        return stories[:1]
    if best.context.blind:  # nothing could overturn the record, but a doubt of names must outlast the blindness
        return [each for each in stories if (each.story.commands, each.story.intent) == (best.commands, best.intent)]
    reach, kept, too_old = _count_revisable(best), list[Scored[Story]](), list[Scored[Story]]()
    for cost, rival in stories:
        is_other_reading = cost - least <= MAX_OTHER_READING_NATS and rival.notice not in notices.REFUSALS
        if rival.stated == best.stated or is_other_reading:
            (kept if diff(best.commands, rival.commands)[0] <= reach else too_old).append(Scored(cost, rival))
    return [kept[0], *sorted([*kept[1:], *_keep_names(best, too_old)], key=lambda each: each.cost)]


def _count_votes(stories: Stories) -> dict[Go, float]:
    least = min(cost for cost, _ in stories)
    votes: dict[Go, float] = defaultdict(float)
    for cost, story in stories:
        if cost <= least + MAX_VOTING_NATS:
            votes[whose_go(story)] += exp(least - cost)
    return votes


def _count_revisable(story: Story) -> int:
    """How many of a story's commands belong to this turn or the last."""
    position, count = story.context.root, len(story.commands)
    for number, command in enumerate(story.commands, 1):
        position = position.after([command]) or position
        if position.state.turn < story.state.turn - 1:
            count = len(story.commands) - number
    return count


def _keep_names(best: Story, rivals: Stories) -> Iterable[Scored[Story]]:
    """The best story under each rival's names, for rivals whose moves are too old to be put in the record."""
    by_layout = {best.layout(): Scored(0.0, best)}
    for cost, rival in rivals:
        if renamed := names.rename_as_in(best, rival):
            by_layout.setdefault(renamed.layout(), Scored(cost, renamed))
    return list(by_layout.values())[1:]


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


def answer_question(flow_state: FlowState, now: Moment, press: Input) -> list[Scored[Story]] | None:
    """The stories that agree with OK (yes) or NEXT (no); None if the press answers nothing."""
    if press.button not in ("OK", "NEXT") or not (question := find_question(flow_state, now)):
        return None

    def says_yes(story: Story) -> bool:
        mini = story.bases().get(question.square)
        return bool(mini and (mini.side, mini.stats) == (question.mini.side, question.mini.stats))

    return [each for each in load_stories(flow_state, now) if says_yes(each.story) == (press.button == "OK")]
