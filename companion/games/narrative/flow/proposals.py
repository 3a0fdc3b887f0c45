"""Proposes moves for bases that stand in the wrong area, and works them into the game's prompt."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec import structs

from companion.engine.prompt import Choice, Prompt
from companion.engine.values import Command, Refusal, Side, Undo
from companion.games.narrative.flow.bases import FlowState, painted_areas
from companion.games.narrative.flow.shortcuts import BattlePrompt, battle_prompt
from companion.games.narrative.rules.commands import Engage, Move
from companion.games.narrative.rules.decide import decide, is_legal
from companion.games.narrative.rules.prompt import WORDED
from companion.games.narrative.rules.reducer import EventBuilder
from companion.games.narrative.rules.state import State, Unit


@dataclass
class Proposals:
    """The moves that would explain the bases on the board."""

    state: State
    """The battle as it would be with the moves declared."""
    moves: dict[str, Move] = field(default_factory=dict)
    """Each move, by the square that its base is on."""
    strays: dict[str, str] = field(default_factory=dict)
    """Why no move accounts for the base on each of these squares."""
    others: tuple[Move, ...] = ()
    """The moves of other units that would account for the latest base as well."""
    latest: str | None = None

    @property
    def commands(self) -> tuple[Move, ...]:
        return tuple(self.moves.values())


def propose_moves(flow_state: FlowState, state: State) -> Proposals:
    """Finds a legal move for each base that has changed area, or says that it must be put back."""
    found = Proposals(state)
    if not (flow_state.astray and flow_state.seen) or state.stage or state.free or state.winner:
        return found
    areas = painted_areas(state)
    for square, origin in flow_state.astray.items():
        side, to = flow_state.seen.get(square), areas.get(square)
        if side and to and _unaccounted_for(flow_state, found.state, side, origin, to):
            _propose(found, side, square, origin, to, flow_state.known.get(square))
    return found


def _home(state: State, unit: Unit) -> str | None:
    """Returns the area that a unit's base belongs in: where it is going, unless it has been slowed."""
    return unit.area if unit.slowed else state.heading(unit)


def _unaccounted_for(flow_state: FlowState, state: State, side: Side, origin: str, to: str) -> bool:
    """Whether `to` has a base too many and `origin` one too few. If not, the board is only catching up with play.

    The dead may have been lifted or left standing, so a base may stand for one of them or not.
    """
    areas = painted_areas(state)
    bases = [areas.get(square) for square, whose in (flow_state.seen or {}).items() if whose == side]
    homes = [(_home(state, unit), unit.dead) for unit in state.army(side)]
    return bases.count(to) > homes.count((to, False)) and bases.count(origin) < sum(at == origin for at, _ in homes)


def _propose(found: Proposals, side: Side, square: str, origin: str, to: str, known: str | None) -> None:
    state = found.state
    there = [unit.id for unit in state.army(side) if _home(state, unit) == origin]
    possible = [Move(unit, to) for unit in there if is_legal(state, Move(unit, to))]
    move = Move(known, to) if known and known in there else next(iter(possible), Move(there[0], to))
    place = there.index(move.unit)
    found.latest = square
    found.others = tuple(Move(unit, to) for unit in there[place + 1 :] + there[:place] if Move(unit, to) in possible)
    events = decide(state, move)
    if isinstance(events, Refusal):
        found.strays[square] = f"Put {state.units[move.unit].name if known in there else square} back in {origin}."
    else:
        found.moves[square] = move
        found.state = EventBuilder(state, *events).state


def drop_resolved(flow_state: FlowState, state: State) -> FlowState:
    """Forgets the bases that play has caught up with, and pins a unit to each base that has been given a move."""
    if not flow_state.astray:
        return flow_state
    found = propose_moves(flow_state, state)
    astray = {square: origin for square, origin in flow_state.astray.items() if square in found.moves | found.strays}
    known = flow_state.known | {square: move.unit for square, move in found.moves.items()}
    return flow_state.but(astray=astray, known=known)


LEAD_TO_A_DIE = ("attack", "special", "resist")
_NOT_BY_NEXT = (*WORDED, "done", "boon", "flaw", "oblige", "instead")


def flow_prompt(flow_state: FlowState, state: State) -> BattlePrompt:
    found = propose_moves(flow_state, state)
    plain, pending = battle_prompt(found.state), found.commands
    choices = [structs.replace(choice, commands=(*pending, *choice.commands)) for choice in plain.choices]
    for move in found.others:
        kept = [each for square, each in found.moves.items() if square != found.latest]
        label = f"It was {state.units[move.unit].name} that moved"
        choices.append(Choice("instead", label, (*kept, move), move.unit, move.to, f"to {move.to}"))
    detail = " ".join([plain.detail, *found.strays.values()])
    return structs.replace(plain, detail=detail, choices=tuple(choices), pending=pending)


def next_cycle(offered: BattlePrompt) -> list[Choice]:
    """The choices that NEXT goes through. A die that is only suggested is not adjusted from the buttons."""
    left_out = (*_NOT_BY_NEXT, "adjust") if offered.suggested else _NOT_BY_NEXT
    return [choice for choice in offered.choices if choice.kind not in left_out]


def selected_choice(flow_state: FlowState, offered: BattlePrompt) -> Choice | None:
    choices, index = next_cycle(offered), flow_state.selected
    return choices[index] if index is not None and index < len(choices) else None


def special_choice(offered: Prompt) -> Choice | None:
    """The Boon or Flaw on offer or, in the movement phase, slowing the unit that was last seen to move."""
    spend = next((choice for choice in offered.choices if choice.kind in ("boon", "flaw")), None)
    movers = [move.unit for move in offered.pending if isinstance(move, Move)]
    slow = (choice for choice in offered.choices if choice.kind == "slow" and [choice.piece] == movers[-1:])
    return spend or next(slow, None)


def moves_before(flow_state: FlowState, state: State, command: Command) -> Sequence[Command]:
    """The proposed moves to play before a command, less any that it replaces. An undo gets none."""
    found = propose_moves(flow_state, state)
    if isinstance(command, Undo) or command in found.commands[:1]:
        return ()
    mover = command.unit if isinstance(command, Move | Engage) else None
    replaced = found.latest if command in found.others else None
    return [move for square, move in found.moves.items() if move.unit != mover and square != replaced]
