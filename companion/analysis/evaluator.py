"""What a game offers so that its matches can be judged."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from companion.analysis.model import Judgement
from companion.engine.game import Game
from companion.engine.match import Match
from companion.engine.registry import import_part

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
