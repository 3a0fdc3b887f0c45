"""What both players agree on instead of what the record says, and putting play back in order afterwards."""

from msgspec import structs

from companion.engine.values import FACES, SIDES, Refusal, Roll, Side, other
from companion.games.teeny.rules import commands as do
from companion.games.teeny.rules import dice, play
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.events import TeenyEvent, apply_all
from companion.games.teeny.rules.invariants import check_invariants
from companion.games.teeny.rules.legality import why_illegal
from companion.games.teeny.rules.play import Decision
from companion.games.teeny.rules.state import MAX_POINTS, MAX_SPECIALS, Mini, State, Strike

_ABOUT_A_MINI = {"at", "down", "slain", "acted", "attack", "speed"}


def correct(state: State, command: do.Correct) -> Decision:
    given = {name for name, value in structs.asdict(command).items() if value is not None}
    if command.allow and given == {"allow"}:
        return _allow(state, command.allow)
    if command.go and given == {"go"}:
        return _give_go(state, command.go)
    if command.side and command.specials is not None and given == {"side", "specials"}:
        return _set_specials(state, command.side, command.specials)
    if command.side and command.points is not None and given == {"side", "points"}:
        events = _set_points(state, command.side, command.points)
    elif command.mini and command.swap and given == {"mini", "swap"}:
        events = _swap(state, command.mini, command.swap)
    elif command.mini and set() < given - {"mini"} <= _ABOUT_A_MINI:
        events = _change(state, command.mini, command)
    else:
        return Refusal("Correct one thing at a time: a mini, a side's specials, or a command to allow.")
    return events if isinstance(events, Refusal) else [*events, *_resume_play(state, apply_all(state, *events))]


def identify(state: State, command: do.Identify) -> Decision:
    """Renames minis, if the names only change hands among themselves and play can go on as it was."""
    names = [each.mini for each in command.minis]
    if stranger := next((name for name in names if name not in state.minis), None):
        return play.unknown(stranger)
    if not names or len(set(names)) < len(names) or set(names) != {each.taken_for for each in command.minis}:
        return Refusal("Each of those minis must be taken for one of the others.")
    if state.winner or (state.strike and state.strike.target in names):
        return play.not_now(state)
    events: list[TeenyEvent] = [did.Identified(command.minis)]
    changes_sides = any(state.minis[each.mini].side != state.minis[each.taken_for].side for each in command.minis)
    if changes_sides and state.waiting == "place" and state.side:
        events += play.next_to_place(apply_all(state, *events), other(state.side))
    fault = check_invariants(apply_all(state, *events))
    return Refusal(fault) if fault else events


def _give_go(state: State, name: str) -> Decision:
    """Makes it a mini's go: all who come before it in the turn's order have then gone, and the rest have not."""
    if name not in state.minis:
        return play.unknown(name)
    if state.step is None or state.winner:
        return play.not_now(state)
    if not (mini := state.minis[name]).at:
        return Refusal(f"{name} has been slain.")
    order = play.turn_order(state)
    gone = {each.id for each in order[: order.index(mini)]}
    events: list[TeenyEvent] = [did.Ended(state.active.mini)] if state.active else []
    for each in apply_all(state, *events).minis.values():
        if each.at and each.acted != (each.id in gone):
            events.append(_corrected(structs.replace(each, acted=not each.acted)))
    return [*events, did.Awaited(mini.side, mini.speed)]


def _allow(state: State, command: do.Place | do.Act | do.Target | Roll) -> Decision:
    match command:
        case do.Place():
            events = play.place(state, command, agreed=True)
        case do.Target():
            events = play.name_target(state, command, agreed=True)
        case Roll(die):
            events = play.settle_die(state, True, die) if die in FACES else play.roll(state, die)
        case _:
            events = play.act(state, command, agreed=True)
    return events if isinstance(events, Refusal) else [did.Allowed(), *events]


def _set_specials(state: State, side: Side, specials: int) -> Decision:
    if state.step is None:
        return Refusal("There are no specials until the roll-off is done.")
    if not 0 <= specials <= MAX_SPECIALS:
        return Refusal(f"A side has from 0 to {MAX_SPECIALS} specials.")
    return [did.SpecialsCorrected(side, specials)]


def _set_points(state: State, side: Side, points: int) -> Decision:
    if not state.scenario.objectives:
        return Refusal("There are no points in a match without objectives.")
    if not 0 <= points <= MAX_POINTS:
        return Refusal(f"A side has from 0 to {MAX_POINTS} points.")
    return [did.PointsCorrected(side, points)]


def _swap(state: State, one: str, another: str) -> Decision:
    for mini in (one, another):
        if mini not in state.minis:
            return play.unknown(mini)
    first, second = state.minis[one], state.minis[another]
    if not (first.at and second.at) or first is second:
        return Refusal("Only two minis that are on the board can swap squares.")
    return [_corrected(structs.replace(first, at=second.at)), _corrected(structs.replace(second, at=first.at))]


