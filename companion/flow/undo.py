"""Undo points: how things stood before each input, so that UNDO can take it back through any change of mind."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, takewhile
from typing import Any

import msgspec

from companion.engine.match import Match
from companion.engine.values import Command, Undo
from companion.flow.flow import Flow, Input


class _Envelope(msgspec.Struct, omit_defaults=True):
    """A stored undo point that has more than a flow state. A bare flow state reads as one with no `flow_state`."""

    flow_state: msgspec.Raw = msgspec.Raw()
    withdrawn: tuple[Any, ...] = ()
    presses: tuple[Input, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class UndoPoint:
    """How things stood before one input."""

    flow_state: Any
    depth: int
    """How many of the commands that stood then were left standing by the input."""
    below: UndoPoint | None = field(repr=False)
    height: int
    withdrawn: tuple[Command, ...] = ()
    """The rest of them, which a change of mind took back. UNDO plays them again."""
    held: tuple[Input, ...] = ()
    """The earlier inputs that were judged together with this one. UNDO has them judged again without it."""

    @classmethod
    def decode(
        cls, text: str, flow: Flow[Any], match: Match, depth: int, below: UndoPoint | None, height: int
    ) -> UndoPoint:
        """Reads what `encode` wrote. Raises msgspec.DecodeError."""
        stored = msgspec.json.decode(text, type=_Envelope | None) or _Envelope()
        flow_text = bytes(stored.flow_state).decode() or text
        withdrawn = tuple(msgspec.convert(each, match.game.command_type) for each in stored.withdrawn)
        return cls(flow.decode(flow_text), depth, below, height, withdrawn, stored.presses or held_in(flow_text))

    def encode(self) -> str:
        """The flow state as JSON, in an envelope only if there is more to go with it."""
        flow_state = msgspec.json.encode(self.flow_state)
        if self.withdrawn or self.held:
            return msgspec.json.encode(_Envelope(msgspec.Raw(flow_state), self.withdrawn, self.held)).decode()
        return flow_state.decode()

    def before(self, match: Match, commands: Sequence[Command]) -> UndoPoint:
        """The undo point, keeping whatever these commands are about to take back from beneath it."""
        undos = len(list(takewhile(lambda command: isinstance(command, Undo), commands)))
        undone = islice(match.now.backwards(), undos)
        lost = [moment.entry.command for moment in undone if moment.entry and moment.depth <= self.depth]
        return replace(self, depth=self.depth - len(lost), withdrawn=(*reversed(lost), *self.withdrawn))


def held_in(flow_state: str) -> tuple[Input, ...]:
    """The presses in a stored flow state. The second release held them there, and not in the gate."""
    stored = msgspec.json.decode(flow_state, type=_Envelope | None)
    return stored.presses if stored else ()
