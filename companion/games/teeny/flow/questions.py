"""Where the table and the players may disagree: what it points out, the one thing that it asks, and catching up."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from companion.engine.errors import Refused
from companion.engine.match import Moment
from companion.engine.prompt import Choice
from companion.engine.squares import FILES, RANKS, SQUARES
from companion.flow.dice import Input
from companion.games.teeny.arranging import arrange
from companion.games.teeny.flow import activation, words
from companion.games.teeny.flow.state import FlowState
from companion.games.teeny.flow.story import Position, Story, load_stories
from companion.games.teeny.rules.commands import Correct, OutOfTurn, TeenyCommand, UnknownRollOff
from companion.games.teeny.rules.state import Mini, State
from companion.tracking.beam import Scored
from companion.tracking.observation import EMPTY, MISREAD_POSTURE_NATS, Observation

MAX_CLOSE_NATS = 0.7
"""Two stories are close if neither is twice as likely as the other."""

Objection = Literal["too-far", "out-of-turn", "off-plan"]


class Question(NamedTuple):
    """Is this mini on that square?"""

    mini: Mini
    square: str


def find_objection(story: Story) -> Objection | None:
    """What is wrong with the provisional move. It stands all the same, unless it is put back."""
    if not story.intent.to or story.state.waiting != "activation":
        return None
    mini = activation.selected(story)
    route = activation.find_route(story.position, mini, story.intent.to, None)
    if route and not route.legal:
        return "too-far"
    if story.commands[-1:] == (OutOfTurn(mini.id),):
        return "out-of-turn"
    return "off-plan" if activation.find_plan(story) and not activation.followed_plan(story) else None


def find_question(flow_state: FlowState, now: Moment) -> Question | None:
    """In a pause, a square that two close stories give to minis with different stats."""
    if not flow_state.remark.pause or flow_state.camera.status != "clear" or not now.state.turn:
        return None
    best, *rivals = load_stories(flow_state, now, sum(each.cost <= MAX_CLOSE_NATS for each in flow_state.stories))
    for square, mini in best.story.bases().items():
        for _, rival in rivals:
            if mini.at and (other := rival.bases().get(square)) and other.stats != mini.stats:
                return Question(mini, square)
    return None


def answer(flow_state: FlowState, now: Moment, press: Input) -> list[Scored[Story]] | None:
    """The stories that agree with OK (yes) or NEXT (no); None if the press answers nothing."""
    if press.button not in ("OK", "NEXT") or not (question := find_question(flow_state, now)):
        return None

    def says_yes(story: Story) -> bool:
        mini = story.bases().get(question.square)
        return bool(mini and (mini.side, mini.stats) == (question.mini.side, question.mini.stats))

    agreeing = [each for each in load_stories(flow_state, now) if says_yes(each.story) == (press.button == "OK")]
    return [Scored(cost - agreeing[0].cost, story) for cost, story in agreeing]


def corrections_to_match(state: State, seen: Observation, sure_only: bool = True) -> tuple[TeenyCommand, ...] | None:
    """What would make the state agree with the board; None if the board is not plain, or no match could be so."""
    is_plain = len(seen.costs) + len(state.scenario.blocked) == len(SQUARES) and all(
        seen.cost(square, EMPTY) >= MISREAD_POSTURE_NATS or not sure_only for square in seen.bases
    )
    if not is_plain or (state.turn and len({letter.upper() for letter in seen.bases.values()}) < 2 and sure_only):
        return None
    rows = ["".join(seen.letters.get(file + rank, EMPTY) for file in FILES) for rank in reversed(RANKS)]
    try:
        arrangement = arrange(state, rows, {})
    except Refused:
        return None
    return None if arrangement.missing else arrangement.commands


def offer_catch_up(story: Story, seen: Observation) -> Iterator[Choice]:
    """Takes the board as it stands, if there is a camera, and offers each mini's go and a new turn."""
    done = corrections_to_match(story.state, seen, sure_only=False) or ()
    if not (matched := story.play(*done)):
        return
    state = matched.state
    if state.waiting in ("place", "over"):
        yield from [Choice("catch-up", "Take the board", done)] if done else []
        return
    living = sorted((mini for mini in state.minis.values() if mini.at), key=lambda mini: -mini.speed)
    for mini in [*living, None]:
        if (commands := _hand_the_go_to(matched.position, mini)) is not None and (done or commands):
            label = f"{words.name_in_full(mini)} {mini.stats}" if mini else "Roll-off"
            yield Choice("catch-up", label, (*done, *commands), target=mini.id if mini else None)


def _hand_the_go_to(position: Position, mini: Mini | None) -> tuple[TeenyCommand, ...] | None:
    """Corrections after which it is this mini's go, the faster having acted; or, with no mini, the roll-off."""
    commands: list[TeenyCommand] = []

    def play(command: TeenyCommand) -> None:
        nonlocal position
        if following := position.after([command]):
            position = following
            commands.append(command)

    if mini and position.state.waiting == "roll-off":
        play(UnknownRollOff(mini.side))
    living = [each for each in position.state.minis.values() if each.at]
    for each in living:
        if mini and (each.speed < mini.speed or each.id == mini.id):
            play(Correct(mini=each.id, acted=False))
    if position.state.active and not (mini and position.state.actor.id == mini.id):
        play(Correct(mini=position.state.actor.id, acted=True))
    for each in living:
        if position.state.waiting == "activation" and (not mini or each.speed > mini.speed):
            play(Correct(mini=each.id, acted=True))
    if mini and mini.id not in [each.id for each in position.state.may_act()]:
        play(OutOfTurn(mini.id))
    return tuple(commands) if position.state.waiting == ("activation" if mini else "roll-off") else None
