"""What the bases that come and go during deployment may be."""

from functools import partial

from msgspec.structs import replace

from companion.engine.squares import RANKS
from companion.engine.values import SIDES, Side
from companion.games.teeny.flow import activation, costs, deployment, names
from companion.games.teeny.flow.hypotheses.clues import Clues, Hypotheses, Outcomes, single
from companion.games.teeny.flow.state import Intent
from companion.games.teeny.flow.story import Story
from companion.games.teeny.rules.commands import Correct
from companion.games.teeny.rules.state import Mini

MAX_SQUARES_TRIED = 2
"""Of bases that land together the surest is placed first. The next is tried only in case that one is a misreading."""


def placed(story: Story, clues: Clues) -> Hypotheses:
    """A base that has landed is one of its side's minis. Alike bases go to the sides by turns."""
    state, alike = story.state, clues.seen.alike
    for side in SIDES:
        is_in_turn = state.side in (None, side)
        if story.intent.to or not state.unplaced(side) or (alike and not is_in_turn and not story.context.line_up):
            continue
        squares = clues.changes.arrivals[side]
        if alike:
            squares = [square for square in clues.seen.bases if square not in story.bases()]
            squares.sort(key=lambda square: _ranks_from_home(side, square))
        for number, square in enumerate(squares[:MAX_SQUARES_TRIED]):
            cost = costs.OTHER_SQUARE * number + (0 if is_in_turn else costs.PLACED_OUT_OF_TURN)
            cost += costs.RANK_FROM_HOME * _ranks_from_home(side, square) if alike else 0
            yield cost, partial(_land, story, clues, side, square)


def moved_after_placing(story: Story, clues: Clues) -> Hypotheses:
    """A mini that has been placed is put on another square."""

    def shift(mini: Mini, square: str) -> Story | None:
        shifted = story.play(Correct(mini=mini.id, at=square))
        return shifted and shifted.intend(story.intent)

    for mini in story.minis(clues.changes.gone):
        if mini.at:
            for square in clues.changes.arrivals[mini.side][:MAX_SQUARES_TRIED]:
                yield costs.MOVED_AFTER_PLACING, single(shift, mini, square)


def taken_back(story: Story, clues: Clues) -> Hypotheses:
    """A base is lifted again before its stats have been typed."""
    if story.intent.mini in clues.changes.gone:
        yield costs.SECOND_THOUGHT, single(story.intend, Intent())


def _land(story: Story, clues: Clues, side: Side, square: str) -> Outcomes:
    """Places a base. The very first starts two stories: the minis come in warband order, or in any order."""
    state = story.state
    yield from _place_next(story, clues, side, square)
    if not any(mini.at for mini in state.minis.values()):
        solo_side = state.setup.solo and state.setup.solo.side
        choosable = [mini for mini in state.minis.values() if mini.attack and mini.side != solo_side]
        if (unordered := names.doubt(story, choosable)).candidates != story.candidates:
            yield from ((cost + costs.ANY_ORDER, each) for cost, each in _place_next(unordered, clues, side, square))


def _place_next(story: Story, clues: Clues, side: Side, square: str) -> Outcomes:
    cost, mini = 0.0, deployment.next_mini(story, side)
    if story.intent.mini == mini.id or activation.find_plan(story):
        story = names.bind(story, [mini])
    elif mini.attack:  # nothing says in which order a side's bases came down under one hand
        together = [each for each in story.state.on_board(side) if clues.earlier.rules_out(each.square, side)]
        cost = clues.button_cost * (len(names.possible(story, mini)) > 1)
        story = names.doubt(story, [mini, *together])
    if square in clues.new_figures:
        look_cost, story, mini = names.attach_figure(story, mini, clues.new_figures[square])
        cost += look_cost
    if landed := deployment.place(story, mini, square):
        misplaced = tuple(each for each in story.misplaced if each[0] != mini.id)
        yield cost, names.guess_again(replace(landed, misplaced=misplaced), side)


def _ranks_from_home(side: Side, square: str) -> int:
    """Side A is at home on rank 1, and side B on the last."""
    return (RANKS if side == "A" else RANKS[::-1]).index(square[1])
