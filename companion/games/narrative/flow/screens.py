"""What the OLED says: who is up and the one thing that they are to do, with their tokens as pips."""

from functools import partial

from companion.engine.match import Moment
from companion.engine.prompt import Choice
from companion.engine.screen import ROW_LETTERS, Pips, Screen, Verdict, die_face, needed_face
from companion.engine.values import SIDES, Roll, Side, other
from companion.games.narrative.flow import proposals
from companion.games.narrative.flow.bases import TOO_MANY, FlowState
from companion.games.narrative.flow.shortcuts import BattlePrompt, look_ahead
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules import guide
from companion.games.narrative.rules.commands import Flaw
from companion.games.narrative.rules.prompt import tell_result
from companion.games.narrative.rules.state import Outcome, Phase, State

_TASKS: dict[Phase, str] = {
    "movement": "Move your units",
    "special": "Make attempts",
    "battle": "Make attacks",
    "environment": "Add Turf by phone",
}
_VERDICTS: dict[Outcome, str] = {
    "miss": "MISS",
    "defend": "DEFEND",
    "injure": "INJURED",
    "maim": "MAIMED",
    "kill": "DEAD",
    "fail": "FAILS",
    "plus-one": "FAILS",
    "success": "WORKS",
}


def screen(flow_state: FlowState, now: Moment) -> Screen:
    state: State = now.state
    in_play = partial(Screen, layout="play", verdict=_verdict(now))
    if state.winner:
        return in_play(tell_result(state), (f"In turn {state.turn}",), won=state.winner in SIDES)
    offered = proposals.flow_prompt(flow_state, state)
    side = _find_side(flow_state, state, offered)
    headline, *lines = _rows(flow_state, state, offered, side)
    return in_play(
        headline,
        tuple(lines),
        chores=(TOO_MANY,) if flow_state.note == TOO_MANY else (),
        remark=flow_state.note.removesuffix("."),
        pips=Pips(state.tokens(side)) if side else None,
    )


def _find_side(flow_state: FlowState, state: State, offered: BattlePrompt) -> Side | None:
    """The side that is up, or its opponent while the screen offers that side a Flaw."""
    special = proposals.special_choice(offered)
    if special and special.kind == "flaw" and state.result and flow_state.selected is None and not state.questions:
        return other(state.units[state.result.trial.unit].side)
    return offered.side


def _rows(flow_state: FlowState, state: State, offered: BattlePrompt, side: Side | None) -> tuple[str, ...]:
    """Returns the screen's headline, followed by its lines."""
    ahead = look_ahead(state)
    whose = state.name(side) if side else f"Turn {ahead.state.turn}"
    if state.free and not state.stage:
        return f"Turn {state.turn}", "Press OK for the next turn"
    if choice := proposals.selected_choice(flow_state, offered):
        headline, question = _ask_choice(state, choice, "Set-up" if state.stage else whose)
        how = "Roll it, or NEXT" if choice.kind in proposals.LEAD_TO_A_DIE else "OK, or NEXT"
        return (headline, question, how) if len(question) <= ROW_LETTERS else (headline, question)
    if state.stage:
        return guide.TITLES[state.stage], "Use a phone,", "then press OK"
    if offered.die:
        return _die_rows(ahead.declared or ahead.state, offered)
    return whose, *_task_lines(flow_state, state, offered)


def _die_rows(state: State, offered: BattlePrompt) -> tuple[str, str, str]:
    assert offered.die
    if not (trial := state.trial):
        goal = f"to beat {die_face(state.gambit_die)}" if state.gambit_die else "to go first"
        return f"Turn {state.turn}", f"{state.name(offered.die.side)} rolls", goal
    roller, target = state.units[trial.unit].name, state.units[trial.target].name
    needs = needed_face(offered.die.needs) if offered.die.needs else ""
    instruction = f"{needs or 'Roll'} or SPECIAL" if proposals.special_choice(offered) else f"Roll {needs or 'a die'}"
    if trial.kind == "attack":
        return roller, f"attacks {target}", instruction
    if trial.kind == "resist":
        return roller, f"resists {trial.action}", instruction
    return roller, trial.action, instruction if trial.target == trial.unit else f"on {target} {needs}".rstrip()


def _task_lines(flow_state: FlowState, state: State, offered: BattlePrompt) -> tuple[str, ...]:
    found, special = proposals.propose_moves(flow_state, state), proposals.special_choice(offered)
    if state.questions:
        unit = state.units[state.questions[0].unit].name
        return f"Shove {unit}" if state.waiting == "shove" else f"{unit} forfeits", "NEXT to choose"
    if special and special.kind == "flaw":
        return "SPECIAL: Flaw it", "NEXT: play on" if proposals.next_cycle(offered) else "OK: play on"
    if state.hazards:
        hazard = state.hazards[0]
        return f"Roll for {state.units[hazard.unit].name}", hazard.trait.name
    if found.strays:
        return ([*found.strays.values()][-1],)
    if found.moves:
        move = found.commands[-1]
        return f"{state.units[move.unit].name} moves", f"to {move.to}"
    return _TASKS.get(offered.phase, "Who goes first?"), "OK when done"


def _ask_choice(state: State, choice: Choice, whose: str) -> tuple[str, str]:
    """The choice that NEXT has come to, as a question."""
    if choice.kind == "adjust":
        return whose, f"{choice.label} {f'for {choice.target}' if choice.target else 'to the die'}?"
    if choice.kind == "shove":
        return f"Shove {state.units[state.questions[0].unit].name}", f"{choice.label}?"
    if choice.kind == "slow" or not choice.piece:
        return whose, f"{choice.label}?"
    aimed = f" on {state.units[choice.target].name}" if choice.kind == "special" and choice.target else ""
    return state.units[choice.piece].name, f"{choice.label}{aimed}?"


def _verdict(now: Moment) -> Verdict | None:
    """What the last command did, if it was a die or a token that stood for one."""
    if not (now.entry and now.earlier):
        return None
    before: State = now.earlier.state
    command, events = now.entry.command, now.entry.events
    verdict = partial(Verdict, die=command.value if isinstance(command, Roll) else None, key=str(now.revision))
    if isinstance(command, Flaw) and before.result:
        return verdict("FLAWED", before.units[before.result.trial.unit].name)
    if isinstance(command, Roll) and before.gambit_die:
        if command.value == before.gambit_die:
            return verdict("TIE", "Roll again")
        return verdict("FIRST", before.name("B" if command.value > before.gambit_die else "A"))
    outcome = next((event.outcome for event in events if isinstance(event, did.Rolled)), None)
    if not (outcome and (trial := before.trial)):
        return None
    if did.ChitChanged(trial.target, "dead", 1) in events:
        outcome = "kill"
    whom = before.units[trial.target if outcome in ("injure", "maim", "kill") else trial.unit].name
    word = "RESISTS" if (trial.kind, outcome) == ("resist", "success") else _VERDICTS[outcome]
    return verdict(word, "+1 next time" if outcome == "plus-one" else whom)
