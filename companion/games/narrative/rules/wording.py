"""Numbers, traits and counters in words, and the menus that a trait is built from."""

from collections.abc import Sequence
from typing import Any, assert_never

from companion.games.narrative.rules.counters import Counter, Rolls
from companion.games.narrative.rules.state import Term
from companion.games.narrative.rules.traits import (
    BY_FACE,
    BY_RANGE,
    CRUNCHES,
    IMPACTS,
    Crunch,
    Effect,
    Impact,
    Kind,
    Trait,
)

KIND_NAMES: dict[Kind, str] = {
    "strength": "Strength",
    "ability": "Special Ability",
    "boon": "Heroic Boon",
    "weakness": "Weakness",
    "special-weakness": "Special Weakness",
    "flaw": "Tragic Flaw",
}

EFFECT_NAMES: dict[Crunch | Impact, str] = {
    "attack": "Its attack rolls",
    "attacked": "Attack rolls against it",
    "attack-table": "The result of its attack",
    "attacked-table": "The result of an attack on it",
    "special": "Its special rolls",
    "special-table": "The result of its special roll",
    "toughness": "Injuries at which it dies",
    "grit": "Injuries that it ignores",
    "finish": "The roll that finishes it off",
    "reach": "Its reach",
    "moves": "Its moves a phase",
    "attacks": "Its attacks a phase",
    "defend": "Defense chits that it gains",
    "crowd": "Melee attacks that it can suffer",
    "boon-cost": "The cost of its Boon",
    "flaw-cost": "The cost of its Flaw",
    "slowed-gain": "Tokens when it is slowed",
    "injury": "Injury chits",
    "defense": "Defense chits",
    "maimed": "The Maimed chit",
    "slowed": "The Slowed chit",
    "dead": "The Dead chit",
    "tokens": "Tokens",
    "shove": "A shove",
    "lend": "Lend Crunch for the turn",
}

_ICONS: dict[Crunch | Impact, str] = {
    "reach": "bow",
    "attack": "sword",
    "attack-table": "sword",
    "attacks": "swords",
    "attacked": "shield",
    "attacked-table": "shield",
    "defend": "shield",
    "toughness": "heart",
    "grit": "heart",
    "finish": "heart",
    "moves": "speed",
}

ROLL_NAMES: dict[Rolls, str] = {
    "rolls": "all its rolls",
    "attack": "its attacks",
    "special": "its special rolls",
    "attacked": "attacks against it",
}


def punctuate(text: str) -> str:
    """Ends a player's words with a full stop if they have none, so that another sentence can follow."""
    text = text.strip()
    return text if not text or text.rstrip("\"'”’»)").endswith((*".!?…。！？",)) else f"{text}."  # noqa: RUF001


def counted(number: int, thing: str, plural: str = "") -> str:
    """A number of things in words, as in "no tokens", "1 token" and "2 tokens"."""
    return f"{number or 'no'} {thing if number == 1 else plural or thing + 's'}"


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


def format_terms(terms: Sequence[Term]) -> str:
    """A die's modifiers in words, as in "+1 Veteran blade, −1 injury"."""
    return ", ".join(f"{signed(term.by)} {term.why}" for term in terms)


def counter_sentence(counter: Counter) -> str:
    """What a counter does to its holder, as in "+1 to its attacks for every 3"."""
    if not counter.by:
        return "it changes no roll"
    each = "" if not counter.stacks else " for each" if counter.every == 1 else f" for every {counter.every}"
    return f"{signed(counter.by)} to {ROLL_NAMES[counter.on]}{each}"


def sentence(trait: Trait) -> str:
    """What a trait does, as in "+1 to its melee attacks"."""
    does = phrase(trait.effect) if trait.effect else ""
    if trait.effect and trait.effect.on in CRUNCHES:
        return does[:1].upper() + does[1:]
    match trait.kind:
        case "ability":
            return f"On a success, {does or 'the players say what happens'}"
        case "special-weakness":
            when = "Each special phase, unless resisted" if trait.resist else "Each special phase"
            itself = (does or "the players say what happens").replace("the target's", "its").replace("the target", "it")
            return f"{when}, {itself}"
        case "boon":
            return "For a token, it counts a 6 instead of rolling"
        case "flaw":
            return "For a token, the opponent turns its success into a failure"
    return "Judged by the players when a die is rolled"


