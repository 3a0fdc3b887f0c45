"""What each die needs, and the exact odds that follow. The rules, the prompts and the AI all ask here.

Wherever a save is concerned, `speed` is `State.save_speed`, which allows for cover.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from companion.engine.values import FACES
from companion.games.teeny.rules.scenario import Special


def hits(die: int, attack: int, focus: bool) -> bool:
    """Whether a die hits: it must be higher than Attack, with +1 for Focus, and a natural 1 misses."""
    return die > 1 and die + focus > attack


def saves(die: int, speed: int, six_saves: bool) -> bool:
    """Whether a die saves: it must be higher than Speed, or a natural 6 under the house rule."""
    return die > speed or (six_saves and die == 6)


def saves_to_make(speed: int, down: bool, six_saves: bool) -> int:
    """How many saves in a row a mini that is hit is asked for: none if it could not make one."""
    if not any(saves(die, speed, six_saves) for die in FACES):
        return 0
    return 2 if down else 1


def needs(succeeds: Callable[[int], bool]) -> str:
    """The lowest face that will do, as in "4+"."""
    return next((f"{die}+" for die in FACES if succeeds(die)), "")


def chance(succeeds: Callable[[int], bool]) -> Fraction:
    return Fraction(sum(map(succeeds, FACES)), len(FACES))


@cache
def chance_to_slay(speed: int, down: bool = False, six_saves: bool = False) -> Fraction:
    """The chance that a hit slays a mini."""
    survives = chance(lambda die: saves(die, speed, six_saves))
    return 1 - survives ** max(1, saves_to_make(speed, down, six_saves))


@cache
def hit_chance(attack: int, focus: bool = False) -> Fraction:
    """The chance that an attack in Teeny hits."""
    return chance(lambda die: hits(die, attack, focus))


@cache
def kill_chance(attack: int, speed: int, focus: bool = False, down: bool = False, six_saves: bool = False) -> Fraction:
    """The chance that a whole attack slays a mini of that Speed."""
    return hit_chance(attack, focus) * chance_to_slay(speed, down, six_saves)


@cache
def special_chance(special: Special) -> Fraction:
    """The chance that a Knockdown or a home-made special works."""
    return chance(special.works)
