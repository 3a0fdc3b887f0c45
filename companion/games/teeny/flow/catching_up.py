"""Noticing that the match has been lost, and taking the board as it stands when the players ask or a camera is back.

The table keeps a score of how often the go that it called was then taken. It is a cumulative sum of log-odds, as in
Page's change-point test. While the table follows, about one call in four fails, mostly for a silent pass. Once it is
lost, most of them do.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.engine.errors import Refused
from companion.engine.prompt import Choice
from companion.engine.squares import SQUARES, distance
from companion.engine.values import SIDES
from companion.games.teeny import arranging
from companion.games.teeny.flow import activation, costs, names, words
from companion.games.teeny.flow.position import Position
from companion.games.teeny.flow.state import FlowState
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import play
from companion.games.teeny.rules.commands import Correct, Identify, Identity, TeenyCommand, UnknownRollOff
from companion.games.teeny.rules.state import Mini
from companion.tracking.beam import Scored
from companion.tracking.looks import cost_looks
from companion.tracking.matching import match_bases
from companion.tracking.observation import EMPTY, MISREAD_POSTURE_NATS, Observation, as_rows

SQUARE_MOVED_NATS = 0.25
"""For the square of the distance that a mini has gone unseen, so that short moves are preferred to one long one."""
OTHER_SIDE_NATS = 1000.0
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
    if was_called is not None:
        doubt += GOOD_CALL_NATS if was_called else FAILED_CALL_NATS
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


def find_again(story: Story, seen: Observation) -> list[Scored[Story]] | None:
    """The stories in which the record is corrected to a board that has come back into view; None until it is plain."""
    commands = corrections_to_match(story, seen)
    if commands is None or not (caught_up := story.play(*commands)):
        return None
    shifted = [mini for mini in caught_up.state.minis.values() if mini.slain != story.state.minis[mini.id].slain]
    return with_names_in_doubt(names.bind(replace(caught_up, misplaced=(), corpses=()), shifted))


def with_names_in_doubt(story: Story) -> list[Scored[Story]]:
    """The story, and a rival in which the table has lost track of which team-mate is which. Play then decides."""
    living = [mini for mini in story.state.minis.values() if mini.at and story.state.setup.warband(mini.side).minis]
    doubting = names.doubt(story, living)
    rivals = [Scored(costs.NAMES_LOST, doubting)] if doubting.candidates != story.candidates else []
    return [Scored(0.0, story), *rivals]


def corrections_to_match(story: Story, seen: Observation, sure_only: bool = True) -> tuple[TeenyCommand, ...] | None:
    """What would make the record agree with the board; None if the board is not plain, or no match could be so."""
    state = story.state
    is_plain = len(seen.costs) + len(state.scenario.blocked) == len(SQUARES) and all(
        seen.cost(square, EMPTY) >= MISREAD_POSTURE_NATS or not sure_only for square in seen.bases
    )
    corpses = {square for name, square in story.misplaced if name in story.corpses and square}
    seen = seen.without([square for square in corpses if seen.letters.get(square, "").islower()])
    owners = _pair_bases(story, seen)
    sides = {square: mini.side for square, mini in owners.items()}
    letters = {square: seen.letter(square, sides.get(square, "A")) or EMPTY for square in seen.bases}
    lacks_a_side = len({letter.upper() for letter in letters.values()}) < len(SIDES)
    if not is_plain or (state.turn and sure_only and lacks_a_side):
        return None
    choices = {square: arranging.Choice(mini.id) for square, mini in owners.items()}
    try:
        arrangement = arranging.arrange(state, as_rows(letters), choices)
    except Refused:
        return None
    return None if arrangement.missing else arrangement.commands


def offer_catch_up(story: Story, seen: Observation) -> Iterator[Choice]:
    """Takes the board as it stands, if there is a camera, and offers each mini's go and a new turn."""
    done = corrections_to_match(story, seen, sure_only=False) or ()
    if not (matched := story.play(*done)):
        return
    state = matched.state
    if state.waiting in ("place", "over"):
        if done:
            yield Choice("catch-up", "Take the board", done)
    else:
        for mini in [*play.turn_order(state), None]:
            if (commands := _hand_the_go_to(matched.position, mini)) is not None and (done or commands):
                label = f"{words.name_mini(mini)}, Speed {mini.speed}" if mini else "Roll-off"
                yield Choice("catch-up", label, (*done, *commands), target=mini.id if mini else None)
    if seen.alike and (swap := _swap_sides(story)):
        yield Choice("catch-up", "Swap the sides", (swap,))


def _pair_bases(story: Story, seen: Observation) -> dict[str, Mini]:
    """The living mini that each base most likely is, by its look and by how far it would have had to go."""
    look_costs = cost_looks(story.context.figures, {at: seen.looks[at] for at in seen.bases if at in seen.looks})

    def cost(mini: Mini, square: str) -> float:
        if not seen.shows(square, mini.side):
            return OTHER_SIDE_NATS
        away = distance(story.stands_on(mini), square)
        way = away and costs.MOVE + costs.FURTHER_SQUARE + SQUARE_MOVED_NATS * away**2
        return way + look_costs.get(square, {}).get(story.figures.get(mini.id, -1), 0)

    pairs = match_bases([mini for mini in story.state.minis.values() if mini.at], list(seen.bases), cost)
    return {square: mini for mini, square in pairs.items() if seen.shows(square, mini.side)}


def _hand_the_go_to(position: Position, mini: Mini | None) -> tuple[TeenyCommand, ...] | None:
    """The corrections after which it is this mini's go; or, with no mini, the roll-off."""
    commands: list[TeenyCommand] = []
    if mini:
        if position.waiting == "roll-off":
            commands.append(UnknownRollOff(mini.side))
        commands.append(Correct(go=mini.id))
    else:
        while (ended := position.after(commands)) and ended.state.step and not ended.state.winner:
            waiting = ended.state.actor if ended.state.active else ended.may_act[0]
            commands.append(Correct(mini=waiting.id, acted=True))
    return tuple(commands) if position.after(commands) else None


def _swap_sides(story: Story) -> Identify | None:
    """Gives each side the other's figures, if they have as many. Alike bases cannot say whose they are."""
    a, b = ([mini for mini in story.state.minis.values() if mini.side == side and not mini.slain] for side in SIDES)
    a, b = (sorted(minis, key=lambda mini: not mini.at) for minis in (a, b))
    pairs = [pair for pair in zip(a, b, strict=False) if pair[0].at or pair[1].at]
    if not pairs or len(pairs) < max(sum(bool(mini.at) for mini in minis) for minis in (a, b)):
        return None
    both_ways = (Identity(one.id, another.id, one.acted) for pair in pairs for one, another in (pair, pair[::-1]))
    swap = Identify(tuple(both_ways))
    return swap if story.position.after([swap]) else None
