"""A story: one legal account of the match, with where it has every base. Only the rules ever extend one."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from typing import cast

from msgspec import Struct
from msgspec.structs import replace

from companion.engine.match import Moment
from companion.engine.squares import distance
from companion.engine.values import SIDES, Roll, Side
from companion.games.teeny.flow.costs import Habit
from companion.games.teeny.flow.position import Position
from companion.games.teeny.flow.state import NO_DOUBT, FlowState, Intent, Misplaced, Notice, Plans, StoredStory
from companion.games.teeny.rules.commands import TeenyCommand
from companion.games.teeny.rules.state import Mini, State
from companion.tracking.beam import Scored
from companion.tracking.identity import Candidates
from companion.tracking.looks import Figure, Gallery, mean_look
from companion.tracking.matching import match_bases
from companion.tracking.observation import Board, Observation

MAX_LATE_DIE_COMMANDS = 12
"""How far back in the record a die that is pressed late may belong."""
OFF_BOARD_SQUARES = 10
"""Further than any square, for pairing a base with a mini that is on none."""


@dataclass(frozen=True)
class Context:
    """What all the stories share."""

    root: Position
    """A position in the record from before any of them part ways."""
    record: tuple[TeenyCommand, ...]
    """The commands that have stood since."""
    plans: Plans
    blind: bool
    """Whether there is no camera now, so that the players judge range."""
    unseen: bool
    """Whether play has gone on with no camera, so that the record's squares are only stand-ins."""
    figures: Mapping[int, Figure]
    nameless: tuple[str, ...]
    """The minis whose names are not to be said."""
    figure_weights: dict[tuple[int | None, Side], tuple[float, ...]] = field(default_factory=dict)
    """A cache of how well each figure fits each of a side's names."""

    @cached_property
    def rosters(self) -> dict[Side, list[str]]:
        """Each side's minis, in warband order."""
        return {side: self.root.state.setup.ids(side) for side in SIDES}

    @cached_property
    def speeds(self) -> dict[Side, tuple[int, ...]]:
        """The Speed of each of those minis, as the record now has it."""
        minis = (self.root.after(self.record) or self.root).state.minis
        return {side: tuple(minis[name].speed for name in roster) for side, roster in self.rosters.items()}

    @cached_property
    def line_up(self) -> Gallery[str]:
        """The looks that the setup gives, by mini."""
        recruits = (recruit for side in SIDES for recruit in self.root.state.setup.warband(side).minis or ())
        return Gallery({recruit.id: mean_look(recruit.looks) for recruit in recruits if recruit.looks})


class Story(Struct, frozen=True, gc=False):
    context: Context
    position: Position
    commands: tuple[TeenyCommand, ...]
    """Since the root."""
    intent: Intent
    misplaced: Misplaced = ()
    corpses: tuple[str, ...] = ()
    """The slain who have been left lying on the board, and need never be lifted."""
    candidates: tuple[Candidates, Candidates] = NO_DOUBT
    """For each side, the names that the figure of each mini may really have; empty if there is no doubt."""
    figures: dict[str, int] = {}
    """By mini, the number of its figure, if the camera has given that a look."""
    habits: tuple[str, ...] = ()
    """The name of a habit for each time that the players have shown it."""
    early_die: Roll | None = None
    """A die that was rolled for a mini which has yet to be moved."""
    before: Story | None = None
    """The story before the provisional move and all that it implied, in case the move is put back."""
    implied: int = 0
    """How many things have just happened that nothing yet shows, such as passes."""
    stated: Hashable = None
    """What the buttons of this input have made certain."""
    notice: Notice | None = None
    """What there is to say of this input."""

    @property
    def state(self) -> State:
        return self.position.state

    def minis(self, ids: Iterable[str]) -> list[Mini]:
        return [self.position.state.minis[each] for each in ids]

    def square_of(self, mini: Mini) -> str | None:
        """Where the mini belongs: on its square, or at the end of its provisional move."""
        return self.intent.to if self.intent.to and self.intent.mini == mini.id else mini.at

    def stands_on(self, mini: Mini) -> str:
        """As `square_of`, for a mini that is known to be on the board."""
        return self.square_of(mini) or mini.square

    def layout(self) -> Hashable:
        """Equal for stories that have each base on the same square, the same way up."""
        move = self.intent.to and (self.intent.mini, self.intent.to)
        return self.position.layout.postures, move, self.misplaced, self.corpses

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

    def cost_of(self, habit: Habit) -> float:
        """What it costs to suppose that these players have just done that."""
        return habit.cost_after(self.habits, self.position.state.turn)

    def showing(self, habit: Habit) -> Story:
        """The story in which the players have shown a habit once more."""
        return replace(self, habits=habit.added_to(self.habits))

    def play(self, *commands: TeenyCommand) -> Story | None:
        """The story with these commands, which use up its intent; None if one is refused."""
        if not (position := self.position.after(commands)):
            return None
        commands = self.commands + commands
        return replace(self, position=position, commands=commands, intent=_NO_INTENT, before=None, implied=0)

    def resolve(self, *commands: TeenyCommand) -> Story | None:
        """As `play`, for a die or a target. The bases of those whom it slays or shifts stay where they are for now."""
        if not (story := self.play(*commands)):
            return None
        if story.position.layout.postures == self.position.layout.postures:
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
                return seen.shows(home, mini.side)
            return not square or seen.rules_out(square, mini.side) or self.bases()[square] != mini

        misplaced = tuple(each for each in self.misplaced if not is_put_right(*each))
        if len(misplaced) == len(self.misplaced):
            return self
        return replace(self, misplaced=misplaced, corpses=tuple(name for name, _ in misplaced if name in self.corpses))

    def with_bases(self, board: Board, alike: bool = False) -> Story:
        """The same story with its bases on these squares, after the record has changed with no hand to match it."""
        misplaced: dict[str, str | None] = {}
        for sides in [SIDES] if alike else zip(SIDES):
            own = [mini for mini in self.state.minis.values() if mini.side in sides]
            squares = [square for square, letter in board.items() if letter.upper() in sides]
            astray = [mini for mini in own if self.square_of(mini) not in squares]
            spare = [square for square in squares if all(self.square_of(mini) != square for mini in own)]
            found = match_bases(astray, spare, _squares_between)
            misplaced |= {mini.id: found.get(mini) for mini in astray if mini in found or self.square_of(mini)}
        return replace(self, misplaced=tuple(sorted(misplaced.items())), before=None)


