"""How the board differs from a story, and what that costs."""

from msgspec import Struct

from companion.engine.squares import distance
from companion.engine.values import SIDES
from companion.games.teeny.flow import costs
from companion.games.teeny.flow.story import Story
from companion.tracking.observation import EMPTY, Observation

MAX_ARRIVALS = 6
"""Of one side, the surest first. A bad view can show twenty."""
MAX_DOUBTED_ARRIVALS = 2
"""The nearest squares in doubt are tried for a mini that has left its own, and is seen nowhere."""


class Changes(Struct, frozen=True, gc=False):
    """How the board differs from a story. Minis are given by id."""

    gone: list[str]
    """The living minis that are not where it has their bases."""
    arrivals: dict[str, list[str]]
    """By side, the squares that show a base, or may, where it has no living mini of that side."""
    felled: list[str]
    risen: list[str]
    not_lifted: dict[str, bool]
    """The slain and the pushed whose bases are still where they were, and whether each is lying down."""
    not_laid_down: list[str]

    @property
    def need_explaining(self) -> bool:
        return bool(self.gone or self.felled or self.risen or any(self.arrivals.values()))


def measure_misfit(story: Story, seen: Observation, earlier: Observation) -> float:
    """What it costs to claim that the bases are where the story has them."""
    bases = story.bases()
    misfit = sum(seen.cost(square, EMPTY) for square in seen.bases if square not in bases)
    for square, mini in bases.items():
        letter = mini.side.lower() if mini.slain else story.letter(mini)
        if cost := seen.cost(square, letter):
            # A mini that should be lying may not have been laid down yet. Once it has been, it must stay down.
            may_be_upright = letter.islower() and earlier.letter(square, mini.side) != letter
            upright = seen.cost(square, mini.side) if may_be_upright else cost
            misfit += min(cost, upright, seen.cost(square, EMPTY) + costs.IN_HAND)
    return misfit


def find_changes(story: Story, seen: Observation, earlier: Observation) -> Changes:
    changes, bases = Changes([], {side: [] for side in SIDES}, [], [], {}, []), story.bases()
    for square, mini in bases.items():
        letter, expected = seen.letter(square, mini.side), story.letter(mini)
        if letter is None or (letter == expected and not mini.slain):
            continue
        if letter.upper() != mini.side:
            changes.gone.extend([mini.id] if story.square_of(mini) else [])
        elif mini.slain:
            changes.not_lifted.update({} if mini.id in story.corpses else {mini.id: letter.islower()})
        elif letter.islower():
            changes.felled.append(mini.id)
        elif earlier.letter(square, mini.side) == expected:
            changes.risen.append(mini.id)
        else:
            changes.not_laid_down.append(mini.id)
    for name, left_on in story.misplaced:
        if not story.square_of(story.state.minis[name]):
            continue
        if not left_on:
            changes.gone.append(name)
        elif left_on in seen.bases:
            changes.not_lifted[name] = False
    gone = story.minis(changes.gone)
    for side, arrivals in changes.arrivals.items():
        has_left = any(mini.side == side for mini in gone)
        for square, letter in seen.bases.items():
            there = bases.get(square)
            is_taken = there and (seen.alike or there.side == side) and not (there.slain and has_left)
            if not is_taken and (seen.alike or letter.upper() == side) and len(arrivals) < MAX_ARRIVALS:
                arrivals.append(square)
        if len(left := [mini.square for mini in gone if mini.at and mini.side == side]) > len(arrivals):
            doubted = [each for each in seen.doubted(side) if each not in bases and each not in arrivals]
            doubted.sort(key=lambda each: min(distance(each, square) for square in left))
            arrivals += doubted[:MAX_DOUBTED_ARRIVALS]
    return changes
