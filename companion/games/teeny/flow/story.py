"""A story: one legal account of the match, with where it has every base. Only the rules ever extend one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from typing import ClassVar, cast

from msgspec import Struct, msgpack
from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.squares import distance
from companion.games.teeny.flow.state import FlowState, Intent, Misplaced, Notice, Plans, StoredStory
from companion.games.teeny.rules.commands import TeenyCommand
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.state import Mini, State, Waiting
from companion.tracking.beam import Scored
from companion.tracking.matching import match_bases
from companion.tracking.observation import EMPTY, Board, Observation

MAX_CACHED_POSITIONS = 1536
MAX_LATE_DIE_COMMANDS = 12
"""How far back in the record a die that is pressed late may belong."""
OFF_BOARD_SQUARES = 10
"""Further than any square, for pairing a base with a mini that is on none."""


class Position:
    """A state with the rules' answers about it. Equal states share one, so that the rules are asked only once."""

    __slots__ = ("_following", "layout", "may_act", "prospects", "state", "waiting")
    _known: ClassVar[dict[tuple[int, bytes, bytes], Position]] = {}

    state: State
    waiting: Waiting
    may_act: list[Mini]
    layout: bytes
    """Each mini's square and posture. Like `prospects` it is bytes, which remember their hash."""
    prospects: bytes
    """All that bears on what may happen next, but for the pools of specials. How it came about is left out."""
    _following: dict[TeenyCommand, Position | None]

    def __new__(cls, state: State) -> Position:
        minis, rest = _encode(state.minis), replace(state, setup=None, minis=None)
        key = id(state.setup), minis, _encode(rest)
        if position := cls._known.get(key):
            return position
        if len(cls._known) >= MAX_CACHED_POSITIONS:
            cls._known.clear()
        position = super().__new__(cls)
        position.state, position.waiting, position.may_act = state, state.waiting, state.may_act()
        position.layout = _encode(list(map(_posture, state.minis.values())))
        position.prospects, position._following = minis + _encode(_prospects(state)), {}
        cls._known[key] = position  # only now, since any thread may look
        return position

    def after(self, commands: Iterable[TeenyCommand]) -> Position | None:
        """None if the rules refuse one of the commands."""
        position = self
        for command in commands:
            if (following := position._following.get(command, position)) is position:
                state = try_commands(position.state, command)
                following = position._following[command] = Position(state) if state else None
            if not following:
                return None
            position = following
        return position


_encode = msgpack.Encoder().encode
_posture = attrgetter("at", "down", "slain")


def _prospects(state: State) -> State:
    """The state without whatever only tells of the past, so that a field which the rules gain is kept by default."""
    active, strike = state.active, state.strike
    has_rolled = active and active.struck and not (strike and strike.waiting == "hit")
    return replace(
        state,
        setup=None,
        minis=None,
        specials=state.step is None and state.specials["A"],
        pools_unknown=False,
        first=state.step is None and state.first,
        impetus=state.impetus if state.step or state.switches.tie == "swap" else None,
        active=active.mini if active and has_rolled and state.switches.dash == "free" else active,
        strike=strike and replace(strike, activation_before=None, specials_paid=0, dice=()),
    )


@dataclass(frozen=True, slots=True)
class Context:
    """What all the stories share."""

    root: Position
    """A position in the record from before any of them part ways."""
    record: tuple[TeenyCommand, ...]
    """The commands that have stood since."""
    plans: Plans
    blind: bool
    """With no camera, the players judge range."""
    unseen: bool
    """Whether play has gone on with no camera, so that the record's squares are only stand-ins."""


