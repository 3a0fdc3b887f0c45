"""What the battle awaits, and each thing that one tap could do about it.

A choice whose kind is in `WORDED` needs the players' own words: the page fills them into its command.
"""

from collections.abc import Iterable, Iterator

from companion.engine.prompt import Choice, Die, Face, Prompt, clipped, spell
from companion.engine.values import FACES, SIDES, Refusal, Roll, Side, other
from companion.games.narrative.rules import commands as ask
from companion.games.narrative.rules import crunch, guide
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.commands import NarrativeCommand
from companion.games.narrative.rules.decide import decide, is_legal, legal_commands
from companion.games.narrative.rules.log import tell_outcome, tell_trial
from companion.games.narrative.rules.setup import Stage
from companion.games.narrative.rules.state import Outcome, Phase, State, Trial
from companion.games.narrative.rules.traits import Trait, find_trait
from companion.games.narrative.rules.wording import counted, format_terms, punctuate, sentence, signed

WORDED = ("gambit-boon", "gambit-flaw", "attempt", "turf")

_STEPS: dict[Stage, str] = {
    "count": "Both sides field the same number of units.",
    "strengths": "Give your faction any Strengths. Each point owes the opponent a token or a Weakness of yours.",
    "advantages": "Give your units any advantages. Each point owes the opponent a token or a disadvantage of yours.",
    "terrain": "{side} describes the ground.",
    "atmosphere": "{side} adds the weather, the mood and the dangers.",
    "areas": "{side} names an area, and may give it Turf Crunch.",
    "objectives": "{side} says what each side is fighting for, if it is more than survival.",
    "complications": "{side} adds a catch to each objective.",
    "deployment": "{side} deploys. A unit moved at the opponent's request earns its owner a token.",
}
_PARTS: dict[Phase, str] = {
    "movement": "{side} moves. {other} may slow any move.",
    "special": "Each unit of {side} may make one attempt.",
    "battle": "Each unit of {side} may attack.",
    "environment": "{side} may spend a token on Turf Crunch.",
}
_CALLS: dict[Outcome, str] = {
    "miss": "a miss",
    "defend": "{unit} takes guard",
    "injure": "{target} is injured",
    "maim": "{target} is maimed",
    "kill": "{target} dies",
    "fail": "it fails",
    "plus-one": "not yet, but plus one next time",
    "success": "it works",
}
_GLOSSARY_TERMS: dict[Phase, str] = {
    "gambit": "gambit",
    "movement": "slow",
    "special": "attempt",
    "battle": "melee",
    "environment": "Turf Crunch",
}


def prompt(state: State) -> Prompt:
    if state.winner:
        return Prompt(tell_result(state), "Undo if that is not how it ended.", call=f"{tell_result(state)}.")
    commands = legal_commands(state)
    choices = (*(_choice(state, each) for each in commands if not isinstance(each, Roll)), *_open_choices(state))
    if state.stage:
        detail = _STEPS[state.stage].format(side=_short_name(state, state.side or "A"))
        title = guide.TITLES[state.stage]
        return Prompt(title, detail, state.side, choices=choices, call=f"{title}.")
    if state.free:
        turn, detail = f"Turn {state.turn}", "Free tracker: tap a unit to change its chits."
        return Prompt(turn, detail, choices=choices, names_turn=True, call=f"{turn}.")
    side, detail = _awaited(state)
    die = _die(state, side or "A") if Roll(1) in commands else None
    headline, call = f"Turn {state.turn}: {state.phase}", _call(state, detail, die)
    return Prompt(headline, detail, side, die, choices, names_turn=True, call=call, terms=_terms(state, choices))


def _call(state: State, detail: str, die: Die | None) -> str:
    """Returns what the caller says aloud."""
    if state.trial and die:
        return detail + (f" Needs {spell(int(die.needs[0]))}." if die.needs else "")
    if state.questions or state.hazards:
        return detail
    if state.side:
        return f"{state.phase.capitalize()}, {_short_name(state, state.side)}."
    return f"{_short_name(state, 'B')} rolls." if state.gambit_die else f"Turn {state.turn}. Who goes first?"


def _terms(state: State, choices: tuple[Choice, ...]) -> tuple[str, ...]:
    """Picks the words of the rules that the page should offer to explain."""
    on_offer = {choice.kind for choice in choices}
    words = tuple(word for word in ("Boon", "Flaw", "forfeit", "shove") if word.lower() in on_offer)
    return words if words or state.trial else (_GLOSSARY_TERMS[state.phase],)


def tell_result(state: State) -> str:
    return f"{_short_name(state, state.winner)} wins" if state.winner in SIDES else "A draw"


