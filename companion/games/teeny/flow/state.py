"""All that Teeny's flow remembers between inputs. It is stored with each one, so a restart changes nothing."""

from typing import Any, Literal, Self

import msgspec
from msgspec import Struct, field, structs

from companion.engine.signals import View
from companion.engine.values import Roll, Side
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import TeenyCommand
from companion.games.teeny.rules.state import Waiting
from companion.tracking.identity import Candidates
from companion.tracking.looks import Figure
from companion.tracking.observation import as_rows

CameraStatus = Literal["clear", "hidden", "resting", "blind"]
"""The board is in view; a hand is at work on it; a hand is only resting on a part of it; or the camera is lost."""
Plans = dict[int, tuple[TeenyCommand, ...]]
Misplaced = tuple[tuple[str, str | None], ...]
"""Each mini whose base is not yet where the record has it, with the square that it is on; None if off the board."""
NO_DOUBT: tuple[Candidates, Candidates] = ((), ())

Refusal = Literal[
    "stray-die", "die-awaited", "nothing-to-choose", "no-special", "place-first", "bad-stat", "stats-awaited"
]
"""Why a press did nothing."""
Conclusion = Literal[
    "was-focus", "was-knockdown", "was-roll-off", "was-slain", "changed-mind", "board-turned", "caught-up",
    "was-special", "changed-places", "outside-zone", "idle-die", "early-die", "equal-hit", "equal-save",
]  # fmt: skip
"""What the table has just made of an input."""
Notice = Refusal | Conclusion


class _Stored(Struct, frozen=True, omit_defaults=True, gc=False):
    def but(self, **changes: Any) -> Self:
        return structs.replace(self, **changes)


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
    """When the first of the two OKs that pass was pressed."""


class StoredStory(_Stored, frozen=True):
    """A story, as its difference from the record. `Story` explains the fields that the two share."""

    cost: float = field(name="cost", default=0.0)
    """How far it is behind the likeliest story, in nats."""
    undos: int = field(name="undos", default=0)
    commands: tuple[TeenyCommand, ...] = field(name="commands", default=())
    intent: Intent = field(name="intent", default=Intent())
    misplaced: Misplaced = field(name="misplaced", default=())
    corpses: tuple[str, ...] = field(name="aside", default=())
    candidates: tuple[Candidates, Candidates] = field(name="candidates", default=NO_DOUBT)
    figures: dict[str, int] = field(name="figures", default={})
    habits: tuple[str, ...] = field(name="habits", default=())
    early_die: Roll | None = field(name="early_die", default=None)
    before: "StoredStory | None" = field(name="before", default=None)


class Camera(_Stored, frozen=True):
    """What the camera has shown."""

    status: CameraStatus = field(name="status", default="blind")
    view: View | None = field(name="view", default=None)
    """The latest view."""
    judged_view: View | None = field(name="weighed", default=None)
    """The latest view that the stories have been held against."""
    quarter_turns: int = field(name="quarter_turns", default=0)
    """How far a view must be turned clockwise to match the record."""
    left_over: tuple[str, ...] = field(name="left_over", default=())
    """The squares that held a base before anybody could have placed one, most likely from the last match."""
    scenery: tuple[str, ...] = field(name="scenery", default=())
    """The blocked squares. Whatever seems to stand on one is no base."""


class PlayStyle(_Stored, frozen=True):
    """How the players are telling the table what they do."""

    buttons_used_in_turn: int | None = field(name="stated_in_turn", default=None)
    """The turn in which they last pressed a button that they need not have."""
    unseen: bool = field(name="unseen", default=False)
    """Whether play has gone on by buttons with no camera, so that the record's squares may be wrong."""
    scripted: bool = field(name="scripted", default=False)
    """Whether a phone or a script began the open activation, so that its `end` is not the table's to give."""


class Go(_Stored, frozen=True):
    """Whose go it is, and what it is waiting for."""

    turn: int = field(name="turn")
    waiting: Waiting = field(name="waiting")
    step: int | None = field(name="step")
    side: Side | None = field(name="side")

    @property
    def is_mid_strike(self) -> bool:
        return self.waiting in ("target", "save")


class LastInput(_Stored, frozen=True):
    """The latest input that the tracker judged, and how long the table has been quiet since."""

    seconds: float = field(name="since", default=0.0)
    notice: Notice | None = field(name="notice", default=None)
    """What the table says about it, until the next input."""
    next_go: Go | None = field(name="next_go", default=None)
    """The go that the headline calls although the record awaits a save, since that save may well not be coming."""
    may_ask: bool = field(name="pause", default=False)
    """Whether play has paused for long enough to ask the players a question."""
    may_remind: bool = field(name="lull", default=False)
    """Whether play has paused for long enough to mention a mini that is missing or has fallen over."""


class FlowState(_Stored, frozen=True):
    stories: tuple[StoredStory, ...] = field(name="stories")
    """The first is the one that the record tells. The rest follow in order of cost."""
    camera: Camera = field(name="camera", default=Camera())
    style: PlayStyle = field(name="manner", default=PlayStyle())
    last_input: LastInput = field(name="remark", default=LastInput())
    figures: dict[int, Figure] = field(name="figures", default={})
    """What each figure looks like, by the number that the stories know it by."""
    nameless: tuple[str, ...] = field(name="nameless", default=())
    """The minis whose names in the record are still guesses, which the screen does not say."""
    doubt: float = field(name="doubt", default=0.0)
    """The evidence that the table has lost the match, in nats."""
    plans: Plans = field(name="plans", default={})
    """What the solo opponent does in the latest positions, by their keys."""
    die_colours: dict[Side, str] = field(name="die_colours", default={})
    """The colour of the last die that the camera saw each side throw."""
    by_hand: bool = field(name="by_hand", default=False)
    """At an undo point, whether the input was a hand's move, which is not to be read again once it is undone."""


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
    """What still means something in the flow state of the first release, which knew only one story."""

    stories: msgspec.Raw = msgspec.Raw()
    """Only later releases have this."""
    sight: _Sight = field(default_factory=_Sight)
    move: _Shift | None = None
    selected: str | None = None
    special: str | None = None
    target: str | None = None
    attack: int | None = None
    owes_end: bool = False
    adrift: bool = False
    trusting: bool = False


def decode(text: str) -> FlowState:
    """Reads a stored flow state of any release. Raises msgspec.DecodeError."""
    old = msgspec.json.decode(text, type=_FirstRelease)
    if len(old.stories):
        return msgspec.json.decode(text, type=FlowState)
    sight = old.sight
    mini, to = (old.move.mini, old.move.to) if old.move else (old.selected, None)
    # Every base is listed as misplaced, since the record is not to hand. Loading strikes out those that are not.
    story = StoredStory(
        intent=Intent(mini, to, old.special, old.target, old.attack), misplaced=tuple(sight.bases.items())
    )
    view = View(0, as_rows(sight.letters), sight.unsure) if sight.ever_clear else None
    camera = Camera(sight.camera, view, view, left_over=sight.left_over)
    style = PlayStyle(unseen=old.adrift or old.trusting, scripted=not old.owes_end)
    return FlowState((story,), camera, style=style, by_hand=True)  # it never read an undone move again
