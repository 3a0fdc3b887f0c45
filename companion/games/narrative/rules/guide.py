"""The guided set-up: each step's commands, and what each side still owes."""

from itertools import count, islice

from companion.engine.values import SIDES, Refusal, Side, other
from companion.games.narrative.rules import commands as ask
from companion.games.narrative.rules import events as did
from companion.games.narrative.rules.legality import no_such_area
from companion.games.narrative.rules.reducer import Decision
from companion.games.narrative.rules.setup import MAX_AREAS, MAX_UNITS, Area, Stage, Topic, map_problem
from companion.games.narrative.rules.state import Holder, State, as_side, first_speaker
from companion.games.narrative.rules.traits import Trait, warn_of
from companion.games.narrative.rules.wording import counted

TITLES: dict[Stage, str] = {
    "count": "Unit count",
    "strengths": "Faction Strengths",
    "advantages": "Unit advantages",
    "terrain": "Terrain",
    "atmosphere": "Atmosphere",
    "areas": "Areas",
    "objectives": "Objectives",
    "complications": "Complications",
    "deployment": "Deployment",
}
TOPICS: dict[Stage | None, Topic] = {
    "terrain": "terrain",
    "atmosphere": "atmosphere",
    "objectives": "objective",
    "complications": "complication",
}
"""What the players write in each step that asks for words."""


def prepare(state: State, command: ask.Preparation | ask.Turf) -> Decision:
    match command, state.stage:
        case ask.Muster(number), "count":
            return _muster(state, number)
        case ask.Take() | ask.Impose() as choice, "strengths" | "advantages":
            return _choose(state, choice)
        case ask.Claim(side), "strengths" | "advantages":
            return _claim(state, side)
        case ask.Describe(text, side, topic), stage if topic := topic or TOPICS.get(stage):
            return _describe(topic, text, side)
        case ask.Survey(area), "areas":
            next_side = did.Began(0, "set-up", other(state.side or "B"), "areas")
            return _no_room_for(state, area) or [did.Surveyed(area), next_side]
        case ask.Turf(name, trait), "areas" | "objectives" | "complications":
            return no_such_area(name, state.areas) or [did.TraitGained("area", name, trait)]
        case ask.Deploy() as deploy, "deployment":
            return _deploy(state, deploy)
    if state.stage is None:
        return Refusal("The set-up is over. Enter that as a correction if you both agree.")
    return Refusal(f"That is not part of this step of the set-up: {TITLES[state.stage]}.")


def _describe(topic: Topic, text: str, side: Side | None) -> Decision:
    if topic in ("terrain", "atmosphere"):
        return [did.Described(topic, text)]
    return [did.Described(topic, text, side)] if side else Refusal(f"Say whose {topic} that is.")


def _muster(state: State, number: int) -> Decision:
    if not 1 <= number <= MAX_UNITS:
        return Refusal(f"A side has from 1 to {MAX_UNITS} units.")
    events: list[did.NarrativeEvent] = []
    for side in SIDES:
        army = state.army(side)
        events += [did.Dismissed(unit.id) for unit in army[number:]]
        unused = (n for n in count(1) if f"{side}{n}" not in state.units)
        for n in islice(unused, max(0, number - len(army))):
            events.append(did.Enlisted(f"{side}{n}", side, f"{state.name(side)[:90]} {n}"))
    return events or Refusal(f"Each side has {counted(number, 'unit')} already.")


def _choose(state: State, command: ask.Take | ask.Impose) -> Decision:
    """Takes a trait. An advantage puts its side in debt by its points, and a disadvantage pays off as many."""
    trait, whole_faction = command.trait, state.stage == "strengths"
    holder: Holder = "side" if whole_faction else "unit"
    if whole_faction and command.side and not command.unit:
        side, name = command.side, str(command.side)
    elif not whole_faction and command.unit and not command.side:
        side, name = state.units[command.unit].side, command.unit
    else:
        return Refusal(f"In this step a trait goes to {'a whole faction' if whole_faction else 'one unit'}.")
    gained = did.TraitGained(holder, name, trait)
    warning = warn_of(trait, advantages_at_stake(state, holder, name))
    warned = [did.Warned(warning)] if warning else []
    if isinstance(command, ask.Take):
        if not trait.is_advantage or (whole_faction and trait.kind != "strength"):
            return Refusal(f"{trait.name} is not {'a Strength' if whole_faction else 'an advantage'}.")
        return [gained, did.DebtChanged(side, trait.points), *warned]
    if trait.is_advantage:
        return Refusal(f"{trait.name} is not a disadvantage.")
    if trait.points > (owes := state.factions[side].owes):
        return Refusal(f"{state.name(side)} owes {counted(owes, 'choice')}, and {trait.name} takes {trait.points}.")
    return [gained, did.DebtChanged(side, -trait.points), *warned]


