"""Ready warbands, so that a match starts in a tap."""

from collections.abc import Sequence
from itertools import zip_longest

from companion.engine.record import Preset
from companion.engine.values import SIDES, USUAL_COLOURS, Side
from companion.games.teeny.rules.setup import Recruit, Setup, Sides, Warband

Stats = Sequence[tuple[int, int]]
"""Each mini's Attack and Speed."""


def matchup(a: Stats, b: Stats, names: tuple[str, str] = ("", "")) -> Setup:
    """A set-up of two warbands. `names` has a word for each mini of a side, in order."""
    return Setup(Sides(*map(_warband, SIDES, USUAL_COLOURS, (a, b), names)))


def _warband(side: Side, colour: str, stats: Stats, names: str) -> Warband:
    named = enumerate(zip_longest(stats, names.split()), 1)
    minis = tuple(Recruit(f"{side}{number}", attack, speed, name) for number, ((attack, speed), name) in named)
    return Warband(colour.capitalize(), colour, minis)


_MIXED = [(1, 6), (2, 5), (3, 4), (2, 3), (4, 2)]
_TRIO = [(1, 5), (2, 4), (3, 3)]
_AXES, _BOWS = [(1, 6), (2, 6), (1, 5), (1, 4), (1, 4)], [(3, 3), (3, 3), (3, 3), (3, 2), (3, 2)]
_CHAMPIONS, _RABBLE = [(2, 5), (1, 4), (1, 3)], [(5, 5), (5, 4), (5, 4), (4, 4), (4, 4)]
_GUARD, _RAIDERS = [(1, 3), (2, 3), (2, 3), (2, 3)], [(3, 6), (3, 4), (3, 4), (4, 4), (4, 3)]

# The names are short enough for the OLED, and no two in a match share an initial.
# Those that are not mirrored are measured to be fair: python -m tests.benchmarks.review balance
PRESETS = (
    Preset(
        "teeny",
        "Mirror",
        "Five a side, the same on both: one of each Speed.",
        matchup(_MIXED, _MIXED, ("Ash Bryn Cora Dunn Edda", "Fitz Gorm Hob Ivy Jory")),
    ),
    Preset(
        "teeny",
        "Quick three",
        "Three a side, the same on both.",
        matchup(_TRIO, _TRIO, ("Kit Lark Moss", "Nib Odo Pike")),
    ),
    Preset(
        "teeny",
        "Axes and bows",
        "Five fast close fighters against five slow archers. Fair.",
        matchup(_AXES, _BOWS, ("Ulf Sigrun Tove Knut Bodil", "Wren Yew Fletch Robin Alder")),
    ),
    Preset(
        "teeny",
        "Three on five",
        "Three champions against a rabble of poor shots. Fair.",
        matchup(_CHAMPIONS, _RABBLE, ("Isolde Percy Osric", "Snag Grub Midge Wart Nettle")),
    ),
    Preset(
        "teeny",
        "The guard",
        "Four sturdy guards against five quicker raiders. Fair.",
        matchup(_GUARD, _RAIDERS, ("Marta Hale Piers Tam", "Vex Crow Jackal Rook Skua")),
    ),
)
