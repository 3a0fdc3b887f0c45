"""How the board differs from a story, and what that costs."""

from typing import NamedTuple

from companion.engine.squares import distance
from companion.engine.values import SIDES
from companion.games.teeny.flow import costs
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.activations import StrikeKind
from companion.games.teeny.rules.state import Mini
from companion.tracking.observation import EMPTY, Observation

MAX_ARRIVALS = 6
"""Of one side, the surest first. A bad view can show twenty."""
MAX_DOUBTED_ARRIVALS = 2
"""The nearest squares in doubt are tried for a mini that has left its own, and is seen nowhere."""


class Changes(NamedTuple):
    """How the board differs from a story. Minis are given by id."""

    gone: list[str]
    """The living minis that are not where it has their bases."""
    arrivals: dict[str, list[str]]
    """By side, the squares that show a base, or may, where it has no living mini of that side."""
    felled: list[str]
    risen: list[str]
    untidy: dict[str, float]
    """What it costs to play on with each slain mini that has not been lifted, and each tripped one not laid down."""

    @property
    def call_for_a_step(self) -> bool:
        return bool(self.gone or self.felled or self.risen or any(self.arrivals.values()))


def measure_misfit(story: Story, seen: Observation, earlier: Observation) -> float:
    """What it costs to claim that the bases are where the story has them."""
    bases = story.bases()
    misfit = sum(seen.cost(square, EMPTY) for square in seen.bases if square not in bases)
    for square, mini in bases.items():
        if cost := seen.cost(square, letter := story.letter(mini)):
            may_be_either_way_up = mini.slain or (mini.down and earlier.letters.get(square) != letter)
            turned_over = seen.cost(square, letter.swapcase()) if may_be_either_way_up else cost
            misfit += min(cost, turned_over, seen.cost(square, EMPTY) + costs.IN_HAND)
    return misfit


def find_changes(story: Story, seen: Observation, earlier: Observation) -> Changes:
    changes, bases = Changes([], {side: [] for side in SIDES}, [], [], {}), story.bases()
    for square, mini in bases.items():
        letter, expected = seen.letters.get(square), story.letter(mini)
        if letter is None or (letter == expected and not mini.slain):
            continue
        if letter.upper() != mini.side:
            changes.gone.extend([mini.id] if story.square_of(mini) else [])
        elif mini.slain:
            changes.untidy[mini.id] = 0 if mini.id in story.aside else costs.NOT_LIFTED
        elif letter.islower():
            changes.felled.append(mini.id)
        elif earlier.letters.get(square) == expected:
            changes.risen.append(mini.id)
        else:
            changes.untidy[mini.id] = costs.NOT_LAID_DOWN
    for name, left_on in story.misplaced:
        if not left_on:
            changes.gone.append(name)
        elif story.state.minis[name].at and left_on in seen.bases:
            changes.untidy[name] = costs.NOT_LIFTED
    gone = story.minis(changes.gone)
    for square, letter in seen.bases.items():
        there, side = bases.get(square), letter.upper()
        covers_slain = there and there.slain and any(mini.side == side for mini in gone)
        if (not there or there.side != side or covers_slain) and len(changes.arrivals[side]) < MAX_ARRIVALS:
            changes.arrivals[side].append(square)
    for side, arrivals in changes.arrivals.items():
        if len(left := [mini.square for mini in gone if mini.at and mini.side == side]) > len(arrivals):
            doubted = [each for each in seen.doubted(side) if each not in bases and each not in arrivals]
            doubted.sort(key=lambda each: min(distance(each, square) for square in left))
            arrivals += doubted[:MAX_DOUBTED_ARRIVALS]
    return changes


def find_victims(story: Story, changes: Changes, kind: StrikeKind) -> list[Mini]:
    """The minis whose change on the board that kind of strike could have caused. The rules say if it did."""
    special, side = activations.special_of(story.state.scenario, kind), story.state.side
    gone = [mini for mini in changes.gone if (mini, None) not in story.misplaced]
    if not special:
        return [mini for mini in story.minis(gone) if mini.side != side and kind == "attack"]
    shown = {"down": changes.felled, "stand": changes.risen, "push": gone + changes.felled}.get(special.effect, gone)
    return [mini for mini in story.minis(shown) if (mini.side == side) == (special.target == "friend")]
