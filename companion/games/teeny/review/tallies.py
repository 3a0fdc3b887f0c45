"""Plain counting over a match of Teeny: specials, what became of each mini, and its service record."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from companion.engine.match import Match
from companion.engine.prompt import listed, spell
from companion.engine.squares import distance
from companion.engine.values import SIDES, Side, other
from companion.games.teeny.portraits import veterans
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.state import Mini, State
from companion.library.standings import MiniRecord

# One more kill outranks anything else that a mini can do. Among equals, the winning blow and then the longest shot.
KILL_MERIT, WINNING_BLOW_MERIT, SAVE_MERIT, SURVIVAL_MERIT = 100, 10, 2, 1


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
    for moment in match.moments():
        for state, event in moment.history(match.game):
            assert isinstance(event, did.TeenyEvent)
            if isinstance(event, did.Declaration):
                declared = len(history)
            elif isinstance(event, did.StrikeWithdrawn):
                del history[declared]
            history.append(HistoryItem(moment.depth, state, event))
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
    feats = [f"slew {victims}"] if slew else []
    if saves:
        feats.append(f"made {spell(saves)} {'saves' if saves > 1 else 'save'}")
    words = ", and ".join([", ".join(feats), ending]) if feats else ending
    return Fate(
        mini.id, mini.side, mini.attack, mini.speed, strikes, slew, saves, mini.slain,
        slain_by=slayer.id if slayer else None,
        turn=death.before.turn if death else None,
        depth=death.depth if death else None,
        words=f"{words[0].upper()}{words[1:]}.",
    )  # fmt: skip


def mini_records(match: Match, shared: int) -> list[MiniRecord]:
    """What each mini did after the first `shared` commands, for the standings.

    A saved mini that stands on both sides is only sparring, which is no part of its service record.
    """
    end: State = match.state
    history = event_history(match)
    # The state at each mini's death, in the order in which they fell.
    deaths = {item.event.mini: item.before for item in history if isinstance(item.event, did.Slain)}
    saved = veterans(end.setup)
    named = {mini.id: mini.name for side in SIDES for mini in end.setup.warband(side).minis or () if mini.name}
    all_fates, fielded = fates(history, end), Counter(saved.values())
    fallen = {fate.mini for fate in all_fates if fate.slain and (fate.depth or 0) > shared}
    records = []
    for fate in all_fates:
        mini = end.minis[fate.mini]
        if mini.attack:
            merit, feat = max(_feats(fate, deaths, end), default=(0, ""))
            veteran = saved.get(mini.id, "")
            name = "" if fielded[veteran] > 1 else named.get(mini.id, mini.name if veteran else "")
            tally = len(fallen.intersection(fate.slew)), mini.id in fallen, not mini.slain
            records.append(MiniRecord(mini.stats, mini.side, *tally, name, veteran, merit, feat))
    return records


def _feats(fate: Fate, deaths: dict[str, State], end: State) -> Iterator[tuple[int, str]]:
    if fate.slew:
        reach = max(_reach(deaths[victim], victim) for victim in fate.slew)
        words = f"Slew {listed([end.minis[victim].name for victim in fate.slew])}"
        if reach > 1 and len(fate.slew) == 1:
            words += f" from {reach} squares away"
        wiped_out = end.winner == fate.side and not end.called_off and not end.on_board(other(fate.side))
        has_won = wiped_out and list(deaths)[-1] in fate.slew
        merit = KILL_MERIT * len(fate.slew) + WINNING_BLOW_MERIT * has_won + reach
        yield merit, f"{words}, to win the match." if has_won else f"{words}."
    if fate.saves:
        yield SAVE_MERIT * fate.saves, f"Made {fate.saves} saves in one battle." if fate.saves > 1 else "Made a save."
    if not fate.slain and end.minis[fate.mini].at:
        yield SURVIVAL_MERIT, "Lived through a battle."


def _reach(before: State, victim: str) -> int:
    squares = before.actor.at, before.minis[victim].at
    return distance(squares[0], squares[1]) if squares[0] and squares[1] else 0
