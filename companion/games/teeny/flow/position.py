"""A cache of the rules' answers. Stories share most of their states, so the rules are asked about each only once."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import ClassVar

from msgspec import msgpack
from msgspec.structs import replace

from companion.engine.squares import distance
from companion.engine.values import Side, other
from companion.games.teeny.rules.commands import TeenyCommand
from companion.games.teeny.rules.decide import try_commands
from companion.games.teeny.rules.state import Mini, State, Waiting

MAX_CACHED_POSITIONS = 1536
POOL_BITS = 8
"""Enough for any side's specials. A pool that is unknown counts as this many."""


class Position:
    """A state, with what the rules have said about it. Equal states share one."""

    __slots__ = (
        "_enemy_squares",
        "_following",
        "layout",
        "may_act",
        "merge_key",
        "occupied",
        "order_key",
        "pools",
        "state",
        "waiting",
    )
    _known: ClassVar[dict[tuple[int, bytes, bytes], Position]] = {}

    state: State
    waiting: Waiting
    may_act: list[Mini]
    layout: bytes
    """Each mini's square and posture. Like `merge_key` it is bytes, which remember their hash."""
    occupied: frozenset[str | None]
    """The squares that hold a mini, whoever it is."""
    merge_key: bytes
    """All that bears on what may happen next, but for the pools of specials. How it came about is left out."""
    order_key: bytes
    """The same with every name left out: whose go it is, and how far it has got."""
    pools: int
    """A bit for each special that either side has left."""
    _enemy_squares: dict[Side, tuple[str, ...]]
    _following: dict[TeenyCommand, Position | None]

    def __new__(cls, state: State) -> Position:
        minis, rest = _encode(state.minis), replace(state, setup=None, minis=None)
        key = id(state.setup), minis, _encode(rest)
        if position := cls._known.get(key):
            return position
        if len(cls._known) >= MAX_CACHED_POSITIONS:
            for old in list(cls._known.values()):  # or one that is still in use would keep all that followed from it
                old._following = {}
            cls._known.clear()
        position = super().__new__(cls)
        position.state, position.waiting, position.may_act = state, state.waiting, state.may_act()
        position.layout = _encode(list(map(_posture, state.minis.values())))
        position.occupied = frozenset(map(_square, state.minis.values()))
        position.order_key, position._enemy_squares, position._following = _encode(_without_past(state)), {}, {}
        position.merge_key = (
            minis
            + position.order_key
            + _encode((state.active and state.active.mini, state.strike and state.strike.target))
        )
        a, b = ((1 << min(count, POOL_BITS)) - 1 for count in state.specials.values())
        position.pools = a << POOL_BITS | b
        cls._known[key] = position  # only now, since any thread may look
        return position

    def range_to_enemy(self, side: Side, square: str) -> int:
        """How far a side's nearest enemy is from that square, in king's moves."""
        if side not in self._enemy_squares:
            self._enemy_squares[side] = tuple([each.square for each in self.state.on_board(other(side))])
        return _find_range(self._enemy_squares[side], square)

    def after(self, commands: Iterable[TeenyCommand]) -> Position | None:
        """The position after these commands; None if the rules refuse one."""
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
_square = attrgetter("at")
_posture = attrgetter("at", "down", "slain")


@lru_cache(MAX_CACHED_POSITIONS)
def _find_range(enemy_squares: tuple[str, ...], square: str) -> int:
    return min(distance(square, each) for each in enemy_squares)


def _without_past(state: State) -> State:
    """The state less its names and what only tells of the past. A field that the rules gain is thus kept."""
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
        active=active and (True if has_rolled and state.switches.dash == "free" else replace(active, mini="")),
        strike=strike and replace(strike, target=None, activation_before=None, specials_paid=0, dice=()),
    )
