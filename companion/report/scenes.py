"""A position in terms that fit any game, for the pictures and for counting losses."""

from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from msgspec import Struct

from companion.engine.values import Side

Condition = Literal["standing", "down", "out"]
CONDITIONS: tuple[Condition, ...] = get_args(Condition)
Terrain = Literal["blocked", "cover", "objective"]


class Piece(Struct, frozen=True):
    """A mini or a unit."""

    id: str
    side: Side
    name: str
    place: str | None
    """A square or an area; None while it is off the table."""
    condition: Condition = "standing"
    notes: tuple[str, ...] = ()
    """A few short words each, such as its stats or its chits."""


class Scene(Struct, frozen=True):
    pieces: tuple[Piece, ...] = ()
    score: Mapping[Side, str] = {}
    """How each side stands, as in "4 left"."""
    areas: tuple[str, ...] | None = None
    """None for a game that is played on the squares."""
    terrain: Mapping[Terrain, Sequence[str]] = {}
    """The squares of each kind."""
    melees: tuple[tuple[str, str], ...] = ()
    """Pairs of pieces' ids."""

    def of(self, side: Side) -> list[Piece]:
        return [piece for piece in self.pieces if piece.side == side]

    def became(self, condition: Condition, before: "Scene") -> list[Piece]:
        """The pieces that are in a condition now, and were not before."""
        already = {piece.id for piece in before.pieces if piece.condition == condition}
        return [piece for piece in self.pieces if piece.condition == condition and piece.id not in already]

    def losses(self, side: Side) -> int:
        return sum(piece.condition == "out" for piece in self.of(side))
