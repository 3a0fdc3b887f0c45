"""Plain counting over a match of Teeny: specials, and what became of each mini."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from companion.engine.match import Match
from companion.engine.prompt import spell
from companion.engine.values import Side
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.state import Mini, State
from companion.report.wording import listed


class Fate(Struct, frozen=True):
    mini: str
    side: Side
    attack: int
    speed: int
    strikes: int
    slew: tuple[str, ...]
    saves: int
    slain: bool
    slain_by: str | None
    """None if it lives, or was taken off by a correction."""
    turn: int | None
    """When it was slain; likewise `depth`."""
    depth: int | None
    words: str


class HistoryItem(NamedTuple):
    depth: int
    before: State
    event: did.TeenyEvent


def event_history(match: Match) -> list[HistoryItem]:
    """Each event with the state before it. A strike that was withdrawn is left out, as it was never made."""
    history: list[HistoryItem] = []
    declared = 0
    for before, moment in pairwise(match.moments()):
        assert moment.entry
        state = before.state
        for event in moment.entry.events:
            assert isinstance(event, did.TeenyEvent)
            if isinstance(event, did.Attacked | did.TriedKnockdown | did.TriedSpecial):
                declared = len(history)
            elif isinstance(event, did.StrikeWithdrawn):
                del history[declared]
            history.append(HistoryItem(moment.depth, state, event))
            state = did.apply(state, event)
    return history


def count_specials(history: list[HistoryItem], side: Side) -> dict[str, int]:
    """How many specials a side rolled, spent on each use, and still had when a turn ended."""
    home_made = ("home-made",) if history and history[0].before.scenario.specials else ()
    counts = dict.fromkeys(("rolled", "focus", "knockdown", "dash", *home_made, "wasted"), 0)
    for _, state, event in history:
        acting = state.active and state.actor.side == side
        match event:
            case did.TookImpetus() | did.TurnBegan() | did.TurnsRanOut() if state.pools_unknown:
                pass
            case did.TookImpetus():
                counts["rolled"] += state.specials[side]
            case did.TurnBegan() | did.TurnsRanOut():
                counts["wasted"] += state.specials[side]
            case did.Attacked(focus=True) if acting:
                counts["focus"] += 1
            case did.TriedKnockdown() if acting:
                counts["knockdown"] += 1
            case did.Dashed() if acting:
                counts["dash"] += 1
            case did.TriedSpecial() if acting:
                counts["home-made"] += 1
    return counts


def fates(history: list[HistoryItem], end: State) -> tuple[Fate, ...]:
    strikes: Counter[str] = Counter()
    saves: Counter[str] = Counter()
    deaths: dict[str, HistoryItem] = {}
    for item in history:
        match item.event:
            case did.Attacked(mini) | did.TriedKnockdown(mini) | did.TriedSpecial(mini):
                strikes[mini] += 1
            case did.RolledToSave(saved=True):
                saves[item.before.target.id] += 1
            case did.Slain(mini) | did.MiniCorrected(mini, slain=True):
                deaths.setdefault(mini, item)
            case did.MiniCorrected(mini, slain=False):
                deaths.pop(mini, None)
    return tuple(_fate(mini, strikes[mini.id], saves[mini.id], deaths, end) for mini in end.minis.values())


def _slayer(death: HistoryItem | None) -> Mini | None:
    return death.before.actor if death and isinstance(death.event, did.Slain) and death.before.active else None


def _fate(mini: Mini, strikes: int, saves: int, deaths: dict[str, HistoryItem], end: State) -> Fate:
    slew = tuple(victim for victim, death in deaths.items() if (by := _slayer(death)) and by.id == mini.id)
    death = deaths.get(mini.id)
    slayer = _slayer(death)
    if death and slayer:
        idle = "" if strikes or saves else " without striking a blow"
        ending = f"fell to {slayer.name} in turn {death.before.turn}{idle}"
    elif death:
        ending = f"was taken off in turn {death.before.turn}"
    else:
        ending = "is yet to be placed" if not mini.at else "lived to tell it" if end.winner else "is still in the fight"
    victims = listed([end.minis[victim].name for victim in slew])
    feats = [*[f"slew {victims}"] * bool(slew), *[f"made {spell(saves)} save{'s' * (saves > 1)}"] * bool(saves)]
    words = ", and ".join([", ".join(feats), ending]) if feats else ending
    return Fate(
        mini.id, mini.side, mini.attack, mini.speed, strikes, slew, saves, mini.slain,
        slain_by=slayer.id if slayer else None,
        turn=death.before.turn if death else None,
        depth=death.depth if death else None,
        words=f"{words[0].upper()}{words[1:]}.",
    )  # fmt: skip
