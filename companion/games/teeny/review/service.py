"""What each mini did in one match, for its service record."""

from collections import Counter
from collections.abc import Iterator

from companion.engine.match import Match
from companion.engine.squares import distance
from companion.engine.values import SIDES, Side
from companion.games.teeny.portraits import veterans
from companion.games.teeny.review.tallies import Fate, event_history, fates
from companion.games.teeny.rules import events as did
from companion.games.teeny.rules.setup import Setup
from companion.games.teeny.rules.state import State
from companion.library.standings import MiniRecord

# One more kill outranks anything else that a mini can do. Among equals, the winning blow and then the longest shot.
KILL_MERIT, WINNING_BLOW_MERIT, SAVE_MERIT, SURVIVAL_MERIT = 100, 10, 2, 1


def is_person(setup: Setup, side: Side) -> bool:
    """A side that nobody named is called after its colour or its letter."""
    unnamed = (setup.colour(side).casefold(), f"side {side}".casefold())
    return setup.given_name(side).casefold() not in unnamed and not (setup.solo and setup.solo.side == side)


def mini_records(match: Match, shared: int) -> list[MiniRecord]:
    """A saved mini that stands on both sides is only sparring, which is no part of its record."""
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
        *others, last = (end.minis[victim].name for victim in fate.slew)
        reach = max(_reach(deaths[victim], victim) for victim in fate.slew)
        words = f"Slew {', '.join(others)} and {last}" if others else f"Slew {last}"
        if reach > 1 and not others:
            words += f" from {reach} squares away"
        has_won = end.winner == fate.side and not end.called_off and list(deaths)[-1] in fate.slew
        has_won = has_won and not any(mini.side != fate.side and mini.at for mini in end.minis.values())
        merit = KILL_MERIT * len(fate.slew) + WINNING_BLOW_MERIT * has_won + reach
        yield merit, f"{words}{', to win the match' * has_won}."
    if fate.saves:
        yield SAVE_MERIT * fate.saves, f"Made {fate.saves} saves in one battle." if fate.saves > 1 else "Made a save."
    if not fate.slain and end.minis[fate.mini].at:
        yield SURVIVAL_MERIT, "Lived through a battle."


def _reach(before: State, victim: str) -> int:
    squares = before.actor.at, before.minis[victim].at
    return distance(squares[0], squares[1]) if squares[0] and squares[1] else 0
