"""Fits the evaluator's weights by self-play, and rewrites weights.json.

    python -m companion.games.teeny.ai.fitting

Each round plays games with the weights so far, and moves them so that the forecast of each position agrees with what
searching found later in its game. That is TD(λ) with the dice averaged out, which needs far fewer games than
fitting to who won.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from random import Random
from typing import Any, NamedTuple

import msgspec
import numpy as np
from msgspec import structs

from companion.engine.values import SIDES
from companion.games.teeny.ai.forecast import forecast
from companion.games.teeny.ai.positions import Array, Positions, concatenate, encode_position
from companion.games.teeny.ai.search import (
    Commands,
    ScoredChoices,
    play,
    roll_off_expectation,
    search_choices,
    static_value,
)
from companion.games.teeny.ai.weights import FILE, Weights
from companion.games.teeny.presets import matchup
from companion.games.teeny.rules.setup import ATTACKS, MAX_MINIS, SPEEDS, Setup, Switches
from companion.games.teeny.rules.state import State, start

SEED = 1
GAMES_BY_ROUND = (200, 1000)
POSITIONS_A_GAME = 16
TD_LAMBDA = 0.9
"""λ: how much of a surprise is passed back to the position before."""
EXPLORING, EXPLORING_SLACK = 0.15, 0.6
"""How often it makes a worse choice, and how much worse in log-odds, so as to learn what is wrong with those."""
STEPS_A_ROUND = 4
FINITE_DIFFERENCE = 0.004
DAMPING = 2e-6
REGULARISATION = 0.004
"""The error that a weight must save, to be worth moving by its own size from its first guess."""
MIN_SCALE = 0.3


class Sample(NamedTuple):
    position: Positions
    chance: float


def random_warband(random: Random, size: int) -> list[tuple[int, int]]:
    """Makes up a warband: mostly of mixed stats, but sometimes with a few stat lines repeated, as players do."""
    lines = [(random.choice(ATTACKS), random.choice(SPEEDS)) for _ in range(size)]
    return lines if random.random() < 0.7 else random.choices(lines[: random.randint(1, 2)], k=size)


def random_setup(random: Random) -> Setup:
    """Makes up a set-up of any size, most often five a side, and now and then with a house rule."""
    size = 5 if random.random() < 0.5 else random.randint(1, MAX_MINIS)
    a = b = random_warband(random, size)
    if random.random() < 0.75:
        b = random_warband(random, min(MAX_MINIS, max(1, size + random.choice((-2, -1, 0, 0, 0, 0, 0, 1, 2)))))
    switches = Switches(
        tie="swap" if random.random() < 0.2 else "reroll",
        dash="once" if random.random() < 0.2 else "free",
        six_saves=random.random() < 0.2,
    )
    return structs.replace(matchup(a, b), switches=switches)


def self_play_samples(weights: Weights, random: Random) -> list[Sample]:
    """Plays one game, and returns some of its positions with their TD(λ) targets."""
    searched: list[float] = []

    def player(state: State, random: Random) -> Commands:
        assert state.side
        choices = search_choices(state, state.side, weights)
        if not state.active:
            searched.append(choices.win_chance)
        return _explore(choices, random) if random.random() < EXPLORING else choices.best

    opening = start(random_setup(random)).but(side=random.choice(SIDES))
    states = [opening, *(state for _, state in play(opening, dict.fromkeys(SIDES, player), random))]
    between = [opening, *(state for before, state in pairwise(states) if _is_between_activations(before, state))]

    found, td_error = [], 0.0
    for state in reversed(between):
        static = static_value(state, weights)
        searched_value = roll_off_expectation(state, weights) if state.waiting == "roll-off" else searched.pop()
        td_error = searched_value - static + TD_LAMBDA * td_error
        found.append(Sample(encode_position(state), static + td_error))
    *later, first = found
    return [first, *random.sample(later, min(len(later), POSITIONS_A_GAME - 1))]


def _explore(choices: ScoredChoices, random: Random) -> Commands:
    chances = choices.chances.clip(1e-6, 1 - 1e-6)
    log_odds = np.log(chances / (1 - chances))
    return choices.commands(random.choice(np.flatnonzero(log_odds >= log_odds.max() - EXPLORING_SLACK).tolist()))


def _is_between_activations(before: State, state: State) -> bool:
    """Whether a state is one to learn from. A roll-off counts once, however many dice it takes."""
    return not (state.active or state.winner or before.waiting == state.waiting == "roll-off")


def gauss_newton(weights: Weights, samples: Sequence[Sample]) -> tuple[Weights, float]:
    """Fits the weights to the samples by damped Gauss-Newton steps. Returns them with the RMS error."""
    by_rows = defaultdict(list)
    for sample in samples:
        by_rows[len(sample.position.side)].append(sample)
    batches = [concatenate([sample.position for sample in group]) for group in by_rows.values()]
    wanted = np.array([sample.chance for group in by_rows.values() for sample in group])

    guesses = np.hstack(structs.astuple(Weights()))
    pull = REGULARISATION * np.sqrt(len(wanted)) / np.maximum(guesses, MIN_SCALE)

    def errors(numbers: Array) -> Array:
        trial = _as_weights(numbers)
        misses = np.concatenate([forecast(batch, trial) for batch in batches]) - wanted
        return np.append(misses, pull * (numbers - guesses))

    numbers = np.hstack(structs.astuple(weights))
    error = errors(numbers)
    for _ in range(STEPS_A_ROUND):
        nudged = numbers + FINITE_DIFFERENCE * np.eye(len(numbers))
        slopes = np.array([(errors(each) - error) / FINITE_DIFFERENCE for each in nudged])
        for damping in DAMPING * len(error) * 10.0 ** np.arange(5):
            trial = numbers - np.linalg.solve(slopes @ slopes.T + damping * np.eye(len(numbers)), slopes @ error)
            with np.errstate(all="ignore"):  # a step too far gives NaN, which is no improvement
                trial_error = errors(trial)
            if trial_error @ trial_error < error @ error:
                numbers, error = trial, trial_error
                break
    return _as_weights(numbers), float(np.sqrt(np.mean(error[: len(wanted)] ** 2)))


def _as_weights(numbers: Array) -> Weights:
    rest = iter(numbers.round(3).tolist())
    guesses = structs.astuple(Weights())
    values: list[Any] = [tuple(islice(rest, len(each))) if isinstance(each, tuple) else next(rest) for each in guesses]
    return Weights(*values)


def fit(games_by_round: Sequence[int] = GAMES_BY_ROUND) -> Iterator[tuple[Weights, float]]:
    """Yields the weights after each round of self-play, with their error."""
    weights, random = Weights(), Random(SEED)
    for games in games_by_round:
        samples = [sample for _ in range(games) for sample in self_play_samples(weights, random)]
        weights, error = gauss_newton(weights, samples)
        yield weights, error


def main() -> None:
    for weights, error in fit():
        FILE.write_bytes(msgspec.json.format(msgspec.json.encode(weights)) + b"\n")
        print(f"Root mean square error {error:.4f}", flush=True)


if __name__ == "__main__":
    main()
