"""Playtesting: the opponent plays a set-up against itself, and the games are summed up."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from random import Random
from statistics import median_low

from msgspec import Struct

from companion.analysis.playtests import Figure, Summary
from companion.engine.prompt import counted
from companion.engine.values import SIDES, Side, Winner
from companion.games.teeny.ai import choose
from companion.games.teeny.ai.search import MAX_TURNS, Commands, play
from companion.games.teeny.rules import activations
from companion.games.teeny.rules.commands import Dash, StrikeCommand, TeenyCommand
from companion.games.teeny.rules.setup import Setup
from companion.games.teeny.rules.state import State, start

Z_95 = 1.96
FAIR_WITHIN = 0.10
"""How near an even share of the wins counts as fair. Two hundred games cannot tell much less from luck."""
MIN_GAMES_TO_JUDGE = 30


class Outcome(Struct, frozen=True):
    """What one game came to."""

    winner: Winner
    turns: int
    points: tuple[int, int]
    out_of_turns: bool
    stalled: bool
    """Whether it was given up as a draw."""
    specials: dict[str, int]
    """How often each was used, by `StrikeKind` or as "dash"."""


def play_game(setup: Setup, number: int) -> Outcome:
    """Plays the game of that number, which is always the same. The sides take turns to place first."""
    state = start(setup).but(side=SIDES[number % 2])
    used: Counter[str] = Counter()
    for commands, reached in play(state, dict.fromkeys(SIDES, _player), Random(f"playtest {number}")):
        used.update(filter(None, map(_special_used, commands)))
        state = reached
    assert state.winner
    return Outcome(state.winner, state.turn, state.points, state.out_of_turns, state.called_off, dict(used))


def _player(state: State, random: Random) -> Commands:
    """Chooses as the hard opponent does, but deploys as the fair one, or else every game would open alike."""
    return choose(state, "fair" if state.waiting == "place" else "hard", random.getrandbits(32))


def _special_used(command: TeenyCommand) -> str | None:
    if isinstance(command, StrikeCommand):
        return kind if (kind := activations.kind_of(command)) != "attack" else None
    return "dash" if isinstance(command, Dash) else None


def summarise(setup: Setup, outcomes: Sequence[Outcome]) -> Summary:
    """Sums up one game or more."""
    games, wins = len(outcomes), Counter(outcome.winner for outcome in outcomes)
    results = [_share(f"{setup.name(side)} wins", wins[side], games) for side in SIDES]
    if wins["draw"]:
        results.append(_share("Draws", wins["draw"], games))
    tables = {"Results": results, "Length": _length(setup, outcomes), "Specials": _specials(setup, outcomes)}
    return Summary(games, _verdict(setup, wins), tables)


def _interval(count: float, games: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, which holds even near none and all."""
    share, pull = count / games, Z_95**2 / games
    middle, half = share + pull / 2, sqrt(pull * share * (1 - share) + pull**2 / 4)
    return (middle - half) / (1 + pull), (middle + half) / (1 + pull)


def _share(label: str, count: int, games: int) -> Figure:
    low, high = _interval(count, games)
    margin = max(count / games - low, high - count / games)
    return Figure(label, count / games, f"{count / games:.0%} ± {margin * 100:.0f}", margin)


def _verdict(setup: Setup, wins: Counter[Winner]) -> str:
    games = wins.total()
    if games < MIN_GAMES_TO_JUDGE:
        return "Too few games to say whether it is fair."
    if wins["draw"] > games / 2:
        return "Most games are drawn."
    leader: Side = "A" if wins["A"] >= wins["B"] else "B"
    score = wins[leader] + wins["draw"] / 2
    if _interval(score, games)[0] <= 0.5:
        return "It looks fair: neither side leads by more than luck would give."
    return f"{setup.name(leader)} {'is favoured' if score / games > 0.5 + FAIR_WITHIN else 'has a slight edge'}."


def _length(setup: Setup, outcomes: Sequence[Outcome]) -> list[Figure]:
    turns = sorted(min(outcome.turns, MAX_TURNS) for outcome in outcomes)
    usual, short, long = median_low(turns), turns[len(turns) // 10], turns[-1 - len(turns) // 10]
    spread = f", mostly {short} to {long}" if short < long else ""
    figures = [Figure("Usual length", usual, counted(usual, "turn") + spread)]
    if setup.scenario and setup.scenario.turns:
        figures.append(_share("Ran out of turns", sum(each.out_of_turns for each in outcomes), len(outcomes)))
    if setup.scenario and setup.scenario.objectives:
        for index, side in enumerate(SIDES):
            mean = sum(outcome.points[index] for outcome in outcomes) / len(outcomes)
            figures.append(Figure(f"{setup.name(side)}'s points", mean, f"{mean:.1f} a game"))
    if stalled := sum(outcome.stalled for outcome in outcomes):
        figures.append(_share(f"Given up after {MAX_TURNS} turns", stalled, len(outcomes)))
    return figures


def _specials(setup: Setup, outcomes: Sequence[Outcome]) -> list[Figure]:
    figures = []
    for kind in ("dash", *(kind for kind in activations.strike_kinds(start(setup)) if kind != "attack")):
        uses = [outcome.specials.get(kind, 0) for outcome in outcomes]
        mean, share = sum(uses) / len(uses), sum(map(bool, uses)) / len(uses)
        text = f"{mean:.{1 if mean >= 0.1 else 2}f} a game, in {share:.0%} of games" if mean else "never used"
        figures.append(Figure(activations.strike_name(kind), mean, text))
    return figures
