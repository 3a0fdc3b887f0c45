import runpy
from random import Random

import numpy as np
import pytest
from msgspec import structs

from companion.games.teeny.ai import fitting, search
from companion.games.teeny.ai.fitting import Sample, fit, gauss_newton, self_play_samples
from companion.games.teeny.ai.forecast import forecast
from companion.games.teeny.ai.weights import Weights

pytestmark = pytest.mark.slow


def test_fitting_finds_the_weights_that_made_its_lessons():
    random, truth = Random(0), structs.replace(Weights(), logistic_slope=1.4, speed_worth=(1.3, 1.0, 0.85, 0.7, 0.5))
    positions = [lesson.position for _ in range(3) for lesson in self_play_samples(Weights(), random)]
    taught = [Sample(position, forecast(position, truth)[0]) for position in positions]
    error_before = np.sqrt(np.mean([(forecast(position, Weights())[0] - chance) ** 2 for position, chance in taught]))
    assert gauss_newton(Weights(), taught)[1] < error_before / 5


def test_fitting_gives_the_same_weights_every_time():
    assert list(fit([1])) == list(fit([1]))


def test_fitting_as_a_command_gets_as_far_as_its_first_game(monkeypatch):
    def interrupt(state, players, random):
        raise InterruptedError(state.waiting)

    monkeypatch.setattr(search, "play", interrupt)
    with pytest.raises(InterruptedError, match="place"):
        runpy.run_path(fitting.__file__, run_name="__main__")
