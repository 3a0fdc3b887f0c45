"""What a player of Teeny can ask for."""

from msgspec import Struct, structs

from companion.engine.values import Command, Concede, Draw, Name, Roll, Side


class _ToSquare(Command, frozen=True, tag="__to_square"):
    mini: Name
    to: Name

    def __post_init__(self) -> None:
        structs.force_setattr(self, "to", self.to.lower())


class Place(_ToSquare, frozen=True, tag="place"):
    attack: int | None = None
    """With `speed`, the stats of a mini that the setup gave none."""
    speed: int | None = None


class Move(_ToSquare, frozen=True, tag="move"):
    pass


class Dash(_ToSquare, frozen=True, tag="dash"):
    pass


class Stand(Command, frozen=True, tag="stand"):
    mini: Name


class Attack(Command, frozen=True, tag="attack"):
    mini: Name
    target: Name | None = None
    focus: bool = False


class Knockdown(Command, frozen=True, tag="knockdown"):
    mini: Name
    target: Name


class UseSpecial(Command, frozen=True, tag="special"):
    """Uses one of the scenario's home-made specials."""

    mini: Name
    name: Name
    target: Name


class Target(Command, frozen=True, tag="target"):
    """Names the enemy that an attack with no target has hit."""

    mini: Name


class End(Command, frozen=True, tag="end"):
    mini: Name


StrikeCommand = Attack | Knockdown | UseSpecial
Act = Move | Dash | Stand | StrikeCommand | End


class OutOfTurn(Command, frozen=True, tag="out-of-turn"):
    """Activates a mini whose go it is not, because the players let it."""

    mini: Name


class UnknownRoll(Command, frozen=True, tag="unknown-roll"):
    """Answers a strike's die that nobody gave, with what the board shows of it: a hit, a save or a fall, or none."""

    succeeded: bool


class UnknownRollOff(Command, frozen=True, tag="unknown-roll-off"):
    """Settles a roll-off that nobody gave. The pools are unknown, so they limit nothing."""

    impetus: Side


class Identity(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A mini, and the name under which the record has had its figure."""

    mini: Name
    taken_for: Name
    acted: bool = False


class Identify(Command, frozen=True, tag="identify"):
    """Shares out some minis' names afresh among the same figures. Nothing on the board changes."""

    minis: tuple[Identity, ...]


class Correct(Command, frozen=True, tag="correct"):
    """What both players agree on: something about a `mini` or a `side`, whose `go` it is, or a command to `allow`."""

    mini: Name | None = None
    at: Name | None = None
    swap: Name | None = None
    down: bool | None = None
    slain: bool | None = None
    acted: bool | None = None
    attack: int | None = None
    speed: int | None = None
    side: Side | None = None
    specials: int | None = None
    allow: Place | Act | Target | Roll | None = None
    """A hit die or a save that is allowed succeeds, whatever it shows."""
    points: int | None = None
    go: Name | None = None


TeenyCommand = (
    Place | Act | Target | OutOfTurn | UnknownRoll | UnknownRollOff | Identify | Correct | Roll | Concede | Draw
)
