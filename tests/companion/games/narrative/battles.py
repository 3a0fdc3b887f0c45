"""Small battles that read like play. Ash and Asp are side A's, and Bo and Bex side B's; all start in the yard."""

import pytest

from companion.engine.errors import Refused
from companion.engine.record import opening, parse_command, parse_record
from companion.games.narrative.rules import GAME

NAMES = {"A": ("Ash", "Asp"), "B": ("Bo", "Bex")}


def trait(kind, on=None, by=1, name=None, resist=False, **narrowed):
    effect = {"effect": {"on": on, "by": by, **narrowed}} if on else {}
    return {"name": name or on or kind, "kind": kind, "resist": resist, **effect}


def crunch(on, by=1, **narrowed):
    return trait("strength", on, by, **narrowed)


def ability(on=None, by=1, **narrowed):
    return trait("ability", on, by, **narrowed)


def hazard(on=None, by=1, resist=False):
    return trait("special-weakness", on, by, resist=resist)


BOON = {"name": "Oath", "kind": "boon", "text": "Nobody is left behind."}
FLAW = {"name": "Vain", "kind": "flaw", "text": "It stops to pose."}


def record(tokens=(0, 0), switches=None, names=NAMES, areas=None, free=False, **traits):
    """Keywords give the traits of a unit, an area or a side: `Ash=[BOON], yard=[...], A=[...]`."""

    def force(side, count):
        units = [{"id": name, "area": "yard", "traits": traits.get(name, [])} for name in names[side]]
        return {
            "name": {"A": "Watch", "B": "Cult"}[side],
            "tokens": count,
            "traits": traits.get(side, []),
            "units": units,
        }

    areas = areas or [{"id": area, "traits": traits.get(area, [])} for area in ("yard", "gate", "crypt")]
    sides = {side: force(side, count) for side, count in zip("AB", tokens, strict=True)}
    setup = {"areas": areas, "sides": sides, "switches": switches or {}, "free": free}
    return {"format": 1, "game": "narrative", "setup": setup}


class Battle:
    def __init__(self, plain):
        self.match = opening(parse_record(plain))

    @property
    def state(self):
        return GAME.describe(self.match.state)

    @property
    def prompt(self):
        return GAME.prompt(self.match.state)

    @property
    def tokens(self):
        return tuple(self.state["tokens"].values())

    @property
    def told(self):
        return " ".join(self.match.told(self.match.now))

    def __getitem__(self, unit):
        return self.match.state.units[unit]

    def chits(self, unit):
        """Only those that it has."""
        shown = self.state["units"][unit]
        return {
            chit: shown[chit] for chit in ("injury", "defense", "plus_one", "slowed", "maimed", "dead") if shown[chit]
        }

    def offered(self, *kinds):
        return [choice for choice in self.prompt.choices if choice.kind in kinds]

    def do(self, verb, **fields):
        self.match = self.match.play(parse_command(GAME, {"do": verb, **fields}))
        assert GAME.check_invariants(self.match.state) is None
        return self

    def refuses(self, verb, because, **fields):
        with pytest.raises(Refused, match=because):
            self.do(verb, **fields)
        return self

    def roll(self, *dice):
        for die in dice:
            self.do("roll", value=die)
        return self

    def done(self):
        return self.do("done")

    def until(self, phase, side="A"):
        """Plays on to the next such part of a phase. A wins each gambit by the dice, so no token moves."""
        while True:
            self.roll(6, 1) if self.state["phase"] == "gambit" else self.done()
            if (self.state["phase"], self.state["side"]) == (phase, side):
                return self

    def give(self, unit, **chits):
        for chit, count in chits.items():
            self.do("correct", unit=unit, chit=chit, by=int(count))
        return self

    def link(self, unit, target):
        return self.do("correct", unit=unit, target=target, linked=True)

    def put(self, unit, area):
        return self.do("correct", unit=unit, to=area)

    def attack(self, unit="Ash", target="Bo"):
        return self.do("attack", unit=unit, target=target)

    def special(self, name, target="Bo", unit="Ash"):
        return self.do("special", unit=unit, trait=name, target=target)

    def outcomes(self):
        """What each face of the awaited die would do."""
        return [face.outcome for face in self.prompt.die.faces]


def battle(**given):
    return Battle(record(**given))


def movement(**given):
    return battle(**given).until("movement")


def specials(**given):
    return battle(**given).until("special")


def melee(**given):
    """A's part of the battle phase, with Ash and Bo in melee."""
    return battle(**given).until("battle").link("Ash", "Bo")
