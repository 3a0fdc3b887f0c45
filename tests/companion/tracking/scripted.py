"""Seeded matches by scripted players, with what the table hears of each and what really happened.

The players choose at random among legal activations, and each match draws its own rates of passing and of specials.
They are a script, not people. A habit is one word, which is looked for wherever it makes a difference.
"""

from dataclasses import dataclass
from math import hypot
from random import Random

from companion.engine.record import Record, opening
from companion.engine.signals import LOOK_SCALE, Press, View
from companion.engine.squares import SQUARES, distance
from companion.engine.values import Roll
from companion.games.teeny.rules import GAME, activations
from companion.games.teeny.rules.commands import Correct, Dash, End, OutOfTurn, Place, Stand
from companion.games.teeny.rules.state import State
from tests.companion.games.teeny.flow.players import rows_of

HABITS = {
    "any-order": "place their minis in any order",
    "either-die": "press the roll-off's dice in either order",
    "roll-first": "sometimes roll before they move",
    "equal-hits": "take a roll equal to Attack for a hit",
    "idle-rolls": "roll idly between goes",
    "corpses": "lay the slain down where they fell",
    "equal-saves": "take a roll equal to Speed for a save",
    "futile-saves": "roll a save for Speed 6, which has none",
    "whole-side": "play all of a side's minis of one Speed in a row",
    "two-at-once": "often move two minis under one arm",
}
LOOK_LENGTH = 8
"""A real look is longer, but varies in only a few ways."""
PAINT, LOOK_NOISE = 0.42, 0.33
"""How much figures differ, and how much one figure's looks do. With these, a look names three minis in four."""


@dataclass(frozen=True)
class Glance:
    """A moment between goes at which a player looks up."""

    seconds: float
    state: State
    earlier: State | None
    """If the last mini only moved, the state before its go ended, since nothing yet shows that it has."""


