"""Battles and commands drawn by lot, with every trait and switch, and with mistakes among them."""

import itertools
from typing import get_args

import msgspec

from companion.engine.values import SIDES, Roll, Undo
from companion.games.narrative.rules import GAME
from companion.games.narrative.rules import commands as ask
from companion.games.narrative.rules.counters import ROLLS, Counter
from companion.games.narrative.rules.setup import STAGES, Area, Force, Recruit, Setup, Sides, Switches
from companion.games.narrative.rules.state import Chit
from companion.games.narrative.rules.traits import BY_FACE, BY_RANGE, CRUNCHES, IMPACTS, Effect, Trait

EVERY_SWITCH = [
    Switches(*values)
    for values in itertools.product(
        ("small", "large"), (False, True), ("spent", "accumulates"), ("modified", "natural"), ("all", "injuries")
    )
]
AREAS = {"yard": "town", "gate": "town", "crypt": "hill", "well": None}
CHITS = get_args(Chit)
COUNTERS = ("Pinned", "Fame", "Ammo")


def counter(lot, name):
    stacks = lot.random() < 0.6
    return Counter(name, lot.randint(-2, 2), lot.choice(ROLLS), lot.randint(1, 2) if stacks else 1, stacks)


def counting(lot, state):
    name, unit = lot.choice(COUNTERS), lot.choice([*state.units, "nobody"])
    tally = ask.Tally(unit, name, lot.choice([-1, 1, 1, 3]))
    return lot.choice([*[tally] * 8, ask.Define(counter(lot, name)), ask.Define(counter(lot, name)), ask.Retire(name)])


def effect(lot, among):
    on = lot.choice(among)
    lent = lot.choice(CRUNCHES) if on == "lend" else None
    only = lot.choice([None, "melee", "ranged"]) if (lent or on) in BY_RANGE else None
    face = lot.choice([None, 1, 2, 3, 4, 5, 6]) if (lent or on) in BY_FACE else None
    return Effect(on, lot.choice([-2, -1, -1, 1, 1, 2]), only, face, lent)


def trait(lot):
    kind = lot.choice(["strength", "strength", "weakness", "ability", "ability", "boon", "flaw", "special-weakness"])
    if kind in ("boon", "flaw") or lot.random() < 0.1:
        return Trait(kind, kind)
    does = effect(lot, CRUNCHES if kind in ("strength", "weakness") else IMPACTS)
    return Trait(does.on, kind, does, resist=lot.random() < 0.6)


def setup(lot, switches, guided=False):
    def traits(most):
        return tuple(trait(lot) for _ in range(lot.randint(0, most)))

    def force(side):
        helpers = (Trait("Raise", "ability", Effect("dead", -1)), Trait("Bow", "strength", Effect("reach")))
        units = [Recruit(f"{side}{n}", None, lot.choice([*AREAS][:2]), traits(4)) for n in range(lot.randint(2, 4))]
        return Force(tokens=lot.randint(0, 4), traits=traits(2) + helpers[: lot.randint(0, 2)], units=tuple(units))

    counters = tuple(counter(lot, name) for name in COUNTERS[:2])
    areas = tuple(Area(area, traits(2), region=region) for area, region in AREAS.items())
    return Setup(Sides(force("A"), force("B")), areas, switches, guide=STAGES if guided else (), counters=counters)


def command(lot, state):
    """Mostly something that the prompt offers; otherwise anything at all."""
    if lot.random() < 0.06:
        return counting(lot, state)
    if lot.random() < 0.25:
        return wild(lot, state)
    if state.stage and lot.random() < 0.8:
        return preparation(lot, state)
    if state.trial and lot.random() < 0.02:
        return ask.Correct(unit=state.trial.target, chit="dead", by=1)
    if state.trial and lot.random() < 0.02:
        return ask.Correct(unit=state.trial.target, chit="defense", by=1)
    if state.free and lot.random() < 0.2:
        return ask.Correct(unit=lot.choice([*state.units]), chit="dead", by=1)
    if state.hazards and lot.random() < 0.05:
        return ask.Correct(unit=state.hazards[0].unit, lose=state.hazards[0].trait.name)
    prompt = GAME.prompt(state)
    offers = {choice.kind: None for choice in prompt.choices if choice.kind != "finish"}
    kinds = [kind for kind in offers for _ in range(1 if kind in ("done", "adjust", "attempt") else 3)]
    if prompt.die and (not kinds or lot.random() < 0.6):
        return Roll(lot.randint(1, 6))
    kind = lot.choice(kinds)
    return lot.choice([choice for choice in prompt.choices if choice.kind == kind]).commands[0]


def preparation(lot, state):
    """Something that belongs to the current step of the set-up."""
    side, unit = lot.choice(SIDES), lot.choice(list(state.units))
    if state.stage == "count":
        return ask.Muster(lot.randint(2, 4))
    if state.stage not in ("strengths", "advantages"):
        return lot.choice([ask.Describe("Rain", side), ask.Survey(Area("mill")), ask.Done()])
    taker = {"side": side} if state.stage == "strengths" else {"unit": unit}
    held = [each.effect for each in state.advantages(state.units[unit]) if each.effect]
    answer = Trait("Catch", "weakness", lot.choice(held or [None]))
    return lot.choice([ask.Take(trait(lot), **taker), ask.Impose(answer, **taker)])


def wild(lot, state):
    unit, target = (lot.choice([*state.units, "nobody"]) for _ in range(2))
    area, side, some = lot.choice([*AREAS, "town", "hill", "moon"]), lot.choice(SIDES), trait(lot)
    waivable = [
        ask.Move(unit, area), ask.Engage(unit, target), ask.Attack(unit, target), ask.Special(unit, some.name, target),
        ask.Attempt(unit, "Try", target, effect(lot, IMPACTS)), ask.Boon(), ask.Flaw(), ask.Turf(area, some),
    ]  # fmt: skip
    holder = lot.choice([{"unit": unit}, {"side": side}, {"area": area}])
    taker = lot.choice([{"unit": unit}, {"side": side}])
    return lot.choice([
        *waivable, Undo(), Undo(), Roll(lot.randint(0, 7)), ask.Done(), ask.Slow(unit), ask.Shove(area),
        ask.Resist(unit, some.name), ask.Forfeit(unit, some.name), ask.Narrate("So"), ask.Rename("New", **taker),
        ask.Take(some, **taker), ask.Impose(some, **taker), ask.Describe("Rain", side), ask.Survey(Area("mill")),
        ask.Paint({area: ("a1", "b2")}), *(ask.Correct(allow=lot.choice(waivable)) for _ in range(2)),
        *(ask.Correct(unit=unit, chit=lot.choice(CHITS), by=lot.choice([-2, -1, 1])) for _ in range(3)),
        ask.Correct(unit=unit, to=area), ask.Correct(unit=unit, target=target, linked=lot.random() < 0.7),
        ask.Correct(side=side, tokens=lot.randint(-2, 3)), ask.Correct(gain=some, **holder),
        ask.Correct(lose=some.name, **holder), ask.Correct(free=lot.random() < 0.15 and not state.free),
    ])  # fmt: skip


def frozen(state):
    """The whole state as bytes, which would show any change made in place."""
    return msgspec.json.encode(state)
