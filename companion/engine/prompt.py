"""What is awaited, from whom, and the legal choices. The page presents a prompt, and knows no rule."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from msgspec import Struct

from companion.engine.values import Command, Side

MAX_NAME_LETTERS = 24
_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
MAX_NAMED = 5


class Choice(Struct, frozen=True):
    """Something that one tap does. Its commands are stored together, and undone together."""

    kind: str
    label: str
    commands: tuple[Command, ...]
    piece: str | None = None
    """The mini or unit that is tapped to be offered this; None if it is always on offer."""
    target: str | None = None
    """The square, mini, unit or area that it is aimed at."""
    note: str = ""
    """What it needs or costs."""


class Face(Struct, frozen=True):
    """What one face of the awaited die would do."""

    value: int
    outcome: str
    commands: tuple[Command, ...]
    call: str = ""
    """What the caller says after the number, if `outcome` would not do: "a hit. Grub is slain"."""


class Die(Struct, frozen=True):
    """The die that is awaited: who rolls it, what for, and what each face would do."""

    side: Side
    purpose: str
    faces: tuple[Face, ...]
    needs: str = ""
    """Such as "4+"; empty if no one number says it."""
    sum: str = ""
    """The modifiers in words; empty if there are none."""
    piece: str | None = None
    """The mini or unit on which its outcome falls, if the page is to show it there."""

    def odds(self) -> dict[str, Fraction]:
        """The exact chance of each outcome."""
        counts = Counter(face.outcome for face in self.faces)
        return {outcome: Fraction(count, len(self.faces)) for outcome, count in counts.items()}


class Prompt(Struct, frozen=True):
    """What the match awaits. The OLED, the caller and the page present it, and work nothing out themselves."""

    headline: str
    detail: str = ""
    side: Side | None = None
    die: Die | None = None
    choices: tuple[Choice, ...] = ()
    pending: tuple[Command, ...] = ()
    """What the table has seen but not yet stored, such as a provisional move. Each choice already includes it."""
    names_turn: bool = False
    """Whether the headline already says which turn it is."""
    call: str = ""
    """What the caller says whenever this changes: "Speed four, Blue." If empty, it says the headline and the detail."""
    up: tuple[str, ...] = ()
    """The minis or units whose go it is."""
    terms: tuple[str, ...] = ()
    """The words in it that a guest may not know. Each is an entry of the game's rules on the page."""
    unsure: tuple[str, ...] = ()
    """The minis that the table cannot yet tell from their team-mates, whose names are not to be said."""
    watched: bool = False
    """Whether a camera is following the board, so that the players need tap only their dice."""
    automatic: bool = False
    """Whether the page should take the solo opponent's choice by itself, as there is no figure to move."""


def spell(number: int) -> str:
    """A small number as a word, for prose, and since a voice may read "5: 2" as a time."""
    return _NUMBERS[number] if 0 <= number < len(_NUMBERS) else str(number)


def roll_call(names: Sequence[str]) -> str:
    """As in "Ash, Briar and Cole", or for a crowd "Ash, Briar, Cole and nine others"."""
    if len(names) > MAX_NAMED:
        names = [*names[: MAX_NAMED - 2], f"{spell(len(names) - MAX_NAMED + 2)} others"]
    return listed(names)


def listed(items: Sequence[str]) -> str:
    """Joins items as in "Ash, Briar and Cole"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def clipped(text: str, letters: int = MAX_NAME_LETTERS) -> str:
    """By default it cuts a name so that a prompt which holds it stays in sight, and is soon said."""
    return text if len(text) <= letters else text[: letters - 1].rstrip() + "…"