def phrase(effect: Effect) -> str:
    by, size, ranged = signed(effect.by), abs(effect.by), f"{effect.only} " if effect.only else ""
    more = "more" if effect.by > 0 else "fewer"
    injuries = "injury" if size == 1 else "injuries"
    roll = f"a modified {effect.face}" if effect.face else "every roll"
    steps = f"{counted(size, 'step')} {'stronger' if effect.by > 0 else 'weaker'}"
    match effect.on:
        case "attack":
            return f"{by} to its {ranged}attacks"
        case "attacked":
            return f"{by} to {ranged}attacks against it"
        case "attack-table":
            return f"{roll} on its {ranged}attacks is {steps}"
        case "attacked-table":
            return f"{roll} on {ranged}attacks against it is {steps}"
        case "special":
            return f"{by} to its special rolls"
        case "special-table":
            return f"{roll} on its special rolls is {steps}"
        case "toughness":
            return f"it takes {size} {more} {injuries} to kill"
        case "grit":
            return f"its rolls ignore {size} {more} {injuries}"
        case "finish":
            return f"when maimed, it takes a roll {size} {'higher' if effect.by > 0 else 'lower'} to kill"
        case "reach":
            reaches = {1: "it can shoot within its area", 2: "it can shoot into any area"}
            return f"{by} reach" + (f": {reaches[min(2, effect.by)]}" if effect.by > 0 else "")
        case "moves" | "attacks":
            return f"{size} {more} {effect.on[:-1] if size == 1 else effect.on} a phase"
        case "defend":
            return f"{counted(size, f'{more} Defense chit')} when it Defends"
        case "crowd":
            return f"{counted(size, f'{more} melee attack')} can be made on it in a phase"
        case "boon-cost":
            return f"its Boon costs {counted(size, f'{more} token')}"
        case "flaw-cost":
            return f"its Flaw costs the opponent {counted(size, f'{more} token')}"
        case "slowed-gain":
            return f"slowing it earns its side {counted(size, f'{more} token')}"
        case "injury":
            return f"the target {'takes' if effect.by > 0 else 'heals'} {size} {injuries}"
        case "defense":
            return f"the target {'gains' if effect.by > 0 else 'loses'} {counted(size, 'Defense chit')}"
        case "maimed" | "slowed":
            return f"the target is {'' if effect.by > 0 else 'no longer '}{effect.on}"
        case "dead":
            return "the target dies" if effect.by > 0 else "the target is revived"
        case "tokens":
            return f"the target's side {'gains' if effect.by > 0 else 'loses'} {counted(size, 'token')}"
        case "shove":
            return "the target is shoved one step"
        case "lend":
            return f"the target has this until the turn ends: {phrase(effect.lent)}"
    assert_never(effect.on)


def describe_trait(trait: Trait) -> dict[str, Any]:
    """A trait as the page lists it."""
    return {
        "name": trait.name,
        "kind": trait.kind,
        "label": KIND_NAMES[trait.kind],
        "advantage": trait.is_advantage,
        "text": trait.text,
        "sentence": sentence(trait),
        "points": trait.points,
        "icon": _icon(trait),
    }


def _icon(trait: Trait) -> str:
    """What a unit's tile draws for a trait: the thing that it changes, or else its kind."""
    match trait.effect:
        case Effect("attack" | "attack-table", only="ranged"):
            return "aim"
        case Effect("injury" | "maimed" | "dead", by) if by < 0 and trait.kind == "ability":
            return "healing"
        case Effect(on) if on in _ICONS:
            return _ICONS[on]
    return trait.kind


def menus() -> dict[str, Any]:
    """What the trait builder offers: each kind's effects, and each effect's further choices."""
    effects: dict[Kind, tuple[str, ...]] = {
        "strength": CRUNCHES,
        "weakness": CRUNCHES,
        "ability": IMPACTS,
        "special-weakness": IMPACTS,
    }
    return {
        "kinds": [
            {
                "kind": kind,
                "label": label,
                "advantage": Trait("-", kind).is_advantage,
                "effects": effects.get(kind, ()),
                "resist": kind == "special-weakness",
            }
            for kind, label in KIND_NAMES.items()
        ],
        "rolls": list(ROLL_NAMES.items()),
        "effects": {
            on: {
                "label": label,
                "only": on in BY_RANGE,
                "face": on in BY_FACE,
                "lends": CRUNCHES if on == "lend" else (),
                "amounts": _amounts(on),
                "helps": 1 if Effect(on).helps else -1,
            }
            for on, label in EFFECT_NAMES.items()
        },
    }


def _amounts(on: Crunch | Impact) -> tuple[int, ...]:
    if on == "shove":
        return (1,)
    return (-1, 1) if on in ("maimed", "slowed", "dead", "lend") else (-3, -2, -1, 1, 2, 3)