def _change(state: State, name: str, command: do.Correct) -> Decision:
    if not (mini := state.minis.get(name)):
        return play.unknown(name)
    changes = {field: value for field in _ABOUT_A_MINI if (value := getattr(command, field)) is not None}
    if command.slain:
        changes |= {"at": None, "down": False}
    elif command.at:
        changes |= {"at": command.at.lower(), "slain": False}
    changed = structs.replace(mini, **changes)
    if changed == mini:
        return Refusal("That is how it stands already.")
    if changed.at and changed.at != mini.at and (refusal := play.unavailable(state, changed.at)):
        return refusal
    if not changed.at and (changed.down or (mini.slain and not changed.slain)):
        return Refusal(f"{mini.name} is off the board: say which square it goes on.")
    if refusal := play.bad_stats(changed.attack, changed.speed):
        return refusal
    if changed.at and mini in state.unplaced(mini.side):
        # It counts as that side's placement, which may settle who placed first.
        placed = did.Placed(name, changed.at, changed.attack, changed.speed)
        rest = [] if apply_all(state, placed).minis[name] == changed else [_corrected(changed)]
        return [did.Allowed(), placed, *rest, did.Awaited(other(mini.side))]
    return [_corrected(changed)]


def _corrected(mini: Mini) -> did.MiniCorrected:
    return did.MiniCorrected(mini.id, mini.at, mini.down, mini.slain, mini.acted, mini.attack, mini.speed)


def _resume_play(before: State, state: State) -> list[TeenyEvent]:
    """The events that make play await what the corrected state calls for. It may also be won, or reopened."""
    if state.called_off:
        return []
    if state.out_of_turns:
        return _rescore(before, state)
    if won := play.victory(state):
        return [] if won == [did.Won(state.winner or "draw")] and state.winner else won
    events: list[TeenyEvent] = [did.Reopened()] if state.winner else []
    state = apply_all(state, *events)
    if state.waiting == "place":
        return [*events, *(play.next_to_place(state, state.side or "A") if _placing_has_begun(state) else [])]
    if state.waiting == "roll-off":
        return events
    assert state.side
    if state.active and (state.actor.slain or state.actor.acted):
        ended = did.Ended(state.actor.id)
        return [*events, ended, *play.next_to_act(apply_all(state, ended), other(state.side))]
    rejudged = _rejudge_strike(before, state)
    state = apply_all(state, *rejudged)
    return [*events, *rejudged, *([] if state.active else _next_to_act(before, state))]


def _rescore(before: State, state: State) -> list[TeenyEvent]:
    """Scores the last turn again after a correction to its position, which may change the result."""
    events: list[TeenyEvent] = [
        did.PointsCorrected(side, min(MAX_POINTS, max(0, state.points_of(side) + gained)))
        for side in SIDES
        if (gained := state.objectives_held(side) - before.objectives_held(side))
    ]
    result = play.victory(state) or [did.Won(play.leader(apply_all(state, *events)))]
    return events if result == [did.Won(state.winner or "draw")] else [*events, *result]


def _next_to_act(before: State, state: State) -> list[TeenyEvent]:
    """Moves the go only if the correction changed whose is due, since the players may have agreed another order."""
    assert state.side
    due = play.due_to_act(state)
    return [due] if due and due != play.due_to_act(before) else play.next_to_act(state, state.side)


def _placing_has_begun(state: State) -> bool:
    return any(mini.at for mini in state.minis.values())


def _rejudge_strike(before: State, corrected: State) -> list[TeenyEvent]:
    """The events that bring the open strike to where the corrected minis would have taken it."""
    if not (strike := corrected.strike):
        return []
    if strike.target and corrected.target.slain:
        return [did.StrikeDropped()]
    if _has_become_illegal(strike, before, corrected):
        return [did.StrikeWithdrawn()]
    if not strike.dice or (hit_die := strike.dice[0]) is None:
        return []
    focused = corrected.activation(corrected.actor).focused
    if corrected.actor.attack != before.actor.attack and not dice.hits(hit_die, corrected.actor.attack, focused):
        return [did.Overturned("hit", hit_die)]
    return _rejudge_saves(strike, corrected) if strike.waiting == "save" else []


def _rejudge_saves(strike: Strike, state: State) -> list[TeenyEvent]:
    target, six_saves = state.target, state.switches.six_saves
    speed = state.save_speed(target)
    needed = dice.saves_to_make(speed, target.down, six_saves)
    if not needed:
        return play.land_hit(state, target)
    for die in strike.save_dice:
        if die and not dice.saves(die, speed, six_saves):
            return [did.Overturned("save", die), *play.slay(state, target)]
    left = needed - len(strike.save_dice)
    return [] if left == strike.saves_left else [did.SavesRecounted(left)]


def _has_become_illegal(strike: Strike, before: State, corrected: State) -> bool:
    """Whether the correction put the strike against the rules. One that was so already was allowed, and stands."""
    was, now = before.actor, corrected.actor
    # Players often move on before they press the save, so once a hit has landed the squares no longer matter.
    if strike.waiting == "save" and (was.attack, was.down) == (now.attack, now.down):
        return False
    return _is_legal(strike, before) and not _is_legal(strike, corrected)


def _is_legal(strike: Strike, state: State) -> bool:
    """Whether the rules would let the open strike be declared with the minis as they are in this state."""
    actor = state.actor
    if actor.slain or (strike.target and state.target.slain):
        return False
    declaration: do.StrikeCommand
    if strike.waiting == "knockdown":
        declaration = do.Knockdown(actor.id, state.target.id)
    elif strike.special:
        declaration = do.UseSpecial(actor.id, strike.special, state.target.id)
    else:
        declaration = do.Attack(actor.id, strike.target, state.activation(actor).focused)
    return why_illegal(apply_all(state, did.StrikeWithdrawn()), actor, declaration) is None