def _awaited(state: State) -> tuple[Side | None, str]:
    """Returns the side that play is waiting for, and a sentence that says what for."""
    if state.questions:
        question = state.questions[0]
        unit, who = state.units[question.unit].name, _short_name(state, question.side)
        if question.kind == "forfeit":
            return question.side, f"{unit} lives again, and {who} must forfeit one of its advantages."
        return question.side, f"{who} says where {unit} is shoved."
    if state.trial:
        roller = state.units[state.trial.unit]
        return roller.side, f"{roller.name} {tell_trial(state, state.trial)}."
    if state.gambit_die:
        a, b = _short_name(state, "A"), _short_name(state, "B")
        return "B", f"{a} rolled {state.gambit_die}. {b} rolls; the higher goes first."
    if not state.side:
        return None, f"Pay to go first, or roll for it: {_short_name(state, 'A')} rolls."
    who, opponent = _short_name(state, state.side), _short_name(state, other(state.side))
    if state.hazards:
        return state.side, f"{who} has {counted(len(state.hazards), 'danger')} to roll against."
    return state.side, _PARTS[state.phase].format(side=who, other=opponent)


def _die(state: State, side: Side) -> Die:
    if not (trial := state.trial):
        return Die(side, "for the gambit", tuple(_gambit_face(state, value) for value in FACES))
    faces = tuple(_trial_face(state, trial, value) for value in FACES)
    good = [value for value in FACES if crunch.resolve_roll(state, trial, value).outcome in crunch.SUCCESSES]
    needs = f"{good[0]}+" if good and tuple(good) == FACES[good[0] - 1 :] else ""
    why = {"attack": "to attack", "attempt": f"for {trial.action}", "resist": f"against {trial.action}"}[trial.kind]
    return Die(side, why, faces, needs, _tell_modifiers(state, trial))


def _tell_modifiers(state: State, trial: Trial) -> str:
    terms = crunch.modifiers(state, trial)
    return format_terms(terms) + (f": {signed(crunch.total(terms))} in all" if len(terms) > 1 else "")


def _gambit_face(state: State, value: int) -> Face:
    if not state.gambit_die:
        outcome = f"Then {_short_name(state, 'B')} rolls: the higher goes first"
        return Face(value, outcome, (Roll(value),), f"for {_short_name(state, 'A')}")
    leader = _short_name(state, "B" if value > state.gambit_die else "A")
    outcome = "Tie" if value == state.gambit_die else f"{leader} first"
    return Face(value, outcome, (Roll(value),), outcome)


def _trial_face(state: State, trial: Trial, value: int) -> Face:
    words, call = _predict(state, trial, Roll(value))
    return Face(value, words, (Roll(value),), call)


def _predict(state: State, trial: Trial, answer: Roll | ask.Boon) -> tuple[str, str]:
    """Says what would come of this answer to the awaited die: in the page's words, and in the caller's."""
    events = _events_of(state, answer)
    outcome = next(event.outcome for event in events if isinstance(event, did.Rolled))
    words, unit, target = tell_outcome(trial, outcome), state.units[trial.unit].name, state.units[trial.target].name
    if did.ChitChanged(trial.target, "dead", 1) in events and outcome != "kill":
        return f"{words}: dies", f"{target} dies"
    if trial.kind == "resist":
        return words, f"{unit} {'resists' if outcome == 'success' else 'cannot resist'}"
    return words, _CALLS[outcome].format(unit=unit, target=target)


def _events_of(state: State, legal: NarrativeCommand) -> list[did.NarrativeEvent]:
    events = decide(state, legal)
    assert not isinstance(events, Refusal)
    return events


def _choice(state: State, command: NarrativeCommand) -> Choice:
    def choice(kind: str, label: str, piece: str | None = None, target: str | None = None, note: str = "") -> Choice:
        return Choice(kind, label, (command,), piece, target, note)

    def name(unit: str) -> str:
        return state.units[unit].name

    match command:
        case ask.Done():
            label, then = _done_label(state)
            return choice("done", label, note=then)
        case ask.Gambit(side):
            price = f"{_short_name(state, other(side))} takes a token"
            return choice("gambit", f"{_short_name(state, side)} goes first", target=side, note=price)
        case ask.Move(unit, to):
            return choice("move", f"Move to {to}", unit, to, _turf_note(state, to))
        case ask.Engage(unit, target):
            return choice("engage", f"Engage {name(target)}", unit, target)
        case ask.Slow(unit):
            mover = state.units[unit]
            gain = counted(crunch.stat(state, mover, "slowed-gain"), "token")
            return choice("slow", f"Slow {mover.name}", unit, note=f"{_short_name(state, mover.side)} gains {gain}")
        case ask.Special(unit, ability, target):
            trait = _held(state.traits(state.units[unit], "ability"), ability)
            return choice("special", ability, unit, target, sentence(trait))
        case ask.Resist(unit, danger):
            trait = _held((hazard.trait for hazard in state.hazards if hazard.unit == unit), danger)
            return choice("resist", f"Resist {danger}", unit, note=sentence(trait))
        case ask.Attack(unit, target):
            trial = next(event.trial for event in _events_of(state, command) if isinstance(event, did.Declared))
            note = "; ".join(filter(None, [trial.range, _tell_modifiers(state, trial)]))
            return choice("attack", f"Attack {name(target)}", unit, target, note)
        case ask.Boon() | ask.Flaw():
            return _token_choice(state, command)
        case ask.Forfeit(unit, lost):
            return choice("forfeit", f"Forfeit {lost}", note=sentence(_held(state.advantages(state.units[unit]), lost)))
        case ask.Shove(to, target):
            stay = "Out of melee" if state.units[state.questions[0].unit].engaged else "Nowhere"
            label = f"Into melee with {name(target)}" if target else f"To {to}" if to else stay
            return choice("shove", label, target=to or target)
        case ask.Muster(count):
            return choice("muster", str(count))
        case ask.Claim(side):
            return choice("claim", f"{_short_name(state, side)} takes a token", target=side)
        case ask.Deploy(unit, to, asked):
            return choice("oblige" if asked else "deploy", to, unit, to, _turf_note(state, to))
    assert isinstance(command, ask.Survey)
    return choice("survey", f"Just one area: {command.area.id}")


