"""The solo opponent's part at the table: its plan is said aloud, and the player carries it out."""

import zlib
from typing import NamedTuple

import msgspec

from companion.games.teeny.flow.state import FlowState
from companion.games.teeny.rules.commands import Attack, Dash, Knockdown, Move, Place, Target, TeenyCommand
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.state import State
from companion.signals import AiMove

PLANS_KEPT = 4
"""Enough for a striker's Dashes and the activation after them, and for a die to be undone."""


class AiPlan(NamedTuple):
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


def places_first(flow_state: FlowState, state: State) -> bool:
    """Whether the player has given it the first placement, with NEXT."""
    solo = state.setup.solo
    return bool(
        solo and flow_state.selected and may_place_first(state) and state.minis[flow_state.selected].side == solo.side
    )


def key(state: State) -> int:
    return zlib.crc32(msgspec.json.encode(state))


def plan(flow_state: FlowState, state: State) -> AiPlan | None:
    """Until there is one, the opponent's side is played like any other, so a slow search never jams the table."""
    return advised(flow_state, state) if is_its_go(state) or places_first(flow_state, state) else None


def advised(flow_state: FlowState, state: State) -> AiPlan | None:
    commands = flow_state.plans.get(key(state))
    return AiPlan(commands) if commands and try_commands(state, *commands) else None


def on_ai_move(flow_state: FlowState, advice: AiMove) -> FlowState:
    commands = msgspec.convert(advice.commands, tuple[TeenyCommand, ...])
    latest = [*flow_state.plans.items(), (advice.position, commands)][-PLANS_KEPT:]
    return msgspec.structs.replace(flow_state, plans=dict(latest))
