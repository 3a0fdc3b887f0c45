"""The evaluator's few free numbers. `fitting` finds them by self-play, and keeps them in weights.json."""

from pathlib import Path

import msgspec
from msgspec import Struct

FILE = Path(__file__).with_name("weights.json")


class Weights(Struct, frozen=True):
    """The defaults are rough values from trial games. Fitting starts from them, and leaves them only for a reason."""

    # What a mini is worth in the long run.
    attack_worth: tuple[float, ...] = (0.8, 0.8, 0.75, 0.6, 0.4)
    """For Attack 1 to 5."""
    speed_worth: tuple[float, ...] = (1.0, 0.9, 0.85, 0.8, 0.7)
    """For Speed 2 to 6; the two are multiplied."""
    six_saves_worth: float = 1.2
    """The factor for Speed 6 when a natural 6 saves."""

    # Whom an attacker goes for.
    target_preference: float = 1.0
    """How strongly it prefers the best target."""
    unacted_target_factor: float = 1.2
    """The factor for a target that has yet to make its own attack."""
    dash_penalty: float = 0.7
    """How much each Dash puts it off."""

    # How it uses specials.
    focus_rate: float = 0.8
    """How often it takes a Focus that it could."""
    next_pools: tuple[float, ...] = (1.2, 3.5)
    """Next turn's specials, with impetus and without."""
    pool_spread: float = 3.3
    """How uncertain those are, in specials."""
    hit_dice: tuple[float, ...] = (1.0, 1.5)
    """How many hit dice an attack counts for, next turn and in this one: whoever is early now is early again later."""

    # How far it has to go, in squares.
    square_uncertainty: tuple[float, ...] = (0.1, 0.45)
    """How little a target's square says if the target moves first: in the same turn, and in the one before."""
    moved_target_distance: float = 1.0
    """How far off such a target is taken to be, as a multiple of the attacker's distance from the farthest square."""
    unplaced_target_distance: float = 0.8
    """The same, for a target that is yet to be placed."""
    unplaced_attacker_distance: tuple[float, ...] = (1.6, 2.4)
    """The distance for an attacker that is yet to be placed, if its target is placed and if not."""

    # From the survivors' worth to a win chance.
    logistic_slope: float = 1.0
    """Log-odds for each unit of the log of the ratio of the sides' worth."""
    slope_exponent: float = 0.45
    """The power of the number of minis by which that grows: among many, the dice even out."""
    momentum: float = 0.25
    """How far the change that the coming attacks make carries on beyond them."""
    spare_specials: float = 0.2
    """What specials are worth beyond the attacks that they pay for."""
    acting_last_worth: float = 0.3
    """What it is worth to act after an enemy of the same Speed: next turn it may act before that enemy too."""
    base_worth: float = 0.05
    """Worth that is added to each side, since one that is likely to be wiped out may not be."""


FITTED = msgspec.json.decode(FILE.read_bytes(), type=Weights)
