"""The last resort: corrections that no play explains, so that the record can always find its way back to the board."""

from functools import partial
from itertools import combinations

from msgspec.structs import replace

from companion.engine.values import SIDES
from companion.games.teeny.flow import activation, costs, names
from companion.games.teeny.flow.hypotheses.clues import Clues, Hypotheses, Outcomes, Trial, single
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules.commands import Correct
from companion.games.teeny.rules.state import Mini

MAX_SQUARES_TRIED = 2


def shifted_or_removed(story: Story, clues: Clues) -> Hypotheses:
    """A mini that has left its square is on another, or has been slain."""
    if story.state.winner:
        return
    for mini in story.minis(clues.changes.gone):
        was, arrivals = story.square_of(mini), clues.changes.arrivals[mini.side]
        yield from (_correction(story, clues, mini, was, square) for square in arrivals[:MAX_SQUARES_TRIED])
        if was and clues.earlier.rules_out(was, mini.side):
            yield _correction(story, clues, mini, was, None, costs.SLAIN_UNSEEN)
        elif not arrivals:
            yield _correction(story, clues, mini, was, None)


def changed_places(story: Story, clues: Clues) -> Hypotheses:
    """Two enemies stand on each other's squares."""
    arrivals = clues.changes.arrivals
    for one, another in combinations(story.minis(clues.changes.gone), 2):
        if one.side != another.side and one.at in arrivals[another.side] and another.at in arrivals[one.side]:
            yield costs.CHANGED_PLACES, single(story.play, Correct(mini=one.id, swap=another.id))


def felled_unseen(story: Story, clues: Clues) -> Hypotheses:
    """A mini stays lying down while play goes on, and the Knockdown that felled it can no longer be placed."""
    for mini in story.minis(clues.changes.felled):
        if not story.intent.to and clues.earlier.letter(mini.square, mini.side) == mini.side.lower():
            yield costs.FELLED_UNSEEN, single(story.play, Correct(mini=mini.id, down=True))


def not_slain_after_all(story: Story, clues: Clues) -> Hypotheses:
    """A mini that the record has slain is still on the board, or is back on it."""
    for name, square in story.misplaced:
        mini = story.state.minis[name]
        has_risen = name in story.corpses and square and clues.seen.letter(square, mini.side) == mini.side
        if mini.slain and (name in clues.changes.not_lifted or has_risen):
            yield _correction(story, clues, mini, square, square)
    for side in SIDES:
        for square in clues.changes.arrivals[side][:1]:
            slain = (mini for mini in story.state.minis.values() if mini.slain and mini.side == side)
            yield from (_correction(story, clues, mini, None, square) for mini in slain)


def _correction(
    story: Story, clues: Clues, mini: Mini, was: str | None, square: str | None, cost: float = costs.CORRECTION
) -> tuple[float, Trial]:
    # A difference that has outlasted an input is tried early, or cheaper hypotheses would use up the allowance.
    has_lasted = all(clues.earlier.letters.get(each) == clues.seen.letters.get(each) for each in (was, square) if each)
    deferred = cost - costs.IN_HAND if has_lasted else 0
    return cost - deferred, partial(_correct, story, mini, square, deferred)


def _correct(story: Story, mini: Mini, square: str | None, cost: float) -> Outcomes:
    if story.intent.to:
        story = activation.close(story) or story
        if not story.state.minis[mini.id].at:
            return
    if corrected := story.play(Correct(mini=mini.id, at=square) if square else Correct(mini=mini.id, slain=True)):
        misplaced = tuple(each for each in story.misplaced if each[0] != mini.id)
        corpses = tuple(each for each in story.corpses if each != mini.id)
        yield cost, names.bind(replace(corrected, misplaced=misplaced, corpses=corpses), [] if square else [mini])
