"""Reads a stored flow state, including the one that the first release kept, which knew only one story."""

from typing import Literal

import msgspec
from msgspec import Struct

from companion.engine.signals import View
from companion.engine.squares import FILES, RANKS
from companion.games.teeny.flow.state import Camera, FlowState, Intent, PlayStyle, StoredStory


class _Shift(Struct):
    mini: str
    to: str


class _Sight(Struct):
    camera: Literal["clear", "hidden", "blind"] = "blind"
    ever_clear: bool = False
    letters: dict[str, str] = {}
    unsure: tuple[str, ...] = ()
    bases: dict[str, str] = {}
    left_over: tuple[str, ...] = ()


class _FirstRelease(Struct):
    """The fields that still mean something. The opponent's plans are dropped, and it thinks again."""

    stories: msgspec.Raw = msgspec.Raw()
    """Only later releases have this."""
    sight: _Sight = msgspec.field(default_factory=_Sight)
    move: _Shift | None = None
    selected: str | None = None
    special: str | None = None
    target: str | None = None
    attack: int | None = None
    owes_end: bool = False
    adrift: bool = False
    trusting: bool = False


def decode(text: str) -> FlowState:
    """Raises msgspec.DecodeError."""
    old = msgspec.json.decode(text, type=_FirstRelease)
    if len(old.stories):
        return msgspec.json.decode(text, type=FlowState)
    sight = old.sight
    mini, to = (old.move.mini, old.move.to) if old.move else (old.selected, None)
    # Every base is listed as misplaced, since the record is not to hand. Loading strikes out those that are not.
    story = StoredStory(
        intent=Intent(mini, to, old.special, old.target, old.attack), misplaced=tuple(sight.bases.items())
    )
    rows = tuple("".join(sight.letters.get(file + rank, ".") for file in FILES) for rank in reversed(RANKS))
    view = View(0, rows, sight.unsure) if sight.ever_clear else None
    camera = Camera(sight.camera, view, view, left_over=sight.left_over)
    style = PlayStyle(unseen=old.adrift or old.trusting, scripted=not old.owes_end)
    return FlowState((story,), camera, style=style, by_hand=True)  # it never read an undone move again
