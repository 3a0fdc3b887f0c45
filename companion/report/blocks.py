"""What a report is made of. The page, Markdown and the terminal each set these out in their own way.

Every string here is plain text and may hold players' own words, so whoever writes one out must keep it text.
"""

from typing import Literal

from msgspec import Struct

from companion.engine.values import Side


class Block(Struct, frozen=True):
    @property
    def kind(self) -> str:
        return type(self).__name__.lower()


class Words(Block, frozen=True):
    text: str
    aside: bool = False


class Highlight(Struct, frozen=True):
    """A moment that the report links to, such as a turning point."""

    depth: int
    side: Side | None
    where: str
    figure: str
    text: str
    detail: str
    better: bool = False
    """Whether following the link should draw the better choice."""
    lead: str = ""
    """What it meant for the match, as in "Sam took the lead."."""


class Highlights(Block, frozen=True):
    items: tuple[Highlight, ...]
    key: str = ""
    """How to read the items' details. If there is a key, they are sums, and the page folds them away with it."""


class Row(Struct, frozen=True):
    cells: tuple[str, ...]
    side: Side | None = None
    depth: int | None = None
    piece: str | None = None
    """The id of the mini or unit that it is about, for its portrait."""


class Grid(Block, frozen=True):
    caption: str
    columns: tuple[str, ...]
    rows: tuple[Row, ...]
    figures: tuple[int, ...] = ()
    """Which columns hold numbers."""


class Bar(Struct, frozen=True):
    label: str
    side: Side
    size: float
    figure: str


class Bars(Block, frozen=True):
    bars: tuple[Bar, ...]


class Faces(Block, frozen=True):
    """How often each face came up for one side."""

    side: Side
    name: str
    counts: tuple[int, ...]
    words: str


class Passage(Struct, frozen=True):
    """One stretch of the story, such as an activation. It runs from just after the depth `start` to `end`."""

    start: int
    end: int
    chapter: str
    part: str
    side: Side | None
    text: str
    narration: tuple[str, ...]
    flag: str = ""
    """Such as "Turning point"."""


class Chapter(Struct, frozen=True):
    title: str
    passages: tuple[Passage, ...]


class Story(Block, frozen=True):
    chapters: tuple[Chapter, ...]
    folded: bool
    """Whether it is there to be looked up, rather than read through."""


class Section(Struct, frozen=True):
    heading: str
    blocks: tuple[Block, ...]
    role: Literal["lead", "scene", "cast", "detail"] = "detail"
    """The page shows the lead and folds the rest. A battle report begins with the scene, and ends with the cast."""
