"""Fits the evaluator's weights by self-play, and rewrites weights.json.

    python -m companion.review.teeny.fitting

Each round plays games with the weights so far, and moves them so that the forecast of each position agrees with what
searching found later in its game. That is TD(λ) with the dice averaged out, which needs far fewer games than
fitting to who won.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import structs

from companion.games.teeny.state import State, start
from companion.games.words import SIDES
from companion.review.teeny.forecast import forecast
from companion.review.teeny.positions import Array, Positions, joined, position
from companion.review.teeny.search import Choices, Commands, choices, glance, over_the_roll_off
from companion.review.teeny.selfplay import play, random_setup
from companion.review.teeny.weights import FILE, Weights

SEED = 1
GAMES_BY_ROUND = (200, 1000)
POSITIONS_A_GAME = 16
TRACE = 0.9
"""λ: how much of a surprise is passed back to the position before."""
EXPLORING, EXPLORING_SLACK = 0.15, 0.6
"""How often it makes a worse choice, and how much worse in log-odds, so as to learn what is wrong with those."""
STEPS_A_ROUND = 4
NUDGE = 0.004
DAMPING = 2e-6
CAUTION = 0.004
"""The error that a weight must save, to be worth moving by its own size from its first guess."""
LEAST_SCALE = 0.3


class Lesson(NamedTuple):
    position: Positions
    chance: float


def lessons(weights: Weights, random: Random) -> list[Lesson]:
    """Plays a game, and gives a better chance than the forecast for positions in it."""
    searched: list[float] = []

    def player(state: State, random: Random) -> Commands:
        assert state.side
        among = choices(state, state.side, weights)
        if not state.active:
            searched.append(among.win_chance)
        return _any_good(among, random) if random.random() < EXPLORING else among.best

    opening = start(random_setup(random)).but(side=random.choice(SIDES))
    states = [opening, *(state for _, state in play(opening, dict.fromkeys(SIDES, player), random))]
    between = [opening, *(state for before, state in pairwise(states) if _is_between_activations(before, state))]

    found, surprise = [], 0.0
    for state in reversed(between):
        glanced = glance(state, weights)
        looked = over_the_roll_off(state, weights) if state.waiting == "roll-off" else searched.pop()
        surprise = looked - glanced + TRACE * surprise
        found.append(Lesson(position(state), glanced + surprise))
    *later, first = found
    return [first, *random.sample(later, min(len(later), POSITIONS_A_GAME - 1))]


def _any_good(among: Choices, random: Random) -> Commands:
    chances = among.chances.clip(1e-6, 1 - 1e-6)
    log_odds = np.log(chances / (1 - chances))
    return among.commands(random.choice(np.flatnonzero(log_odds >= log_odds.max() - EXPLORING_SLACK).tolist()))


def _is_between_activations(before: State, state: State) -> bool:
    """A roll-off counts once, however many dice it takes."""
    return not (state.active or state.winner or before.waiting == state.waiting == "roll-off")


def improved(weights: Weights, taught: Sequence[Lesson]) -> tuple[Weights, float]:
    """Least squares by damped Gauss-Newton steps. Gives the root mean square error too."""
    by_rows = defaultdict(list)
    for lesson in taught:
        by_rows[len(lesson.position.side)].append(lesson)
    batches = [joined([lesson.position for lesson in group]) for group in by_rows.values()]
    wanted = np.array([lesson.chance for group in by_rows.values() for lesson in group])

    guesses = np.hstack(structs.astuple(Weights()))
    pull = CAUTION * np.sqrt(len(wanted)) / np.maximum(guesses, LEAST_SCALE)

    def errors(numbers: Array) -> Array:
        trial = _as_weights(numbers)
        misses = np.concatenate([forecast(batch, trial) for batch in batches]) - wanted
        return np.append(misses, pull * (numbers - guesses))

    numbers = np.hstack(structs.astuple(weights))
    error = errors(numbers)
    for _ in range(STEPS_A_ROUND):
        slopes = np.array([(errors(numbers + nudge) - error) / NUDGE for nudge in NUDGE * np.eye(len(numbers))])
        for damping in DAMPING * len(error) * 10.0 ** np.arange(5):
            trial = numbers - np.linalg.solve(slopes @ slopes.T + damping * np.eye(len(numbers)), slopes @ error)
            with np.errstate(all="ignore"):  # a step too far gives NaN, which is no improvement
                trial_error = errors(trial)
            if trial_error @ trial_error < error @ error:
                numbers, error = trial, trial_error
                break
    return _as_weights(numbers), float(np.sqrt(np.mean(error[: len(wanted)] ** 2)))


def _as_weights(numbers: Array) -> Weights:
    rest: Iterator[float] = iter(numbers.round(3).tolist())
    fields = structs.asdict(Weights())
    return Weights(
        **{
            name: tuple(next(rest) for _ in guess) if isinstance(guess, tuple) else next(rest)  # type: ignore[arg-type]
            for name, guess in fields.items()
        }
    )


def fit(games_by_round: Sequence[int] = GAMES_BY_ROUND) -> Iterator[tuple[Weights, float]]:
    """The weights after each round, and their error."""
    weights, random = Weights(), Random(SEED)
    for games in games_by_round:
        weights, error = improved(weights, [lesson for _ in range(games) for lesson in lessons(weights, random)])
        yield weights, error


def main() -> None:
    for weights, error in fit():
        FILE.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")
        print(f"Root mean square error {error:.4f}", flush=True)


if __name__ == "__main__":
    main()