class ScriptedMatch:
    """Besides `HABITS`, players may have "buttons" and press every one they need, and be "brisk" about it.

    The camera may give "looks", of figures that may be "identical", on bases that may be "alike", and the setup may
    have a "line-up".
    """

    def __init__(self, seed, *traits, size=5):
        self._random, self._has = Random(seed), set(traits)
        random = self._random
        self._pass_rate, self._special_rate = random.uniform(0.04, 0.16), random.uniform(0.15, 0.5)
        ids = {side: [f"{side}{number}" for number in range(1, size + 1)] for side in "AB"}
        self._paint = self._paint_figures(ids, Random(seed + 1))
        self._look_random = Random(seed + 2)
        sides = {side: {"minis": [self._recruit(name) for name in names]} for side, names in ids.items()}
        if "alike" in self._has:
            sides["A"]["name"], sides["B"]["name"] = "South", "North"
        self.record = Record(format=1, game="teeny", setup={"sides": sides})
        self.state, self.commands, self.glances = opening(self.record).state, [], []
        self._bases, self._looks, self._to_tidy = {}, {}, []
        self.signals, self._seconds = [], 0.0
        self._show()
        while not self.state.winner:
            {"place": self._place, "roll-off": self._roll_off, "activation": self._activate}[self.state.waiting]()
        self._tidy_up()

    # What the players do.

    def _place(self):
        random, state = self._random, self.state
        side = state.side or random.choice("AB")
        mini = state.unplaced(side)[0]
        if "any-order" in self._has and (state.side or "buttons" not in self._has):
            mini = random.choice(state.unplaced(side))
            self._state_with(*["NEXT"] * state.unplaced(side).index(mini))
        ranks = "1234" if side == "A" else "3456"
        square = random.choice([each for each in SQUARES if each[1] in ranks and not state.on(each)])
        self._play(Place(mini.id, square))
        self._carry(mini.id, square)

    def _roll_off(self):
        self._tidy_up()
        for square in [square for square, (name, _) in self._bases.items() if self.state.minis[name].slain]:
            self._carry(self._bases[square][0], None)
        dice = [self._random.randint(1, 6) for _ in "AB"]
        self._play(*map(Roll, dice))
        self._press(*dice[::-1] if self._does("either-die", 0.5) else dice)

    def _activate(self):
        random, late = self._random, self._to_tidy
        self._to_tidy = []
        if self._does("idle-rolls", 0.1):
            self._press(random.randint(1, 6))
        mini = self._choose_mini()
        start, number = self.state, self.state.may_act().index(mini)
        plan = None if random.random() < self._pass_rate else self._choose_plan(mini)
        earlier = None
        if not plan:
            self._state_with(*["NEXT"] * number, "OK", "OK")
            if mini.down:
                self._play(Stand(mini.id))
                self._carry(mini.id, mini.at)
        else:
            square, kind = plan
            self._play(*activations.approach(start, mini, square, kind))
            if not kind:
                self._carry(mini.id, square)
                earlier = self.state
            else:
                self._state_with(*["NEXT"] * number * (square == mini.at and not mini.down))
                self._strike(start, mini, square, kind)
        self._to_tidy, now = late, self._to_tidy
        if plan and not plan[1]:
            self._state_with("OK")
        self._tidy_up()
        self._to_tidy = now
        if not self.state.winner:
            self._play(End(mini.id))
            if plan and not self._to_tidy and self.signals[-1] != View(self.signals[-1].seconds, None):
                self.glances.append(Glance(self._later(0.3, 0.8), self.state, earlier))

    def _choose_mini(self):
        state, last = self.state, self.commands[-1]
        if "whole-side" in self._has and isinstance(last, End) and (done := state.minis[last.mini]).side != state.side:
            for mate in state.ready(done.side, done.speed)[:1]:
                self._play(OutOfTurn(mate.id))
        ready = self.state.may_act()
        return ready[0] if self._random.random() < 0.4 else self._random.choice(ready)

    def _choose_plan(self, mini):
        """Where the mini goes, and how it strikes from there."""
        random, state = self._random, self.state
        ways = activations.shortest_paths(state, mini)
        lengths = random.choices([(0, 1, 2), (1, 0, 2), (2, 1, 0), (3, 2, 1)], (35, 45, 17, 3))[0]
        kinds = [kind for kind in ("knockdown", "focus") if random.random() < self._special_rate] + ["attack"]
        for kind in kinds if random.random() < 0.88 else ():
            reach = 1 if kind == "knockdown" else mini.attack
            enemies = [each for each in state.minis.values() if each.at and each.side != mini.side]
            for length in lengths if kind == "attack" else lengths[:1]:
                near = [
                    at for at in ways if len(ways[at]) == length and any(distance(at, e.at) <= reach for e in enemies)
                ]
                if near and self._find_targets(state, mini, square := random.choice(near), kind):
                    return square, kind
        open_squares = [at for at, way in ways.items() if 0 < len(way) <= max(1, lengths[0], 2 - mini.down)]
        square = random.choice(open_squares) if open_squares else None
        return (square, None) if square and activations.approach(state, mini, square) is not None else None

    def _strike(self, start, mini, square, kind):
        random, die = self._random, self._random.randint(1, 6)
        targets = self._find_targets(start, mini, square, kind)
        is_ruled = kind == "attack" and die == mini.attack and self._does("equal-hits", 0.7)
        hits = kind != "knockdown" and (is_ruled or (die > 1 and die + (kind == "focus") > mini.attack))
        target = random.choice(targets) if hits or kind == "knockdown" else targets[0]
        buttons = []
        if "buttons" in self._has and kind != "attack":
            buttons = ["SPECIAL"] * (
                1 + (kind == "knockdown" and bool(self._find_targets(start, mini, square, "focus")))
            )
            buttons += ["NEXT"] * targets.index(target) * (kind == "knockdown")
        if square == mini.at and not mini.down:
            self._press(*buttons, die)
        elif self._does("roll-first", 0.3):
            self._press(die)
            self._carry(mini.id, square)
        elif random.random() < 0.3 and ("brisk" in self._has or "buttons" not in self._has):
            self._carry(mini.id, square, pressing=[*buttons, die])
        else:
            self._carry(mini.id, square)
            self._press(*buttons, die)
        self._play(activations.strike_command(mini, kind, target), Correct(allow=Roll(die)) if is_ruled else Roll(die))
        if hits:
            self._save(target, targets)
        if (struck := self.state.minis[target.id]).slain or struck.down != target.down:
            self._to_tidy.append(target.id)
        if random.random() < 0.8 or ("buttons" in self._has and "brisk" not in self._has):
            self._tidy_up()
        dashes = [each for each in GAME.legal(self.state) if isinstance(each, Dash) and each.to not in self._bases]
        if dashes and random.random() < 0.12:
            self._play(dash := random.choice(dashes))
            self._carry(mini.id, dash.to)

    def _save(self, target, targets):
        if len(targets) > 1:
            self._state_with(*["NEXT"] * targets.index(target), *["OK"] * (self.state.waiting != "save"))
        if self.state.waiting != "save" and self._does("futile-saves", 0.8):
            self._press(self._random.randint(1, 6))
        while self.state.waiting == "save":
            self._press(die := self._random.randint(1, 6))
            self._play(
                Correct(allow=Roll(die)) if die == target.speed and self._does("equal-saves", 0.8) else Roll(die)
            )

    def _tidy_up(self):
        """Lifts the slain and lays down the tripped, unless they have been moved since."""
        for mini in (self.state.minis[name] for name in self._to_tidy):
            square = next((square for square, (name, _) in self._bases.items() if name == mini.id), None)
            if square and mini.slain and "corpses" not in self._has:
                self._carry(mini.id, None)
            elif square and (mini.slain or mini.down):
                self._carry(mini.id, square, lying=True)
        self._to_tidy = []

    def _find_targets(self, state, mini, square, kind):
        steps = activations.approach(state, mini, square, kind)
        there = None if steps is None else GAME.after(state, steps)
        return activations.legal_targets(there, there.minis[mini.id], kind) if there else []

    def _does(self, habit, rate):
        return habit in self._has and self._random.random() < rate

    def _play(self, *commands):
        self.commands += commands
        self.state = GAME.after(self.state, commands)

    # What the table hears of it.

    def _press(self, *buttons):
        self.signals += [Press(self._later(0.5, 1.2), str(button)) for button in buttons]

    def _state_with(self, *buttons):
        self._press(*buttons if "buttons" in self._has else ())

    def _carry(self, name, square, lying=False, pressing=()):
        """An arm takes a base to a square, or off the board. Whatever lay on that square goes."""
        was_just_seen = isinstance(self.signals[-1], View) and self.state.turn
        if was_just_seen and self._does("two-at-once", 0.5):
            self.glances = [each for each in self.glances if each.seconds < self.signals[-1].seconds]
            self.signals.pop()
        else:
            self.signals.append(View(self._later(1.0, 1.5), None))
        self._press(*pressing)
        self._bases = {at: base for at, base in self._bases.items() if base[0] != name}
        if square:
            self._bases[square], self._looks[square] = (name, lying), self._look_at(name)
        self._later(*(0.4, 0.6) if pressing else (1.5, 2.1))
        self._show()

    def _show(self):
        is_alike = "alike" in self._has
        letters = {square: "A" if is_alike else name[0] for square, (name, _) in self._bases.items()}
        rows = rows_of(
            {square: letter.lower() if self._bases[square][1] else letter for square, letter in letters.items()}
        )
        looks = {square: self._looks[square] for square in letters} if "looks" in self._has else {}
        self.signals.append(View(self._seconds, rows, looks=looks, alike=is_alike))

    def _later(self, least, most):
        self._seconds = round(self._seconds + self._random.uniform(least, most), 2)
        return self._seconds

    def _recruit(self, name):
        stats = {"id": name, "attack": self._random.randint(1, 5), "speed": self._random.randint(2, 6)}
        return stats | {"looks": [list(self._look_at(name))]} if "line-up" in self._has else stats

    def _paint_figures(self, ids, random):
        """Each figure's true look: what all minis have in common, and its own paint."""
        common, spread = _noise(random, 1), 0 if "identical" in self._has else PAINT
        names = (name for side in ids.values() for name in side)
        return {name: [a + b for a, b in zip(common, _noise(random, spread), strict=True)] for name in names}

    def _look_at(self, name):
        vector = [a + b for a, b in zip(self._paint[name], _noise(self._look_random, LOOK_NOISE), strict=True)]
        return tuple(round(LOOK_SCALE * each / hypot(*vector)) for each in vector)


def _noise(random, length):
    return [random.gauss(0, length / LOOK_LENGTH**0.5) for _ in range(LOOK_LENGTH)]
