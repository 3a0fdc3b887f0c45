"""The OLED's words: turn and phase, whose go it is, the die that is awaited, and both sides' tokens."""

from collections.abc import Iterator

from companion.engine.prompt import Choice, Prompt
from companion.engine.screen import COLUMNS, Screen, clipped
from companion.engine.values import SIDES
from companion.games.narrative.flow import proposals
from companion.games.narrative.flow.bases import TOO_MANY, FlowState
from companion.games.narrative.flow.proposals import propose_moves
from companion.games.narrative.flow.shortcuts import BattlePrompt, Lookahead, look_ahead
from companion.games.narrative.rules import crunch, guide
from companion.games.narrative.rules.log import verdict
from companion.games.narrative.rules.prompt import result
from companion.games.narrative.rules.state import State


def screen(flow_state: FlowState, state: State) -> Screen:
    if state.winner:
        return Screen(
            result(state), (f"Turn {state.turn}", "UNDO if that is not how it ended."), won=state.winner in SIDES
        )
    offered = proposals.flow_prompt(flow_state, state)
    if state.stage:
        lines = (
            (flow_state.note,)
            if flow_state.note
            else _selected(flow_state, state, offered) or ("Use a phone. OK: next",)
        )
        return Screen("Set-up", (guide.TITLES[state.stage], *lines))
    ahead = look_ahead(state)
    headline = f"Turn {state.turn}" if state.free else f"T{ahead.state.turn} {ahead.state.phase.capitalize()}"
    if flow_state.note:
        chores = (flow_state.note,) if flow_state.note == TOO_MANY else ()
        return Screen(headline, (flow_state.note, _whose(state, offered), _tokens(state)), chores=chores)
    return Screen(headline, (*_lines(flow_state, state, ahead, offered), _tokens(state)))


def _lines(flow_state: FlowState, state: State, ahead: Lookahead, offered: BattlePrompt) -> Iterator[str]:
    if state.free:
        yield from ("Free tracker", "OK: next turn")
    elif selected := _selected(flow_state, state, offered):
        yield from (_whose(state, offered), *selected)
    else:
        yield from _die(state, ahead, offered) if offered.die else _awaited(flow_state, state, offered)
        if special := proposals.special_choice(offered):
            yield clipped(f"SPECIAL: {special.label}")


def _die(state: State, ahead: Lookahead, offered: Prompt) -> Iterator[str]:
    """The lines for the awaited die. The last result stays above a die that is offered straight after it."""
    assert offered.die
    last, state = _last_result(state), ahead.declared or ahead.state
    who = clipped(state.name(offered.die.side), 12)
    yield from last
    if not (trial := state.trial):
        if state.gambit_die:
            yield from (f"{clipped(state.name('A'), 12)} rolled {state.gambit_die}", f"{who}: roll")
        else:
            yield from (f"{who}: roll, or", "NEXT to declare")
        return
    aim = _unit(state, trial.target) if trial.kind == "attack" else clipped(trial.action, 11)
    total = crunch.total(crunch.modifiers(state, trial))
    if not last:
        yield f"{who}: roll, or NEXT" if ahead.suggestion else f"{who}: roll"
    if trial.kind == "attempt" and trial.target != trial.unit:
        aim += f" on {_unit(state, trial.target)}"
    yield f"{'Roll: ' if last else ''}{_unit(state, trial.unit)} {'v' if trial.kind == 'resist' else '→'} {aim}"
    sums = [f"die {crunch.signed(total)}" if total else "", f"needs {offered.die.needs}" if offered.die.needs else ""]
    if any(sums):
        yield ", ".join(filter(None, sums)).capitalize()
    if held := state.counters_on(state.units[trial.unit]):
        yield clipped(", ".join(counter.label(number) for counter, number in held))


def _last_result(state: State) -> tuple[str, ...]:
    if not (last := state.result):
        return ()
    shown = "Boon" if last.boon else str(last.value)
    working = shown if last.value == last.modified else f"{shown}→{last.modified}"
    return (f"{_unit(state, last.trial.unit)} {working}: {verdict(last.trial, last.outcome)}",)


def _awaited(flow_state: FlowState, state: State, offered: BattlePrompt) -> Iterator[str]:
    found = propose_moves(flow_state, state)
    yield _whose(state, offered)
    yield from _last_result(state)
    if state.questions:
        question = state.questions[0]
        yield f"NEXT: {question.kind}, {_unit(state, question.unit)}"
    elif state.hazards:
        hazard = state.hazards[0]
        yield f"Roll: {_unit(state, hazard.unit)} v {clipped(hazard.trait.name, 16)}"
    elif found.strays:
        yield [*found.strays.values()][-1]
    elif found.moves:
        move = found.commands[-1]
        yield f"{_unit(state, move.unit)} → {clipped(move.to, 11)}"
        yield "NEXT: not it  OK: done" if found.others else "OK: done"
    else:
        yield "NEXT: pick  OK: done" if proposals.next_cycle(offered) else "OK: done"


def _selected(flow_state: FlowState, state: State, offered: BattlePrompt) -> tuple[str, ...]:
    if not (choice := proposals.selected_choice(flow_state, offered)):
        return ()
    how = "Roll it, or NEXT" if choice.kind in proposals.LEAD_TO_A_DIE else "OK: yes  NEXT: no"
    return f"{clipped(_choice_label(state, choice), 2 * COLUMNS - 4)}?", how


def _choice_label(state: State, choice: Choice) -> str:
    if choice.kind == "adjust":
        return f"{choice.label} {choice.target or 'to the die'}"
    if choice.kind == "shove":
        return f"Shove {_unit(state, state.questions[0].unit)}: {choice.label}"
    if choice.kind == "pair-off":
        return f"Melee: {choice.note}"
    if choice.kind == "slow" or not choice.piece:
        return choice.label
    aimed = choice.kind == "special" and choice.target and f" on {_unit(state, choice.target)}"
    return f"{_unit(state, choice.piece)}: {choice.label}{aimed or ''}"


def _whose(state: State, offered: Prompt) -> str:
    return f"{clipped(state.name(offered.side), 14)} to act" if offered.side else "Either side"


def _tokens(state: State) -> str:
    """Both sides' tokens in one row of the larger type, with the names cut short if need be."""
    rows = (
        "Tokens " + " ".join(f"{state.name(side)[:most].strip()} {state.tokens(side)}" for side in SIDES)
        for most in (8, 5, 4)
    )
    return next((row for row in rows if len(row) <= COLUMNS), f"Tokens {state.tokens('A')} v {state.tokens('B')}")


def _unit(state: State, unit: str) -> str:
    return clipped(state.units[unit].name, 12)