def _done_label(state: State) -> tuple[str, str]:
    """The label of `done`, and the step of the set-up that it leads to."""
    began = next(event for event in _events_of(state, ask.Done()) if isinstance(event, did.Began))
    if began.stage:
        return "Next", f"{_short_name(state, 'B')} deploys" if began.stage == state.stage else guide.TITLES[began.stage]
    if state.stage:
        return "Begin the battle", ""
    return "Next turn" if state.free else "Done", ""


def _short_name(state: State, side: Side) -> str:
    return clipped(state.name(side))


def _turf_note(state: State, place: str) -> str:
    area = state.areas.get(place)
    return ", ".join(trait.name for trait in area.traits) if area else "the edge of the region"


def _held(traits: Iterable[Trait], name: str | None) -> Trait:
    """Returns the trait that a legal command names."""
    trait = find_trait(traits, name)
    assert trait
    return trait


def _token_choice(state: State, command: ask.Boon | ask.Flaw) -> Choice:
    """A Boon or a Flaw as a choice. Its note is the trait's words, and its target is the side that pays."""
    if isinstance(command, ask.Boon):
        assert state.trial
        unit = state.units[state.trial.unit]
        trait, payer = _held(state.traits(unit, "boon"), command.trait), unit.side
        cost, outcome = crunch.stat(state, unit, "boon-cost"), _predict(state, state.trial, command)[0]
    else:
        assert state.result
        before = state.result.before
        unit = before.units[state.result.trial.unit]
        trait, payer = _held(before.traits(unit, "flaw"), command.trait), other(unit.side)
        cost, outcome = crunch.stat(before, unit, "flaw-cost"), f"{unit.name} fails"
    note = f"{punctuate(trait.text)} {_short_name(state, payer)} pays {counted(cost, 'token')}: {outcome}.".strip()
    return Choice(trait.kind, f"{trait.kind.capitalize()}: {trait.name}", (command,), None, payer, note)


def _open_choices(state: State) -> Iterator[Choice]:
    """Yields the choices that `legal_commands` leaves out, because they need words or do not move play on."""
    if state.stage:
        return
    if state.trial and state.waiting == "roll":
        yield from _adjustments(state, state.trial)
    if state.waiting == "choice":
        yield from _choices_needing_words(state)
    for side in SIDES:
        if not any(unit.able for unit in state.army(side)):
            winner, why = other(side), f"{_short_name(state, side)} has nobody able to act"
            yield Choice("finish", f"End it: {_short_name(state, winner)} wins", (ask.Finish(winner),), note=why)


def _adjustments(state: State, trial: Trial) -> Iterator[Choice]:
    """A +1 and a −1 beside each trait that only the players can judge."""
    concerned = (trial.unit, trial.target) if trial.kind == "attack" else (trial.unit,)
    judged = {
        trait.name: f"{state.units[unit].name}{': ' if trait.text else ''}{trait.text}"
        for unit in reversed(concerned)
        for trait in state.traits(state.units[unit], "strength", "weakness")
        if not trait.effect
    }
    for name, note in (*judged.items(), (None, "")):
        yield Choice("adjust", "−1", (ask.Adjust(-1, name),), None, name, note)
        yield Choice("adjust", "+1", (ask.Adjust(1, name),), None, name, note)


def _choices_needing_words(state: State) -> Iterator[Choice]:
    for unit in state.units.values():
        boon = ask.Gambit(other(unit.side), "boon", unit.id, "A change of fortune")
        flaw = ask.Gambit(unit.side, "flaw", unit.id, "Overreach")
        for gambit in (boon, flaw):
            if is_legal(state, gambit):
                yield Choice(f"gambit-{gambit.take}", unit.name, (gambit,), None, gambit.side)
        if is_legal(state, attempt := ask.Attempt(unit.id, "Something else")):
            yield Choice("attempt", attempt.name, (attempt,), unit.id, note="anything that you both agree on")
    for area in state.areas:
        if is_legal(state, turf := ask.Turf(area, Trait("Changed ground", "weakness"))):
            yield Choice("turf", area, (turf,), None, area, "1 token")
