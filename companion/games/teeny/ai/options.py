"""Move generation for the search, without putting each option to the rules.

It leaves out only dominated options, such as a Dash before a strike that could have waited until the die was seen. A
test holds it to the rules.
"""

from collections.abc import Iterator
from typing import NamedTuple

from companion.engine.squares import SQUARES, distance
from companion.engine.values import other
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.commands import End, TeenyCommand
from companion.games.teeny.rules.legality import has_no_effect
from companion.games.teeny.rules.state import ACTIONS, Mini, State

_WITHIN = {
    (square, reach): frozenset(near for near in SQUARES if distance(square, near) <= reach)
    for square in SQUARES
    for reach in range(1, 6)
}


class Option(NamedTuple):
    """A path, and then a strike or nothing."""

    mini: Mini
    way: tuple[str, ...]
    cost: int
    """How many specials it takes."""
    strike: StrikeKind | None = None
    target: Mini | None = None
    retreat: int = 0
    """How many Dashes it could still make after the strike."""

    @property
    def square(self) -> str:
        return self.way[-1] if self.way else self.mini.square

    def commands(self, state: State) -> tuple[TeenyCommand, ...]:
        steps = activations.walk(state, self.mini, self.way, self.strike) if can_stand(state, self.mini) else []
        if self.strike and self.target:
            return (*steps, activations.strike_command(self.mini, self.strike, self.target))
        return (*steps, End(self.mini.id))


def can_stand(state: State, mini: Mini) -> bool:
    return not mini.down or state.activation(mini).actions > 0


def list_options(state: State, mini: Mini) -> list[Option]:
    """Lists a mini's options. Staying put comes first, and nearer squares before farther ones."""
    if not can_stand(state, mini):
        return [Option(mini, (), 0)]
    actions = state.activation(mini).actions - mini.down
    dashes = _dashes_left(state, mini, state.specials[mini.side])
    ways = [way for way in activations.shortest_paths(state, mini).values() if len(way) <= actions + dashes]
    walks = [Option(mini, way, max(0, len(way) - actions)) for way in ways]
    return [
        *walks,
        *(strike for kind in activations.strike_kinds(state) for strike in _strikes(state, walks, kind, actions)),
    ]


def _dashes_left(state: State, mini: Mini, specials: int, focus: bool = False) -> int:
    if state.switches.dash == "free":
        return specials
    done = state.activation(mini)
    return 0 if focus or done.focused or done.dashes else min(specials, 1)


def _strikes(state: State, walks: list[Option], kind: StrikeKind, actions: int) -> Iterator[Option]:
    """Yields each strike of one kind that the mini can afford, from each square in range of each target."""
    mini = walks[0].mini
    fee = int(kind != "attack")
    moves = actions - (ACTIONS if kind == "focus" else 1)
    specials = state.specials[mini.side] - fee
    if moves < 0 or specials < 0 or (kind == "focus" and not _may_focus(state, mini)):
        return
    dashes = _dashes_left(state, mini, specials, kind == "focus")
    trails = [(mini.square, *walk.way) for walk in walks if len(walk.way) <= moves + dashes]
    special = activations.special_of(state.scenario, kind)
    square_matters = special is not None and special.effect in ("push", "swap")
    for target in state.on_board(mini.side if special and special.target == "friend" else other(mini.side)):
        if special and (target.id == mini.id or has_no_effect(special, target)):
            continue
        in_range = _WITHIN[target.square, special.range if special else mini.attack]
        for trail in trails:
            if trail[-1] not in in_range:
                continue
            dashed = max(0, len(trail) - 1 - moves)
            if square_matters or not (dashed and trail[-2] in in_range):
                yield Option(mini, trail[1:], dashed + fee, kind, target, dashes - dashed)


def _may_focus(state: State, mini: Mini) -> bool:
    return mini.attack > 1 and not (state.switches.dash == "once" and state.activation(mini).dashes)
