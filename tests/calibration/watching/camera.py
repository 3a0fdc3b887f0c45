"""Films drawn scenes for a watcher, with a sensor's noise and a rolling shutter."""

import numpy as np

from calibration.watching import Watcher
from companion.engine.signals import Blind, View
from tests.calibration.reading.scenes import noisy, rows_of

BEFORE = rows_of(".B..B. ...... ..b... ....A. ...... A..A..")
AFTER = rows_of(".B..B. ...... ..b... ....A. ..A... A.....")
HAND = "hand"
"""In place of the rows of a view that is not settled."""


class Camera:
    def __init__(self, scene, rate=10, **options):
        self.watcher, self.rate, self.frames, self.signals = Watcher(scene.colours, **options), rate, 0, []

    @property
    def seconds(self):
        return self.frames / self.rate

    @property
    def view(self):
        return self.signals[-1]

    def show(self, picture, seconds=0.6):
        """What the watcher newly says meanwhile: rows, HAND, or Blind."""
        takes = [noisy(picture, seed) for seed in range(1 if seconds <= 0.1 else 2)]
        return self.play(takes[frame % len(takes)] for frame in range(round(seconds * self.rate)))

    def play(self, frames):
        said = [summarise(signal) for signal in self.signals[-1:]] or [None]
        for frame in frames:
            if signal := self.watcher.see(frame, self.seconds):
                self.signals.append(signal)
                said += [summarise(signal)] * (summarise(signal) != said[-1])
            self.frames += 1
        return said[1:]


def summarise(signal):
    if isinstance(signal, View):
        return signal.rows if signal.is_settled else HAND
    return Blind


def flickering(picture, phase, depth=0.25, bands=3.3):
    """Under a lamp that pulses with the mains. Each row is exposed a little later, and so by another share of it."""
    gain = 1 + depth * np.sin(np.linspace(0, 2 * np.pi * bands, len(picture), dtype=np.float32) + phase)
    return np.minimum(picture * gain[:, None, None], 255).astype(np.uint8)


def counted(monkeypatch, module, name):
    """A list that grows by one with each call of a function, which still does its work."""
    calls, real = [], getattr(module, name)
    monkeypatch.setattr(module, name, lambda *args, **options: calls.append(name) or real(*args, **options))
    return calls
