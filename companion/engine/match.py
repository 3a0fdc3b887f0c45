"""A match: the commands that stand, and the state after each. Undo lives here, not in any game."""

from __future__ import annotations

import pickle
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import chain, islice
from typing import Any

from msgspec import Struct

from companion.engine.errors import Refused
from companion.engine.game import Game, Outline
from companion.engine.values import Command, Event, Refusal, Roll, Undo

MAX_PACKED_MOMENTS = 250
"""How many moments are packed together, and so how many entries are applied to step back into them."""


class Entry(Struct, frozen=True):
    """An accepted command, with what it did."""

    command: Command
    events: tuple[Event, ...] = ()
    joined: bool = False
    """Whether the same press or tap made the entry before it too."""
    seconds: float | None = None
    """How long the match had been on the table."""

    @property
    def is_tables_roll(self) -> bool:
        return isinstance(self.command, Roll) and self.command.by_table


@dataclass(frozen=True, slots=True, eq=False)
class Moment:
    """A state, linked to the one before it. Moments are shared, so a command costs the same in any match."""

    state: Any
    entry: Entry | None = None
    past: Moment | PackedMoments | None = field(default=None, repr=False)
    depth: int = 0
    """How many commands stand."""
    revision: int = 0
    """The revision that first reached it."""

    @property
    def earlier(self) -> Moment | None:
        return self.past.unpack() if isinstance(self.past, PackedMoments) else self.past

    def backwards(self) -> Iterator[Moment]:
        """This moment, and each before it back to the start."""
        moment: Moment | None = self
        while moment:
            yield moment
            moment = moment.earlier

    def after(self, game: Game[Any], entry: Entry, revision: int) -> Moment:
        return Moment(reduce(game.apply, entry.events, self.state), entry, self, self.depth + 1, revision)

    def history(self, game: Game[Any]) -> Iterator[tuple[Any, Event]]:
        """Each event that led here from the moment before, with the state before it."""
        if self.entry and (earlier := self.earlier):
            state = earlier.state
            for event in self.entry.events:
                yield state, event
                state = game.apply(state, event)


@dataclass(frozen=True, slots=True, eq=False)
class PackedMoments:
    """A run of old moments without their states, which take a hundred times the memory and can be worked out again."""

    game: Game[Any]
    base: Moment
    """The moment before the run."""
    data: bytes

    @classmethod
    def pack(cls, game: Game[Any], base: Moment, run: Iterable[Moment]) -> PackedMoments:
        return cls(game, base, zlib.compress(pickle.dumps([(each.entry, each.revision) for each in run]), 1))

    def unpack(self) -> Moment:
        """The last moment of the run."""
        moment = self.base
        for entry, revision in pickle.loads(zlib.decompress(self.data)):
            moment = moment.after(self.game, entry, revision)
        return moment


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    """One playing of a game. It is immutable, so each command gives a new one."""

    game: Game[Any]
    setup: Any
    now: Moment
    revision: int = 0
    """How many commands have been accepted, undos included. It only grows."""

    @classmethod
    def begin(cls, game: Game[Any], setup: Any) -> Match:
        return cls(game, setup, Moment(game.start(setup)))

    @property
    def state(self) -> Any:
        return self.now.state

    @property
    def outline(self) -> Outline:
        return self.game.outline(self.state)

    def judge(self, command: Command) -> tuple[Event, ...]:
        """Returns the events that a command would cause. Raises Refused."""
        if isinstance(command, Undo):
            if self.now.earlier is None:
                raise Refused("There is nothing to undo.")
            return ()
        events = self.game.decide(self.state, command)
        if isinstance(events, Refusal):
            raise Refused(events.why)
        return tuple(events)

    def with_entry(self, entry: Entry) -> Match:
        """Applies a stored entry without judging it."""
        revision = self.revision + 1
        if isinstance(entry.command, Undo):
            return replace(self, now=self.now.earlier or self.now, revision=revision)
        return replace(self, now=self.now.after(self.game, entry, revision), revision=revision)

    def packed(self) -> Match:
        """The same match in far less memory. Stepping back through what it has played so far is then slower."""
        loose, base = [], self.now
        while isinstance(base.past, Moment):
            loose.append(base)
            base = base.past
        loose.reverse()
        for start in range(0, len(loose), MAX_PACKED_MOMENTS):
            *run, last = loose[start : start + MAX_PACKED_MOMENTS]
            base = replace(last, past=PackedMoments.pack(self.game, base, run))
        return replace(self, now=base)

    def play(self, command: Command) -> Match:
        """Judges a command and applies it. Raises Refused."""
        return self.with_entry(Entry(command, self.judge(command)))

    def moments(self) -> list[Moment]:
        """Every moment that stands, from the start to now; each one's index is its depth."""
        return list(self.now.backwards())[::-1]

    def is_same_as(self, other: Match) -> bool:
        """Whether both have had as many commands, and the same ones stand after the same set-up."""
        if (self.setup, self.revision) != (other.setup, other.revision):
            return False
        return [each.entry for each in self.moments()] == [each.entry for each in other.moments()]

    def commands_to_reach(self, goal: Moment) -> list[Command]:
        """The undos and commands that lead to a moment which branched off from this match a little while ago."""
        now, undos, commands = self.now, 0, list[Command]()
        while now is not goal:
            if now.depth > goal.depth and now.earlier:
                now, undos = now.earlier, undos + 1
            elif goal.entry and goal.earlier:
                commands.append(goal.entry.command)
                goal = goal.earlier
            else:
                break
        return [*[Undo()] * undos, *reversed(commands)]

    def depth_before_last_input(self) -> int:
        """How many commands would stand if the last press or tap were taken back."""
        return next((m.depth - 1 for m in self.now.backwards() if m.entry and not m.entry.joined), 0)

    def told(self, moment: Moment) -> list[str]:
        """Returns the log's sentences for the command that led to a moment."""
        return self.told_together([moment])[0]

    def told_together(
        self, moments: Sequence[Moment], leave_out: Callable[[Any, Event], bool] = lambda state, event: False
    ) -> list[list[str]]:
        """As `told`, for each of some consecutive moments, oldest first. A move is one sentence, at its last square."""
        histories = [[each for each in moment.history(self.game) if not leave_out(*each)] for moment in moments]
        sentences = iter(self.game.narrate(list(chain.from_iterable(histories))))
        return [list(filter(None, islice(sentences, len(history)))) for history in histories]
