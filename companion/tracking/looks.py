"""Looks as evidence of which figure stands on a square."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from msgspec import Struct, field

from companion.engine.signals import Look, look_log_odds

Key = TypeVar("Key", bound=Hashable)

MAX_MISMATCH_NATS = 4.0
"""One look in four fits another figure best, so no single look may outweigh a story that play supports."""
TWIN_NATS = 1.0
"""Two figures whose looks agree this well are taken to be identical, and no look can favour either."""
MAX_SIGHTINGS = 8
"""A figure's look is the mean of about this many of its latest, so that it follows a change in the light."""


class Figure(Struct, frozen=True, gc=False):
    """What one figure has looked like so far."""

    look: Look = field(name="look")
    sightings: int = field(name="sightings", default=1)

    def seen_as(self, look: Look) -> Figure:
        """The same figure, with one more look in its mean."""
        if len(look) != len(self.look):
            return Figure(look)
        count = min(self.sightings + 1, MAX_SIGHTINGS)
        return Figure(tuple(round(old + (new - old) / count) for old, new in zip(self.look, look, strict=True)), count)


def mean_look(looks: Sequence[Look]) -> Look:
    return tuple(round(fmean(values)) for values in zip(*looks, strict=False))


class Gallery(dict[Key, Look]):
    """Known looks, against which others are held."""

    def __init__(self, looks: Mapping[Key, Look]) -> None:
        super().__init__(looks)
        self._differences: dict[Key, dict[Key, float]] = {}

    def mismatches(self, look: Look) -> dict[Key, float]:
        """What it costs to claim that the look is each figure's. Looks from another network are left out.

        A look tells two figures apart by no more than they differ, so between identical ones it says nothing.
        """
        odds = {key: look_log_odds(known, look) for key, known in self.items() if len(known) == len(look)}
        best = max(odds.values(), default=0.0)
        return {
            key: min(MAX_MISMATCH_NATS, *(best - odds[other] + gap for other, gap in self._differences_of(key).items()))
            for key in odds
        }

    def _differences_of(self, key: Key) -> dict[Key, float]:
        if key not in self._differences:
            own = self[key]
            self._differences[key] = {
                other: 0.0 if other == key else max(0.0, TWIN_NATS - look_log_odds(own, look))
                for other, look in self.items()
                if len(look) == len(own)
            }
        return self._differences[key]


def cost_looks(known: Mapping[int, Figure], looks: Mapping[str, Look]) -> dict[str, dict[int, float]]:
    """For each square with a fresh look, what it costs to claim that each known figure is there."""
    gallery = Gallery({number: figure.look for number, figure in known.items()})
    return {square: gallery.mismatches(look) for square, look in looks.items()} if known else {}
