"""Teeny's side of the tracker: which hypotheses apply to a story, and how well a story fits the board."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial

from msgspec.structs import replace

from companion.flow.flow import Input, roll_of
from companion.games.teeny.flow import buttons, costs, names
from companion.games.teeny.flow.hypotheses import corrections, dice, hits, moves, placements, strikes, unseen
from companion.games.teeny.flow.hypotheses.clues import Clues, Hypotheses, Outcomes, Trial, find_changes, single
from companion.games.teeny.flow.position import POOL_BITS
from companion.games.teeny.flow.state import NO_DOUBT
from companion.games.teeny.flow.story import Story
from companion.tracking.beam import Explains, Hypothesis, Scored
from companion.tracking.observation import EMPTY, Observation

Kind = Callable[[Story, Clues], Hypotheses]

# Each kind of hypothesis is listed under what the rules must be waiting for. Ties go to the earlier kind.
IN_DEPLOYMENT = (placements.placed, placements.moved_after_placing, placements.taken_back)
FOR_A_DIE = {
    "roll-off": (dice.roll_off, dice.late_die, dice.roll_off_reversed, dice.idle_roll),
    "activation": (strikes.strike, dice.late_die, dice.roll_before_moving, dice.idle_roll),
    "target": (hits.save, dice.late_die, hits.equal_roll_saves),
    "save": (dice.awaited_die, dice.late_die, hits.equal_roll_saves),
    **dict.fromkeys(("hit", "knockdown", "special", "over"), (dice.awaited_die, dice.late_die)),
}
FOR_A_CHANGE = {
    "activation": (
        moves.move_in_turn,
        moves.move_with_covered_tracks,
        moves.move_and_swap,
        moves.move_under_another_name,
        moves.move_out_of_turn,
        hits.unpressed_strike,
    ),
    "target": (hits.slain_by_the_hit,),
    "save": (hits.slain_by_an_unpressed_save,),
}
FOR_ANY_CHANGE = (moves.corpse_pushed_aside, moves.move_out_of_step)
LEAVING_NO_TRACE = {
    "roll-off": (unseen.unpressed_roll_off,),
    "activation": (unseen.end_of_activation, unseen.passing),
    "target": (hits.hit_left_unsettled,),
    **dict.fromkeys(("hit", "knockdown", "special", "save"), (unseen.unpressed_die,)),
}
AS_A_LAST_RESORT = (
    corrections.shifted_or_removed,
    corrections.changed_places,
    corrections.felled_unseen,
    corrections.not_slain_after_all,
)


@dataclass(frozen=True)
class TeenyModel:
    """The model for one input. `Clues` explains the first four fields."""

    seen: Observation
    earlier: Observation
    button_cost: float
    new_figures: Mapping[str, int]
    look_costs: Mapping[str, Mapping[int, float]]
    """For each square with a fresh look, what it costs to claim that each figure is there."""
    just_reached: Collection[str]
    """The squares on which an arm was just putting a base down as the input's one die was pressed."""
    # Most stories put the bases on the same squares, so each layout is held against the view only once.
    _clues_by_layout: dict[Hashable, Clues] = field(default_factory=dict)
    _misfit_by_layout: dict[Hashable, float] = field(default_factory=dict)
    _figures_by_minis: dict[Hashable, tuple[Hashable, int]] = field(default_factory=dict)

    def summarise(self, story: Story) -> tuple[Hashable, int]:
        intent, outlook = story.intent, story.position.outlook()
        progress = outlook.order, story.early_die, story.implied > 0, story.stated
        minis = story.position.layout.key, outlook.involved, story.misplaced
        if story.candidates == NO_DOUBT:
            return (minis, intent, story.corpses, progress), outlook.pools
        # Two stories that only guess differently at the names are one story.
        if not (summary := self._figures_by_minis.get(known := (minis, story.candidates))):
            summary = self._figures_by_minis[known] = names.summarise_figures(story)
        figures, possible_names = summary
        doing = (story.state.minis[intent.mini].at, intent.to, intent.special) if intent.mini and intent.to else intent
        return (figures, doing, len(story.corpses), progress), possible_names << 2 * POOL_BITS | outlook.pools

    def history(self, story: Story) -> object:
        return story.commands

    def layout(self, story: Story) -> Hashable:
        """Where the bases are. Stories with doubts of names are grouped apart, or they would crowd out the rest."""
        layout = story.position.layout
        return layout.postures if story.candidates == NO_DOUBT else layout.occupied, story.intent.to

    def compare(self, story: Story) -> Scored[Story]:
        cost, story = self._leave_corpses(story.tidy(self.seen))
        if (layout := story.layout()) not in self._misfit_by_layout:
            self._misfit_by_layout[layout] = self._measure_misfit(story)
        if self.look_costs:
            there = ((self.look_costs.get(square), mini) for square, mini in story.bases().items())
            cost += sum(by_figure.get(story.figures.get(mini.id, -1), 0) for by_figure, mini in there if by_figure)
        return Scored(cost + self._misfit_by_layout[layout], story)

    def hypotheses(self, story: Story, press: Input | None) -> Iterator[Hypothesis[Story]]:
        if story.misplaced and any(story.state.minis[mini].at for mini, _ in story.misplaced):
            story = story.tidy(self.seen)  # a base that has followed its push or swap is no change to explain
        clues, waiting = self._find_clues(story), story.position.waiting

        def explaining_the_board(kinds: Iterable[Kind]) -> list[Hypothesis[Story]]:
            return [Hypothesis(Explains.BOARD, cost, trial) for kind in kinds for cost, trial in kind(story, clues)]

        if press and not story.implied:
            yield from (Hypothesis(Explains.PRESS, cost, trial) for cost, trial in _button(story, clues, press))
        if waiting == "place":
            yield from explaining_the_board(IN_DEPLOYMENT)
            return
        die = roll_of(press) if press and press.digit else None
        if die and not story.early_die:
            is_anothers = self.just_reached and story.intent.to not in self.just_reached
            surcharge = costs.NOT_THE_MOVERS_DIE if is_anothers else 0
            for kind_of_die in FOR_A_DIE[waiting]:
                for cost, trial in kind_of_die(story, clues, die):
                    yield Hypothesis(Explains.PRESS, cost + surcharge, trial)
        if clues.changes.need_explaining:
            yield from explaining_the_board((*FOR_A_CHANGE.get(waiting, ()), *FOR_ANY_CHANGE))
        if not (story.implied or press):
            yield from explaining_the_board(AS_A_LAST_RESORT)
        if die or clues.changes.need_explaining:
            for kind in (*LEAVING_NO_TRACE.get(waiting, ()), unseen.no_move_after_all):
                for cost, trial in kind(story, clues):
                    yield Hypothesis(Explains.NOTHING, cost, partial(_imply, story, trial))

    def _find_clues(self, story: Story) -> Clues:
        if (layout := story.layout()) not in self._clues_by_layout:
            changes = find_changes(story, self.seen, self.earlier)
            self._clues_by_layout[layout] = Clues(self.seen, self.earlier, changes, self.button_cost, self.new_figures)
        return self._clues_by_layout[layout]

    def _measure_misfit(self, story: Story) -> float:
        """What it costs to claim that the bases are where the story has them."""
        seen, bases = self.seen, story.bases()
        misfit = sum(seen.cost(square, EMPTY) for square in seen.bases if square not in bases)
        for square, mini in bases.items():
            letter = mini.side.lower() if mini.slain else story.letter(mini)
            if cost := seen.cost(square, letter):
                # A mini that should be lying may not have been laid down yet. Once it has been, it must stay down.
                may_be_upright = letter.islower() and self.earlier.letter(square, mini.side) != letter
                upright = seen.cost(square, mini.side) if may_be_upright else cost
                misfit += min(cost, upright, seen.cost(square, EMPTY) + costs.IN_HAND)
        return misfit

    def _leave_corpses(self, story: Story) -> Scored[Story]:
        """A slain mini that has been laid down where it stood is to stay there until somebody needs the square."""
        cost, habit = 0.0, costs.SLAIN_LEFT_LYING
        for name, square in story.misplaced:
            mini = story.state.minis[name]
            if not (square and mini.slain) or name in story.corpses:
                continue
            was_standing = self.earlier.letter(square, mini.side) == mini.side
            if was_standing and self.seen.letter(square, mini.side) == mini.side.lower():
                cost += story.cost_of(habit)
                story = replace(story.showing(habit), corpses=(*story.corpses, name))
        return Scored(cost, story)


def _button(story: Story, clues: Clues, press: Input) -> Hypotheses:
    """A press means nothing; or, if it is no die, it does what its button does."""
    is_die = press.digit and story.state.turn
    is_from_habit = story.state.winner and press.button == "OK"  # after the last strike
    cost = costs.STRAY_DIE if is_die else 0 if is_from_habit else costs.POINTLESS_BUTTON
    yield cost, single(buttons.refuse, story, press)
    if not is_die:
        is_early = any(clues.changes.arrivals[mini.side] for mini in story.minis(clues.changes.gone))
        yield costs.PRESSED_BEFORE_MOVING * is_early, single(buttons.press, story, press)


def _imply(story: Story, trial: Trial) -> Outcomes:
    """The outcomes, marked as things that nothing yet shows, so that they go if the move that implied them does."""
    before = story.before if story.implied else story
    for cost, following in trial():
        yield cost, replace(following, before=before, implied=story.implied + 1)
