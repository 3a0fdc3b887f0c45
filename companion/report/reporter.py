"""What a game offers so that its matches can be told and drawn, in terms that fit any game."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar, get_args

from msgspec import Struct, field

from companion.analysis.model import Analysis
from companion.engine.game import Game
from companion.engine.match import Entry, Match
from companion.engine.registry import import_part
from companion.engine.values import Side
from companion.report.blocks import Chapter, Section
from companion.report.prose import Deed
from companion.store.documents import Documents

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
    pins: Mapping[str, tuple[int, int]] = {}
    """Where each area lies on the map, in per cent from the left and the top. Empty if there is no map."""

    def of(self, side: Side) -> list[Piece]:
        return [piece for piece in self.pieces if piece.side == side]

    def became(self, condition: Condition, before: "Scene") -> list[Piece]:
        """The pieces that are in a condition now, and were not before."""
        already = {piece.id for piece in before.pieces if piece.condition == condition}
        return [piece for piece in self.pieces if piece.condition == condition and piece.id not in already]

    def losses(self, side: Side) -> int:
        return sum(piece.condition == "out" for piece in self.of(side))


State = TypeVar("State")


class Arrow(Struct, frozen=True):
    """Something to draw on the diagram. One that goes nowhere marks its square."""

    kind: Literal["move", "strike", "slain"]
    start: str = field(name="from")
    to: str


@dataclass(frozen=True)
class Reporter(Generic[State]):
    """How one game's matches are cut into passages, drawn and summed up."""

    locate: Callable[[State], tuple[str, str, Side | None]]
    """The chapter and the part of it that a state is in, and whose go it is."""
    ends_passage: Callable[[State, Entry | None], bool]
    """Whether a passage ends at this state, given what comes next."""
    is_aside: Callable[[State, Any], bool]
    """Whether an event's sentence only keeps the players' place, so that the story reads better without it."""
    sections: Callable[[Match, Analysis[Any], tuple[Chapter, ...]], Iterable[Section]]
    scene: Callable[[State], Scene] = lambda state: Scene()
    acting_side: Callable[[State], Side | None] = lambda state: None
    """Whose piece is in the middle of its go, for a game in which one may go out of turn."""
    arrows: Callable[[State, Any], Sequence[Arrow]] = lambda state, event: ()
    deeds: Callable[[Sequence[tuple[State, Any]]], Iterable[Deed]] = lambda history: ()
    """What a battle report tells of a passage, given each of its events with the state before it."""
    introduce: Callable[[Match], str] = lambda match: f"{' met '.join(match.outline.names.values())}."
    """The first sentence of a battle report."""
    map: Callable[[Any], bytes] = lambda setup: b""
    """The JPEG on which a set-up's areas lie, if it has one."""
    narration: Callable[[Match], Mapping[int, Sequence[str]]] = lambda match: {}
    """The players' own words, by the depth of the moment that they are about."""
    portraits: Callable[[Documents, str, Any, bool], Mapping[str, bytes]] = lambda documents, match, setup, camera: {}
    """A square JPEG for each figure of a match that has one, by the figure's id."""


def reporter_for(game: Game[Any]) -> Reporter[Any]:
    reporter: Reporter[Any] = import_part(game.name, "review").REPORTER
    return reporter