Stories = Sequence[Scored[Story]]
"""The first is the one that the players are shown."""
_NO_INTENT = Intent()


def _squares_between(mini: Mini, square: str) -> int:
    return distance(mini.at, square) if mini.at else OFF_BOARD_SQUARES


def load_stories(flow_state: FlowState, now: Moment, count: int | None = None) -> list[Scored[Story]]:
    """The stories, or the first few, rebuilt from their differences from the record."""
    # The root is the same however many are loaded, so that any two stories' commands can be compared.
    forks = (max(each.undos, each.before.undos if each.before else 0) for each in flow_state.stories)
    reach = max(MAX_LATE_DIE_COMMANDS, *forks)
    moments = list(islice(now.backwards(), reach + 1))
    positions = cache(lambda undos: Position.of(moments[undos].state))
    record = tuple(cast(TeenyCommand, moment.entry.command) for moment in reversed(moments[:-1]) if moment.entry)
    blind, unseen = flow_state.camera.status == "blind", flow_state.style.unseen
    root = positions(len(record))
    nameless = () if blind or unseen else flow_state.nameless  # with no squares to go by, names are all there is
    context = Context(root, record, flow_state.plans, blind, unseen, flow_state.figures, nameless)

    def load(each: StoredStory) -> Story | None:
        if not (position := positions(each.undos).after(each.commands)):
            return None  # a later release's rules refuse it
        commands = record[: len(record) - each.undos] + each.commands
        knowledge = each.corpses, each.candidates, each.figures, each.habits, each.early_die
        before = load(each.before) if each.before else None
        story = Story(context, position, commands, each.intent, (), *knowledge, before)
        minis = story.state.minis
        misplaced = tuple((mini, square) for mini, square in each.misplaced if square != story.square_of(minis[mini]))
        return replace(story, misplaced=misplaced) if misplaced else story

    return [Scored(each.cost, story) for each in flow_state.stories[:count] if (story := load(each))]


def load_recorded(flow_state: FlowState, now: Moment) -> Story:
    """The story that the record tells, and that the players are shown."""
    return load_stories(flow_state, now, 1)[0].story


def store_stories(stories: Stories) -> tuple[StoredStory, ...]:
    """The stories as differences from the first, which is about to be the record."""
    record, least = stories[0].story.commands, min(cost for cost, _ in stories)

    def store(story: Story, cost: float = 0.0, before: StoredStory | None = None) -> StoredStory:
        undos, commands = diff(record, story.commands)
        knowledge = story.corpses, story.candidates, story.figures, story.habits, story.early_die
        return StoredStory(round(cost, 2), undos, commands, story.intent, story.misplaced, *knowledge, before)

    return tuple(store(story, cost - least, store(story.before) if story.before else None) for cost, story in stories)


def diff(old: Sequence[TeenyCommand], new: tuple[TeenyCommand, ...]) -> tuple[int, tuple[TeenyCommand, ...]]:
    """How many of the old commands must be undone, and what must then be played, to give the new."""
    differing = (n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a is not b and a != b)
    shared = next(differing, min(len(old), len(new)))
    return len(old) - shared, new[shared:]
