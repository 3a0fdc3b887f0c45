"""The state of a Teeny match. It holds no cycle, and searches make thousands, so the garbage collector skips it."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct, structs

from companion.engine.values import SIDES, Side, Winner
from companion.games.teeny.rules.scenario import KNOCKDOWN, PLAIN, Scenario, Special
from companion.games.teeny.rules.setup import Setup, Switches

Waiting = Literal["place", "roll-off", "activation", "hit", "target", "knockdown", "special", "save", "over"]
ACTIONS = 2
MAX_SPECIALS = 99
MAX_POINTS = 999_999


class Mini(Struct, frozen=True, gc=False):
    id: str
    side: Side
    attack: int = 0
    """Like `speed`, 0 until a mini whose stats are given at the table is placed."""
    speed: int = 0
    at: str | None = None
    down: bool = False
    slain: bool = False
    acted: bool = False
    name: str = ""
    """What it is called all match: see `Setup.mini_names`."""

    @property
    def square(self) -> str:
        """Where it stands, for a mini that is known to be on the board."""
        assert self.at
        return self.at

    @property
    def stats(self) -> str:
        return f"A{self.attack} S{self.speed}"


class Activation(Struct, frozen=True, gc=False):
    mini: str
    actions: int = ACTIONS
    dashes: int = 0
    struck: bool = False
    focused: bool = False


class Strike(Struct, frozen=True, gc=False):
    """An attack, a Knockdown or a home-made special that is not yet settled."""

    waiting: Literal["hit", "target", "knockdown", "special", "save"]
    target: str | None
    activation_before: Activation
    """With `specials_paid`, what the mini gets back if a correction withdraws the strike."""
    specials_paid: int
    saves_left: int = 0
    dice: tuple[int | None, ...] = ()
    """Those rolled for it so far: the hit die, then the saves. None is a die that nobody gave."""
    special: str | None = None
    """Its name, if it is a home-made special."""

    @property
    def save_dice(self) -> tuple[int | None, ...]:
        return self.dice[1:]

    @property
    def which_save(self) -> Literal["first", "second"] | None:
        """Which of two saves is awaited; None if there is only one."""
        return "second" if self.save_dice else "first" if self.saves_left > 1 else None


class State(Struct, frozen=True, gc=False):
    setup: Setup
    minis: Mapping[str, Mini]
    """In warband order."""
    specials: Mapping[Side, int]
    turn: int = 0
    first: Side | None = None
    """Who placed first."""
    impetus: Side | None = None
    """It is remembered through the next roll-off, for the `swap` switch."""
    step: int | None = None
    side: Side | None = None
    """Who is to place, to roll off or to activate. None until the first mini is placed."""
    active: Activation | None = None
    strike: Strike | None = None
    winner: Winner | None = None
    called_off: bool = False
    """Whether it ended by conceding or by a draw, which no correction reopens."""
    pools_unknown: bool = False
    """Whether nobody gave this turn's roll-off. `specials` then holds more than can be spent."""
    interrupted: Side | None = None
    """Whose go it was when the active mini went out of turn. It is theirs again afterwards."""
    points: tuple[int, int] = (0, 0)
    """What A and B have scored for objectives."""
    out_of_turns: bool = False
    """Whether it ended with the scenario's last turn."""

    @property
    def waiting(self) -> Waiting:
        if self.winner:
            return "over"
        if self.turn == 0:
            return "place"
        if self.step is None:
            return "roll-off"
        return self.strike.waiting if self.strike else "activation"

    @property
    def switches(self) -> Switches:
        return self.setup.switches

    @property
    def scenario(self) -> Scenario:
        return self.setup.scenario or PLAIN

    @property
    def special(self) -> Special:
        """The Knockdown or home-made special whose die is awaited."""
        assert self.strike
        return self.special_named(self.strike.special) if self.strike.special else KNOCKDOWN

    @property
    def actor(self) -> Mini:
        """The mini whose activation is open."""
        assert self.active
        return self.minis[self.active.mini]

    @property
    def target(self) -> Mini:
        """The mini that the open strike is aimed at."""
        assert self.strike and self.strike.target
        return self.minis[self.strike.target]

    def name(self, side: Side) -> str:
        return self.setup.name(side)

    def special_named(self, name: str) -> Special:
        """A home-made special that the scenario is known to have."""
        special = self.scenario.special(name)
        assert special
        return special

    def save_speed(self, mini: Mini) -> int:
        """What its save dice must beat: its Speed, less 1 in cover, which comes to the same as adding 1 to each die."""
        return mini.speed - (mini.at in self.scenario.cover)

    def points_of(self, side: Side) -> int:
        return self.points[SIDES.index(side)]

    def objectives_held(self, side: Side) -> int:
        """How many points the side would score if the turn ended now."""
        objectives = self.scenario.objectives
        return sum(mini.at in objectives and not mini.down for mini in self.on_board(side)) if objectives else 0

    def on(self, square: str) -> Mini | None:
        for mini in self.minis.values():  # faster than a generator, and every step is judged by it
            if mini.at == square:
                return mini
        return None

    def on_board(self, side: Side) -> list[Mini]:
        return [mini for mini in self.minis.values() if mini.side == side and mini.at]

    def unplaced(self, side: Side) -> list[Mini]:
        return [mini for mini in self.minis.values() if mini.side == side and not mini.at and not mini.slain]

    def surviving_sides(self) -> list[Side]:
        return [side for side in SIDES if self.on_board(side) or self.unplaced(side)]

    def ready(self, side: Side, speed: int) -> list[Mini]:
        """That side's minis of that Speed that have yet to act this turn."""
        return [mini for mini in self.on_board(side) if mini.speed == speed and not mini.acted]

    def may_act(self) -> list[Mini]:
        """The active mini, or else those that may be activated now, in warband order."""
        if self.waiting != "activation" or not (self.side and self.step):
            return []
        return [self.actor] if self.active else self.ready(self.side, self.step)

    def activation(self, mini: Mini) -> Activation:
        """What the mini has done so far in its activation, which need not have begun."""
        return self.active if self.active and self.active.mini == mini.id else Activation(mini.id)

    def but(self, **changes: Any) -> "State":
        return structs.replace(self, **changes)

    def with_points(self, side: Side, points: int) -> "State":
        return self.but(points=(points, self.points[1]) if side == "A" else (self.points[0], points))

    def with_mini(self, mini: str, **changes: Any) -> "State":
        return self.but(minis={**self.minis, mini: structs.replace(self.minis[mini], **changes)})


def start(setup: Setup) -> State:
    minis: dict[str, Mini] = {}
    names = setup.mini_names()
    for side in SIDES:
        stats = {recruit.id: (recruit.attack, recruit.speed) for recruit in setup.warband(side).minis or ()}
        minis |= {mini: Mini(mini, side, *stats.get(mini, (0, 0)), name=names[mini]) for mini in setup.ids(side)}
    return State(setup, minis, dict.fromkeys(SIDES, 0))
