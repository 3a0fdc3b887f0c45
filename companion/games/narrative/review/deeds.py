"""A battle's events as the deeds of its report: who did what to whom, without the dice and the chits."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from companion.engine.values import other
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.events import NarrativeEvent
from companion.games.narrative.rules.state import State, Trial
from companion.report.prose import Deed, in_turn

History = Sequence[tuple[State, NarrativeEvent]]
"""Events, each with the state before it."""
Fortune = Literal["killed", "revived", "maimed", "restored", "wounded", "healed"]
"""What befell a unit, from the weightiest down. Each is its own verb."""
_FORTUNES: dict[tuple[str, bool], Fortune] = {
    ("dead", True): "killed",
    ("dead", False): "revived",
    ("maimed", True): "maimed",
    ("maimed", False): "restored",
    ("injury", True): "wounded",
    ("injury", False): "healed",
}
_BY_HAZARD: dict[Fortune, str] = {"killed": "was the end of", "wounded": "took a toll on"}
_UNAIDED: dict[Fortune, str] = {
    "killed": "died",
    "revived": "came back from the dead",
    "maimed": "was maimed",
    "restored": "was back in the fight",
    "wounded": "took a wound",
    "healed": "got over a wound",
}
"""How each is told when nobody else did it, as in the free tracker."""
MAX_NAMED = 2
"""If more units than this move or charge together, the report does not name each one's goal."""


def deeds(history: History) -> Iterator[Deed]:
    """Tells events as deeds. They are split at each cause, such as a die, which is credited with what follows it."""
    causes = did.Rolled | did.Flawed | did.Struck | did.Corrected | did.Done | did.Began
    cuts = [index for index, (_, event) in enumerate(history) if not index or isinstance(event, causes)]
    for start, end in pairwise([*cuts, len(history)]):
        is_flawed = end < len(history) and isinstance(history[end][1], did.Flawed)
        if not (is_flawed and isinstance(history[start][1], did.Rolled)):
            yield from _consequences(history[start:end])
            yield from _moves(history[start:end])
            yield from filter(None, (_other_deed(state, event) for state, event in history[start:end]))


def _consequences(episode: History) -> Iterator[Deed]:
    (state, cause), fortunes = episode[0], _fortunes(episode)
    if isinstance(cause, did.Rolled) and (trial := state.trial) and trial.kind != "resist":
        deed = _trial(state, trial, cause, fortunes.pop(trial.target, None))
        if cause.boon:
            deed = deed._replace(what=f"called on a Heroic Boon ({_title(cause.boon)}) and {deed.what}", weight="major")
        yield deed
    for unit, fortune in fortunes.items():
        name = state.units[unit].name
        if isinstance(cause, did.Struck):
            yield Deed(f"“{cause.name}”", _BY_HAZARD.get(fortune, fortune), name, _weight(fortune))
        else:
            yield Deed(name, _UNAIDED[fortune], weight=_weight(fortune))


def _weight(fortune: Fortune) -> Literal["minor", "major"]:
    return "minor" if fortune in ("wounded", "healed") else "major"


def _fortunes(episode: History) -> dict[str, Fortune]:
    """The weightiest thing that befell each unit. A fourth injury, say, is told as a death."""
    changes = [(event.unit, event.chit, event.by > 0) for _, event in episode if isinstance(event, did.ChitChanged)]
    changes += [(event.unit, "dead", True) for _, event in episode if isinstance(event, did.DeadChitAdded)]
    slightest_first = reversed(_FORTUNES.items())
    return {unit: fortune for key, fortune in slightest_first for unit, *change in changes if tuple(change) == key}


def _trial(state: State, trial: Trial, rolled: did.Rolled, fortune: Fortune | None) -> Deed:
    who, target = state.units[trial.unit].name, state.units[trial.target]
    if trial.kind == "attack":
        if not fortune:
            return Deed(who, "attacked in vain", weight="quiet")
        verb = _killing(state, trial, rolled) if fortune == "killed" else fortune
        return Deed(who, verb, target.name, _weight(fortune))
    is_own = trial.target == trial.unit
    if fortune:
        what, whom = (_UNAIDED[fortune], "") if is_own else (fortune, target.name)
        return Deed(who, f"used “{trial.action}” and {what}", whom, _weight(fortune))
    # An attempt with no effect in the rules was made up by the players, and so is part of their story.
    attempt = f"“{trial.action}”" if is_own else f"“{trial.action}” on {target.name}"
    if rolled.outcome == "success":
        return Deed(who, f"pulled off {attempt}", weight="minor" if trial.effect else "major")
    return Deed(who, f"tried {attempt} in vain", weight="quiet" if trial.effect else "minor")


def _killing(state: State, trial: Trial, rolled: did.Rolled) -> str:
    if state.units[trial.target].maimed:
        return "finished off"
    if rolled.outcome == "injure":
        return "dealt one wound too many to"
    dead = sum(unit.dead for unit in state.units.values())
    verbs = ("picked off", "brought down") if trial.range == "ranged" else ("cut down", "slew", "struck down")
    return in_turn(dead, *verbs)


def _moves(episode: History) -> Iterator[Deed]:
    """Tells the moves and charges. A side whose units all go to one place is named instead of them."""
    state = episode[0][0]
    goals = {event.unit: event.to for _, event in episode if isinstance(event, did.Moved)}
    for unit in (state.units[unit] for unit in goals):
        able = [each.id for each in state.army(unit.side) if each.able]
        goal = goals[unit.id] if goals[unit.id] in state.areas else f"the edge of {goals[unit.id]}"
        if len(able) <= MAX_NAMED or any(goals.get(each) != goals[unit.id] for each in able):
            yield Deed(unit.name, f"moved to {goal}")
        elif unit.id == able[0]:
            yield Deed(state.name(unit.side), f"sent everyone to {goal}")
    charges = [(state.units[e.unit], state.units[e.target]) for _, e in episode if isinstance(e, did.Linked)]
    if len(charges) > MAX_NAMED:
        yield from (Deed(name, "charged into melee") for name in dict.fromkeys(unit.name for unit, _ in charges))
    else:
        yield from (Deed(unit.name, "charged", target.name) for unit, target in charges)


def _other_deed(state: State, event: NarrativeEvent) -> Deed | None:
    match event:
        case did.GambitDeclared(side):
            return Deed(state.name(side), "seized the first move")
        case did.Slowed(unit, reason):
            what = f"was held up: “{reason.strip()}”" if reason.strip() else "was held up"
            return Deed(state.units[unit].name, what, weight="major")
        case did.Flawed(words) if state.result:
            who = state.units[state.result.trial.unit].name
            return Deed(who, f"was undone by a Tragic Flaw ({_title(words)})", weight="major")
        case did.TraitGained("area", area, trait) if state.turn:
            return Deed(area, f"gained “{trait.name}”")
        case did.Finished("draw"):
            return Deed("The battle", "ended in a draw", weight="major")
        case did.Finished("A" | "B" as winner, conceded):
            who, what = (other(winner), "conceded") if conceded else (winner, "won the day")
            return Deed(state.name(who), what, weight="major")
    return None


def _title(words: str) -> str:
    """The name of a Boon or a Flaw, without the line that goes with it."""
    return words.partition(": ")[0]
