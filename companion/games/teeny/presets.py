"""Ready warbands, so that a match starts in a tap."""

from collections.abc import Sequence

from companion.games.teeny.rules.setup import Recruit, Setup, Sides, Warband
from companion.games.values import SIDES, USUAL_COLOURS, Side
from companion.record import Preset

Stats = Sequence[tuple[int, int]]
"""Each mini's Attack and Speed."""


def matchup(a: Stats, b: Stats) -> Setup:
    return Setup(Sides(*map(_warband, SIDES, USUAL_COLOURS, (a, b))))


def _warband(side: Side, colour: str, stats: Stats) -> Warband:
    minis = tuple(Recruit(f"{side}{number}", attack, speed) for number, (attack, speed) in enumerate(stats, 1))
    return Warband(colour.capitalize(), colour, minis)


_MIXED = [(1, 6), (2, 5), (3, 4), (2, 3), (4, 2)]
_TRIO = [(1, 5), (2, 4), (3, 3)]
_AXES, _BOWS = [(1, 6), (2, 6), (1, 5), (1, 4), (1, 4)], [(3, 3), (3, 3), (3, 3), (3, 2), (3, 2)]
_CHAMPIONS, _RABBLE = [(2, 5), (1, 4), (1, 3)], [(5, 5), (5, 4), (5, 4), (4, 4), (4, 4)]
_GUARD, _RAIDERS = [(1, 3), (2, 3), (2, 3), (2, 3)], [(3, 6), (3, 4), (3, 4), (4, 4), (4, 3)]

# Those that are not mirrored are measured to be fair: python -m tests.benchmarks.review balance
PRESETS = (
    Preset("teeny", "Mirror", "Five a side, the same on both: one of each Speed.", matchup(_MIXED, _MIXED)),
    Preset("teeny", "Quick three", "Three a side, the same on both.", matchup(_TRIO, _TRIO)),
    Preset(
        "teeny", "Axes and bows", "Five fast close fighters against five slow archers. Fair.", matchup(_AXES, _BOWS)
    ),
    Preset(
        "teeny", "Three on five", "Three champions against a rabble of poor shots. Fair.", matchup(_CHAMPIONS, _RABBLE)
    ),
    Preset("teeny", "The guard", "Four sturdy guards against five quicker raiders. Fair.", matchup(_GUARD, _RAIDERS)),
)
