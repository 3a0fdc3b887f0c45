"""Taking the board as it stands, when the players ask or when a lost camera comes back."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.engine.errors import Refused
from companion.engine.prompt import Choice
from companion.engine.squares import FILES, RANKS, SQUARES, distance
from companion.engine.values import SIDES
from companion.games.teeny import arranging
from companion.games.teeny.flow import costs, figures, names, words
from companion.games.teeny.flow.position import Position
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import play
from companion.games.teeny.rules.commands import Correct, Identify, Identity, TeenyCommand, UnknownRollOff
from companion.games.teeny.rules.state import Mini
from companion.tracking.beam import Scored
from companion.tracking.matching import match_bases
from companion.tracking.observation import EMPTY, MISREAD_POSTURE_NATS, Observation

SQUARE_MOVED_NATS = 0.25
"""For the square of the distance that a mini has gone unseen, so that short moves are preferred to one long one."""
OTHER_SIDE_NATS = 1000.0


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
    return [Scored(0.0, story), *[Scored(costs.NAMES_LOST, doubting)] * (doubting.candidates != story.candidates)]


def corrections_to_match(story: Story, seen: Observation, sure_only: bool = True) -> tuple[TeenyCommand, ...] | None:
    """What would make the record agree with the board; None if the board is not plain, or no match could be so."""
    state = story.state
    is_plain = len(seen.costs) + len(state.scenario.blocked) == len(SQUARES) and all(
        seen.cost(square, EMPTY) >= MISREAD_POSTURE_NATS or not sure_only for square in seen.bases
    )
    corpses = {square for name, square in story.misplaced if name in story.corpses and square}
    seen = seen.without([square for square in corpses if seen.letters.get(square, "").islower()])
    owners = _pair_bases(story, seen)
    letters = {square: seen.letter(square, owners[square].side if square in owners else "A") for square in seen.bases}
    if not is_plain or (
        state.turn and sure_only and len({str(each).upper() for each in letters.values()}) < len(SIDES)
    ):
        return None
    rows = ["".join(letters.get(file + rank) or EMPTY for file in FILES) for rank in reversed(RANKS)]
    try:
        arrangement = arranging.arrange(state, rows, {at: arranging.Choice(mini.id) for at, mini in owners.items()})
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
        yield from [Choice("catch-up", "Take the board", done)] if done else []
    else:
        for mini in [*play.turn_order(state), None]:
            if (commands := _hand_the_go_to(matched.position, mini)) is not None and (done or commands):
                label = f"{words.name_mini(mini)}, Speed {mini.speed}" if mini else "Roll-off"
                yield Choice("catch-up", label, (*done, *commands), target=mini.id if mini else None)
    if seen.alike and (swap := _swap_sides(story)):
        yield Choice("catch-up", "Swap the sides", (swap,))


def _pair_bases(story: Story, seen: Observation) -> dict[str, Mini]:
    """The living mini that each base most likely is, by its look and by how far it would have had to go."""
    look_costs = figures.cost_looks(
        story.context.figures, {at: seen.looks[at] for at in seen.bases if at in seen.looks}
    )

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
        commands = [*[UnknownRollOff(mini.side)] * (position.waiting == "roll-off"), Correct(go=mini.id)]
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
