from msgspec import Struct, structs

from companion.engine.game import Game, Outline
from companion.engine.prompt import Die, Face, Prompt
from companion.engine.values import FACES, Concede, Draw, Event, Refusal, Roll, Side, Winner, other

NAMES = {"A": "Ann", "B": "Ben"}


class Setup(Struct, frozen=True):
    goal: int = 10


class State(Struct, frozen=True):
    goal: int
    pips: dict[Side, int]
    side: Side = "A"
    winner: Winner | None = None


class Scored(Event, frozen=True, tag="scored"):
    pips: int


class Won(Event, frozen=True, tag="won"):
    winner: Winner


def decide(state, command):
    match command:
        case _ if state.winner:
            return Refusal("The race is over.")
        case Roll(value) if value in FACES:
            return [Scored(value), *[Won(state.side)] * (state.pips[state.side] + value >= state.goal)]
        case Concede(side):
            return [Won(other(side))]
        case Draw():
            return [Won("draw")]
    return Refusal("A die shows 1 to 6.")


def apply(state, event):
    if isinstance(event, Won):
        return structs.replace(state, winner=event.winner)
    pips = state.pips | {state.side: state.pips[state.side] + event.pips}
    return structs.replace(state, pips=pips, side=other(state.side))


def prompt(state):
    if state.winner:
        return Prompt(f"{NAMES.get(state.winner, 'Nobody')} wins")
    faces = tuple(Face(value, "score", (Roll(value),)) for value in FACES)
    return Prompt(f"{NAMES[state.side]} rolls", side=state.side, die=Die(state.side, "the race", faces))


GAME = Game(
    name="race",
    title="The race",
    setup_type=Setup,
    command_type=Roll | Concede | Draw,
    event_type=Scored | Won,
    start=lambda setup: State(setup.goal, {"A": 0, "B": 0}),
    decide=decide,
    apply=apply,
    legal=lambda state: [] if state.winner else map(Roll, FACES),
    prompt=prompt,
    describe=structs.asdict,
    tell=lambda state, event: f"{NAMES[state.side]} scores {event.pips}." if isinstance(event, Scored) else None,
    check_invariants=lambda state: None,
    outline=lambda state: Outline(NAMES, {"A": "red", "B": "blue"}, 1, state.winner),
)
