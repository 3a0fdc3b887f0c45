"""What both players agree on instead of what the record says. The free tracker is made of nothing else."""

from msgspec import structs

from companion.engine.values import Refusal, Side
from companion.games.narrative.rules import effects, guide
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.commands import Correct, Counting, Define, Paint, Rename, Retire
from companion.games.narrative.rules.counters import MAX_COUNTERS, Counter, find_counter
from companion.games.narrative.rules.legality import no_enemy, no_such_area
from companion.games.narrative.rules.reconciling import reconcile
from companion.games.narrative.rules.reducer import Decision, EventBuilder
from companion.games.narrative.rules.setup import map_problem
from companion.games.narrative.rules.state import Chit, Holder, State, Unit
from companion.games.narrative.rules.traits import find_trait

ANY_ACTION = "any action"
"""What a +1 chit is for, when the players do not say."""

_NO_CHANGE = Refusal("That is how it stands already.")


def correct(state: State, command: Correct) -> Decision:
    events = _change(state, command)
    return events if isinstance(events, Refusal) else reconcile(state, [did.Corrected(), *events])


def _change(state: State, command: Correct) -> Decision:
    given = {name: value for name, value in structs.asdict(command).items() if value is not None}
    match given:
        case {"unit": unit, "chit": chit, "by": by, **rest} if rest.keys() <= {"action"}:
            return _chit(state, state.units[unit], chit, by, command.action)
        case {"unit": unit, "to": to, **rest} if not rest:
            is_there = state.units[unit].area == to
            return no_such_area(to, state.places()) or (_NO_CHANGE if is_there else [did.Moved(unit, to)])
        case {"unit": unit, "target": target, "linked": linked, **rest} if not rest:
            return _link(state.units[unit], state.units[target], linked)
        case {"side": side, "tokens": by, **rest} if not rest:
            return _tokens(state, side, by)
        case {"free": free, **rest} if not rest:
            return _change_referee(state, free)
    holders: tuple[Holder, ...] = ("unit", "side", "area")
    for holder in holders:
        if given.keys() in ({holder, "gain"}, {holder, "lose"}):
            return _trait(state, holder, given[holder], command)
    return Refusal("Correct one thing at a time: a chit, a place, a melee, tokens, a trait, or a command to allow.")


def _chit(state: State, unit: Unit, chit: Chit, by: int, action: str | None) -> Decision:
    """Corrects a chit and nothing else: a corrected injury kills nobody, and a corrected revival costs nothing."""
    if unit.dead and not state.free and chit not in ("dead", "injury"):
        return Refusal(f"{unit.name} is dead, and holds no chits but injuries.")
    if state.free and chit == "dead" and by > 0 and not unit.dead:
        return [did.DeadChitAdded(unit.id)]
    if chit == "plus-one":
        action = action or (unit.plus_one[-1] if by < 0 and unit.plus_one else ANY_ACTION)
        by = max(by, -unit.plus_one.count(action))
        return [did.ChitChanged(unit.id, chit, by, action)] if by else _NO_CHANGE
    return [did.ChitChanged(unit.id, chit, by)] if (by := effects.possible_change(unit, chit, by)) else _NO_CHANGE


def _link(unit: Unit, target: Unit, linked: bool) -> Decision:
    if linked == (target.id in unit.engaged):
        return _NO_CHANGE
    if not linked:
        return [did.Unlinked(unit.id, target.id)]
    if not unit.area or unit.area != target.area:
        return Refusal(f"{unit.name} and {target.name} must be in one area to be in melee.")
    return no_enemy(unit, target) or no_enemy(target, unit) or [did.Linked(unit.id, target.id)]


def _tokens(state: State, side: Side, by: int) -> Decision:
    if state.tokens(side) + by < 0:
        return Refusal(f"{state.name(side)} has only {state.tokens(side)}.")
    return [did.TokensChanged(side, by, "agreed by the players")] if by else _NO_CHANGE


def _trait(state: State, holder: Holder, name: str, command: Correct) -> Decision:
    if holder == "area" and (refusal := no_such_area(name, state.areas)):
        return refusal
    if command.gain:
        return [did.TraitGained(holder, name, command.gain), *guide.reprice(state, holder, name, command.gain, 1)]
    held = state.own_traits(state.units[name]) if holder == "unit" else state.held_by(holder, name)
    if not (trait := find_trait(held, command.lose)):
        return Refusal(f"It has no trait called {command.lose}.")
    own = trait in state.held_by(holder, name)  # a faction still pays for a trait that one of its units has lost
    return [did.TraitLost(holder, name, trait), *(guide.reprice(state, holder, name, trait, -1) if own else [])]


def _change_referee(state: State, free: bool) -> Decision:
    """Turns refereeing off or on. Turning it on clears from the dead what death would have cleared."""
    if free == state.free:
        return _NO_CHANGE
    events: list[did.NarrativeEvent] = [did.RefereeChanged(free)]
    cleared: tuple[Chit, ...] = ("defense", "slowed", "maimed")
    for unit in (unit for unit in state.units.values() if unit.dead):
        events += [did.ChitChanged(unit.id, chit, -unit.count(chit)) for chit in cleared if unit.count(chit)]
        events += [did.ChitChanged(unit.id, "plus-one", -1, action) for action in unit.plus_one]
        events += [did.Unlinked(unit.id, enemy) for enemy in unit.engaged]
    return events


def count(state: State, command: Counting) -> Decision:
    """Changes one of the players' own counters, which is allowed at any time, even on the dead."""
    if isinstance(command, Define):
        return _define(state, command.counter)
    if not (counter := find_counter(state.counters, command.counter)):
        return Refusal(f"There is no counter called {command.counter}.")
    if isinstance(command, Retire):
        return [*_trim(state, counter.name, 0), did.Retired(counter.name)]
    held = state.units[command.unit].counters.get(counter.name, 0)
    by = min(counter.max_held, max(0, held + command.by)) - held
    return [did.Tallied(command.unit, counter.name, by)] if by else _NO_CHANGE


def _define(state: State, counter: Counter) -> Decision:
    known = find_counter(state.counters, counter.name)
    if not known and len(state.counters) >= MAX_COUNTERS:
        return Refusal(f"There is room for {MAX_COUNTERS} kinds of counter. Remove one first.")
    counter = structs.replace(counter, name=(known or counter).name)
    return _NO_CHANGE if counter == known else [*_trim(state, counter.name, counter.max_held), did.Defined(counter)]


def _trim(state: State, counter: str, max_held: int) -> list[did.Tallied]:
    excess = {unit.id: unit.counters.get(counter, 0) - max_held for unit in state.units.values()}
    return [did.Tallied(unit, counter, -number) for unit, number in excess.items() if number > 0]


def rename(command: Rename) -> Decision:
    if command.unit and not command.side:
        return [did.Renamed("unit", command.unit, command.name)]
    if command.side and not command.unit:
        return [did.Renamed("side", command.side, command.name)]
    return Refusal("Rename one unit or one side.")


def paint(state: State, command: Paint) -> Decision:
    for area in command.squares:
        if refusal := no_such_area(area, state.areas):
            return refusal
    painted = did.Painted({area: tuple(map(str.lower, squares)) for area, squares in command.squares.items()})
    problem = map_problem(tuple(EventBuilder(state, painted).state.areas.values()))
    return Refusal(f"{problem}.") if problem else [painted]