def choose_late(state: State, command: ask.Take | ask.Impose | ask.Survey) -> Decision:
    """Takes a trait or an area whose step ended while it was being written.

    Once there is no step left in which to settle a debt, the trait's points are paid, or paid back, in tokens.
    """
    if isinstance(command, ask.Survey):
        return _no_room_for(state, command.area) or [did.Surveyed(command.area)]
    if bool(command.side) == bool(command.unit):
        return Refusal("A trait goes to a whole faction or to one unit.")
    holder: Holder = "side" if command.side else "unit"
    name, trait = str(command.side or command.unit), command.trait
    gained = did.TraitGained(holder, name, trait)
    if state.stage in ("strengths", "advantages"):
        return [gained, *reprice(state, holder, name, trait, 1)]
    side = command.side or state.units[name].side
    by = max(trait.cost, -state.tokens(other(side)))
    return [gained, did.TokensChanged(other(side), by, f"{trait.name}, for {state.name(side)}")] if by else [gained]


def reprice(state: State, holder: Holder, name: str, trait: Trait, copies: int) -> list[did.NarrativeEvent]:
    """Returns the change of debt when a correction adds (1) or removes (-1) a trait while advantages are chosen.

    If the side has then paid too much, the opponent gives tokens back. The rest stays as credit.
    """
    if holder == "area" or state.stage not in ("strengths", "advantages"):
        return []
    side = as_side(name) if holder == "side" else state.units[name].side
    by = copies * trait.cost
    refund = max(0, min(-by, -(state.factions[side].debt + by), state.tokens(other(side))))
    events: list[did.NarrativeEvent] = [did.DebtChanged(side, by + refund)] if by + refund else []
    if refund:
        events.append(did.TokensChanged(other(side), -refund, f"no longer owed by {state.name(side)}"))
    return events


def advantages_at_stake(state: State, holder: Holder, name: str) -> list[Trait]:
    """The advantages that a disadvantage on this unit or faction may not override."""
    units = [unit for unit in state.units.values() if name == (unit.id if holder == "unit" else unit.side)]
    return [*state.held_by(holder, name), *(trait for unit in units for trait in state.advantages(unit))]


def _claim(state: State, side: Side) -> Decision:
    debtor = other(side)
    if not state.factions[debtor].owes:
        return Refusal(f"{state.name(debtor)} owes nothing.")
    return [did.TokensChanged(side, 1, f"an advantage of {state.name(debtor)}"), did.DebtChanged(debtor, -1)]


def _no_room_for(state: State, area: Area) -> Refusal | None:
    if len(state.areas) >= MAX_AREAS:
        return Refusal(f"A battlefield has at most {MAX_AREAS} areas.")
    problem = map_problem((*state.areas.values(), area))
    return Refusal(f"{problem}.") if problem else None


def _deploy(state: State, command: ask.Deploy) -> Decision:
    """Places a unit. One that is moved at the opponent's request earns its owner a token."""
    unit = state.units[command.unit]
    if refusal := no_such_area(command.to, state.places()):
        return refusal
    if state.side and unit.side != state.side:
        return Refusal(f"{state.name(state.side)} is deploying, and {unit.name} is not theirs.")
    if unit.area == command.to:
        return Refusal(f"{unit.name} is in {unit.area} already.")
    if not command.asked:
        return [did.Deployed(unit.id, command.to)]
    if not unit.area:
        return Refusal(f"{unit.name} must be deployed before it can be asked to move.")
    if unit.id in state.obliged:
        return Refusal(f"{unit.name} has earned its token for moving already.")
    return [did.Deployed(unit.id, command.to, True), did.TokensChanged(unit.side, 1, f"{unit.name} moved on request")]


def done(state: State) -> Decision:
    assert state.stage
    if unfinished := still_to_do(state):
        return Refusal(unfinished)
    if state.stage == "deployment" and state.side == "A":
        return [did.Began(0, "set-up", "B", "deployment")]
    later = state.guide[state.guide.index(state.stage) + 1 :]
    return [did.Began(0, "set-up", first_speaker(later[0]), later[0]) if later else did.Began(1, "gambit")]


def still_to_do(state: State) -> str | None:
    """What keeps this step from ending."""
    debts = [
        f"{state.name(side)} owes {state.name(other(side))} {counted(owes, 'choice')}."
        for side in SIDES
        if (owes := state.factions[side].owes)
    ]
    if debts:
        return " ".join(debts)
    if state.stage == "count" and not all(map(state.army, SIDES)):
        return "First agree how many."
    if state.stage == "areas" and not state.areas:
        return "The battlefield needs at least one area."
    if state.stage == "deployment" and state.side:
        waiting = [unit for unit in state.army(state.side) if not unit.area]
        return f"{state.name(state.side)} has {counted(len(waiting), 'unit')} to deploy." if waiting else None
    return None
