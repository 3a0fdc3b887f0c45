"""Analyses a match of any game: its dice against their exact odds, and the evaluator's judgement if it has one."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import sqrt
from statistics import fmean, pvariance
from typing import Any

from msgspec import structs

from companion.analysis.model import Analysis, DiceSummary, DieRoll, Judgement, Tally, gain_for
from companion.engine.game import Game
from companion.engine.match import Match
from companion.engine.registry import import_part
from companion.engine.values import FACES, SIDES, Roll, Side

UNUSUAL_SIGMAS = 2
MIN_DICE_FOR_LUCK = 30
"""Five of each face. With fewer, how a player's dice fell says nothing about their luck."""

Progress = Callable[[float], None]
Run = Callable[..., Any]
"""Calls a function with arguments, here or in another process."""
LuckByDepth = dict[int, float]
"""What each die gave side A, by its depth."""


@dataclass(frozen=True)
class Evaluator:
    """A game's estimate of who is winning, from which a review finds luck, mistakes and turning points."""

    judge: Callable[[Match, Progress, Run], tuple[Judgement[Any], LuckByDepth]]
    """Evaluates a whole match, passing its searches through `Run` as short jobs."""
    judgement_type: Any
    version: int
    """Stored reviews are made again when this changes."""
    knows: Callable[[Any], bool] = lambda setup: True
    """Whether its chances hold for a match with that set-up. Any other match gets none."""


def evaluator_for(game: Game[Any]) -> Evaluator | None:
    evaluator: Evaluator | None = getattr(import_part(game.name, "review"), "EVALUATOR", None)
    return evaluator


def analyse(match: Match, progress: Progress = lambda share: None, run: Run = operator.call) -> Analysis[Any]:
    """Analyses a match. `progress` is told the share that is done, and searches go through `run` in short jobs."""
    analysis = analyse_dice(match)
    if (evaluator := evaluator_for(match.game)) and evaluator.knows(match.setup):
        judgement, luck = evaluator.judge(match, progress, run)
        rolls = tuple(structs.replace(roll, luck=gain_for(roll.side, luck[roll.depth])) for roll in analysis.rolls)
        analysis = structs.replace(analysis, rolls=rolls, judgement=judgement)
    progress(1.0)
    return analysis


def analyse_dice(match: Match) -> Analysis[Any]:
    """Analyses the dice alone, which needs no evaluator and so is ready at once."""
    rolls = find_rolls(match)
    return Analysis(match.game.name, match.revision, rolls, {side: summarise_dice(rolls, side) for side in SIDES})


def find_rolls(match: Match) -> tuple[DieRoll, ...]:
    """Lists every die that stands, with what its prompt said that each face would do."""
    found = []
    for moment in match.moments():
        if moment.earlier and moment.entry and isinstance(roll := moment.entry.command, Roll):
            before = moment.earlier.state
            # An imported record may hold a roll that today's rules would not ask for.
            if (die := match.game.prompt(before).die) and roll.value in FACES:
                turn, outcomes = match.game.outline(before).turn, tuple(face.outcome for face in die.faces)
                found.append(DieRoll(moment.depth, turn, die.side, die.purpose, die.needs, roll.value, outcomes))
    return tuple(found)


def summarise_dice(rolled: Sequence[DieRoll], side: Side) -> DiceSummary:
    own = [roll for roll in rolled if roll.side == side]
    values = [roll.value for roll in own]
    faces = tuple(values.count(face) for face in FACES)
    return DiceSummary(faces, fmean(values) if values else None, _tallies(own), _in_words(values))


def _tallies(rolled: Sequence[DieRoll]) -> tuple[Tally, ...]:
    """Counts each outcome against expectation, over the dice that needed a number. A roll-off needs none."""
    tests = [roll for roll in rolled if roll.needs]
    seen = Counter(roll.outcome for roll in tests)
    expected: defaultdict[str, Fraction] = defaultdict(Fraction)
    for roll in tests:
        for outcome, chance in roll.odds.items():
            expected[outcome] += chance
    return tuple(Tally(outcome, seen[outcome], float(count)) for outcome, count in expected.items())


def _in_words(values: Sequence[int]) -> str:
    if not values:
        return "No dice rolled."
    if len(values) == 1:
        return f"One die, a {values[0]}."
    sigmas = (fmean(values) - fmean(FACES)) / sqrt(pvariance(FACES) / len(values))
    verdict = "nothing unusual" if abs(sigmas) < UNUSUAL_SIGMAS else f"unusually {'high' if sigmas > 0 else 'low'}"
    return f"{len(values)} dice averaging {fmean(values):.1f} against an expected {fmean(FACES)}: {verdict}."
