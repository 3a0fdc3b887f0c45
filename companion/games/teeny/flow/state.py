"""All that Teeny's flow remembers between inputs. It is stored with each one, so a restart changes nothing."""

from typing import Literal, TypedDict, Unpack

from msgspec import Struct, field, structs

from companion.engine.signals import View
from companion.engine.values import Side
from companion.flow.dice import Input
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import TeenyCommand

CameraStatus = Literal["clear", "hidden", "blind"]
Plans = dict[int, tuple[TeenyCommand, ...]]
Misplaced = tuple[tuple[str, str | None], ...]
"""Each mini whose base is not yet where the record has it, with the square that it is on; None if off the board."""

Notice = Literal[
    "stray-die", "die-awaited", "nothing-to-choose", "no-special", "place-first", "bad-stat", "stats-awaited",
    "was-focus", "was-knockdown", "was-roll-off", "was-slain", "changed-mind", "board-turned", "caught-up",
    "was-special", "changed-places", "outside-zone",
]  # fmt: skip
"""Why a press did nothing, or what the table has just concluded. It is said until the next input."""


class _Stored(Struct, frozen=True, omit_defaults=True, gc=False):
    pass


class Intent(_Stored, frozen=True):
    """What has been begun or chosen in this activation or placement, and is not yet in the record."""

    mini: str | None = field(name="mini", default=None)
    to: str | None = field(name="to", default=None)
    """Where that mini has been moved. Only where it ends up will count."""
    special: StrikeKind | None = field(name="special", default=None)
    target: str | None = field(name="target", default=None)
    attack: int | None = field(name="attack", default=None)
    """The first of the two stats that are typed after a placement."""
    pass_asked_seconds: float | None = field(name="pass_asked", default=None)


class StoredStory(_Stored, frozen=True):
    """A story, as its difference from the record."""

    cost: float = field(name="cost", default=0.0)
    undos: int = field(name="undos", default=0)
    commands: tuple[TeenyCommand, ...] = field(name="commands", default=())
    intent: Intent = field(name="intent", default=Intent())
    misplaced: Misplaced = field(name="misplaced", default=())
    unnamed: tuple[str, ...] = field(name="unnamed", default=())
    aside: tuple[str, ...] = field(name="aside", default=())
    before: "StoredStory | None" = field(name="before", default=None)


class _CameraChanges(TypedDict, total=False):
    status: CameraStatus
    view: View | None
    weighed: View | None
    quarter_turns: int
    left_over: tuple[str, ...]
    scenery: tuple[str, ...]


class Camera(_Stored, frozen=True):
    status: CameraStatus = field(name="status", default="blind")
    view: View | None = field(name="view", default=None)
    """The latest view that showed any square."""
    weighed: View | None = field(name="weighed", default=None)
    """The latest view that the stories have been held against."""
    quarter_turns: int = field(name="quarter_turns", default=0)
    """How far a view must be turned clockwise to match the record."""
    left_over: tuple[str, ...] = field(name="left_over", default=())
    """The squares that held a base before anybody could have placed one, most likely from the last match."""
    scenery: tuple[str, ...] = field(name="scenery", default=())
    """The blocked squares. Whatever seems to stand on one is no base."""

    def but(self, **changes: Unpack[_CameraChanges]) -> "Camera":
        return structs.replace(self, **changes)


class Manner(_Stored, frozen=True):
    """How the match is being played."""

    stated_in_turn: int | None = field(name="stated_in_turn", default=None)
    """When the players last pressed a button that they need not have."""
    unseen: bool = field(name="unseen", default=False)
    """Whether play has gone on by buttons with no camera, so that the record's squares may be wrong."""
    scripted: bool = field(name="scripted", default=False)
    """Whether a phone or a script began the open activation, so that its `end` is not the table's to give."""


class Remark(_Stored, frozen=True):
    """What the table has to say of its own accord."""

    since_seconds: float = field(name="since", default=0.0)
    """When the last input came."""
    notice: Notice | None = field(name="notice", default=None)
    lull: bool = field(name="lull", default=False)
    """Whether nothing has happened for long enough to mention a missing mini."""
    pause: bool = field(name="pause", default=False)
    """Or to ask a question."""


class _Changes(TypedDict, total=False):
    stories: tuple[StoredStory, ...]
    camera: Camera
    presses: tuple[Input, ...]
    manner: Manner
    remark: Remark
    plans: Plans
    die_colours: dict[Side, str]
    by_hand: bool


class FlowState(_Stored, frozen=True):
    stories: tuple[StoredStory, ...] = field(name="stories")
    """The likeliest first. That one is the record."""
    camera: Camera = field(name="camera", default=Camera())
    presses: tuple[Input, ...] = field(name="presses", default=())
    """Those made while a hand hides the board, to be judged with whatever it is doing."""
    manner: Manner = field(name="manner", default=Manner())
    remark: Remark = field(name="remark", default=Remark())
    plans: Plans = field(name="plans", default={})
    """What the solo opponent does in the latest positions, by their keys."""
    die_colours: dict[Side, str] = field(name="die_colours", default={})
    """That of the last die which the camera saw each side throw."""
    by_hand: bool = field(name="by_hand", default=False)
    """At an undo point: the input was a hand's move, which is not to be read again once it is undone."""

    def but(self, **changes: Unpack[_Changes]) -> "FlowState":
        return structs.replace(self, **changes)