class Story(Struct, frozen=True, gc=False):
    context: Context
    position: Position
    commands: tuple[TeenyCommand, ...]
    """Since the root."""
    intent: Intent
    misplaced: Misplaced = ()
    unnamed: tuple[str, ...] = ()
    """The minis that were placed or moved together with a team-mate, and may yet turn out to be one another."""
    aside: tuple[str, ...] = ()
    """The slain whose bases have been pushed to a spare square, and need never be lifted."""
    before: Story | None = None
    """The story before the provisional move and all that it implied, in case the move is put back."""
    implied: int = 0
    """How many steps have just been taken that nothing yet shows, such as passes."""
    stated: Hashable = None
    """What the buttons of this input have made certain."""
    refusal: Notice | None = None

    @property
    def state(self) -> State:
        return self.position.state

    def minis(self, ids: Iterable[str]) -> list[Mini]:
        return [self.state.minis[each] for each in ids]

    def square_of(self, mini: Mini) -> str | None:
        """Where the mini belongs: on its square, or at the end of its provisional move."""
        return self.intent.to if self.intent.to and self.intent.mini == mini.id else mini.at

    def layout(self) -> Hashable:
        """Equal for stories that have each base on the same square, the same way up."""
        return self.position.layout, self.intent.to and (self.intent.mini, self.intent.to), self.misplaced

    def bases(self) -> dict[str, Mini]:
        """Whose base is on each occupied square, the slain included until they are lifted."""
        minis, misplaced = self.state.minis, dict(self.misplaced)
        strays = {square: minis[mini] for mini, square in self.misplaced if square}
        return strays | {
            square: mini for mini in minis.values() if mini.id not in misplaced and (square := self.square_of(mini))
        }

    def board(self) -> dict[str, str]:
        return {square: self.letter(mini) for square, mini in self.bases().items()}

    def letter(self, mini: Mini) -> str:
        lying = mini.down and not (self.intent.to and self.intent.mini == mini.id)
        return mini.side.lower() if lying else mini.side

    def play(self, *commands: TeenyCommand) -> Story | None:
        """The story with these commands, which use up its intent; None if one is refused."""
        if not (position := self.position.after(commands)):
            return None
        return Story(self.context, position, self.commands + commands, _NO_INTENT, self.misplaced, self.unnamed,
                     self.aside, stated=self.stated, refusal=self.refusal)  # fmt: skip

    def resolve(self, *commands: TeenyCommand) -> Story | None:
        """As `play`, for a die or a target. The bases of those whom it slays or shifts stay where they are for now."""
        if not (story := self.play(*commands)):
            return None
        if story.position.layout == self.position.layout:
            return story
        known, after = dict(self.misplaced), story.state.minis
        shifted = [(m.id, m.at) for m in self.state.minis.values() if after[m.id].at != m.at and m.id not in known]
        return replace(story, misplaced=(*story.misplaced, *shifted)) if shifted and not self.context.blind else story

    def intend(self, intent: Intent) -> Story:
        return replace(self, intent=intent, implied=0)

    def forget_pass(self) -> Story:
        """The story without the first of the two OKs that pass."""
        return self.intend(replace(self.intent, pass_asked_seconds=None))

    def tidy(self, seen: Observation) -> Story:
        """Forgets each misplaced base that has now been lifted, or put where it belongs."""
        if not self.misplaced:
            return self

        def is_put_right(name: str, square: str | None) -> bool:
            mini = self.state.minis[name]
            if home := self.square_of(mini):
                return seen.letters.get(home, EMPTY).upper() == mini.side
            return not square or seen.rules_out(square, mini.side) or self.bases()[square] != mini

        return replace(self, misplaced=tuple(each for each in self.misplaced if not is_put_right(*each)))

    def with_bases(self, board: Board) -> Story:
        """The same story with its bases on these squares, after the record has changed with no hand to match it."""
        minis = self.state.minis.values()
        misplaced: dict[str, str | None] = {}
        for side in {mini.side for mini in minis}:
            own = [mini for mini in minis if mini.side == side]
            squares = [square for square, letter in board.items() if letter.upper() == side]
            astray = [mini for mini in own if self.square_of(mini) not in squares]
            spare = [square for square in squares if all(self.square_of(mini) != square for mini in own)]
            found = match_bases(astray, spare, _squares_between)
            misplaced |= {mini.id: found.get(mini) for mini in astray if mini in found or self.square_of(mini)}
        return replace(self, misplaced=tuple(sorted(misplaced.items())), before=None)


_NO_INTENT = Intent()


def _squares_between(mini: Mini, square: str) -> int:
    return distance(mini.at, square) if mini.at else OFF_BOARD_SQUARES


def load_stories(flow_state: FlowState, now: Moment, count: int | None = None) -> list[Scored[Story]]:
    """The stories, or the first few, rebuilt from their differences from the record."""
    stored = flow_state.stories[:count]
    reach = max(MAX_LATE_DIE_COMMANDS, *(max(each.undos, each.before.undos if each.before else 0) for each in stored))
    moments = list(islice(backwards(now), reach + 1))
    positions = lru_cache(None)(lambda undos: Position(moments[undos].state))
    record = tuple(cast(TeenyCommand, moment.entry.command) for moment in reversed(moments[:-1]) if moment.entry)
    blind = flow_state.camera.status == "blind"
    context = Context(positions(len(record)), record, flow_state.plans, blind, flow_state.manner.unseen)

    def load(each: StoredStory) -> Story | None:
        if not (position := positions(each.undos).after(each.commands)):
            return None  # a later release's rules refuse it
        commands = record[: len(record) - each.undos] + each.commands
        before = load(each.before) if each.before else None
        story = Story(context, position, commands, each.intent, (), each.unnamed, each.aside, before)
        minis = story.state.minis
        misplaced = tuple((mini, square) for mini, square in each.misplaced if square != story.square_of(minis[mini]))
        return replace(story, misplaced=misplaced) if misplaced else story

    return [Scored(each.cost, story) for each in stored if (story := load(each))]


def load_likeliest(flow_state: FlowState, now: Moment) -> Story:
    return load_stories(flow_state, now, 1)[0].story


def store_stories(stories: Sequence[Scored[Story]]) -> tuple[StoredStory, ...]:
    """The stories as differences from the first, which is about to be the record."""
    record = stories[0].story.commands

    def store(story: Story, cost: float = 0.0, before: StoredStory | None = None) -> StoredStory:
        undos, commands = diff(record, story.commands)
        bases = story.misplaced, story.unnamed, story.aside
        return StoredStory(round(cost, 2), undos, commands, story.intent, *bases, before)

    return tuple(store(story, cost, store(story.before) if story.before else None) for cost, story in stories)


def diff(old: Sequence[TeenyCommand], new: tuple[TeenyCommand, ...]) -> tuple[int, tuple[TeenyCommand, ...]]:
    """How many of the old commands must be undone, and what must then be played, to give the new."""
    shared = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    return len(old) - shared, new[shared:]


def backwards(now: Moment) -> Iterator[Moment]:
    moment: Moment | None = now
    while moment:
        yield moment
        moment = moment.earlier
