"""An activation as one deed of a battle report: how the mini came, what it did, and how it left."""

from collections.abc import Iterator, Sequence

from companion.engine.prompt import counted, listed, spell
from companion.engine.squares import distance
from companion.engine.values import other
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.events import TeenyEvent
from companion.games.teeny.rules.state import Mini, State
from companion.report.prose import Deed, in_turn

History = Sequence[tuple[State, TeenyEvent]]
"""Events, each with the state before it."""
MIN_LONG_RANGE_SQUARES = 3


def deeds(history: History) -> Iterator[Deed]:
    struck = None
    for index, (_, event) in enumerate(history):
        if isinstance(event, did.Declaration):
            struck = index
        elif isinstance(event, did.StrikeWithdrawn):
            struck = None
    if struck is not None:
        yield _strike(history[:struck], history[struck:])
    elif acting := [(state, event) for state, event in history if state.active]:
        yield _manoeuvre(acting[0][0], did.apply(*acting[-1]))
    yield from filter(None, (_other_deed(state, event) for state, event in history))


def _other_deed(state: State, event: TeenyEvent) -> Deed | None:
    match event:
        case did.TookImpetus(side):
            return Deed(state.name(side), "took the impetus", weight="quiet")
        case did.MiniCorrected(mini, slain=slain) if slain != state.minis[mini].slain:
            return Deed(state.minis[mini].name, "fell" if slain else "was back in the fight", weight="major")
        case did.Scored(side, gained):
            return Deed(state.name(side), f"went to {counted(state.points_of(side) + gained, 'point')}")
        case did.Won("draw"):
            return Deed("The match", "ended in a draw", weight="major")
        case did.Won("A" | "B" as winner, called_off=True):
            return Deed(state.name(other(winner)), "conceded", weight="major")
        case did.Won("A" | "B" as winner) if state.out_of_turns:
            return Deed(state.name(winner), "was ahead when time ran out", weight="major")
    return None


def _manoeuvre(before: State, after: State) -> Deed:
    """An activation with no strike."""
    was, now = before.actor, after.minis[before.actor.id]
    if not (was.at and now.at) or now.at == was.at:
        return Deed(now.name, "got back up" if was.down and not now.down else "held back", weight="quiet")
    if now.at in after.scenario.objectives:
        return Deed(now.name, f"took the objective on {now.at}")
    gained = _gap(before, was) - _gap(before, now)
    verb = "advanced" if gained > 0 else "fell back" if gained else "moved"
    return Deed(now.name, f"{verb} to {now.at}", weight="quiet")


def _gap(state: State, mini: Mini) -> int:
    """How many squares it is to the nearest enemy."""
    return min((distance(mini.square, enemy.square) for enemy in state.on_board(other(mini.side))), default=0)


def _strike(approach: History, strike: History) -> Deed:
    state, declared = strike[0]
    assert isinstance(declared, did.Declaration)
    actor, events = state.actor, [event for _, event in strike]
    target_id = next((event.mini for event in events if isinstance(event, did.Struck)), declared.target)
    target = state.minis[target_id] if target_id else None
    if not target:
        return Deed(actor.name, "attacked in vain" if _failed(events) else "attacked")
    if isinstance(declared, did.TriedSpecial):
        return _special(actor, declared.name, target, events)
    if isinstance(declared, did.TriedKnockdown):
        if any(isinstance(event, did.RolledKnockdown) and event.felled for event in events):
            return Deed(actor.name, f"knocked {target.name} down")
        return Deed(actor.name, "failed to trip" if _failed(events) else "went to trip", target.name)
    if did.Slain(target.id) in events:
        aim = ["took careful aim"] if declared.focus else []
        getaway = ", then dashed away" if any(isinstance(event, did.Dashed) for event in events) else ""
        clauses = [*_approach(approach), *aim, _kill(state, target, events)]
        return Deed(actor.name, listed(clauses) + getaway, weight="major")
    if _failed(events):
        return Deed(actor.name, "missed", target.name)
    if any(isinstance(event, did.RolledToSave) and event.saved for event in events):
        return Deed(target.name, "saved against", actor.name)
    return Deed(actor.name, "attacked", target.name)


def _failed(events: Sequence[TeenyEvent]) -> bool:
    for event in events:
        match event:
            case did.RolledToHit(_, False) | did.RolledKnockdown(_, False) | did.RolledSpecial(_, False):
                return True
            case did.Overturned("hit"):
                return True
    return False


def _approach(history: History) -> Iterator[str]:
    kinds = {type(event) for _, event in history}
    if did.StoodUp in kinds:
        yield "got back up"
    if did.Dashed in kinds:
        yield in_turn(_count_slain(history[0][0]), "dashed in", "broke into a run", "rushed forward")
    elif did.Moved in kinds:
        yield in_turn(_count_slain(history[0][0]), "moved in", "stepped up")


def _kill(state: State, target: Mini, events: Sequence[TeenyEvent]) -> str:
    squares, count = distance(state.actor.square, target.square), _count_slain(state)
    if target.down:
        verb = "finished off"
    elif squares == 1:
        verb = in_turn(count, "cut down", "slew", "struck down")
    else:
        verb = in_turn(count, "picked off", "brought down", "felled")
    reach = f" from {spell(squares)} squares away" if squares >= MIN_LONG_RANGE_SQUARES else ""
    has_six = any(isinstance(event, did.RolledToHit) and event.value == 6 for event in events)
    return f"{verb} {target.name}{reach}{' with a six' if has_six and not reach else ''}"


def _count_slain(state: State) -> int:
    return sum(mini.slain for mini in state.minis.values())


def _special(actor: Mini, name: str, target: Mini, events: Sequence[TeenyEvent]) -> Deed:
    for event in events:
        match event:
            case did.Slain():
                return Deed(actor.name, f"used {name} to slay {target.name}", weight="major")
            case did.Pushed():
                return Deed(actor.name, f"used {name} to drive {target.name} back")
            case did.Felled():
                return Deed(actor.name, f"used {name} to knock {target.name} down")
            case did.Raised():
                return Deed(actor.name, f"used {name} to help {target.name} up")
            case did.Swapped():
                return Deed(actor.name, f"used {name} to change places with {target.name}")
    return Deed(actor.name, f"tried {name} on {target.name}{' in vain' if _failed(events) else ''}")
