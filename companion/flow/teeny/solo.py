"""The solo opponent's part at the table: its plan is said aloud, and the player carries it out."""

import zlib
from typing import NamedTuple

import msgspec

from companion.flow.teeny.held import Held
from companion.games.teeny.commands import Attack, Dash, Knockdown, Move, Place, Target, TeenyCommand
from companion.games.teeny.rules import tried
from companion.games.teeny.state import State
from companion.signals import Advice

PLANS_KEPT = 4
"""Enough for a striker's Dashes and the activation after them, and for a die to be undone."""


class Plan(NamedTuple):
    """What the opponent does, up to its next die or the end of its activation."""

    commands: tuple[TeenyCommand, ...]

    @property
    def mini(self) -> str:
        first = self.commands[0]
        return str(getattr(first, "mini", ""))

    @property
    def to(self) -> str | None:
        """Where its mini ends up, if it moves."""
        return next((step.to for step in reversed(self.commands) if isinstance(step, Place | Move | Dash)), None)

    @property
    def strike(self) -> Attack | Knockdown | None:
        last = self.commands[-1]
        return last if isinstance(last, Attack | Knockdown) else None

    @property
    def target(self) -> str | None:
        last = self.commands[-1]
        return last.mini if isinstance(last, Target) else None


def is_its_go(state: State) -> bool:
    solo = state.setup.solo
    return bool(solo and state.side == solo.side and state.waiting in ("place", "activation", "target"))


def may_place_first(state: State) -> bool:
    """Nobody has placed yet, so the opponent has its first placement ready in case the player gives it the go."""
    solo = state.setup.solo
    return bool(solo and state.waiting == "place" and not state.side and state.unplaced(solo.side))


def places_first(held: Held, state: State) -> bool:
    """Whether the player has given it the first placement, with NEXT."""
    solo = state.setup.solo
    return bool(solo and held.selected and may_place_first(state) and state.minis[held.selected].side == solo.side)


def key(state: State) -> int:
    return zlib.crc32(msgspec.json.encode(state))


def plan(held: Held, state: State) -> Plan | None:
    """Until there is one, the opponent's side is played like any other, so a slow search never jams the table."""
    return advised(held, state) if is_its_go(state) or places_first(held, state) else None


def advised(held: Held, state: State) -> Plan | None:
    commands = held.plans.get(key(state))
    return Plan(commands) if commands and tried(state, *commands) else None


def heed(held: Held, advice: Advice) -> Held:
    commands = msgspec.convert(advice.commands, tuple[TeenyCommand, ...])
    latest = [*held.plans.items(), (advice.position, commands)][-PLANS_KEPT:]
    return msgspec.structs.replace(held, plans=dict(latest))
